package graphsync

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphwrite"
)

// SyncOptions control one call of Sync. The zero value adds the rows.
type SyncOptions struct {
	// Rules changes the server's settings. If it was synced with other settings, that is an error without Rebuild.
	Rules func(*game.Rules)
	// Rebuild derives the whole graph again from the stored rows.
	Rebuild bool
	// Replace names stored rows to delete before the log's are added.
	Replace *Replacement
	// MaxCrowd limits the players in one zone at once; 0 is no limit.
	MaxCrowd int
	// KeepDays is how many of the last days of play to keep; 0 keeps all.
	KeepDays int
	// Strict makes it an error for any row to come from a pruned day.
	Strict bool
	// DryRun writes nothing.
	DryRun bool
}

// Replacement names stored rows: those of Kind within Span and, with Undated, those of Kind that have no time.
type Replacement struct {
	Kind    game.Kind
	Span    game.Span
	Undated bool
}

// Sync adds a log's rows to a server and brings its graph up to date. The rows are stored whole or not at
// all. If the graph's update is cut short after that, the next sync or run finishes it.
//
// Calls that hold only a few joins, leaves and kicks cost what their own rows cost, and concurrent ones share a transaction.
func (s *Store) Sync(ctx context.Context, server string, log *game.Log, o SyncOptions) (game.SyncReport, error) {
	return store.Of(s).Writer.Sync(ctx, server, log, graphwrite.Options{
		Rules: o.Rules, Rebuild: o.Rebuild, Replace: (*pages.Replacement)(o.Replace),
		MaxCrowd: o.MaxCrowd, KeepDays: o.KeepDays, Strict: o.Strict, DryRun: o.DryRun,
	})
}

// SyncHistory returns the reports of a server's last syncs, oldest first.
func (s *Store) SyncHistory(ctx context.Context, server string, limit int) ([]game.SyncReport, error) {
	return store.Of(s).Rows.SyncHistory(ctx, server, limit)
}

// ErrNeedsReplay is what a pipeline's sync with OnlyAppend returns if its rows cannot be appended.
var ErrNeedsReplay = graphwrite.ErrNeedsReplay
