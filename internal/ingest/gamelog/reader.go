// Package gamelog reads a game's logs into game.Log values. docs/logs.md is the manual.
//
// Package records turns a file's bytes into text cells. Then:
//
//	binder     picks a kind from kinds.go, and a layout: the column of each field
//	rowReader  converts each record, through cells, timeReader and numberReader
//	collector  adds the good rows to each server's log
//	kindCheck  tests a detected kind against the rows
//	findings   holds what can be judged only at the end of the file
package gamelog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

// Errors that callers may want to tell apart.
var (
	// ErrNoRows is wrapped by the error for a call in which no file had a row.
	ErrNoRows = errors.New("found no rows")
	// ErrCutShort is wrapped by the error for a file that is truncated.
	ErrCutShort = records.ErrCutShort
)

// maxEmptyShown is how many files the error for a call with no rows explains.
const maxEmptyShown = 3

// Reader collects the files of one call into a log for each server. Once a file
// fails the whole call has failed, so that no part of a file is ever stored.
// It is not safe for concurrent use.
type Reader struct {
	opts Options
	logs map[string]*serverLog
	rows int64
	// unused holds the flags that name a column which no file has had yet.
	unused map[string]bool
	// whyEmpty explains the first files that gave no rows.
	whyEmpty []string
	err      error
}

// Input is what the caller knows of a file.
type Input struct {
	// Name is for messages. Folders in it such as server=eu1/ count as columns, and a date in it dates a snapshot.
	Name string
	// Kind, if set, overrides Options.Kind and any preset.
	Kind string
	// Time, if set, is when the snapshot in the file was taken.
	Time time.Time
}

// NewReader checks the options. Its errors are the caller's wrong usage.
func NewReader(opts Options) (*Reader, error) {
	opts = opts.withDefaults()
	if err := opts.check(); err != nil {
		return nil, err
	}
	return &Reader{opts: opts, logs: map[string]*serverLog{}, unused: opts.flagsThatNeedAColumn()}, nil
}

// Read is ReadInput for a file of which only the name is known.
func (r *Reader) Read(ctx context.Context, name string, in io.Reader) (Report, error) {
	return r.ReadInput(ctx, Input{Name: name}, in)
}

// ReadInput adds one file. An empty file is no error. The report holds what was
// understood even if there is an error.
//
// Parquet is read in place if in is a file, and otherwise through a temporary one.
func (r *Reader) ReadInput(ctx context.Context, input Input, in io.Reader) (Report, error) {
	if input.Kind = lower(input.Kind); r.err == nil && input.Kind != "" {
		_, r.err = StoredKind(input.Kind)
	}
	if r.err != nil {
		return Report{File: input.Name}, r.err
	}
	f := newFile(r, input)
	if err := f.read(ctx, in); err != nil {
		r.err = fmt.Errorf("%s: %w", input.Name, err)
	}
	report := f.finishReport()
	if len(report.Servers) == 0 && len(r.whyEmpty) < maxEmptyShown {
		r.whyEmpty = append(r.whyEmpty, report.whyEmpty())
	}
	return report, r.err
}

// Logs returns each server's rows. It fails if a file did, if there are no
// rows at all, or if no file had a column that the options name.
func (r *Reader) Logs() (map[string]*game.Log, error) {
	if r.err != nil {
		return nil, r.err
	}
	logs := map[string]*game.Log{}
	for name, server := range r.logs {
		if server.dropOverlaps(); server.log.Rows() > 0 {
			logs[name] = server.log
		}
	}
	if len(logs) == 0 && len(r.whyEmpty) == 0 {
		return nil, ErrNoRows
	} else if len(logs) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrNoRows, strings.Join(r.whyEmpty, "; "))
	}
	if flags := slices.Sorted(maps.Keys(r.unused)); len(flags) > 0 && !r.opts.Partial {
		return nil, fmt.Errorf("%s: no file has that column, or its kind has no such field", flags[0])
	}
	return logs, nil
}
