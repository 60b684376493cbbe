package pipeline

import (
	"cmp"
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/garbage"
	"guildgraph/learn"
)

// FeaturesRequest asks for the training table.
type FeaturesRequest struct {
	// Server is the configured one if empty.
	Server string
	// From is the first cutoff; nil for the end of the logs' first day.
	From *game.Day
	// Every is the number of days between cutoffs; 0 is daily.
	Every int
	// Cutoff is as in RunRequest. Labels cannot see past it either.
	Cutoff *game.Day
	// FromGraph is as in RunRequest.
	FromGraph bool
}

// Features loads a server's history, and returns its training table. The rows are computed as they are read.
func (p *Pipeline) Features(ctx context.Context, request FeaturesRequest) (*learn.FeatureTable, error) {
	defer garbage.Training()()
	loaded, err := p.loadForReading(ctx, cmp.Or(request.Server, p.Config.Server), request.Cutoff, cmp.Or(request.From, new(game.Day(0))), request.FromGraph)
	if err != nil {
		return nil, err
	}
	table, err := learn.NewFeatureTable(loaded.History, request.From, request.Every, p.Model)
	if err != nil {
		return nil, err
	}
	table.Warnings = slices.Concat(table.Warnings, loaded.Warnings, loaded.Off)
	return table, nil
}
