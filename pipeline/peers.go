package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/learn"
)

// These bound what borrowing adds to a run's time and memory.
const (
	maxPeers = 3
	// maxPeersTried allows for servers that turn out to log another sort of game.
	maxPeersTried = 2 * maxPeers
	// A peer with more than maxPeerRows lends only its first days, but at least minPeerDays of them.
	maxPeerRows = 1_500_000
	minPeerDays = 21
)

// withPeers returns the models' settings, with other servers to borrow from if
// the history is still thin at its earliest cutoff. A peer that cannot be read
// gives a warning and not an error: the run can do without it.
func (p *Pipeline) withPeers(ctx context.Context, server string, h, earliest *game.History) (model learn.Options, warnings []string, err error) {
	model = p.Model
	if !p.Config.Runs.Borrow || len(model.Peers) > 0 || !learn.WantsPeers(earliest, model) {
		return model, nil, nil
	}
	candidates, warnings, err := p.peerCandidates(ctx, server)
	if err != nil {
		return model, nil, err
	}
	for _, candidate := range candidates[:min(len(candidates), maxPeersTried)] {
		before, ok := candidate.lendsBefore(h.Cutoff)
		if !ok || len(model.Peers) == maxPeers {
			continue
		}
		peer, _, err := p.Store.Load(ctx, candidate.Name, &before)
		if err != nil {
			warnings = append(warnings, cannotBorrow(candidate.Name, err))
		} else if logsAreAlike(peer, h) {
			model.Peers = append(model.Peers, learn.Peer{Server: candidate.Name, History: peer})
		}
	}
	return model, warnings, context.Cause(ctx)
}

// logsAreAlike reports whether two servers have the same kinds of log and the same columns, as those of one game do.
func logsAreAlike(a, b *game.History) bool {
	return a.Kinds() == b.Kinds() && slices.Equal(slices.Sorted(slices.Values(a.Columns)), slices.Sorted(slices.Values(b.Columns)))
}

func cannotBorrow(server string, cause any) string {
	return fmt.Sprintf("%s%q: %v", game.CannotBorrow, server, cause)
}

type peerCandidate struct {
	game.Server
	firstDay game.Day
}

// peerCandidates lists the other servers, oldest first. That order is the same
// at every cutoff, so a backtest borrows from the servers that a run would have.
func (p *Pipeline) peerCandidates(ctx context.Context, borrower string) (candidates []peerCandidate, warnings []string, err error) {
	servers, err := p.Store.Servers(ctx)
	if err != nil {
		return nil, nil, err
	}
	allowed := p.Config.Runs.BorrowFrom
	for _, server := range servers {
		switch {
		case server.Name == borrower, server.External, len(allowed) > 0 && !slices.Contains(allowed, server.Name):
		case server.Unreachable != "":
			warnings = append(warnings, cannotBorrow(server.Name, server.Unreachable))
		case !server.CompleteUntil.IsZero():
			if first, err := store.Of(p.Store).Histories.FirstDay(ctx, server.Name); err != nil {
				warnings = append(warnings, cannotBorrow(server.Name, err))
			} else {
				candidates = append(candidates, peerCandidate{server, first})
			}
		}
	}
	for _, name := range allowed {
		if !slices.ContainsFunc(servers, func(s game.Server) bool { return s.Name == name }) {
			warnings = append(warnings, cannotBorrow(name, "runs.borrow_from names it, but it has no logs"))
		}
	}
	slices.SortFunc(candidates, func(a, b peerCandidate) int {
		return cmp.Or(cmp.Compare(a.firstDay, b.firstDay), cmp.Compare(a.Name, b.Name))
	})
	return candidates, warnings, nil
}

// lendsBefore returns the first day that a borrower with this cutoff does not get.
func (c peerCandidate) lendsBefore(cutoff game.Time) (before game.Day, ok bool) {
	calendar, _ := c.Rules.Calendar() // Checked when the rules were pinned.
	end := c.LastDay() + 1
	if c.Rows > maxPeerRows {
		end = min(end, c.firstDay+max(minPeerDays, game.Day(int64(end-c.firstDay)*maxPeerRows/c.Rows)))
	}
	before = min(end, calendar.Day(cutoff))
	return before, before > c.firstDay
}
