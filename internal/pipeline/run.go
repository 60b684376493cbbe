package pipeline

import (
	"context"
	"encoding/json"

	"guildgraph/internal/game"
	"guildgraph/learn"
)

// RunRequest asks for one server's run.
type RunRequest struct {
	Server string
	// Cutoff is the first day that the run may not see; nil for all that is complete.
	Cutoff *game.Day
	// Force publishes even if the last day looks wrong.
	Force bool
}

// Run trains, scores and publishes. A run that is held is no error: its State
// and Reason say so.
func (p *Pipeline) Run(ctx context.Context, request RunRequest) (game.Run, error) {
	settings, err := json.Marshal(p.Model)
	if err != nil {
		return game.Run{}, err
	}
	return p.Store.Publish(ctx, request.Server, p.Config.Runs.Keep, func(ctx context.Context) (game.Run, *game.Results, error) {
		history, revision, err := p.Store.Load(ctx, request.Server, request.Cutoff)
		if err != nil {
			return game.Run{}, nil, err
		}
		run := game.Run{Cutoff: history.Cutoff.UTC(), Seed: int64(p.Model.Seed), Revision: revision, Settings: settings}
		doubt := outOfLine(history)
		results, err := learn.Run(ctx, history, p.Model)
		if err != nil {
			return game.Run{}, nil, err
		}
		if !request.Force {
			run.Reason = doubt
		} else if doubt != "" {
			results.Summary.Warnings = append(results.Summary.Warnings, "Published by force: "+doubt)
		}
		run.Quality = results.Summary
		return run, results, nil
	})
}
