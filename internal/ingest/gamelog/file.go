package gamelog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
	"guildgraph/internal/ingest/timestamp"
	"guildgraph/internal/progress"
)

const (
	// reportEvery is how many rows pass between reports of progress.
	reportEvery = 1 << 14
	// maxBadRowsBeforeAbort is how many bad rows end a file early, if under 1% of its rows are good.
	maxBadRowsBeforeAbort = 100_000
)

// file takes one file's records through the parts that read them, and sets aside the bad ones.
type file struct {
	opts   *Options
	report *Report
	source *records.File
	binder *binder
	row    *rowReader
	out    *collector
	found  *findings
	// check is nil unless the kind was detected and the rows can contradict it.
	check *kindCheck
	// total is a row that is a total if it turns out to be the last.
	total *records.Record
}

// skipped is the problem of a row that is left out though nothing is wrong with it. Its text is the reason.
type skipped string

func (s skipped) Error() string { return string(s) }

// fileError is a problem that ends the reading of the file.
type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }

func newFile(r *Reader, input Input) *file {
	opts, report, path := &r.opts, &Report{File: input.Name}, readPath(input, &r.opts)
	found := &findings{report: report, numeric: map[int]bool{}}
	out := &collector{
		reader: r, report: report, found: found,
		servers: map[string]*serverRows{}, gaveRows: map[*mapping]bool{}, from: game.Never, to: game.Undated,
	}
	current := &cells{report: report, found: found, path: path.values, maxBytes: opts.Limits.FieldBytes}
	row := &rowReader{
		cells: current, out: out, numbers: numberReader{cells: current},
		times: timeReader{cells: current, parser: opts.timeParser(), orderGiven: opts.DateOrder != "", latest: opts.latestTime(), nameDay: path.day},
	}
	if opts.DecimalMark != "" {
		row.numbers.decimalMark = opts.DecimalMark[0]
	}
	presets := &presetChooser{opts: opts, input: input, report: report}
	return &file{
		opts: opts, report: report, row: row, out: out, found: found,
		binder: &binder{opts: opts, input: input, report: report, path: path, presets: presets, unused: r.unused},
	}
}

func (f *file) read(ctx context.Context, in io.Reader) (err error) {
	f.source, err = records.Open(ctx, in, records.Options{
		Header: f.opts.Header, HeaderFor: f.binder.presets.presetHeader, Encoding: f.opts.Encoding, Sheet: f.opts.Sheet,
		ReshapeFor: func(columns []string) records.Reshaper { return f.binder.presets.reshaper(ctx, columns) },
		Score:      f.binder.headerScore, CompleteScore: completeHeader, SureScore: sureHeader,
		MaxLine: f.opts.Limits.LineBytes, MaxBytes: f.opts.Limits.FileBytes,
	})
	if err != nil {
		return err
	}
	defer f.source.Close()
	f.row.source = f.source
	f.report.Format, f.report.Compression, f.report.Encoding = f.source.Format, f.source.Compression, f.source.Encoding
	f.report.Notes = append(f.report.Notes, f.source.Notes...)
	if p := f.binder.presets.presetFile; p != nil && p.Skipped() {
		f.report.Preset = p.presetName
		return nil
	}
	for _, rec := range f.source.Sample(sampleRows) {
		if rec.Malformed == "" {
			f.binder.sample = append(f.binder.sample, rec)
		}
	}
	if err := f.bind(); err != nil {
		return err
	}
	for n := int64(1); ; n++ {
		if n%reportEvery == 0 {
			progress.Report(ctx, "reading logs", f.out.reader.rows, 0)
		}
		if err := f.source.Next(&f.row.rec); errors.Is(err, io.EOF) {
			return f.finish()
		} else if err != nil {
			return err
		}
		if err := f.processRecord(); err != nil {
			return err
		}
	}
}

// bind makes the layouts for the columns that are known so far, and hands them to the row reader.
func (f *file) bind() error {
	b := f.binder
	f.row.width = len(f.source.Columns())
	if err := b.bind(f.source.Columns(), f.row.rec.Line); err != nil || len(b.layouts) == 0 {
		return err
	}
	f.row.layout, f.row.urlEncoded = b.layouts[0], b.presets.urlEncoded
	if b.isGuess() && f.row.check != nil {
		if f.check == nil {
			f.check = &kindCheck{report: f.report, observed: map[*serverRows][]game.Row{}}
		}
		f.check.layout = f.row.layout
	}
	return nil
}

// processRecord adds the current record, rejects it, or fails the file.
func (f *file) processRecord() error {
	if f.row.rec.Malformed != "" {
		return f.reject(errors.New(f.row.rec.Malformed))
	}
	if len(f.row.rec.Cells) != f.row.width {
		if err := f.bind(); err != nil {
			return err
		}
	}
	switch {
	case f.binder.layouts != nil && len(f.binder.layouts) == 0:
		return f.reject(skipped("a table that the preset does not use"))
	case f.row.layout == nil:
		return f.reject(errors.New("the row has no fields"))
	case f.row.stored.AllowsUndated() || f.row.datedByName:
		if held, err := f.holdTotal(); held || err != nil {
			return err
		}
	}
	return f.convert()
}

func (f *file) convert() error {
	f.row.offerToLayouts(f.binder.layouts)
	switch {
	case f.row.problem == nil:
		if f.check != nil && len(f.row.pending) > 0 {
			f.check.observe(f.row.pending)
		}
		return f.out.commit(f.row.pending)
	case errors.Is(f.row.problem, timestamp.ErrAmbiguous) && f.row.times.parser.Order == "":
		return f.row.times.resolveDateOrder()
	case errors.Is(f.row.problem, errAmbiguousNumber):
		return f.row.numbers.resolveDecimalMark()
	}
	return f.reject(f.row.problem)
}

func (f *file) reject(cause error) error {
	switch {
	case errors.As(cause, new(fileError)):
		return fmt.Errorf("line %d: %w", f.row.rec.Line, cause)
	case errors.As(cause, new(skipped)):
		f.report.skip(cause.Error())
		return nil
	case f.isNotData():
		f.report.skip(notData)
		return nil
	case f.row.rec.Truncated:
		return fmt.Errorf("%w: it ends in line %d, where %w", ErrCutShort, f.row.rec.Line, cause)
	case f.isAnotherHeader():
		return fmt.Errorf("line %d is a second header, with other columns; split the file there", f.row.rec.Line)
	}
	bad := BadRow{File: f.report.File, Line: f.row.rec.Line, Cause: cause.Error(), Text: f.row.rec.Text()}
	if f.report.Bad++; f.report.Bad <= maxBadRowsShown {
		shown := bad
		shown.Text = fmt.Sprintf("%.*s", maxTextShown, bad.Text)
		f.report.BadRows = append(f.report.BadRows, shown)
	}
	if f.opts.OnBadRow != nil {
		if err := f.opts.OnBadRow(bad); err != nil {
			return err
		}
	}
	if f.report.Bad >= maxBadRowsBeforeAbort && f.report.Bad > 100*f.report.Rows {
		return f.finish()
	}
	return nil
}

// finish judges the file as a whole, and adds the rows that had to wait for its end.
func (f *file) finish() error {
	r := f.report
	for range f.source.Dropped {
		r.skip("left out by the preset's jq")
	}
	if f.total != nil {
		r.skip(notData)
		r.note("Line %d is read as a total.", f.total.Line)
	}
	switch {
	case r.Bad > r.Rows:
		return fmt.Errorf("most rows are bad (%d of %d); the first is line %d: %s", r.Bad, r.Bad+r.Rows, r.BadRows[0].Line, r.BadRows[0].Cause)
	case r.Bad > 0 && f.opts.Strict:
		return fmt.Errorf("--strict allows no bad rows and the file has %d; the first is line %d: %s", r.Bad, r.BadRows[0].Line, r.BadRows[0].Cause)
	case f.row.layout == nil:
		return nil
	}
	l := f.binder.layouts[0]
	if f.check != nil {
		if err := l.check(f.check); err != nil && l.stored.IsPortrait() {
			return withGuesses(err, l, f.binder.basis)
		} else if err != nil {
			return err
		}
	}
	if err := cmp.Or(f.found.checkCurrencies(), f.doubt(l)); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(f.out.servers)) {
		f.out.flush(f.out.servers[name], l.has(fEnd))
	}
	f.found.addNotes(l, f.binder.basis, f.source, &f.row.times)
	f.found.noteGroupTypes()
	return f.out.checkRowLimit()
}

func (f *file) finishReport() Report {
	r := *f.report
	f.binder.describeColumns(&r, f.out.gaveRows, f.found.numeric)
	f.out.describe(&r)
	r.DateOrder = string(f.row.times.parser.Order)
	return r
}
