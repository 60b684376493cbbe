package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/graphdiff"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/nodescores"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

// Drop deletes a server with all that belongs to it, including the list of its forgotten players.
// Of an external server it deletes only runs, scores and guildgraph's other records, and leaves the graph.
func (s *Store) Drop(ctx context.Context, server string) error {
	return lease.WithServerLocked(ctx, s.client, server, func(l *lease.Lease) error {
		// Even a server that does not exist may have nodes, from a restore that was cut short.
		state, missing := catalog.Read(ctx, s.client, server)
		if missing != nil && !errors.Is(missing, game.ErrNotFound) {
			return missing
		}
		if state.External {
			if err := nodescores.Copy(ctx, l, "", &game.Results{}); err != nil {
				return err
			}
		} else if external, err := catalog.IsExternal(ctx, s.client, server); err != nil {
			return err
		} else if external {
			return game.Errorf(game.ErrInvalid, "the graph of server %q was written by another program, and holds no run to drop; nothing was deleted", server)
		}
		if err := DropLocked(ctx, l, false); err != nil {
			return err
		}
		if _, err := s.client.Write(ctx, server, "upkeep/drop_leases", nil); err != nil {
			return err
		}
		return missing
	})
}

// DropLocked takes many transactions. Each leaves a server that can be used, or dropped again.
// With keepTombstones, whoever was erased stays so on a server that takes its place.
func DropLocked(ctx context.Context, l *lease.Lease, keepTombstones bool) error {
	kept := neo.Params{"keep": nil}
	if keepTombstones {
		kept["keep"] = tombstone.Blob
	}
	external, err := catalog.IsExternal(ctx, l.Client, l.Server)
	if err != nil {
		return err
	}
	// This adds the appended players to the fingerprints. A journal that cannot be read must not prevent a drop.
	if err := rowstore.FoldJournal(ctx, l, 0); err != nil {
		failures.Report(slog.Default(), "journal", "cannot fold the journal of a server that is being dropped", "server", l.Server, "error", err)
	}
	// Runs go before their results, and the record of what was synced before the rows.
	if err := l.DeleteAll(ctx, "upkeep/drop_records", neo.Params{"limit": neo.NodeBatch}); err != nil {
		return err
	}
	names, err := blob.Names(ctx, l.Client, l.Server, "")
	if err != nil {
		return err
	}
	rows := blob.Set{rowstore.CheckpointBlob: nil}
	names = slices.DeleteFunc(names, func(name string) bool {
		if strings.HasPrefix(name, rowstore.PagePrefix) {
			rows[name] = nil
			return true
		}
		return name == rowstore.CheckpointBlob || name == rowstore.FingerprintsBlob || name == tombstone.Blob
	})
	if err := blob.Delete(ctx, l, names); err != nil {
		return err
	}
	if external {
		if err := l.DeleteAll(ctx, "upkeep/drop_nodes", neo.Params{"limit": neo.NodeBatch, "public": false}); err != nil {
			return err
		}
		return l.Exec(ctx, "graph/unregister", kept)
	}
	if err := dropRows(ctx, l, rows); err != nil {
		return err
	}
	if err := l.DeleteAll(ctx, "upkeep/drop_edges", neo.Params{"limit": neo.EdgeBatch}); err != nil {
		return err
	}
	if err := l.DeleteAll(ctx, "upkeep/drop_nodes", neo.Params{"limit": neo.NodeBatch, "public": true}); err != nil {
		return err
	}
	if err := blob.Delete(ctx, l, []string{rowstore.FingerprintsBlob}); err != nil {
		return err
	}
	return l.Exec(ctx, "upkeep/drop_server", kept)
}

// dropRows commits the deletion of all pages, and marks the graph as out of date, so that Repair would empty it.
func dropRows(ctx context.Context, l *lease.Lease, changes blob.Set) error {
	// Fingerprints that cannot be read must not keep their server from being dropped.
	stored, _ := blob.Get(ctx, l.Client, l.Server, rowstore.FingerprintsBlob)
	if m, err := graphdiff.Decode(stored[rowstore.FingerprintsBlob]); err == nil && stored[rowstore.FingerprintsBlob] != nil {
		m.Invalidate()
		if changes[rowstore.FingerprintsBlob], err = m.Encode(); err != nil {
			return err
		}
	}
	return blob.Commit(ctx, l, changes, func(t neo.Tx) error { return t.Exec("upkeep/empty_server", nil) })
}
