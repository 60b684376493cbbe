package graphwrite

import (
	"context"
	"maps"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

// ErrErases is the kind of game.ErrInvalid for rows which show a stored player to be one who was erased.
// A sync does not erase. Its caller may do that, and then sync again.
var ErrErases = game.Errorf(game.ErrInvalid, "these rows link a stored player to one who was erased, by a rename, a transfer or an account, "+
	"so storing them would erase that player too; sync them with `guildgraph sync`, or with an admin key")

// followErasures extends the tombstones along the log's renames, accounts and
// transfers, so that an erased player does not come back under another id.
func (j *syncJob) followErasures(ctx context.Context) error {
	if j.absorb != nil {
		j.forgotten.Absorb(j.absorb.from.Forgotten, j.absorb.erased)
		return nil
	}
	if j.erasing || j.forgotten.Empty() && len(tombstone.TransferRecords(j.log)) == 0 {
		return nil
	}
	if changed, err := j.spread(ctx, j.forgotten.Clone(), nil); err != nil || !changed {
		return err
	}
	// The stored rows say who had those ids before, and may link further.
	archive, err := rowstore.LoadPages(ctx, j.client, j.server, func(game.PageKey) bool { return true })
	if err != nil {
		return err
	}
	if j.erasing, err = j.spread(ctx, j.forgotten, archive); err != nil || !j.erasing {
		return err
	}
	edits, err := archive.Edit(ctx, pages.Erasing(j.forgotten.Covers))
	if len(edits) > 0 && !j.options.DryRun {
		return ErrErases
	}
	return err
}

func (j *syncJob) spread(ctx context.Context, forgotten *erasure.Tombstones, archive pages.Archive) (changed bool, err error) {
	calendar, err := j.rules.Calendar()
	if err != nil {
		return false, err
	}
	links, err := erasure.ReadLinks(archive, j.log, calendar)
	if err != nil {
		return false, err
	}
	others, err := tombstone.OfTransfers(ctx, j.client, links.Transfers)
	if err != nil {
		return false, err
	}
	return forgotten.Spread(links, others, game.TimeOf(time.Now())), nil
}

// erase takes the erased players out of every page, if there are new ones.
func (j *syncJob) erase(ctx context.Context) (err error) {
	if !j.erasing {
		return nil
	}
	checkpoint := j.checkpoint
	if err := j.dropCheckpoint(ctx); err != nil {
		return err
	}
	j.edits, err = j.pages.Edit(ctx, j.forgotten.Editor())
	if len(j.edits) == 0 {
		// No row names them, so the history need not be derived again.
		j.checkpoint = checkpoint
		maps.DeleteFunc(j.pages, func(key game.PageKey, _ []byte) bool { return !j.needs(key) })
	}
	return err
}

// ApplyTombstones takes the erased players out of the server's rows and graph, and adds a log's rows. It needs the write lease.
func ApplyTombstones(ctx context.Context, l *lease.Lease, log *game.Log) error {
	if _, err := (&syncJob{client: l.Client, lease: l, server: l.Server, log: log, erasing: true, keepsOldRows: true}).run(ctx); err != nil {
		return err
	}
	return RepairLocked(ctx, l, nil)
}
