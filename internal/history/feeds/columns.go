package feeds

import (
	"math"
	"strconv"

	"guildgraph/game"
)

// The names of the columns that some kinds always have.
const (
	guildColumn    = "guild"
	zoneColumn     = "zone"
	activityColumn = "activity"
	secondsColumn  = "seconds"
	amountColumn   = "amount"
)

// column is one column of a page.
type column struct {
	name string
	// rows are the positions of the rows that have it.
	rows []int32
	// number reads a row's cell as a number. It is nil for a column of names.
	number func(game.Row) (float64, bool)
}

// columnsOf returns the columns that are worth watching in a page of a kind.
func columnsOf(kind game.Kind, rows []game.Row, text func(game.Word) string) []column {
	where := func(name string, has func(game.Row) bool) column {
		c := column{name: name}
		for i, row := range rows {
			if has(row) {
				c.rows = append(c.rows, int32(i))
			}
		}
		return c
	}
	hasGuild := func(r game.Row) bool { return r.Guild > game.Blank }
	hasZone := func(r game.Row) bool { return r.Zone != game.Blank }
	amounts := func(name string) column {
		c := where(name, func(game.Row) bool { return true })
		c.number = func(r game.Row) (float64, bool) { return r.Amount, true }
		return c
	}
	switch kind {
	case game.Census:
		return []column{where(guildColumn, hasGuild), where(zoneColumn, hasZone)}
	case game.Sessions:
		hasActivity := func(r game.Row) bool { return r.Label != game.Blank }
		return []column{where(guildColumn, hasGuild), where(zoneColumn, hasZone), where(activityColumn, hasActivity), amounts(secondsColumn)}
	case game.Rosters:
		return []column{where(guildColumn, hasGuild)}
	case game.Events:
		// Kicks, renames and the rest come in bursts, so their absence says nothing.
		return []column{
			where(game.EventJoin, func(r game.Row) bool { return text(r.Label) == game.EventJoin }),
			where(game.EventLeave, func(r game.Row) bool { return text(r.Label) == game.EventLeave || text(r.Label) == game.EventRemove }),
		}
	case game.Purchases:
		return []column{amounts(amountColumn)}
	case game.Interactions:
		return byLabel(rows, text, nil)
	case game.PlayerPortraits, game.GuildPortraits:
		return byLabel(rows, text, func(r game.Row) (float64, bool) {
			x, err := strconv.ParseFloat(text(r.Value), 64)
			return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) && !isName(text(r.Label))
		})
	}
	return nil
}

// isName reports whether a portrait column names someone, though its cells may be all digits.
func isName(column string) bool { return column == game.AttrName || column == game.AttrAccount }

// byLabel makes a column of each label: a portrait's column, or a kind of interaction.
func byLabel(rows []game.Row, text func(game.Word) string, number func(game.Row) (float64, bool)) []column {
	var columns []column
	index := map[game.Word]int{}
	for i, row := range rows {
		if row.Label == game.Blank {
			continue
		}
		at, known := index[row.Label]
		if !known {
			at, index[row.Label] = len(columns), len(columns)
			columns = append(columns, column{name: text(row.Label), number: number})
		}
		columns[at].rows = append(columns[at].rows, int32(i))
	}
	return columns
}
