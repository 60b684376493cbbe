package gamelog

import (
	"slices"

	"guildgraph/game"
	"guildgraph/internal/estimate"
)

// withGuesses adds, to the error for a file that fits no kind, what the cells suggest. Only a proposal follows them.
func withGuesses(err error, l *layout, e *evidence) error {
	d := &DoubtError{Cause: err.Error(), Guessed: true}
	if l.kind != "" || len(e.rows) == 0 {
		return d
	}
	g := guess{layout: bestLayout(&mapping{kind: game.Events.String(), named: l.named, values: l.values}, e), evidence: e, taken: map[int]bool{}}
	if flags, kind := g.flags(); flags != nil {
		d.Choices = []Choice{choice("each row is "+kind, flags...)}
	}
	return d
}

// guess gives fields to columns by their cells, where their names do not say.
type guess struct {
	layout *layout
	*evidence
	taken map[int]bool
}

// take returns the column that the field's names found or else the free one with the highest rating above 0.
func (g guess) take(f field, rate func(column int) float64) int {
	best, highest := g.layout.at[f], 0.0
	if best == absent || g.taken[best] {
		best = absent
		for i := range g.ownColumns() {
			if rating := rate(i); !g.taken[i] && !g.layout.uses(i) && rating > highest {
				best, highest = i, rating
			}
		}
	}
	g.taken[best] = true
	return best
}

func (g guess) flags() (flags []string, kind string) {
	isText := func(i int) bool {
		return g.share(i, func(cell []byte) bool { return len(cell) > 0 && !isPlainNumber(cell) && !g.isTime(cell) }) > 0.5
	}
	isID := func(i int) bool { return isText(i) || hasEnding(normalize(g.columns[i].name), idEndings) }
	when := g.take(fTime, func(i int) float64 { return max(0, g.share(i, g.isTime)-0.9) })
	event := g.take(fEvent, func(i int) float64 {
		return max(0, g.share(i, func(cell []byte) bool { return changesMembers(guildEventOf(cell)) })-0.3)
	})
	// An id beats a name, which may change.
	player := g.take(fPlayer, func(i int) float64 {
		return estimate.One(isID(i)) * (float64(g.distinct(i)) + estimate.One(hasEnding(normalize(g.columns[i].name), idEndings))/2)
	})
	if g.nameDate != absent && event == absent && g.isStale(when, player) {
		when = absent
	}
	guild := g.take(fGuild, func(i int) float64 {
		isTrait := slices.ContainsFunc(g.columns[i].keys, isAlias)
		return estimate.One(isID(i) && !isTrait && g.distinct(i) < g.distinct(player)) * float64(g.distinct(i))
	})
	if player == absent || when == absent && g.nameDate == absent {
		return nil, ""
	}
	flags, kind = []string{"kind", game.Rosters.String()}, "a member on a day's roster"
	if event != absent {
		flags, kind = []string{"kind", game.Events.String()}, "a join or an exit"
	}
	for i, column := range []int{when, player, guild, event} {
		if name := []field{fTime, fPlayer, fGuild, fEvent}[i].String(); column != absent {
			flags, kind = append(flags, "column", name+"="+g.columns[column].name), kind+", with the "+name+" in "+quote(g.columns[column].name)
		}
	}
	if guild == absent {
		flags, kind = append(flags, "value", "guild:*=guild"), kind+", all of one guild"
	}
	return flags, kind
}
