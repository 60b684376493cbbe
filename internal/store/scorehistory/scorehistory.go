// Package scorehistory keeps a few scores of each past run, and gathers them
// into one series for each player and guild.
package scorehistory

import (
	"cmp"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/lists"
	"guildgraph/internal/packed"
	"guildgraph/internal/scores"
)

const format = 1

// The scores that are kept. A name may be added: older records then lack it.
var (
	PlayerScores = []string{scores.QuitRisk.Name, scores.DamageIfQuit.Name, scores.ValueAtRisk.Name, scores.LapseRisk.Name, LapseFromDay}
	GuildScores  = []string{guildSize, "active_members", scores.ExpectedQuits.Name, scores.CollapseRisk.Name}
)

const guildSize = "size"

// LapseFromDay is kept as if it were a score, since it says what a lapse risk meant. Records of release 2 lack it.
const LapseFromDay = "lapse_from_day"

// Record is what is kept of one run. The names of its fields, and of Table's, are stored.
type Record struct {
	Players, Guilds Table
	// Keys say whom the ids stand for. They are nil in a record of release 2, whose ids are those at the run's cutoff.
	Keys *identity.Keys
}

// Moves returns what has become of the ids in a run's record.
func (r *Record) Moves(run Run, table identity.Table) identity.Moves {
	return table.Moves(*cmp.Or(r.Keys, new(identity.AsOf(run.Cutoff))))
}

// Table holds the scores of the players, or of the guilds.
type Table struct {
	IDs []string
	// Scores run parallel to IDs, with NaN for none.
	Scores map[string][]float64
}

// NewRecord takes the kept scores from a run's results.
func NewRecord(results *game.Results, keys identity.Keys) *Record {
	guildScore := func(name string) func(*game.GuildScore) *float64 {
		if name == guildSize {
			return func(g *game.GuildScore) *float64 { return new(float64(g.Size)) }
		}
		return scores.Guilds.Number(name)
	}
	playerScore := func(name string) func(*game.PlayerScore) *float64 {
		if name == LapseFromDay {
			return func(*game.PlayerScore) *float64 { return new(float64(max(1, results.Summary.LapseFromDay))) }
		}
		return scores.Players.Number(name)
	}
	return &Record{
		Keys:    &keys,
		Players: newTable(results.Players, func(p game.PlayerScore) string { return p.ID }, PlayerScores, playerScore),
		Guilds:  newTable(results.Guilds, func(g game.GuildScore) string { return g.ID }, GuildScores, guildScore),
	}
}

func newTable[T any](items []T, id func(T) string, names []string, score func(name string) func(*T) *float64) Table {
	t := Table{IDs: lists.Map(items, id), Scores: map[string][]float64{}}

	for _, name := range names {
		value := score(name)
		t.Scores[name] = lists.Map(items, func(item T) float64 {
			if x := value(&item); x != nil {
				return *x
			}
			return math.NaN()
		})
	}
	return t
}

// Encode returns the record as it is stored.
func (r *Record) Encode() ([]byte, error) { return packed.Marshal(format, r) }

// Decode reverses Encode.
func Decode(data []byte) (*Record, error) {
	var r Record
	return &r, packed.Unmarshal(format, data, &r)
}

// Forget removes a player, and reports whether the record had them.
func (r *Record) Forget(player string) bool {
	t := &r.Players
	keyed := false
	if r.Keys != nil {
		_, keyed = r.Keys.Players[player]
		delete(r.Keys.Players, player)
	}
	i := slices.Index(t.IDs, player)
	if i < 0 {
		return keyed
	}
	t.IDs = slices.Delete(t.IDs, i, i+1)
	for name, values := range t.Scores {
		t.Scores[name] = slices.Delete(values, i, i+1)
	}
	return true
}
