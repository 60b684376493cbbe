package impact

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/internal/lists"
)

const (
	// A player lapses on the first of lapseDays without play, having played on lapseHabit of as many before.
	lapseDays, lapseHabit = 7, 2
	// settlingDays is how long a log takes to show who is where.
	settlingDays = 2
	// wholeDay is the least coverage of a day that counts, as a share of a good day's.
	wholeDay = 0.8
	// maxGroups is how many of a column's commonest values are compared.
	maxGroups = 8
)

// series is an outcome by day of a history. A day that does not count is NaN.
type series []float64

// outcomes counts the quits, lapses and joins of some players.
func outcomes(h *game.History, counts func(game.Player) bool) (quits, lapses, joins series) {
	quits, joins = make(series, len(h.Days)), make(series, len(h.Days))
	// A real census misses sweeps, so even its good days may not be covered in full.
	coverages := slices.Sorted(slices.Values(lists.Map(h.Days, func(day game.DayRecord) float32 { return day.Coverage })))
	least := wholeDay * coverages[len(coverages)*3/4]
	for d, day := range h.Days {
		for _, m := range day.Moves {
			quits[d] += estimate.One(counts(m.Player) && m.Reason == game.Left)
			joins[d] += estimate.One(counts(m.Player) && m.To != game.NoGuild && !m.First)
		}
		// The moves of an outage all show on the day after it.
		if d < settlingDays || !showsMoves(&day, least) || !showsMoves(&h.Days[d-1], least) {
			quits[d], joins[d] = math.NaN(), math.NaN()
		}
	}
	return quits, lapsesOf(h, counts), joins
}

func showsMoves(day *game.DayRecord, leastCoverage float32) bool {
	onlyRosters := !day.Known.Kinds.Has(game.Events) && !day.Known.Kinds.HasPlayTime()
	return day.Coverage > leastCoverage && day.Unconfirmed == 0 && (!onlyRosters || slices.ContainsFunc(day.Presences, func(p game.Presence) bool { return p.Listed }) || len(day.Moves) > 0)
}

func lapsesOf(h *game.History, counts func(game.Player) bool) series {
	lapses, played := make(series, len(h.Days)+1), make([][]int, len(h.Players))
	for d, day := range h.Days {
		for _, p := range day.Presences {
			if p.Played() && counts(p.Player) {
				played[p.Player] = append(played[p.Player], d)
			}
		}
		for _, t := range day.Transfers {
			if t.Out {
				played[t.Player] = nil
			}
		}
	}
	for _, days := range played {
		for i, d := range days {
			if (i+1 == len(days) || days[i+1] > d+lapseDays) && i+1 >= lapseHabit && days[i+1-lapseHabit] > d-lapseDays {
				lapses[d+1]++
			}
		}
	}
	unseen := func(day game.DayRecord) bool { return day.PlayDays != 1 || day.Coverage < 0.5 }
	for d := range h.Days {
		// An outage would pass for a week without play, and so would the end of the log.
		if d < lapseDays || d+lapseDays > len(h.Days) || unseen(h.Days[d-1]) || len(slices.DeleteFunc(slices.Clone(h.Days[d:d+lapseDays]), unseen)) < lapseDays-1 {
			lapses[d] = math.NaN()
		}
	}
	return lapses[:len(h.Days)]
}

// groups returns each player's value in a portrait column before a day, and the commonest values.
func groups(h *game.History, name string, before int) (values []string, commonest []string, err error) {
	matches := func(column string) bool {
		column = strings.TrimPrefix(column, game.UndatedPrefix)
		return strings.EqualFold(column, name) || strings.EqualFold(column, game.AttrPrefix+name)
	}
	if !slices.ContainsFunc(h.Columns, matches) {
		return nil, nil, game.Errorf(game.ErrInvalid, "no portrait has a column %.100q; there are %s", name, cmp.Or(strings.Join(h.Columns, ", "), "none"))
	}
	values = make([]string, len(h.Players))
	for d, day := range h.Days {
		for _, f := range day.PlayerFacts {
			// A newcomer has the first value that they are given.
			if (d < before || values[f.Subject] == "") && matches(h.Columns[f.Column]) {
				values[f.Subject] = f.Value
			}
		}
	}
	counts := map[string]int{}
	for _, value := range values {
		counts[value]++
	}
	delete(counts, "")
	commonest = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return values, commonest[:min(len(commonest), maxGroups)], nil
}
