package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/graphsync"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/store"
	"guildgraph/internal/store/backup"
	"guildgraph/internal/store/erase"
	"guildgraph/learn"
)

// Erased is what an erasure did on one server.
type Erased struct {
	Server string `json:"server"`
	// IDs lists the players' ids, past and present, and Found says that the graph had any.
	IDs   []string `json:"ids"`
	Found bool     `json:"found"`
}

// ForgetRequest says whom to erase.
type ForgetRequest struct {
	// Server is by default the one in the settings.
	Server string
	graphsync.Subject
	// May, unless nil, says on which other servers the caller may erase.
	May func(server string) bool
}

// Erasure is what became of a ForgetRequest.
type Erasure struct {
	// Erased starts with the named server.
	Erased []Erased
	// Remaining lists the servers that they transferred to or from, and may still be stored on. Either
	// the caller may not erase there, or that server's own logs lack the transfer, and so do not say who they are.
	Remaining []string
}

// Erase takes a player, under all ids that they have had, out of the stored rows, graph, runs, feedback, campaigns, marks, listed exports and files
// of bad rows, on a server and on those that they transferred to or from. It keeps them from being stored again. If it is
// cut short, calling it again finishes the job.
func (p *Pipeline) Erase(ctx context.Context, r ForgetRequest) (Erasure, error) {
	if (r.Player == "") == (r.Account == "") {
		return Erasure{}, game.Errorf(game.ErrInvalid, "give the id of one player or one account; an id cannot be empty")
	}
	return p.erase(ctx, cmp.Or(r.Server, p.Config.Server), erase.Request{Subject: r.Subject}, r.May)
}

// Forget is Erase for a player. It reports whether the server's graph had them.
func (p *Pipeline) Forget(ctx context.Context, server, player string) (found bool, err error) {
	done, err := p.Erase(ctx, ForgetRequest{Server: server, Subject: graphsync.Subject{Player: player}})
	return err == nil && done.Erased[0].Found, err
}

// ForgetEverywhere is Erase, with only what was erased as its result.
func (p *Pipeline) ForgetEverywhere(ctx context.Context, server string, subject graphsync.Subject) ([]Erased, error) {
	done, err := p.Erase(ctx, ForgetRequest{Server: server, Subject: subject})
	return done.Erased, err
}

// eraser is one erasure on its way from server to server.
type eraser struct {
	*Pipeline
	Erasure
	transfers []erasure.Transfer
}

func (p *Pipeline) erase(ctx context.Context, server string, first erase.Request, may func(string) bool) (Erasure, error) {
	e, stores := &eraser{Pipeline: p}, store.Of(p.Store).Erasures
	if err := e.eraseOn(ctx, server, first); err != nil {
		return Erasure{}, err
	}
	// A server is looked at again whenever a neighbour has erased someone, since transfers can lead back to it.
	seen := map[string]bool{server: true}
	for queue := []string{server}; len(queue) > 0; queue = queue[1:] {
		neighbours, err := stores.Neighbours(ctx, queue[0])
		if err != nil {
			return e.Erasure, err
		}
		for _, other := range neighbours {
			erased, err := e.follow(ctx, other, may == nil || other == server || may(other))
			if err != nil {
				return e.Erasure, err
			}
			if erased || !seen[other] {
				queue, seen[other] = append(queue, other), true
			}
		}
	}
	err := e.findRemaining(ctx)
	// Every server on the way is updated, since an earlier call may have erased there and then failed to export.
	for _, name := range slices.Sorted(maps.Keys(seen)) {
		if failure := store.Of(p.Store).Exports.Update(ctx, p.Config.Exports, name); failure != nil {
			err = errors.Join(err, game.Errorf(game.ErrUnavailable, "they are erased here, but not yet from %w; erase them again once that is mended", failure))
		}
	}
	return e.Erasure, err
}

// follow erases whomever a server's transfers link to an erased player, and reports whether there was anyone.
func (e *eraser) follow(ctx context.Context, server string, allowed bool) (bool, error) {
	if due, err := store.Of(e.Store).Erasures.Due(ctx, server); err != nil || !due {
		return false, err
	}
	if !allowed {
		e.Remaining = append(e.Remaining, server)
		return false, nil
	}
	return true, e.eraseOn(ctx, server, erase.Request{})
}

func (e *eraser) eraseOn(ctx context.Context, server string, r erase.Request) error {
	r.Forget = learn.Forget
	outcome, err := store.Of(e.Store).Erasures.Erase(ctx, server, r)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(e.Erased, func(done Erased) bool { return done.Server == server })
	if i < 0 {
		i, e.Erased = len(e.Erased), append(e.Erased, Erased{Server: server, IDs: []string{}})
	}
	done := &e.Erased[i]
	done.IDs, done.Found = append(done.IDs, outcome.IDs...), done.Found || outcome.Found
	slices.Sort(done.IDs)
	e.transfers = append(e.transfers, outcome.Transfers...)
	return forgetBadRows(e.Config.DataDir, outcome.Mentions)
}

func (e *eraser) findRemaining(ctx context.Context) error {
	for _, transfer := range e.transfers {
		if remains, err := store.Of(e.Store).Erasures.Remains(ctx, transfer); err != nil {
			return err
		} else if remains {
			e.Remaining = append(e.Remaining, transfer.Server)
		}
	}
	slices.Sort(e.Remaining)
	e.Remaining = slices.Compact(e.Remaining)
	return nil
}

// Restore brings in a backup's servers, or only those named, and returns their names. It writes nothing if the
// file is not whole, or if a server exists and overwrite is false. Whoever has been erased from such a server stays erased.
func (p *Pipeline) Restore(ctx context.Context, file io.ReadSeeker, only []string, overwrite bool) ([]string, error) {
	return store.Of(p.Store).Backups.Restore(ctx, file, backup.RestoreOptions{Only: only, Overwrite: overwrite, Forget: learn.Forget})
}
