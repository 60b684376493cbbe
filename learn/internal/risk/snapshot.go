package risk

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/absence"
	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/ml/parallel"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/timeline"
)

// noStint is the stint of a player in no guild.
const noStint = -1

// snapshot holds the features of some active players at the end of a day, a row each.
// Training and forecasting both read their features from one.
type snapshot struct {
	day  game.Day
	days int // State.Days.
	now  game.Time

	players   []game.Player
	stints    []int32
	stages    []game.Stage
	standings []absence.Standing
	away      []float32 // As State.DaysAway gives it.
	standing  []float32 // As View.Standing gives it.
	x         trees.Matrix
	mates     [][]mate
}

// mate is an active guildmate who is a friend.
type mate struct {
	row      int32
	bond     float32
	inferred bool
}

const rowsPerTask = 128

func (l *Learner) takeSnapshot(ctx context.Context, s *timeline.State, players []game.Player) (*snapshot, error) {
	n := len(players)
	e := &snapshot{
		day: s.Today.Day, days: s.Days, now: s.Now, players: players, stints: make([]int32, n), standing: make([]float32, n),
		mates: make([][]mate, n),
		x:     trees.Matrix{Values: make([]float32, n*len(l.set)), Columns: len(l.set)},
	}
	rowOf := make([]int32, len(s.Players))
	for row, p := range players {
		rowOf[p], e.stints[row] = int32(row), noStint
		player := &s.Players[p]
		e.away, e.stages, e.standings = append(e.away, s.DaysAway(p)), append(e.stages, s.Stage(p)), append(e.standings, l.play.Standing(s, p))
		if player.Guild != game.NoGuild {
			e.stints[row] = player.Stints[len(player.Stints)-1]
		}
	}
	err := l.eachPlayer(ctx, s, players, func(row int, v *features.View) {
		l.set.Append(e.x.Row(row)[:0], v)
		e.standing[row] = v.Standing()
		e.mates[row] = make([]mate, 0, len(v.Mates()))
		for _, m := range v.Mates() {
			if at := rowOf[m.Player]; players[at] == m.Player {
				e.mates[row] = append(e.mates[row], mate{at, m.Bond, m.Inferred})
			}
		}
	})
	return e, err
}

// eachPlayer calls visit for each of the players, on all threads.
func (l *Learner) eachPlayer(ctx context.Context, s *timeline.State, players []game.Player, visit func(int, *features.View)) error {
	scene := l.Scene(s)
	l.pool.Run(parallel.Chunks(len(players), rowsPerTask), func(_, task int) {
		if ctx.Err() != nil {
			return
		}
		v := scene.View()
		lo, hi := parallel.Chunk(len(players), rowsPerTask, task)
		for i := lo; i < hi; i++ {
			visit(i, v.Look(players[i]))
		}
	})
	return ctx.Err()
}

// quitBefore reports whether a row's player was known, before an instant, to have left by choice.
func (e *snapshot) quitBefore(s *timeline.State, row int, t game.Time) bool {
	if e.stints[row] == noStint {
		return false
	}
	stint := &s.Stints[e.stints[row]]
	return stint.Known < t && stint.Reason == game.Left
}

// censoredBefore reports whether a member's stint ended before an instant by a merge or transfer, which hides whether they would have quit.
func (e *snapshot) censoredBefore(s *timeline.State, row int, t game.Time) bool {
	stint := &s.Stints[e.stints[row]]
	return stint.Known < t && !stint.Reason.IsQuit()
}

// after returns the instant some days after the snapshot.
func (e *snapshot) after(days int) game.Time { return e.now + game.Time(days)*game.FullDay }

// columns picks a model's features out of a snapshot's.
type columns struct {
	set features.Set
	at  []int
}

// absent is the position of a feature that the snapshots lack. It is always missing.
const absent = -1

// columns matches by name, since features built from a server's names are allocated anew each time.
func (l *Learner) columns(wanted features.Set) columns {
	return columns{wanted, l.columnsNamed(wanted.Names())}
}

func (l *Learner) columnsNamed(wanted []string) []int {
	names := l.set.Names()
	return lists.Map(wanted, func(name string) int { return slices.Index(names, name) })
}

func (c columns) append(values, row []float32) []float32 {
	for _, j := range c.at {
		if j == absent {
			values = append(values, scalar.Missing)
		} else {
			values = append(values, row[j])
		}
	}
	return values
}

func (c columns) of(x trees.Matrix) trees.Matrix {
	values := make([]float32, 0, x.Rows()*len(c.at))
	for i := range x.Rows() {
		values = c.append(values, x.Row(i))
	}
	return trees.Matrix{Values: values, Columns: len(c.at)}
}
