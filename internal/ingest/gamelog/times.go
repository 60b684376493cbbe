package gamelog

import (
	"bytes"
	"errors"
	"fmt"

	"guildgraph/game"
	"guildgraph/internal/ingest/timestamp"
)

const (
	// earliest is 1990. An earlier time is some system's zero value.
	earliest = 631152000 * game.Second
	// maxFuture allows for a local time that was read as UTC, and a fast clock.
	maxFuture = 15 * game.Hour
)

// timeReader reads the times of one file, and learns its order of day and month.
type timeReader struct {
	cells  *cells
	parser timestamp.Parser
	// orderGiven is set if the user named the order.
	orderGiven bool
	// durationUnit is that of the duration column; 0 until one is read.
	durationUnit game.Time
	// latest is the last time that is not in the future.
	latest game.Time
	// nameDay is the date in the file's name, in the file's time zone.
	nameDay string
	// Neighbouring rows mostly share a time.
	lastText []byte
	lastTime game.Time
	joined   []byte
	// ambiguous is the last date that could be read two ways.
	ambiguous string
}

// read reads a field that must hold a time, with the date column if it is only a time of day.
func (tr *timeReader) read(field field) game.Time {
	cell := tr.cells.cell(field, isMissing)
	if len(cell) == 0 {
		tr.cells.failf("%s is empty", field)
		return 0
	}
	if tr.cells.has(fDate) && isClock(cell) {
		day, _, _ := bytes.Cut(tr.cells.cell(fDate, isMissing), []byte("T00:00:00"))
		if tr.cells.nameOf(fDate) == nameDateColumn {
			day = []byte(tr.nameDay)
		}
		day = bytes.TrimSuffix(day, []byte(" 00:00:00"))
		tr.joined = append(append(append(tr.joined[:0], day...), ' '), cell...)
		cell = tr.joined
	}
	if bytes.Equal(cell, tr.lastText) {
		return tr.lastTime
	}
	t, err := tr.parser.Parse(cell)
	switch {
	case errors.Is(err, timestamp.ErrOrder) && !tr.orderGiven:
		tr.cells.fail(fileError{fmt.Errorf("%s %s %w from the dates before it; give --date-order dmy or mdy", field, quote(cell), err)})
	case err != nil:
		if errors.Is(err, timestamp.ErrAmbiguous) {
			tr.ambiguous = string(cell)
		}
		tr.cells.failf("%s %s %w", field, quote(cell), err)
	case t < earliest:
		tr.cells.failf("%s %s is in %d, which is too early to be real", field, quote(cell), t.UTC().Year())
	case t > tr.latest:
		tr.cells.failf("%s %s is in the future", field, quote(cell))
	default:
		tr.lastText, tr.lastTime = append(tr.lastText[:0], cell...), t
	}
	return t
}

// isFuture reports whether a cell is a time that has not come yet.
func (tr *timeReader) isFuture(cell []byte) bool {
	parser := tr.parser
	t, err := parser.Parse(cell)
	return err == nil && t > tr.latest
}

// isClock reports whether a cell starts as 9:30 or 09:30 does.
func isClock(cell []byte) bool { return len(cell) > 2 && (cell[1] == ':' || cell[2] == ':') }

func (tr *timeReader) optional() game.Time {
	if len(tr.cells.cell(fTime, isMissing)) == 0 {
		return game.Undated
	}
	return tr.read(fTime)
}

// resolveDateOrder searches the rest of the file for a date that can be read only one way.
func (tr *timeReader) resolveDateOrder() error {
	line, date := tr.cells.rec.Line, tr.ambiguous
	err := tr.cells.lookAhead(func() bool {
		for _, field := range []field{fTime, fStart, fEnd} {
			if tr.cells.has(field) {
				tr.read(field)
			}
		}
		return tr.parser.Order == ""
	})
	switch {
	case err != nil || tr.parser.Order != "":
		return err
	case timestamp.Dotted([]byte(date)):
		tr.parser.Order = timestamp.DayFirst
		return nil
	}
	return dateOrderDoubt(fmt.Sprintf("line %d: %s %v, and no other row shows it", line, quote(date), timestamp.ErrAmbiguous))
}
