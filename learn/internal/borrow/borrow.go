// Package borrow holds the rules by which every model learns from other logs than the
// server's own: from peers, which are the game's other servers, and from a built-in prior.
// Each model turns what it borrows into its own kind of training example.
package borrow

import (
	"encoding/json"
	"sync"

	"guildgraph/game"
)

// Enough is the number of its own cases (quits, lapses or joins) at which a model stops borrowing.
const Enough = 300

// Peer is another server of the same game. Its history may run past a cutoff:
// only the days that had ended by then are used.
type Peer struct {
	Server  string
	History *game.History
}

// Wanted reports whether some days have so few quits or joins that peers would help.
func Wanted(days []game.DayRecord) bool {
	var quits, joins int
	for _, day := range days {
		for _, move := range day.Moves {
			if move.Reason == game.Left {
				quits++
			}
			if move.To != game.NoGuild && !move.First {
				joins++
			}
		}
	}
	return quits < Enough || joins < Enough
}

// BuiltIn returns a function that parses an embedded prior on first use. The fitprior
// command writes those files. Callers share the result, and must not change it.
func BuiltIn[Prior any](text []byte) func() *Prior {
	return sync.OnceValue(func() *Prior {
		p := new(Prior)
		if err := json.Unmarshal(text, p); err != nil {
			panic("a built-in prior is damaged: " + err.Error())
		}
		return p
	})
}
