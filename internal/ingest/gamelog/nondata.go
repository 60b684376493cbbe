package gamelog

import (
	"bytes"
	"regexp"
	"slices"

	"guildgraph/internal/ingest/records"
)

// notData is the reason for skipping a row that was never meant as data.
const notData = "a total or a comment"

var (
	totalCell = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum|summe|gesamt|итого|合计|合計):?$`)
	// A comment, a rule, a Markdown fence, or the count that an SQL shell prints.
	nonDataLine = regexp.MustCompile("(?i)^\\s*(#|//|```|[-=+|:, \t;]+$|\\(?\\d+ (rows?|records?)\\b|\"?(generated|exported|end of|total)\\b)")
)

func isTotal(cells [][]byte) bool {
	i := slices.IndexFunc(cells, func(cell []byte) bool { return len(bytes.TrimSpace(cell)) > 0 })
	return i >= 0 && len(cells[i]) >= len("sum") && cells[i][0] > '9' && totalCell.Match(bytes.TrimSpace(cells[i]))
}

// isNotData reports whether a row that cannot be read was never meant as data.
func (f *file) isNotData() bool {
	if f.source.Separator == 0 || f.row.layout == nil {
		return false
	}
	// The first row may be the file's own header, which --header replaces.
	if r := f.report; f.opts.Header != nil && r.Rows+r.Bad+r.Skipped == 0 && !bytes.ContainsAny(f.row.rec.Raw, "0123456789") {
		return true
	}
	filled := 0
	for _, cell := range f.row.rec.Cells {
		filled += min(len(cell), 1)
	}
	if (f.row.rec.Malformed != "" || filled == 1) && nonDataLine.Match(f.row.rec.Raw) {
		return true
	}
	// A player may be called Total, but then the row has a time.
	timed := f.row.rec.Malformed == "" && bytes.ContainsAny(f.ownTime(), ":/")
	return isTotal(f.row.rec.Cells) && !timed
}

// ownTime returns the time that the current row itself has, if any.
func (f *file) ownTime() []byte {
	if f.row.datedByName {
		return nil
	}
	return f.row.raw(max(f.row.at[fTime], f.row.at[fStart]))
}

// isAnotherHeader detects where files with different columns were concatenated.
// Reading on would mistake one column for another.
func (f *file) isAnotherHeader() bool {
	const maxCells = 200
	if f.source.Separator == 0 || f.report.Rows == 0 || len(f.row.rec.Cells) > maxCells || bytes.ContainsAny(f.row.rec.Raw, "0123456789") {
		return false
	}
	return f.binder.headerScore(records.Names(f.row.rec.Cells)) >= sureHeader
}

// holdTotal delays a row that starts with "Total" and has no time. If it is the last
// row it is a total, and otherwise it is about a player called Total.
func (f *file) holdTotal() (held bool, err error) {
	if f.total != nil {
		current := f.row.rec
		f.row.rec, f.total = *f.total, nil
		if f.row.numbers.decimalMark == 0 {
			// LookAhead cannot start from an earlier row.
			f.row.numbers.decimalMark = '.'
			defer func() { f.row.numbers.decimalMark = 0 }()
		}
		err = f.convert()
		f.row.rec = current
	}
	if f.source.Separator == 0 || !isTotal(f.row.rec.Cells) || len(f.ownTime()) > 0 {
		return false, err
	}
	f.total = new(f.row.rec.Clone())
	return true, err
}
