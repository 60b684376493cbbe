package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	// The usual ones come first, since the first wins a tie. Hive writes \x01.
	separators = ",\t;|\x01\x1f^~:#!$%&*+=@/\\ "
	// maxTitleRows is the most rows that may come before the header.
	maxTitleRows = 100
	maxColumns   = 10_000
)

// delimited reads CSV, TSV and their like.
type delimited struct {
	w        *window
	splitter *splitter
	columns  []string
	// named counts the columns up to the last one with a name.
	named int
	// ragged allows short rows, since a workbook leaves out a row's last empty cells.
	ragged bool
}

func (f *File) openDelimited(w *window, candidates string, opts Options) error {
	if bytes.Count(w.rest(), []byte{0}) > len(w.rest())/4 {
		return errors.New("this is not text in UTF-8; name its encoding with --encoding, such as utf-16le, or " + supportedFormats)
	}
	if stated, ok := readSepLine(w); ok {
		candidates = stated
	}
	var found header
	firstLine, _ := cutLine(bytes.TrimLeft(w.rest(), "\r\n"))
	if names := opts.header(bytes.TrimSpace(firstLine)); names != nil {
		found = separatorForHeader(w, candidates, names)
	} else {
		found = findHeader(w, candidates, opts)
	}
	if found.end > 0 && found.length > w.maxLine || found.names == nil && !w.eof && !blank(w.rest()) {
		return w.tooLong()
	}
	if len(found.names) > maxColumns {
		return fmt.Errorf("the header has more than %d columns, which is the limit", maxColumns)
	}
	w.skip(found.end)

	d := &delimited{w: w, splitter: newSplitter(found.separator), columns: found.names}
	for i, name := range d.columns {
		if name != "" {
			d.named = i + 1
		}
	}
	f.Source, f.Separator, f.Format = d, found.separator, "csv"
	if found.separator == '\t' {
		f.Format = "tsv"
	}
	return nil
}

// Names reads cells as column names.
func Names(cells [][]byte) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		if !utf8.Valid(cell) {
			cell, _ = charmap.Windows1252.NewDecoder().Bytes(cell) // Every byte decodes.
		}
		names[i] = string(trimName(cell))
	}
	return names
}

func trimName(cell []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(cell, utf8BOM)) }

func blank(cells ...[]byte) bool {
	for _, cell := range cells {
		// DOS ends a file with \x1a.
		if len(cell) > 0 && (cell[0] > ' ' && cell[0] < utf8.RuneSelf || len(bytes.Trim(trimName(cell), "\x1a")) > 0) {
			return false
		}
	}
	return true
}

func (d *delimited) Columns() []string { return d.columns }

func (d *delimited) Next(rec *Record) error {
	for w := d.w; ; {
		w.skipBlankLines()
		data := w.rest()
		if len(data) == 0 && w.eof {
			return io.EOF
		}
		r, ok := d.splitter.split(data, w.eof)
		if !ok {
			if err := w.more(); err != nil {
				return err
			}
			continue
		}
		if r.length > w.maxLine {
			return w.tooLong()
		}
		*rec = Record{Line: w.line, Cells: d.splitter.cells, Raw: data[:r.length]}
		w.pos += r.next
		w.line += r.lines
		if blank(rec.Cells...) || d.repeatsHeader(rec.Cells) {
			continue
		}
		if r.unclosed || len(rec.Cells) != len(d.columns) {
			d.checkWidth(rec, r)
		}
		return nil
	}
}

// repeatsHeader detects the header of a second file that was concatenated.
func (d *delimited) repeatsHeader(cells [][]byte) bool {
	if len(cells) != len(d.columns) || len(cells[0]) > 0 && cells[0][0]-'0' <= 9 {
		return false
	}
	for i, name := range d.columns {
		if !strings.EqualFold(string(bytes.Trim(trimName(cells[i]), `"`)), name) {
			return false
		}
	}
	return true
}

// checkWidth allows trailing separators in the row or the header, and marks any other mismatch.
func (d *delimited) checkWidth(rec *Record, r row) {
	have, want := len(rec.Cells), len(d.columns)
	noLineEnd := r.next == r.length
	switch {
	case r.unclosed:
		rec.Malformed, rec.Truncated = "a quote opens and never closes", noLineEnd
	case !d.ragged && (have < d.named || have > want && !blank(rec.Cells[want:]...)):
		rec.Malformed, rec.Truncated = fmt.Sprintf("the row has %d fields and the header has %d", have, d.named), noLineEnd && have < d.named
	default:
		for len(rec.Cells) < want {
			rec.Cells = append(rec.Cells, nil)
		}
		rec.Cells = rec.Cells[:want]
	}
}
