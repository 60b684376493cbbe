package learn

import (
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/scores"
	"guildgraph/learn/internal/incident"
	"guildgraph/learn/internal/timeline"
)

// BriefInput is what a brief takes besides its run's results.
type BriefInput struct {
	Server string
	Cutoff time.Time
	// RiskThreshold is the quit risk at which a member is at risk. With 0 it is 0.1, or twice the members' mean if that is more.
	RiskThreshold float64
	// History is the one that the run learnt from. Without it the brief finds only
	// drains and cascades, and takes names from Standing, which may be nil too.
	History  *game.History
	Standing *game.Standing
	// Previous is the brief of the run before, or nil. It and WeekAgo must have the ids that this run has.
	Previous *game.Brief
	// WeekAgo holds the results of the run to score, with their Brief, or is nil. Of its Players, only ID and Guild are read.
	WeekAgo *game.Results
}

// AddBrief sets the results' Brief, and each guild's ExpectedLoss.
func AddBrief(ctx context.Context, results *game.Results, in BriefInput, o Options) error {
	server, valued := incidentServer(results)
	server.Name, server.Cutoff, server.RiskThreshold = in.Server, in.Cutoff, in.RiskThreshold
	if in.History != nil {
		// The brief shows names, even if the models may not read them.
		visible := dropColumns(in.History, func(column string) bool { return column != game.AttrName && o.ignores(column) })
		state, err := timeline.Sweep(ctx, visible, o.graphSettings(), nil)
		if err != nil {
			return err
		}
		server.Observe(state)
	} else if in.Standing != nil {
		addNames(server, in.Standing)
	}
	setExpectedLosses(results, server)
	results.Brief = server.Brief(in.Previous)
	if part := &results.Brief.Servers[0]; !valued {
		part.Notes = append(part.Notes, "The run's models cannot be read, so each player is worth 1.")
	}
	var card game.Scorecard
	if in.WeekAgo != nil {
		card = server.Scorecard(in.WeekAgo)
	}
	results.Brief.Scorecard = game.SumScorecards(card)
	return nil
}

// AddExpectedLosses sets each guild's ExpectedLoss in results that were stored
// without a brief, to the figure that AddBrief gives without a history.
func AddExpectedLosses(results *game.Results) {
	server, _ := incidentServer(results)
	setExpectedLosses(results, server)
}

func setExpectedLosses(results *game.Results, server *incident.Server) {
	losses, reasons := server.ExpectedLosses(), server.LossReasons()
	for i := range results.Guilds {
		results.Guilds[i].ExpectedLoss = new(losses[results.Guilds[i].ID])
		results.Guilds[i].LossReason = reasons[results.Guilds[i].ID]
	}
}

// incidentServer also reports whether the players' values, which are stored with the cascades, could be read.
func incidentServer(results *game.Results) (server *incident.Server, valued bool) {
	value := func(string) float64 { return 1 }
	if cascades, err := OpenCascades(results); err == nil {
		values := cascades.cascades.ValuesByPlayer()
		value, valued = func(id string) float64 { return values[id] }, true
	}
	server = &incident.Server{Quits: results.Quits, GuildReasons: map[string]game.Reason{}}
	for _, g := range results.Guilds {
		if len(g.Reasons) > 0 && g.Reasons[0].Effect > 0 {
			server.GuildReasons[g.ID] = g.Reasons[0]
		}
	}
	_, server.NoStages = results.Summary.ToContact()
	for i := range results.Players {
		score := &results.Players[i]
		p := incident.Player{
			ID: score.ID, Guild: score.Guild, Stage: results.StageOf(score.ID), Value: value(score.ID),
			QuitRisk: scores.QuitRisk.Number(score), LapseRisk: scores.LapseRisk.Number(score),
		}
		p.Reasons, p.LapseReasons = score.Reasons, score.LapseReasons
		if len(score.Recommended) > 0 {
			p.Suits = score.Recommended[0].Guild
		}
		server.Players = append(server.Players, p)
	}
	return server, valued
}

func addNames(server *incident.Server, standing *game.Standing) {
	server.GuildNames = map[string]string{}
	for id, g := range standing.Guilds {
		server.GuildNames[id] = g.Portrait[game.AttrName]
	}
	for i, p := range server.Players {
		server.Players[i].Name = standing.Players[p.ID].Portrait[game.AttrName]
	}
}
