// Package records turns a file's bytes into rows of named text cells. It detects
// the compression and the format from the content, never from the name,
// and does not interpret the cells.
package records

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
)

// ListSeparator joins the items of a nested list in one cell. The name of such
// a column has ListMark after the part that repeats: members[].id.
const (
	ListSeparator = '\x1e'
	ListMark      = "[]"
)

const supportedFormats = "give CSV, JSON, Parquet or .xlsx, plain or in gzip or zstd"

// ErrCutShort is wrapped by the error for a file that is truncated.
var ErrCutShort = errors.New("the file is cut short")

// Options say how to open a file.
type Options struct {
	// Header names the columns of a delimited file that has no header.
	Header []string
	// HeaderFor, if set, is asked for the header when Header is nil. It is given the
	// file's first line, and returns nil if the file names its own columns.
	HeaderFor func(firstLine []byte) []string
	// ReshapeFor, if set, is given the file's columns as written, and returns nil to leave the rows as they are.
	ReshapeFor func(columns []string) Reshaper
	// Sheet is the sheet to read in a workbook. Empty means the one that holds a log.
	Sheet string
	// Encoding is that of text with no byte-order mark; empty for UTF-8.
	Encoding string
	// Score rates how likely a row is to be the header; 0 if it is not.
	Score func(names []string) int
	// CompleteScore is the least Score of a usable header, and SureScore the one
	// at which the search for a better header stops.
	CompleteScore, SureScore int
	// MaxLine and MaxBytes bound one record and the decompressed file.
	MaxLine  int
	MaxBytes int64
}

func (o Options) header(firstLine []byte) []string {
	if o.Header != nil || o.HeaderFor == nil {
		return o.Header
	}
	return o.HeaderFor(firstLine)
}

// Record is one row. Its bytes are valid until the next call of Next.
type Record struct {
	// Line is where the row starts, from 1. In Parquet it is the row's number.
	Line int64
	// Cells has one cell for each column known so far, unless Malformed is set.
	Cells [][]byte
	// Raw is the row as written, in a text format.
	Raw []byte
	// Malformed says why the row could not be split into cells; empty if it could.
	Malformed string
	// Truncated is set if the row is malformed because the file ends inside it.
	Truncated bool
}

// Text returns the row as printable text.
func (r *Record) Text() string {
	raw := r.Raw
	if len(raw) == 0 {
		raw = bytes.Join(r.Cells, []byte(","))
	}
	return string(bytes.ToValidUTF8(raw, []byte("\uFFFD")))
}

// Source yields a file's rows.
type Source interface {
	// Columns names the cells; it is empty for an empty file. In JSON it grows
	// when a row brings a new field.
	Columns() []string
	// Next reads a row that is not blank, or returns io.EOF.
	Next(*Record) error
}

// ColumnType is something that a file's schema says about a column.
type ColumnType int

// The column types.
const (
	// Seconds is a duration. Its cells are in seconds, whatever the column's name says.
	Seconds ColumnType = iota + 1
	// AssumedUTC is a timestamp that does not record whether it is UTC or local time.
	AssumedUTC
)

// File is an open file.
type File struct {
	Source
	// Format is csv, tsv, jsonl, json, parquet, xlsx or sql. Compression is empty for none,
	// and Encoding unless the options named one.
	Format, Compression, Encoding string
	// Separator is that of a delimited file, else 0.
	Separator byte
	// TooManyFields reports whether nested fields past MaxFields have been left out.
	TooManyFields func() bool
	// Types holds the columns whose stored type matters beyond the text of their cells.
	Types map[string]ColumnType
	// Notes are sentences for the user on how the file was opened.
	Notes []string
	// Dropped counts the records of which a Reshaper made no row.
	Dropped int64

	cancelled func() error
	closers   []func()
}

// Open starts to read r. The caller must close the file, which leaves r open.
func Open(ctx context.Context, r io.Reader, opts Options) (*File, error) {
	f := &File{cancelled: ctx.Err, TooManyFields: func() bool { return false }}
	if err := f.open(r, opts); err != nil {
		f.Close()
		return nil, err
	}
	f.reshapeTable(opts)
	return f, nil
}

// Close frees decoders and temporary files.
func (f *File) Close() {
	for _, release := range slices.Backward(f.closers) {
		release()
	}
	f.closers = nil
}

func (f *File) open(r io.Reader, opts Options) error {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > opts.MaxBytes {
			return tooLarge(opts.MaxBytes)
		}
	}
	plain, err := f.decompress(r, opts.MaxBytes)
	if err != nil {
		return err
	}
	magic, err := peek(plain)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(magic, []byte("PAR1")) {
		return f.openParquet(r, plain, opts)
	}
	if bytes.HasPrefix(magic, []byte("PK\x03\x04")) {
		return f.openWorkbook(plain, opts)
	}
	if name := unsupportedFormat(magic); name != "" {
		return fmt.Errorf("this is %s; %s", name, supportedFormats)
	}
	f.Encoding = opts.Encoding
	text, err := decode(plain, opts.Encoding)
	if err != nil {
		return err
	}
	w := &window{r: text, maxLine: opts.MaxLine, line: 1}
	if err := w.preload(); err != nil {
		return err
	}
	if f.reshapeJSON(w, opts) {
		return nil
	}
	if startsJSON(w.rest()) {
		return f.openJSON(w)
	}
	if startsSQL(w.rest()) {
		return f.openSQL(w, opts)
	}
	return f.openDelimited(w, separators, opts)
}
