package gamelog

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"unicode/utf8"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

// cells gives the text of the current record, by column or by field, and holds what is wrong with it.
type cells struct {
	// layout is the one that is converting the record.
	*layout
	rec    records.Record
	source *records.File
	report *Report
	found  *findings
	// width counts the file's own columns. Later columns come from path.
	width      int
	path       []pathValue
	urlEncoded []int
	maxBytes   int
	// problem is the first thing found wrong with the record.
	problem error
	// lists holds the record's nested lists, split into items.
	lists   map[int][][]byte
	scratch []byte
}

// raw returns a column's cell as trimmed, valid UTF-8.
func (c *cells) raw(column int) []byte {
	var cell []byte
	switch {
	case column == absent:
		return nil
	case column < c.width:
		cell = c.rec.Cells[column]
	default:
		cell = c.path[column-c.width].value
	}
	if c.urlEncoded != nil && slices.Contains(c.urlEncoded, column) {
		if decoded, err := url.QueryUnescape(string(cell)); err == nil {
			cell = []byte(decoded)
		}
	}
	if len(cell) > c.maxBytes && bytes.IndexByte(cell, records.ListSeparator) < 0 {
		return c.tooLong(column)
	}
	for _, b := range cell {
		if b-' ' >= utf8.RuneSelf-' ' {
			return c.decode(column, cell)
		}
	}
	if len(cell) > 0 && (cell[0] == ' ' || cell[len(cell)-1] == ' ') {
		return bytes.TrimSpace(cell)
	}
	return cell
}

func (c *cells) tooLong(column int) []byte {
	c.failf("%s is longer than %d bytes, which is the limit", quote(c.columns[column].name), c.maxBytes)
	return nil
}

// decode is the slow path of raw, for a cell that is not all printable ASCII.
func (c *cells) decode(column int, cell []byte) []byte {
	for item := range bytes.SplitSeq(cell, []byte{records.ListSeparator}) {
		if len(item) > c.maxBytes {
			return c.tooLong(column)
		}
	}
	cell = bytes.TrimRight(cell, "\x00") // Fixed-width exports pad with these.
	switch {
	case bytes.IndexByte(cell, 0) >= 0:
		c.failf("%s holds a zero byte", quote(c.columns[column].name))
		return nil
	case !utf8.Valid(cell):
		c.problem = fileError{encodingDoubt(quote(c.columns[column].name)+" "+quote(cell), c.source.Encoding)}
		return nil
	}
	return bytes.TrimSpace(bytes.TrimPrefix(cell, []byte("\uFEFF")))
}

// columnOf returns the column that holds a field in the current row.
func (c *cells) columnOf(field field) int {
	column := c.at[field]
	if len(c.fallbacks[field]) == 0 {
		return column
	}
	for _, fallback := range c.fallbacks[field] {
		if !isFilled(c.raw(column)) && isFilled(c.raw(fallback)) {
			column = fallback
		}
	}
	return column
}

// columnName returns the name of that column, or "".
func (c *cells) columnName(field field) string {
	if !c.has(field) {
		return ""
	}
	return c.columns[c.columnOf(field)].name
}

// cell returns a field's text after the user's mapping. It is empty where
// isNull finds a marker for "nothing".
func (c *cells) cell(field field, isNull func([]byte) bool) []byte {
	cell := c.raw(c.columnOf(field))
	if c.values[field] != nil {
		if meaning, ok := c.mapped(field, cell); ok {
			return meaning
		}
	}
	if len(cell) > 0 && cell[0] == '#' && field < fZone && spreadsheetErrors[string(cell)] && (c.source.Format == "xlsx" || !isNull(cell)) {
		c.fail(fileError{fmt.Errorf("the %s is %s, which is a spreadsheet's error; correct the formula", field, cell)})
	}
	if len(cell) > 0 && isNull(cell) {
		if (field == fGuild || field == fOldGuild || field == fNewGuild) && !c.found.markers[string(cell)] {
			c.found.noteMarker(string(cell))
		}
		return nil
	}
	return cell
}

func (c *cells) mapped(field field, cell []byte) ([]byte, bool) {
	meaning, ok := c.values[field][string(c.lowered(cell))]
	if !ok {
		meaning, ok = c.values[field][string(wholeNumber(cell))]
	}
	if !ok && (field != fEvent || !c.knowsEvent(cell)) {
		meaning, ok = c.values[field][AnyValue]
	}
	if meaning == SkipValue && (c.problem == nil || field == fEvent) {
		c.problem = skipped(field.String() + " " + quote(cell))
	}
	return []byte(meaning), ok
}

// wholeNumber turns 5.0, as a data frame writes a code, into 5. Any other cell is returned as it is.
func wholeNumber(cell []byte) []byte {
	if whole, ok := bytes.CutSuffix(cell, []byte(".0")); ok && isDigits(whole) {
		return whole
	}
	return cell
}

var spreadsheetErrors = setOf("#N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #CALC!")

// isNull recognises what databases and data frames write for nothing. Names that a
// player might choose (Null, Nan, None) are not among them.
func isNull(cell []byte) bool {
	switch string(cell) {
	case `\N`, "NULL", "null", "NaN", "nan", "NaT", "<NA>", "#N/A", "(null)", "<nil>", "undefined":
		return true
	}
	return false
}

// isMissing is isNull with more markers, for a cell that is not a player's id.
func isMissing(cell []byte) bool {
	switch string(cell) {
	case "None", "NA", "N/A", "n/a", "nil", "-":
		return true
	}
	return isNull(cell)
}

func isNoGuild(cell []byte) bool {
	switch string(cell) {
	case "-1", "-1.0", "none", "NONE", "(none)":
		return true
	}
	return isMissing(cell)
}

// lowered returns cell in lower case, valid until the next call.
func (c *cells) lowered(cell []byte) []byte {
	c.scratch = c.scratch[:0]
	for _, b := range cell {
		if b >= utf8.RuneSelf {
			return bytes.ToLower(cell)
		}
		if b-'A' < 26 {
			b += 'a' - 'A'
		}
		c.scratch = append(c.scratch, b)
	}
	return c.scratch
}

// eventOf returns the event that a cell names, or "".
func (c *cells) eventOf(cell []byte) string {
	words := guildEvents
	if c.stored == game.Friends {
		words = friendEvents
	}
	if event, ok := words[string(cell)]; ok {
		return event
	}
	return words[normalize(string(cell))]
}

// itemsOf splits a list once for each record, however many members it has.
func (c *cells) itemsOf(column int) [][]byte {
	if c.lists == nil {
		c.lists = map[int][][]byte{}
	}
	if c.lists[column] == nil {
		c.lists[column] = splitItems(c.raw(column))
	}
	return c.lists[column]
}

// fail records what is wrong with the row, unless something already is.
func (c *cells) fail(err error) {
	if c.problem == nil {
		c.problem = err
	}
}

func (c *cells) failf(format string, args ...any) {
	if c.problem == nil {
		c.problem = fmt.Errorf(format, args...)
	}
}

func (c *cells) skip(reason string) { c.fail(skipped(reason)) }

// lookAhead makes each later row the current one, until visit returns false.
// The reading then goes on from the row that was current.
func (c *cells) lookAhead(visit func() bool) error {
	first := c.rec
	return c.source.LookAhead(&first, func(rec *records.Record) bool {
		c.rec = *rec
		return rec.Malformed != "" || visit()
	})
}
