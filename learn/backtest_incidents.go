package learn

import (
	"cmp"
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/incident"
	"guildgraph/learn/internal/risk"
	"guildgraph/learn/internal/timeline"
)

// backtestIncidents judges the guilds of a brief, and a plan, at each cutoff by the quits that
// followed. The forecasts run parallel to the cutoffs, and last is the state at the history's end.
func backtestIncidents(ctx context.Context, h *game.History, o Options, cutoffs []game.Day, forecasts []*risk.Forecast, last *timeline.State) ([]game.BacktestRow, error) {
	var trial incident.Backtest
	var plans planTrial
	outcomes := quits(last)
	_, err := timeline.Sweep(ctx, h, o.graphSettings(), func(s *timeline.State) error {
		if i := slices.Index(cutoffs, s.Today.Day+1); i >= 0 {
			server, end := forecastServer(s, forecasts[i]), h.Calendar.Start(cutoffs[i]+game.Day(o.HorizonDays)).UTC()
			trial.Add(server, outcomes, end)
			return plans.add(s, forecasts[i], server, outcomes, end)
		}
		return nil
	})
	return append(trial.Rows(o.Seed), plans.rows(o.Seed)...), err
}

// forecastServer returns what a run at the state's cutoff would make its brief from, without reasons.
func forecastServer(s *timeline.State, f *risk.Forecast) *incident.Server {
	server := &incident.Server{Cutoff: s.Now.UTC(), Quits: quits(s), NoStages: s.StagesUnknown()}
	f.EachPlayer(func(id game.Player, quitRisk, lapseRisk, value float64) {
		p := incident.Player{ID: s.Names.Players[id], Stage: s.Stage(id), Value: value}
		if g := s.GuildOf(id); g != game.NoGuild {
			p.Guild, p.QuitRisk = s.Names.Guilds[g], &quitRisk
		}
		if s.ShowsPlay() {
			p.LapseRisk = &lapseRisk
		}
		server.Players = append(server.Players, p)
	})
	slices.SortFunc(server.Players, func(a, b incident.Player) int { return cmp.Compare(a.ID, b.ID) })
	server.Observe(s)
	return server
}
