package gamelog

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"guildgraph/internal/ingest/records"
)

// The scores of a possible header. Each known column name adds 1.
const (
	completeHeader = 100
	// sureHeader is a score that no title and no row of data reaches.
	sureHeader = completeHeader + 3
)

// startsWithDate marks a row of data, even if a cell such as "join" is also the name of a column.
var startsWithDate = regexp.MustCompile(`^\s*\d{4}-\d\d-\d\d`)

var allAliases = sync.OnceValue(func() map[string]int {
	all := map[string]int{}
	for _, kind := range kinds {
		for _, spec := range kind.fields {
			maps.Copy(all, spec.ranks())
		}
	}
	return all
})

func isAlias(key string) bool {
	_, ok := allAliases()[key]
	return ok
}

// binder decides which kind a file is, and which column holds each field.
type binder struct {
	opts    *Options
	input   Input
	report  *Report
	path    pathInfo
	presets *presetChooser
	// unused is the Reader's set of flags whose column no file has had yet.
	unused   map[string]bool
	sample   []records.Record
	mappings []*mapping
	// layouts has one layout for each mapping, and basis is what they were made from.
	layouts []*layout
	basis   *evidence
}

// namedKind returns the kind that the user or the caller named, or "".
func namedKind(input Input, opts *Options) string { return cmp.Or(input.Kind, opts.Kind) }

// isGuess reports whether the kind was detected, and so must be checked against the rows.
func (b *binder) isGuess() bool {
	return len(b.layouts) > 0 && b.layouts[0].kind == "" && !b.opts.TrustHeader
}

// headerScore is 0 for a row with no known column name, and highest for one that has all the columns of a kind.
func (b *binder) headerScore(names []string) int {
	if slices.ContainsFunc(names, startsWithDate.MatchString) && !slices.ContainsFunc(names, func(name string) bool { return anyPlayer.matches(column{keys: lookupKeys(name)}) }) {
		return 0
	}
	known := 0
	columns := columnsOf(names)
	for _, c := range columns {
		if slices.ContainsFunc(c.keys, isAlias) {
			known++
		}
	}
	for _, name := range b.opts.Columns {
		if columnsNamed(columns, name) != nil {
			known++
		}
	}
	switch {
	case (known > 0 || b.opts.Preset != nil) && b.presets.presetWithColumns(columns) != nil:
		return known + sureHeader
	case known > 0 && len(names) > 1 && bestLayout(userMapping(b.opts, namedKind(b.input, b.opts)), b.evidence(names, nil)).complete():
		return known + completeHeader
	}
	return known
}

func (b *binder) evidence(names []string, sample []records.Record) *evidence {
	e := &evidence{
		columns: columnsOf(names), rows: sample, path: b.path.values, nameDate: absent, fileName: filepath.Base(b.report.File),
		isSnapshot: !b.input.Time.IsZero(), groupType: b.opts.GroupType, parser: b.opts.timeParser(), nameHasClock: b.path.hasClock,
	}
	for _, p := range b.path.values {
		c := column{name: p.name, fromPath: true}
		if p.name == nameDateColumn {
			e.nameDate = len(e.columns)
		} else {
			c.keys = lookupKeys(p.name)
		}
		e.columns = append(e.columns, c)
	}
	return e
}

// bind makes the layouts, and makes them again when JSON brings a new field.
func (b *binder) bind(names []string, line int64) (err error) {
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		if !utf8.ValidString(name) || strings.ContainsRune(name, 0) {
			return encodingDoubt("the column name "+quote(name), b.opts.Encoding)
		}
	}
	e := b.evidence(names, b.sample)
	if b.layouts == nil {
		if b.mappings, err = b.presets.chooseMappings(e.columns); err != nil {
			return err
		}
	}
	layouts := []*layout{}
	for i, m := range b.mappings {
		l := bestLayout(m, e)
		// A preset's mapping may be for events that this file does not have.
		if l.unusable = l.err(); l.unusable != nil && m.preset == nil {
			return withGuesses(l.unusable, l, e)
		}
		if b.layouts != nil && l.kindSpec != b.layouts[i].kindSpec {
			return fmt.Errorf("the file starts as %s, but by line %d its fields are those of %s; give --kind", b.layouts[i].name, line, l.name)
		}
		l.bindExtras(e)
		l.bindAttrs(len(names))
		b.bindFilters(l)
		for field, name := range b.opts.Columns {
			if found := columnsNamed(l.columns, name); found != nil && l.at[slices.Index(fieldNames[:], field)] == found[0] {
				delete(b.unused, columnFlag(field, name))
			}
		}
		layouts = append(layouts, l)
	}
	if b.layouts, b.basis = layouts, e; b.isGuess() {
		return cmp.Or(checkSample(layouts[0], e), checkGuildNames(layouts[0], e))
	}
	return nil
}

// describeColumns fills in the report's kinds and columns. Of a preset's
// mappings, it shows those that gave rows.
func (b *binder) describeColumns(r *Report, gaveRows map[*mapping]bool, numeric map[int]bool) {
	var shown []*layout
	for _, l := range b.layouts {
		if gaveRows[l.mapping] || len(gaveRows) == 0 && len(shown) == 0 {
			shown = append(shown, l)
		}
	}
	if len(shown) == 0 {
		return
	}
	r.Kind, r.Columns = shown[0].name, map[string]string{}
	for _, l := range slices.Backward(shown) {
		if !slices.Contains(r.Stored, l.stored) {
			r.Stored = append(r.Stored, l.stored)
		}
		for field := range fieldCount {
			if l.has(field) {
				r.Columns[field.String()] = l.nameOf(field)
			}
		}
		for _, a := range l.attrs {
			if a.field == custom && (!a.numbersOnly || numeric[a.column]) {
				r.Columns[a.label] = l.columns[a.column].name
			}
		}
	}
	slices.Sort(r.Stored)
	for _, l := range shown[1:] {
		if l.name != r.Kind && !slices.Contains(r.OtherKinds, l.name) {
			r.OtherKinds = append(r.OtherKinds, l.name)
		}
	}
	used := slices.Collect(maps.Values(r.Columns))
	for i, column := range b.basis.ownColumns() {
		name := column.name
		isRead := func(l *layout) bool {
			return l.uses(i) || slices.ContainsFunc(l.filters, func(c filter) bool { return c.at == i })
		}
		if name != "" && !slices.Contains(used, name) && !slices.ContainsFunc(shown, isRead) {
			r.Ignored = append(r.Ignored, name)
		}
	}
}
