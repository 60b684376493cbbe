package scorehistory

import (
	"math"
	"slices"

	"guildgraph/game"
)

// Node is a player or a guild as the graph has it now.
type Node struct {
	// IDs lists all that it has had, the present one last.
	IDs       []string
	FirstSeen game.Time
}

// ID returns the present id.
func (n *Node) ID() string { return n.IDs[len(n.IDs)-1] }

// Index finds the nodes that have had an id. It needs only those whose ids have been part of a rename.
type Index map[string][]*Node

// Add indexes a node under each of its ids.
func (x Index) Add(n *Node) {
	for _, id := range n.IDs {
		x[id] = append(x[id], n)
	}
}

// renames counts the renames that led to an id: for its present holder or, if nobody has it, a former one.
func (x Index) renames(id string) (count int) {
	for _, n := range x[id] {
		if n.ID() == id {
			return len(n.IDs) - 1
		}
		count = slices.Index(n.IDs, id)
	}
	return count
}

// present returns the id now of whoever had an id at a cutoff, after a number of renames.
func (x Index) present(id string, renames int, cutoff game.Time) string {
	holders := x[id]
	if len(holders) == 0 {
		return id
	}
	// An id that was given up is free for a newcomer, so the latest to appear before the cutoff had it then.
	rank := func(n *Node) []game.Time {
		rank := []game.Time{0, 0, n.FirstSeen}
		if n.FirstSeen < cutoff {
			rank[0] = 1
		}
		if renames < len(n.IDs) && n.IDs[renames] == id {
			rank[1] = 1
		}
		return rank
	}
	return slices.MaxFunc(holders, func(a, b *Node) int { return slices.Compare(rank(a), rank(b)) }).ID()
}

// Series is one player's or guild's scores by run.
type Series struct {
	Runs []Run
	// Scores holds a list parallel to Runs for each name, with NaN for none.
	Scores [][]float64
}

// AppendTo adds one run's scores, of the names given, to the series under each present id.
func (t Table) AppendTo(all map[string]*Series, run Run, names []string, index Index) {
	for row, id := range t.IDs {
		id = index.present(id, t.Renames[row], run.Cutoff)
		s := all[id]
		if s == nil {
			s = &Series{Scores: make([][]float64, len(names))}
			all[id] = s
		} else if s.Runs[len(s.Runs)-1] == run {
			continue // A rename that was synced late has made one player of two.
		}
		s.Runs = append(s.Runs, run)
		for i, name := range names {
			value := math.NaN()
			if column := t.Scores[name]; column != nil {
				value = column[row]
			}
			s.Scores[i] = append(s.Scores[i], value)
		}
	}
}
