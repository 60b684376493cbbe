package derive

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"guildgraph/game"
)

// Where a game logs only dumps of its players' numbers, a rise between two dumps is the evidence of
// play. But not every number rises through play, so each column is judged by its name and by how it
// has moved up to and including the day in question.

var (
	// passiveName matches the names of numbers that rise while a player is offline: clocks, ids and what others do to them.
	passiveName = regexp.MustCompile(`inactiv|idle|offline|absen|since|defen[cds]|death|received|(^|_)(age|ago|away|def|id|lost|loss|losses)(_|$)`)
	// rankName matches the names of places in a league table, and scoreName those of the points that decide them.
	rankName  = regexp.MustCompile(`rank(ing)?(_|$)|(^|_)(position|place)(_|$)`)
	scoreName = regexp.MustCompile(`(points|score|xp)$`)
)

const (
	// A column is steady if it has risesPerFall rises for each fall, after excusing excusedFalls.
	// The excuse keeps one raided player from disqualifying a small server's column.
	risesPerFall, excusedFalls = 3, 20
	// A column that is not steady, such as a rating, counts only if it rises this many times as often as any steady one.
	timesSteadyRises = 10
	// A number that rises for everyoneShare of largeDump players or more rises by itself.
	everyoneShare, largeDump = 0.98, 100
	// minRanked is the fewest values that can show a league table. Fewer may all differ by chance.
	minRanked = 20
)

// columnTrend sums up how the players' numbers in one portrait column have moved so far.
type columnTrend struct {
	// Falls leaves out resets to zero, as at the start of a season.
	Rises, Falls int
	// AboveOne is false while the column may be a flag, such as "banned".
	AboveOne bool
	// Passive says that the column's name or values show that it rises without play.
	Passive bool
}

func (c columnTrend) candidate() bool { return c.AboveOne && !c.Passive }
func (c columnTrend) steady() bool    { return c.Rises >= risesPerFall*(c.Falls-excusedFalls) }

// columnDay is what one day's rows showed of one column.
type columnDay struct {
	values []float64
	rises  []rise
	// compared counts the values that followed an earlier one of the same player.
	compared int
}

type rise struct {
	player game.Player
	column int32
	at     game.Time
	by     float64
}

// progressReader finds the players whose portrait numbers rose through play.
type progressReader struct {
	*workspace
	columnDays []columnDay // By column.
}

// observe compares a dated portrait cell with the player's previous number in that column.
func (pr *progressReader) observe(p game.Player, r game.Row) {
	if r.Label == game.Blank || r.Time == game.Undated {
		return
	}
	value, err := strconv.ParseFloat(pr.rows.Text(r.Value), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return
	}
	column := int(pr.columns.of(r.Label))
	for len(pr.state.Trends) <= column {
		pr.state.Trends = append(pr.state.Trends, columnTrend{Passive: hasPassiveName(pr.state.Names.Columns[len(pr.state.Trends)])})
	}
	pr.columnDays = growTo(pr.columnDays, column+1)
	numbers := &pr.state.Players[p].Numbers
	for len(*numbers) <= column {
		*numbers = append(*numbers, math.NaN())
	}
	trend, today, before := &pr.state.Trends[column], &pr.columnDays[column], (*numbers)[column]
	(*numbers)[column], today.values = value, append(today.values, value)
	trend.AboveOne = trend.AboveOne || value > 1
	if math.IsNaN(before) {
		return
	}
	today.compared++
	if pr.isRestored(cell{p, int32(column)}, before, value) {
		return
	}
	if value > before {
		trend.Rises++
		today.rises = append(today.rises, rise{p, int32(column), r.Time, value - before})
	} else if value < before && value != 0 {
		trend.Falls++
	}
}

// cell is one column of one player's portrait.
type cell struct {
	Player game.Player
	Column int32
}

// isRestored reports whether a number has come back from zero to the value that it had before, as after a broken export.
func (pr *progressReader) isRestored(c cell, before, value float64) bool {
	switch {
	case before != 0 && value == 0:
		pr.state.BeforeZero[c] = before
	case before == 0 && value != 0:
		defer delete(pr.state.BeforeZero, c)
		return pr.state.BeforeZero[c] == value
	}
	return false
}

func hasPassiveName(column string) bool {
	name, free := strings.CutPrefix(strings.ToLower(column), game.AttrPrefix)
	if !free {
		return column != game.AttrLevel
	}
	return passiveName.MatchString(name) || rankName.MatchString(name) && !scoreName.MatchString(name)
}

// takeRises returns the day's rises in the columns that go up through play, and whether the day had any numbers at all.
// members is the number of guild members, and gap the days since the previous dump.
func (pr *progressReader) takeRises(members int, gap game.Day) (rises []rise, dumped bool) {
	trends, days := pr.state.Trends, pr.columnDays
	pr.columnDays = nil
	for c, today := range days {
		trends[c].Passive = trends[c].Passive || today.isLeagueTable(len(pr.state.Players))
	}
	mostSteady := 0
	for _, trend := range trends {
		if trend.candidate() && trend.steady() {
			mostSteady = max(mostSteady, trend.Rises)
		}
	}
	for c, today := range days {
		trend := trends[c]
		if trend.candidate() && (trend.steady() || trend.Rises > timesSteadyRises*mostSteady) && !pr.risesByItself(today, members, gap) {
			rises = append(rises, today.rises...)
		}
	}
	return rises, len(days) > 0
}

// isLeagueTable reports whether the values are places: different whole numbers from 1 up to the number of players.
func (c columnDay) isLeagueTable(players int) bool {
	if len(c.values) < max(minRanked, players/2) ||
		slices.ContainsFunc(c.values, func(x float64) bool { return x < 1 || x > float64(players) || x != math.Trunc(x) }) {
		return false
	}
	slices.Sort(c.values)
	// A few players may share a place.
	return c.values[0] == 1 && 10*len(slices.Compact(c.values)) >= 9*min(len(c.values), players)
}

// risesByItself reports whether a number rose for everyone. A few players may all have
// played, so in a small dump it must also have risen as a count of days does.
func (pr *progressReader) risesByItself(c columnDay, members int, gap game.Day) bool {
	// Many dumps hold only the rows that changed, so the members without a row count too.
	players, membersRisen := c.compared, 0
	for _, r := range c.rises {
		if pr.state.Players[r.player].Guild != game.NoGuild {
			membersRisen++
		}
	}
	if float64(len(c.rises)) < everyoneShare*float64(players) || float64(membersRisen) < everyoneShare*float64(members) {
		return false
	}
	return players >= largeDump || players > 1 && !slices.ContainsFunc(c.rises, func(r rise) bool { return r.by != float64(gap) })
}
