package feeds

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// sampleSize is about how many values of a column are read as numbers.
const sampleSize = 500

// profile sums a feed's rows of one UTC day.
type profile struct {
	day     game.Day
	lastRow game.Time
	rows    int
	byHour  [24]int
	columns map[string]columnProfile
	// digest is equal for two days on which players' portraits give the same values.
	digest uint64
}

type columnProfile struct {
	cells int
	// numbers is a sorted, evenly spaced sample. It is nil unless most cells are numbers.
	numbers []float64
}

// filled returns the share of the rows that have a column.
func (p *profile) filled(column string) float64 {
	return float64(p.columns[column].cells) / float64(p.rows)
}

// readProfile sums the rows of a page that are before an instant. It returns nil if there are none.
func readProfile(archive pages.Archive, key game.PageKey, until game.Time) (*profile, error) {
	reader := pages.NewReader(archive)
	start := game.TimeOf(key.Day.Date())
	rows := reader.Rows(key.Kind, game.Span{From: start, To: min(until, start+game.FullDay)})
	if len(rows) == 0 {
		return nil, reader.Err()
	}
	p := &profile{day: key.Day, lastRow: rows[len(rows)-1].Time, columns: map[string]columnProfile{}}
	for i, row := range rows {
		// A portrait is stored as one row for each cell.
		if i == 0 || !key.Kind.IsPortrait() || !samePortrait(row, rows[i-1]) {
			p.rows++
			p.byHour[(row.Time-start)/game.Hour]++
		}
		if key.Kind == game.PlayerPortraits {
			p.digest += xxhash.Sum64String(reader.Text(row.Value))
		}
	}
	for _, c := range columnsOf(key.Kind, rows, reader.Text) {
		if len(c.rows) > 0 {
			p.columns[c.name] = columnProfile{cells: len(c.rows), numbers: sampleNumbers(c, rows)}
		}
	}
	return p, reader.Err()
}

func samePortrait(a, b game.Row) bool {
	return a.Time == b.Time && a.Player == b.Player && a.Guild == b.Guild
}

func sampleNumbers(c column, rows []game.Row) []float64 {
	if c.number == nil {
		return nil
	}
	var numbers []float64
	read := 0
	for i := 0; i < len(c.rows); i += max(1, len(c.rows)/sampleSize) {
		read++
		if x, ok := c.number(rows[c.rows[i]]); ok {
			numbers = append(numbers, x)
		}
	}
	if 2*len(numbers) <= read {
		return nil
	}
	slices.Sort(numbers)
	return numbers
}
