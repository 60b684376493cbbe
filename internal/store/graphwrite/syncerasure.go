package graphwrite

import (
	"context"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

// followErasures extends the tombstones along the log's renames, accounts and
// transfers, so that an erased player does not come back under another id.
func (j *syncJob) followErasures(ctx context.Context) error {
	if j.absorb != nil {
		j.forgotten.Absorb(j.absorb.from.Forgotten, j.absorb.erased)
		return nil
	}
	var links erasure.Links
	links.AddLog(j.log)
	before := j.forgotten.Clone()
	others, grew, err := j.followTransfers(ctx, &links)
	if err != nil {
		return err
	}
	if j.forgotten.Spread(&links) || grew {
		// The new ids may be in stored rows, and those may link further.
		archive, err := rowstore.LoadPages(ctx, j.client, j.server, erasure.HoldsLinks)
		if err != nil {
			return err
		}
		if err := links.AddPages(archive); err != nil {
			return err
		}
		j.forgotten.Spread(&links)
		j.erasing = true
		ids := slices.DeleteFunc(j.forgotten.Linked(&links), before.Has)
		if slices.ContainsFunc(ids, func(id string) bool { return j.fingerprints.Players[id] != 0 }) {
			j.linked = slices.DeleteFunc(ids, func(id string) bool { return !j.forgotten.Has(id) && before.Names(id) })
		}
	}
	j.elsewhere = slices.DeleteFunc(j.forgotten.Elsewhere(&links), func(other game.PlayerRef) bool {
		return others[other.Server] != nil && others[other.Server].Names(other.ID)
	})
	return nil
}

// followTransfers erases those who are erased at the other end of a transfer. It
// returns the other servers' tombstones, and whether it erased anyone.
func (j *syncJob) followTransfers(ctx context.Context, links *erasure.Links) (others map[string]*erasure.Tombstones, grew bool, err error) {
	others = map[string]*erasure.Tombstones{}
	for _, transfer := range links.Transfers {
		server := transfer.Other.Server
		if others[server] == nil {
			if others[server], err = tombstone.Read(ctx, j.client, server); err != nil {
				return nil, false, err
			}
		}
		grew = j.forgotten.EraseTransferred(transfer, others[server], links) || grew
	}
	return others, grew, nil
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
	j.edits, err = j.pages.Edit(ctx, pages.Erasing(j.forgotten.Covers))
	if len(j.edits) == 0 {
		// No row names them, so the history need not be derived again.
		j.checkpoint = checkpoint
		maps.DeleteFunc(j.pages, func(key game.PageKey, _ []byte) bool { return !j.needs(key) })
	}
	return err
}

// ApplyTombstones takes the erased players out of the server's rows and graph. It needs the write lease.
func ApplyTombstones(ctx context.Context, l *lease.Lease) error {
	_, err := (&syncJob{client: l.Client, lease: l, server: l.Server, log: &game.Log{}, erasing: true}).run(ctx)
	return err
}
