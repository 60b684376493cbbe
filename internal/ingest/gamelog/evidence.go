package gamelog

import (
	"bytes"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
	"guildgraph/internal/ingest/timestamp"
)

// sampleRows is how many rows are looked at before a kind is chosen.
const sampleRows = 500

// evidence is what a file's kind is detected from.
type evidence struct {
	columns []column
	// rows are the file's first well-formed rows. There are none while the header is searched for.
	rows []records.Record
	// path holds the values of the last len(path) columns.
	path []pathValue
	// nameDate is the column that holds the date from the file's name, or absent.
	nameDate int
	fileName string
	// nameHasClock is set if that date has a time of day.
	nameHasClock bool
	// isSnapshot is set if the caller says that the file shows one moment.
	isSnapshot bool
	groupType  string
	parser     timestamp.Parser
}

// ownColumns leaves out the columns that come from the path.
func (e *evidence) ownColumns() []column { return e.columns[:len(e.columns)-len(e.path)] }

func (e *evidence) cell(row records.Record, column int) []byte {
	switch own := len(e.columns) - len(e.path); {
	case column >= own:
		return e.path[column-own].value
	case column == absent || column >= len(row.Cells):
		return nil
	}
	return bytes.TrimSpace(row.Cells[column])
}

// count returns in how many rows the column's cell passes the test.
func (e *evidence) count(column int, test func([]byte) bool) (n int) {
	for _, row := range e.rows {
		if test(e.cell(row, column)) {
			n++
		}
	}
	return n
}

// share is count as a share of the rows; 0 if there are none.
func (e *evidence) share(column int, test func([]byte) bool) float64 {
	return float64(e.count(column, test)) / float64(max(len(e.rows), 1))
}

// cellsThat lists the column's different cells that pass a test.
func (e *evidence) cellsThat(column int, test func([]byte) bool) (cells []string) {
	for _, row := range e.rows {
		if cell := e.cell(row, column); test(cell) && !slices.Contains(cells, string(cell)) {
			cells = append(cells, string(cell))
		}
	}
	return cells
}

// isStale reports whether a nested time is each subject's own, such as that of their last update, in a file that its name dates.
// Such a file lists everyone once, and the times are hours apart or all days old.
func (e *evidence) isStale(column, subject int) bool {
	if column == absent || !strings.Contains(e.columns[column].name, ".") || e.distinct(subject) < len(e.rows) {
		return false
	}
	day, _ := e.time(e.path[len(e.path)-1].value)
	first, last := game.Never, game.Time(0)
	for _, row := range e.rows {
		t, _ := e.time(e.cell(row, column)) // A blank is very old.
		first, last = min(first, t), max(last, t)
	}
	return last-first > game.Hour || last < day-game.FullDay && len(e.rows) < sampleRows
}

// distinct returns how many different cells the column has.
func (e *evidence) distinct(column int) int {
	seen := map[string]bool{}
	for _, row := range e.rows {
		seen[string(e.cell(row, column))] = true
	}
	return len(seen)
}

// scattered reports whether most rows have a time of their own, as they do in a log and not in a snapshot.
func (e *evidence) scattered(column int) bool {
	return len(e.rows) > 1 && 2*e.distinct(column) > len(e.rows)
}

// time parses a cell. It guesses an unknown order of day and month, since only rough lengths matter here.
func (e *evidence) time(cell []byte) (game.Time, bool) {
	for _, order := range []timestamp.Order{e.parser.Order, timestamp.DayFirst} {
		parser := timestamp.Parser{Zone: e.parser.Zone, Order: order}
		if t, err := parser.Parse(cell); err == nil {
			return t, true
		}
	}
	return 0, false
}

func (e *evidence) isTime(cell []byte) bool {
	t, ok := e.time(cell)
	return ok && t >= earliest && !isOpenEnd(cell)
}

var guildWords = setOf(guildStems)

// groupTypeColumn returns the column that says which type of group a row is about, or absent.
func (e *evidence) groupTypeColumn(l *layout) int {
	if !slices.ContainsFunc(l.extras, func(s fieldSpec) bool { return s.field == fGroupType }) {
		return absent
	}
	column, certain, _ := l.bestFree(groupType)
	if column == absent {
		column = l.at[fType]
	}
	namesAGuild := func(cell []byte) bool {
		return guildWords[normalize(string(cell))] || e.groupType != "" && strings.EqualFold(string(cell), e.groupType)
	}
	if column == absent || !certain && e.count(column, namesAGuild) == 0 {
		return absent
	}
	return column
}

func isFilled(cell []byte) bool { return len(cell) > 0 && !isMissing(cell) }
