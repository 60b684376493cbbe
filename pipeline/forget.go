package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"guildgraph/game"
	"guildgraph/graphsync"
	"guildgraph/internal/store"
	"guildgraph/learn"
)

// Forget erases a player, under all ids that they have had, from one server's
// stored rows, graph, runs, feedback and campaigns, and keeps them from being
// stored again. It reports whether the graph had them. If it is cut short,
// calling it again finishes the job.
func (p *Pipeline) Forget(ctx context.Context, server, player string) (found bool, err error) {
	erased, err := p.erase(ctx, server, graphsync.Subject{Player: player})
	return erased.Found, err
}

// Erased is what an erasure did on one server.
type Erased struct {
	Server string `json:"server"`
	// IDs lists the players' ids, past and present, and Found says that the graph had any.
	IDs   []string `json:"ids"`
	Found bool     `json:"found"`
}

// ForgetEverywhere is Forget for a player or an account, on a server and on all
// others that they transferred to or from. The named server's result comes first.
func (p *Pipeline) ForgetEverywhere(ctx context.Context, server string, subject graphsync.Subject) ([]Erased, error) {
	others, err := store.Of(p.Store).Erasures.Transfers(ctx, server, subject)
	if err != nil {
		return nil, err
	}
	// The named server goes last, so that a second attempt still finds the others through it.
	elsewhere, err := p.forgetElsewhere(ctx, others, game.PlayerRef{Server: server, ID: subject.Player})
	if err != nil {
		return nil, err
	}
	here, err := p.erase(ctx, server, subject)
	// A transfer may have led back to this server, under another id.
	elsewhere = slices.DeleteFunc(elsewhere, func(e Erased) bool {
		if e.Server == server {
			here.IDs, here.Found = slices.Compact(slices.Sorted(slices.Values(append(here.IDs, e.IDs...)))), here.Found || e.Found
		}
		return e.Server == server
	})
	return append([]Erased{here}, elsewhere...), err
}

// forgetElsewhere erases players and, first, whoever their transfers lead to, except for one.
func (p *Pipeline) forgetElsewhere(ctx context.Context, players []game.PlayerRef, except game.PlayerRef) (all []Erased, _ error) {
	for i := 0; i < len(players); i++ {
		more, err := store.Of(p.Store).Erasures.Transfers(ctx, players[i].Server, graphsync.Subject{Player: players[i].ID})
		if err != nil {
			return nil, err
		}
		for _, other := range more {
			if other != except && !slices.Contains(players, other) {
				players = append(players, other)
			}
		}
	}
	for _, player := range slices.Backward(players) {
		erased, err := p.erase(ctx, player.Server, graphsync.Subject{Player: player.ID})
		if errors.Is(err, game.ErrNotFound) {
			continue // That server's logs were never synced.
		} else if err != nil {
			return nil, err
		}
		all = append(all, erased)
	}
	return all, nil
}

// finishErasures erases, from stored runs and other servers, the ids that a sync has linked to erased players.
func (p *Pipeline) finishErasures(ctx context.Context, report game.SyncReport) error {
	if len(report.Erased) > 0 {
		if _, err := p.erase(ctx, report.Server, graphsync.Subject{Linked: report.Erased}); err != nil {
			return err
		}
	}
	_, err := p.forgetElsewhere(ctx, report.ErasedElsewhere, game.PlayerRef{})
	return err
}

func (p *Pipeline) erase(ctx context.Context, server string, subject graphsync.Subject) (Erased, error) {
	erasure, err := store.Of(p.Store).Erasures.Begin(ctx, server, subject)
	if err != nil {
		return Erased{}, err
	}
	defer erasure.Close()
	for edit, err := range erasure.Runs(ctx) {
		if err != nil {
			return Erased{}, err
		}
		for _, id := range erasure.IDs() {
			if err := learn.Forget(edit.Results, id); err != nil {
				return Erased{}, fmt.Errorf("run %s: %w", edit.Run.ID, err)
			}
		}
		if err := edit.Save(ctx); err != nil {
			return Erased{}, err
		}
	}
	found, err := erasure.Finish(ctx)
	return Erased{Server: server, IDs: append([]string{}, erasure.IDs()...), Found: found}, err
}
