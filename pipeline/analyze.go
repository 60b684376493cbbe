package pipeline

import (
	"cmp"
	"context"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphread"
	"guildgraph/internal/store/nodescores"
	"guildgraph/internal/store/query"
	"guildgraph/learn"
)

// AnalyzeRequest asks for the figures of one subgraph. Set either Guild or Cypher.
type AnalyzeRequest struct {
	// Server is by default the one in the settings.
	Server string
	// Guild chooses its members, past and present.
	Guild string
	// Cypher chooses the players that it returns. It is given $server and Parameters, as in graphsync.TypedQuery.
	Cypher     string
	Parameters map[string]string
	// Day is the last that counts; nil for the last of the logs.
	Day *game.Day
	// Those of these that are not nil replace the model's settings.
	Theta, Alpha *float64
	WindowDays   *int
	// Write, unless empty, is the name under which the figures are stored on the players' nodes.
	Write string
}

// Analyze reads one subgraph and computes its clustering, weighted degree, blame and cliques. It needs no run.
func (p *Pipeline) Analyze(ctx context.Context, request AnalyzeRequest) (*game.Analysis, error) {
	server, model := cmp.Or(request.Server, p.Config.Server), p.Model
	model.Theta = *cmp.Or(request.Theta, &model.Theta)
	model.Blame.Alpha = *cmp.Or(request.Alpha, &model.Blame.Alpha)
	model.Blame.WindowDays = *cmp.Or(request.WindowDays, &model.Blame.WindowDays)
	if err := request.check(model); err != nil {
		return nil, err
	}
	if err := store.Of(p.Store).Writer.Repair(ctx, server); err != nil {
		return nil, err
	}
	chosen := graphread.Selection{Guild: request.Guild, Day: request.Day}
	if request.Guild == "" {
		var err error
		if chosen.Players, err = store.Of(p.Store).Queries.SelectPlayers(ctx, server, query.Typed(server, request.Cypher, request.Parameters)); err != nil {
			return nil, err
		}
	}
	subgraph, err := store.Of(p.Store).Histories.Subgraph(ctx, server, chosen)
	if err != nil {
		return nil, err
	}
	analysis, err := learn.Analyze(ctx, subgraph, model)
	if err != nil || request.Write == "" {
		return analysis, err
	}
	return analysis, store.Of(p.Store).Scores.WriteAnalysis(ctx, server, request.Write, analysis)
}

func (r AnalyzeRequest) check(model learn.Options) error {
	if (r.Guild == "") == (strings.TrimSpace(r.Cypher) == "") {
		return game.Errorf(game.ErrInvalid, "give either a guild or a query that returns players")
	}
	if err := model.Validate(); err != nil {
		return game.Errorf(game.ErrInvalid, "%w", err)
	}
	if r.Write != "" {
		return nodescores.CheckAnalysisName(r.Write)
	}
	return nil
}
