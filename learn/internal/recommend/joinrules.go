package recommend

import (
	"slices"
	"strconv"
	"strings"

	"guildgraph/game"
	"guildgraph/learn/internal/timeline"
)

// facts looks up a column of a player's or guild's portrait, or "".
type facts func(column string) string

func factsOf(columns []string, p timeline.Portrait) facts {
	text := func(column string) string { return p.Text(int32(slices.Index(columns, column))) }
	return func(column string) string {
		if dated := text(column); dated != "" {
			return dated
		}
		return text(game.UndatedPrefix + column)
	}
}

// with overrides the facts with a portrait's values. A user's own column may come without its prefix.
func (f facts) with(p game.Portrait) facts {
	if len(p) == 0 {
		return f
	}
	return func(column string) string {
		if value, ok := p[column]; ok {
			return value
		}
		if value, ok := p[strings.TrimPrefix(column, game.AttrPrefix)]; ok {
			return value
		}
		return f(column)
	}
}

func noFacts(string) string { return "" }

// named returns a column that the user named, with or without its prefix.
func (f facts) named(name string) string {
	if value := f(name); value != "" {
		return value
	}
	return f(game.AttrPrefix + name)
}

func (f facts) number(column string) (float64, bool) {
	x, err := strconv.ParseFloat(f(column), 64)
	return x, err == nil
}

// joinRules holds a guild's recruiting rules.
type joinRules struct {
	closed   bool    // It is closed or full.
	capacity float64 // 0 if its portrait states none.
	minLevel float64
	// accepts lists the values allowed for the class, and then for each column that must match. Nil allows any.
	accepts [][]string
}

func newJoinRules(guild facts, size int, mustMatch []string) joinRules {
	capacity, _ := guild.number(game.AttrCapacity)
	d := joinRules{capacity: capacity, closed: strings.EqualFold(guild(game.AttrOpen), "false") || capacity > 0 && float64(size) >= capacity}
	d.minLevel, _ = guild.number(game.AttrMinLevel)
	d.accepts = append(d.accepts, list(guild(game.AttrClasses)))
	for _, name := range mustMatch {
		d.accepts = append(d.accepts, list(guild.named(name)))
	}
	return d
}

func list(text string) (values []string) {
	for value := range strings.SplitSeq(strings.ToLower(text), game.ListSeparator) {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// applicant holds the facts about a player that joinRules check.
type applicant struct {
	level    float64
	hasLevel bool
	values   [][]string // In the order of joinRules.accepts.
}

func newApplicant(player facts, mustMatch []string) applicant {
	a := applicant{values: [][]string{list(player(game.AttrClass))}}
	a.level, a.hasLevel = player.number(game.AttrLevel)
	for _, name := range mustMatch {
		a.values = append(a.values, list(player.named(name)))
	}
	return a
}

// admits reports whether the rules let a player in. A rule about an unknown fact is skipped.
func (d *joinRules) admits(a *applicant) bool {
	if d.closed || a.hasLevel && a.level < d.minLevel {
		return false
	}
	for i, accepted := range d.accepts {
		if accepted != nil && a.values[i] != nil && !slices.ContainsFunc(a.values[i], func(v string) bool { return slices.Contains(accepted, v) }) {
			return false
		}
	}
	return true
}
