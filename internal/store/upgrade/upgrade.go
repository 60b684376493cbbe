// Package upgrade brings the data that an earlier release stored for a server up to today's format.
// Every step is safe to repeat, so an upgrade that is cut short is simply done again.
package upgrade

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/outreach"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

// Database upgrades each of a database's servers that needs it. The client calls it when it opens the database.
func Database(ctx context.Context, client *neo.Client, db *neo.Database) error {
	servers, err := neo.Rows[struct {
		Server         string
		CampaignsMoved bool
	}](db.Query(ctx, neo.Read, "upgrade/outdated", neo.Params{"format": catalog.Format}))
	if err != nil {
		return err
	}
	for _, s := range servers {
		if client.DatabaseOf(s.Server) != db {
			continue
		}
		progress.Report(ctx, "upgrading server "+s.Server, 0, 0)
		if !s.CampaignsMoved {
			err = outreach.MoveCampaigns(ctx, client, s.Server)
		}
		if err == nil {
			err = lease.WithServerLocked(ctx, client, s.Server, func(l *lease.Lease) error { return Restored(ctx, l) })
		}
		if err != nil {
			return fmt.Errorf("cannot upgrade server %q: %w", s.Server, err)
		}
	}
	return nil
}

// Restored upgrades a server that has come from a backup, if it needs that. It needs the write lease.
// It leaves the graph marked as out of date, for the next repair to derive again.
func Restored(ctx context.Context, l *lease.Lease) error {
	state, err := catalog.Read(ctx, l.Client, l.Server)
	if err != nil || state.Format >= catalog.Format {
		return err
	}
	changes, err := moveRosterNotes(ctx, l)
	if err != nil {
		return err
	}
	if err := addTransferRecords(ctx, l, changes); err != nil {
		return err
	}
	changes[rowstore.CheckpointBlob], changes["renames"] = nil, nil // The table of identities replaces the second.
	return blob.Commit(ctx, l, changes, func(t neo.Tx) error {
		return t.Exec("sync/set_state", neo.Params{"state": neo.Params{"format": catalog.Format, "syncing": !state.External, "campaigns_moved": nil}})
	})
}

// moveRosterNotes returns the pages that change when notes leave the rosters. Release 2 stored a note as a roster row with its label in Zone.
func moveRosterNotes(ctx context.Context, l *lease.Lease) (blob.Set, error) {
	archive, err := rowstore.LoadPages(ctx, l.Client, l.Server, func(key game.PageKey) bool { return key.Kind == game.Rosters })
	if err != nil {
		return nil, err
	}
	notes := &game.Log{}
	removed, err := archive.Edit(ctx, func(_ game.Kind, row *game.Row, text func(game.Word) string) bool {
		if row.Zone == game.Blank {
			return true
		}
		note := notes.Translate(*row, text)
		note.Label, note.Zone = note.Zone, game.Blank
		notes.Add(game.RosterNotes, note)
		return false
	})
	if err != nil {
		return nil, err
	}
	added, err := archive.Merge(ctx, notes, nil)
	changes := blob.Set{}
	for _, change := range slices.Concat(removed, added) {
		changes[rowstore.PageName(change.Key)] = archive[change.Key]
	}
	return changes, err
}

// addTransferRecords notes the servers that the stored transfers name, by which an erasure there finds this one.
func addTransferRecords(ctx context.Context, l *lease.Lease, changes blob.Set) error {
	archive, err := rowstore.LoadPages(ctx, l.Client, l.Server, func(key game.PageKey) bool { return key.Kind == game.Events })
	if err != nil {
		return err
	}
	transfers := &game.Log{}
	_, err = archive.Edit(ctx, func(kind game.Kind, row *game.Row, text func(game.Word) string) bool {
		if row.Zone != game.Blank {
			transfers.Add(kind, transfers.Translate(*row, text))
		}
		return true
	})
	maps.Copy(changes, tombstone.TransferRecords(transfers))
	return err
}
