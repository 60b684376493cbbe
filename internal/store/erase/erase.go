package erase

import (
	"context"
	"fmt"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/followups"
	"guildgraph/internal/store/graphread"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/nodescores"
	"guildgraph/internal/store/outbox"
	"guildgraph/internal/store/outreach"
	"guildgraph/internal/store/runstore"
	"guildgraph/internal/store/tombstone"
)

// Subject says whom to erase: a Player under all their ids, or all characters of an Account.
type Subject struct{ Player, Account string }

// Request is one server's part of an erasure. Whatever it names, it also completes any earlier erasure, and
// erases whomever the server's own rows link to an erased player, here or on another server.
type Request struct {
	// Subject may be zero.
	Subject
	// Log, unless nil, holds rows that are not stored yet, whose links count too.
	Log *game.Log
	// Forget takes a player out of a run's results and models.
	Forget func(results *game.Results, player string) error
}

// Outcome is what an erasure did on one server.
type Outcome struct {
	// IDs lists the players' ids, past and present, and Found says that the graph had any.
	IDs   []string
	Found bool
	// Mentions finds their ids and names in free text.
	Mentions erasure.Redactor
	// Transfers lists their transfers to and from other servers.
	Transfers []erasure.Transfer
}

// Erase waits for any run under way, which has already read the player. If it is cut short, the same request completes it.
func (s *Store) Erase(ctx context.Context, server string, r Request) (Outcome, error) {
	if _, err := catalog.Read(ctx, s.client, server); err != nil {
		return Outcome{}, err
	}
	l, unlock, err := lease.LockServer(ctx, s.client, server)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	return Locked(ctx, l, r)
}

// Locked is Erase for a caller who holds the server's leases.
func Locked(ctx context.Context, l *lease.Lease, r Request) (Outcome, error) {
	// The table of identities must show the rows as they are.
	if err := graphwrite.RepairLocked(ctx, l, nil); err != nil {
		return Outcome{}, err
	}
	e, err := findScope(ctx, l.Client, l.Server, r, func(game.PageKey) bool { return true })
	if err != nil {
		return Outcome{}, err
	}
	inGraph, err := playersInGraph(ctx, l.Client, l.Server, e.present)
	if err != nil {
		return Outcome{}, err
	}
	outcome := e.outcome()
	outcome.Found = len(inGraph) > 0
	if err := e.forgetInRecords(ctx, l, outcome); err != nil {
		return outcome, err
	}
	if err := e.forgetInRuns(ctx, l, r.Forget); err != nil {
		return outcome, err
	}
	if !e.state.External {
		if err := graphwrite.ApplyTombstones(ctx, l, e.forgotten.KeepDisplaced(e.table, e.present)); err != nil {
			return outcome, err
		}
	}
	return outcome, e.deleteNodes(ctx, l)
}

// forgetInRecords stores the tombstones, and deletes the players' feedback, score history, marks, webhook events and places in campaigns.
func (e *scope) forgetInRecords(ctx context.Context, l *lease.Lease, outcome Outcome) error {
	if err := followups.Forget(ctx, l, e.table, e.present); err != nil {
		return err
	}
	if err := nodescores.ForgetHistory(ctx, l, e.table, e.present); err != nil {
		return err
	}
	data, err := e.forgotten.Encode()
	if err != nil {
		return err
	}
	return l.Write(ctx, func(t neo.Tx) error {
		if _, err := tombstone.Lock(t); err != nil {
			return err
		}
		if err := blob.Put(t, blob.Set{tombstone.Blob: data}); err != nil {
			return err
		}
		if err := outreach.ChangeMarks(t, blob.Deletions(outreach.PlayerMarkNames(e.present))); err != nil {
			return err
		}
		if err := outreach.EditMarks(t, func(mark *game.Mark) bool { return redact(mark, outcome.Mentions) }); err != nil {
			return err
		}
		if err := outbox.Forget(t, outcome.IDs); err != nil {
			return err
		}
		return t.Exec("upkeep/forget_experiments", neo.Params{"players": append([]string{}, e.present...)})
	})
}

func redact(mark *game.Mark, mentions erasure.Redactor) bool {
	mark.Note = mentions.Redact(mark.Note)
	for i := range mark.Earlier {
		mark.Earlier[i].Note = mentions.Redact(mark.Earlier[i].Note)
	}
	return true
}

func (e *scope) forgetInRuns(ctx context.Context, l *lease.Lease, forget func(*game.Results, string) error) error {
	runs, err := runstore.Find(ctx, l.Client, l.Server, nil)
	for i := 0; i < len(runs) && len(e.present) > 0 && err == nil; i++ {
		progress.Report(ctx, "erasing from stored runs", int64(i), int64(len(runs)))
		var edit *runstore.Edit
		if edit, err = runstore.BeginEdit(ctx, l, runs[i], e.table, e.present); err != nil {
			return err
		}
		for _, id := range edit.IDs {
			if err := forget(edit.Results, id); err != nil {
				return fmt.Errorf("run %s: %w", edit.Run.ID, err)
			}
		}
		err = edit.Save(ctx)
	}
	return err
}

// deleteNodes deletes the erased players' nodes that no sync wrote, and so none would delete.
func (e *scope) deleteNodes(ctx context.Context, l *lease.Lease) error {
	ids := slices.DeleteFunc(append([]string{}, e.present...), func(id string) bool { return !e.forgotten.Has(id) })
	if err := l.Exec(ctx, "sync/delete_players", neo.Params{"ids": ids}); err != nil || !e.state.External {
		return err
	}
	if err := l.Exec(ctx, "graph/fill_guilds", graphread.FillParams(e.state.Server)); err != nil {
		return err
	}
	return l.Exec(ctx, "sync/set_state", neo.Params{"state": neo.Params{"revision": catalog.NextRevision(e.state.Revision)}})
}

func playersInGraph(ctx context.Context, client *neo.Client, server string, ids []string) ([]string, error) {
	return neo.Rows[string](client.Read(ctx, server, "sync/find_players", neo.Params{"ids": append([]string{}, ids...)}))
}
