// Package identity says who is who. An id is only what a player or a guild is called for a while, so
// whatever is stored about one keeps a Key, and finds them again through a server's Table.
package identity

import (
	"cmp"
	"iter"
	"slices"

	"guildgraph/game"
)

// Chain lists the ids that one player or guild has had, the present one last.
type Chain struct {
	IDs []string
	// Until holds, for each id but the last, when they gave it up.
	Until []game.Time
}

// ID returns the present id.
func (c Chain) ID() string { return c.IDs[len(c.IDs)-1] }

// Table holds the chains of all who have been renamed, or have an id that another gave up.
// Anyone else has only ever had their present id. It is stored as JSON.
type Table struct {
	Players, Guilds Chains
	// Since is an instant before the server's logs begin.
	Since game.Time
}

// Chains are in order of present id.
type Chains []Chain

// NewChains keeps those that a Table needs, given everyone's.
func NewChains(all iter.Seq[Chain]) (chains Chains) {
	former := map[string]bool{}
	for c := range all {
		for _, id := range c.IDs[:len(c.Until)] {
			former[id] = true
		}
	}
	for c := range all {
		if len(c.Until) > 0 || former[c.ID()] {
			chains = append(chains, c)
		}
	}
	slices.SortFunc(chains, func(a, b Chain) int { return cmp.Compare(a.ID(), b.ID()) })
	return chains
}

// Of returns the chain of whoever has an id now.
func (chains Chains) Of(id string) Chain {
	if i, ok := slices.BinarySearchFunc(chains, id, func(c Chain, id string) int { return cmp.Compare(c.ID(), id) }); ok {
		return chains[i]
	}
	return Chain{IDs: []string{id}}
}

// OfHistory returns the table as of a history's cutoff.
func OfHistory(h *game.History) Table {
	former := map[bool]map[int32]Chain{false: {}, true: {}}
	for i := range h.Days {
		for _, r := range h.Days[i].Renames {
			c := former[r.OfGuild][r.Subject]
			former[r.OfGuild][r.Subject] = Chain{append(c.IDs, r.Old), append(c.Until, r.At)}
		}
	}
	chains := func(ids []string, former map[int32]Chain) Chains {
		if len(former) == 0 {
			return nil
		}
		return NewChains(func(yield func(Chain) bool) {
			for i, id := range ids {
				if c := former[int32(i)]; !yield(Chain{append(slices.Clip(c.IDs), id), c.Until}) {
					return
				}
			}
		})
	}
	t := Table{Players: chains(h.Players, former[false]), Guilds: chains(h.Guilds, former[true])}
	if len(h.Days) > 0 {
		t.Since = h.Days[0].Start - 1
	}
	return t
}

// Tenure is the time for which one player or guild had an id.
type Tenure struct {
	// Until is when they gave it up, or game.Never.
	Until game.Time
	// Holder is their present id.
	Holder string
}

// Tenures lists, by id, those who have had it, in order of time.
type Tenures map[string][]Tenure

// Tenures indexes the chains by each of their ids.
func (chains Chains) Tenures() Tenures {
	all := Tenures{}
	for _, c := range chains {
		for i, until := range append(slices.Clip(c.Until), game.Never) {
			all[c.IDs[i]] = append(all[c.IDs[i]], Tenure{until, c.ID()})
		}
	}
	for _, list := range all {
		slices.SortStableFunc(list, func(a, b Tenure) int { return cmp.Compare(a.Until, b.Until) })
	}
	return all
}

// Holder returns the present id of whoever had an id at an instant. If nobody had it then, that
// is the next to have it, or else the last: a row may show an id a little early or late.
func (t Tenures) Holder(id string, at game.Time) string {
	for _, tenure := range t[id] {
		if id = tenure.Holder; tenure.Until > at {
			break
		}
	}
	return id
}
