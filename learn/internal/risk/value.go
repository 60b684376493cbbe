package risk

import (
	"maps"
	"math"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/timeline"
)

// values returns each row's value, and counts the players who have one of their own. It is their
// number in the named column, or the median if they have none. Without a name, it is the sum of
// their purchases if the logs hold any, and else 1.
func values(h *game.History, s *timeline.State, e *snapshot, names []string) (value []float64, stated int) {
	value = make([]float64, len(e.players))
	if len(names) == 0 && s.Known.Kinds.Has(game.Purchases) {
		for row, p := range e.players {
			value[row] = max(0, s.Players[p].TotalSpend)
		}
		return value, len(value)
	}
	texts := latestTexts(h, s.Days, lists.Map(names, func(name string) string { return game.UndatedPrefix + name }))
	maps.Copy(texts, latestTexts(h, s.Days, names))
	var known []float64
	for row, p := range e.players {
		value[row] = max(0, timeline.ParseNumber(texts[p]))
		if !math.IsNaN(value[row]) {
			known = append(known, value[row])
		}
	}
	median := 1.0
	if len(known) > 0 {
		slices.Sort(known)
		median = known[len(known)/2]
	}
	for row := range value {
		if math.IsNaN(value[row]) {
			value[row] = median
		}
	}
	return value, len(known)
}

// latestTexts returns what each player had in the first column of one of the names, after so many days.
func latestTexts(h *game.History, days int, names []string) map[game.Player]string {
	column := slices.IndexFunc(h.Columns, func(column string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, column) })
	})
	texts := map[game.Player]string{}
	for i := 0; i < days && column >= 0; i++ {
		for _, f := range h.Days[i].PlayerFacts {
			if int(f.Column) == column {
				texts[game.Player(f.Subject)] = f.Value
			}
		}
	}
	return texts
}
