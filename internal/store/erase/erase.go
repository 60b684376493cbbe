package erase

import (
	"context"
	"iter"
	"slices"
	"time"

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
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/runstore"
	"guildgraph/internal/store/tombstone"
)

// linkAccount adds an account's characters to links, from the graph.
func linkAccount(ctx context.Context, client *neo.Client, server, account string, links *erasure.Links) error {
	ids, err := neo.Rows[string](client.Read(ctx, server, "graph/find_account", neo.Params{"account": account}))
	for _, id := range ids {
		links.AddAccount(id, account)
	}
	return err
}

// deleteForgotten deletes the erased players' nodes that no sync wrote, and so none would delete.
func (e *Erasure) deleteForgotten(ctx context.Context, state catalog.State) error {
	l := e.lease
	ids := slices.DeleteFunc(append([]string{}, e.ids...), func(id string) bool { return !e.forgotten.Has(id) })
	if err := l.Exec(ctx, "sync/delete_players", neo.Params{"ids": ids}); err != nil || !state.External {
		return err
	}
	if err := l.Exec(ctx, "graph/fill_guilds", graphread.FillParams(state.Server)); err != nil {
		return err
	}
	return l.Exec(ctx, "sync/set_state", neo.Params{"state": neo.Params{"revision": catalog.NextRevision(state.Revision)}})
}

// Erasure is the erasing of a player, or an account, from one server. The caller
// takes IDs out of each of Runs, saves it, and then calls Finish. If it is cut
// short, a new Erasure of the same player completes it.
//
// It holds the server's leases until Close, and is not safe for concurrent use.
type Erasure struct {
	lease  *lease.Lease
	unlock func()
	erasureScope
}

// erasureScope is all that an erasure reaches on one server.
type erasureScope struct {
	forgotten *erasure.Tombstones
	ids       []string
	// elsewhere holds the same people on servers that they transferred to or from.
	elsewhere []game.PlayerRef
}

// Subject says whom to erase: a Player under all their ids, or all characters of an Account.
type Subject struct {
	Player, Account string
	// Linked, instead of the others, is a SyncReport's Erased. Sync has erased their
	// rows already, which leaves their runs, feedback and campaigns.
	Linked []string
}

// Begin waits for any run under way, which has already read the player.
// From its return on, the server's syncs, feedback and campaigns leave them out.
func (s *Store) Begin(ctx context.Context, server string, subject Subject) (*Erasure, error) {
	if _, err := catalog.Read(ctx, s.client, server); err != nil {
		return nil, err
	}
	l, unlock, err := lease.LockServer(ctx, s.client, server)
	if err != nil {
		return nil, err
	}
	scope, err := findScope(ctx, s.client, server, subject)
	if err == nil {
		err = forgetInExperiments(ctx, l, scope.forgotten, scope.ids)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return &Erasure{lease: l, unlock: unlock, erasureScope: scope}, nil
}

// Transfers returns who a subject is on the servers that they transferred to or from.
func (s *Store) Transfers(ctx context.Context, server string, subject Subject) ([]game.PlayerRef, error) {
	scope, err := findScope(ctx, s.client, server, subject)
	return scope.elsewhere, err
}

func findScope(ctx context.Context, client *neo.Client, server string, subject Subject) (scope erasureScope, err error) {
	if scope.forgotten, err = tombstone.Read(ctx, client, server); err != nil || len(subject.Linked) > 0 {
		scope.ids = subject.Linked
		return scope, err
	}
	if (subject.Player == "") == (subject.Account == "") {
		return scope, game.Errorf(game.ErrInvalid, "give the id of one player or one account; an id cannot be empty")
	}
	archive, err := rowstore.LoadPages(ctx, client, server, erasure.HoldsLinks)
	if err != nil {
		return scope, err
	}
	var links erasure.Links
	if err := links.AddPages(archive); err != nil {
		return scope, err
	}
	var added *erasure.Tombstones
	if now := game.TimeOf(time.Now()); subject.Account != "" {
		if err := linkAccount(ctx, client, server, subject.Account, &links); err != nil {
			return scope, err
		}
		added = scope.forgotten.EraseAccount(subject.Account, &links, now)
	} else {
		inGraph, err := playersInGraph(ctx, client, server, subject.Player)
		if err != nil {
			return scope, err
		}
		added, scope.ids = scope.forgotten.ErasePlayer(subject.Player, len(inGraph) > 0, &links, now), []string{subject.Player}
	}
	scope.ids = slices.Compact(slices.Sorted(slices.Values(append(scope.ids, added.Linked(&links)...))))
	scope.elsewhere = added.Elsewhere(&links)
	return scope, nil
}

func playersInGraph(ctx context.Context, client *neo.Client, server string, ids ...string) ([]string, error) {
	return neo.Rows[string](client.Read(ctx, server, "sync/find_players", neo.Params{"ids": append([]string{}, ids...)}))
}

// Close releases the server's leases.
func (e *Erasure) Close() { e.unlock() }

// IDs lists every id that the erased have had on this server.
func (e *Erasure) IDs() []string { return e.ids }

// Runs loads the server's stored runs, one at a time. Each has its Models, and
// the rest of its results only if its scores name one of IDs.
func (e *Erasure) Runs(ctx context.Context) iter.Seq2[*runstore.Edit, error] {
	return func(yield func(*runstore.Edit, error) bool) {
		runs, err := runstore.Find(ctx, e.lease.Client, e.lease.Server, nil)
		if err != nil {
			yield(nil, err)
			return
		}
		for i, run := range runs {
			progress.Report(ctx, "erasing from stored runs", int64(i), int64(len(runs)))
			if !yield(runstore.BeginEdit(ctx, e.lease, run, e.ids...)) {
				return
			}
		}
	}
}

// Finish erases the stored rows and the nodes, and reports whether the graph had any.
func (e *Erasure) Finish(ctx context.Context) (found bool, err error) {
	l := e.lease
	inGraph, err := playersInGraph(ctx, l.Client, l.Server, e.ids...)
	if err != nil {
		return false, err
	}
	state, err := catalog.Read(ctx, l.Client, l.Server)
	if err == nil && !state.External {
		err = graphwrite.ApplyTombstones(ctx, l)
	}
	if err != nil {
		return false, err
	}
	return len(inGraph) > 0, e.deleteForgotten(ctx, state)
}

// forgetInExperiments stores tombstones that cover some players, and deletes
// those players' feedback, score history, marks, webhook events and places in campaigns.
func forgetInExperiments(ctx context.Context, l *lease.Lease, forgotten *erasure.Tombstones, players []string) error {

	if err := followups.Forget(ctx, l, players...); err != nil {
		return err
	}
	if err := nodescores.ForgetHistory(ctx, l, players); err != nil {
		return err
	}
	data, err := forgotten.Encode()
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
		if err := outreach.ChangeMarks(t, blob.Deletions(outreach.PlayerMarkNames(players))); err != nil {
			return err
		}
		if err := outbox.Forget(t, players); err != nil {
			return err
		}
		return t.Exec("upkeep/forget_experiments", neo.Params{"players": append([]string{}, players...)})
	})
}
