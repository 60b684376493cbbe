package graphsync

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/store"
)

// Runs lists a server's stored runs, newest first.
func (s *Store) Runs(ctx context.Context, server string) ([]game.Run, error) {
	return store.Of(s).Runs.List(ctx, server)
}

// Run returns one run, or with an empty id the current one.
func (s *Store) Run(ctx context.Context, server, id string) (game.Run, error) {
	return store.Of(s).Runs.Get(ctx, server, id)
}

// Results returns what a run concluded; with an empty id, what the current one did.
func (s *Store) Results(ctx context.Context, server, id string) (*game.Results, error) {
	return store.Of(s).Runs.Results(ctx, server, id)
}

// PlayerHistory returns a player's scores by run, in order of cutoff.
func (s *Store) PlayerHistory(ctx context.Context, server, id string) ([]game.PastScores, error) {
	return store.Of(s).Scores.PlayerHistory(ctx, server, id)
}

// GuildHistory returns a guild's scores by run, in order of cutoff.
func (s *Store) GuildHistory(ctx context.Context, server, id string) ([]game.PastScores, error) {
	return store.Of(s).Scores.GuildHistory(ctx, server, id)
}
