// Package retention says how well each guild's joiners go on playing, beside what their own earlier play predicted.
package retention

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/internal/lists"
)

const (
	// A joiner is still playing if they play in the week from fromDay days after the join.
	fromDay, week = 14, 7
	// habitDays is how far back their play before the join counts.
	habitDays = 14
	// memoryDays is how far back joins count.
	memoryDays = 120
	// habitShrinkage is how many joins of the server's mean each level of habit starts with.
	habitShrinkage = 10
	// minSpread is the least standard deviation that guilds' effects are taken to have, so that no interval is a point.
	minSpread = 0.03
)

// Join is one whose outcome is known.
type Join struct {
	Guild game.Guild
	// Kept is 1 if they were still playing, and Expected the share of the joiners who had played as often before.
	Kept, Expected float64
}

// Joins returns a history's, oldest first. A player counts once in each guild.
func Joins(h *game.History) (joins []Join) {
	played := make([][]int, len(h.Players))
	for d := range h.Days {
		for _, p := range h.Days[d].Presences {
			if p.Played() {
				played[p.Player] = append(played[p.Player], d)
			}
		}
	}
	daysPlayed := func(p game.Player, from, to int) int {
		return sort.SearchInts(played[p], to) - sort.SearchInts(played[p], from)
	}
	var habits []int
	counted := map[[2]int32]bool{}
	for d := max(0, len(h.Days)-memoryDays); d+fromDay+week <= len(h.Days); d++ {
		shown := 0
		for _, day := range h.Days[d+fromDay : d+fromDay+week] {
			shown += day.PlayDays
		}
		for _, m := range h.Days[d].Moves {
			if pair := [2]int32{int32(m.Player), int32(m.To)}; m.To != game.NoGuild && !m.First && 2*shown > week && !counted[pair] {
				counted[pair], habits = true, append(habits, bits.Len(uint(daysPlayed(m.Player, d-habitDays, d))))
				joins = append(joins, Join{Guild: m.To, Kept: estimate.One(daysPlayed(m.Player, d+fromDay, d+fromDay+week) > 0)})
			}
		}
	}
	kept, count, mean := map[int]float64{}, map[int]float64{}, MeanKept(joins)
	for i, j := range joins {
		kept[habits[i]], count[habits[i]] = kept[habits[i]]+j.Kept, count[habits[i]]+1
	}
	for i := range joins {
		joins[i].Expected = (kept[habits[i]] + habitShrinkage*mean) / (count[habits[i]] + habitShrinkage)
	}
	return joins
}

// MeanKept returns the share of the joiners who were still playing.
func MeanKept(joins []Join) float64 {
	return stat.Mean(lists.Map(joins, func(j Join) float64 { return j.Kept }), nil)
}

// ByGuild shrinks each guild's mean residual by empirical Bayes, with the spread between guilds found by moments.
func ByGuild(joins []Join) map[game.Guild]game.NewcomerRetention {
	sums, counts, noise := map[game.Guild]float64{}, map[game.Guild]float64{}, 0.0
	for _, j := range joins {
		sums[j.Guild], counts[j.Guild] = sums[j.Guild]+j.Kept-j.Expected, counts[j.Guild]+1
		noise += (j.Kept - j.Expected) * (j.Kept - j.Expected) / float64(len(joins))
	}
	noise = max(noise, minSpread)
	var excess float64
	for _, g := range slices.Sorted(maps.Keys(sums)) {
		excess += sums[g]*sums[g]/counts[g] - noise
	}
	spread, effects := max(minSpread*minSpread, excess/float64(max(1, len(joins)))), map[game.Guild]game.NewcomerRetention{}
	for g, n := range counts {
		worth := n + noise/spread
		value, margin := sums[g]/worth, 1.96*math.Sqrt(noise/worth)
		effects[g] = game.NewcomerRetention{Value: value, Low: value - margin, High: value + margin, Joiners: int(n)}
	}
	return effects
}

// Trial predicts the later half of some joins from the earlier half.
type Trial struct {
	Later []Join
	// Model is each later join's expectation plus its guild's effect, and Rule the share that its guild kept before.
	Model, Rule []float64
}

// Try returns the trial of a history's joins.
func Try(joins []Join) Trial {
	earlier, t := joins[:len(joins)/2], Trial{Later: joins[len(joins)/2:]}
	effects, kept, mean := ByGuild(earlier), map[game.Guild]float64{}, MeanKept(joins)
	for _, j := range earlier {
		kept[j.Guild] += j.Kept
	}
	for _, j := range t.Later {
		effect := effects[j.Guild]
		t.Model, t.Rule = append(t.Model, j.Expected+effect.Value), append(t.Rule, (kept[j.Guild]+mean)/float64(effect.Joiners+1))
	}
	return t
}

// CarriesOver reports whether the guilds' effects made the later joins more predictable than their own play did.
func (t Trial) CarriesOver() bool {
	var gain float64
	for i, j := range t.Later {
		without, with := j.Kept-j.Expected, j.Kept-t.Model[i]
		gain += without*without - with*with
	}
	return gain > 0
}
