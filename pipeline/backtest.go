package pipeline

import (
	"cmp"
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/garbage"
	"guildgraph/learn"
)

// Backtest replays a server's weeks from a day on, each from its own past
// alone, and publishes nothing. An empty server is the configured one.
func (p *Pipeline) Backtest(ctx context.Context, server string, from game.Day) (*game.Backtest, error) {
	return p.BacktestWith(ctx, BacktestRequest{Server: server, From: from})
}

// BacktestRequest asks for a backtest.
type BacktestRequest struct {
	// Server is the configured one if empty.
	Server string
	// From is the first cutoff.
	From game.Day
	// FromGraph is as in RunRequest.
	FromGraph bool
	// Predictions, unless nil, are scored beside the models'.
	Predictions *game.Predictions
	// Contacts is how many players a team can contact in a week. With 0 it is game.DefaultContacts.
	Contacts int
}

// BacktestWith is Backtest with more choices.
func (p *Pipeline) BacktestWith(ctx context.Context, request BacktestRequest) (*game.Backtest, error) {
	defer garbage.Training()()
	server, from := cmp.Or(request.Server, p.Config.Server), request.From
	loaded, err := p.loadForReading(ctx, server, nil, &from, request.FromGraph)
	if err != nil {
		return nil, err
	}
	history := loaded.History
	model, warnings, err := p.withPeers(ctx, server, history, history.Before(from))
	if err != nil {
		return nil, err
	}
	backtest, err := learn.Backtest(ctx, history, learn.BacktestPlan{From: from, Predictions: request.Predictions, Contacts: request.Contacts}, model)
	if err != nil {
		return nil, err
	}
	backtest.Warnings = slices.Concat(backtest.Warnings, warnings, loaded.Warnings, loaded.Off)
	return backtest, nil
}

// ReportRequest asks for the two papers' tables.
type ReportRequest struct {
	// Server is the configured one if empty.
	Server string
	// Cutoff is as in RunRequest.
	Cutoff *game.Day
	// Tune also samples Deng's grid of GuildNet's settings.
	Tune bool
}

// Report computes the papers' tables for a server, by the papers' own protocols.
func (p *Pipeline) Report(ctx context.Context, request ReportRequest) (*game.Report, error) {
	defer garbage.Training()()
	history, _, err := p.Store.Load(ctx, cmp.Or(request.Server, p.Config.Server), request.Cutoff)
	if err != nil {
		return nil, err
	}
	return learn.Report(ctx, history, p.Model, request.Tune)
}
