package gamelog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guildgraph/internal/ingest/jq"
	"guildgraph/internal/ingest/preset"
	"guildgraph/internal/ingest/records"
)

// presetMappings returns a preset's mappings for one type of file, overridden by the options.
func presetMappings(file *preset.File, opts *Options) ([]*mapping, error) {
	var mappings []*mapping
	for i := range file.Read {
		read := &file.Read[i]
		_, badKind := StoredKind(read.Kind)
		named, badColumns := presetColumns(file.Columns, read.Columns)
		values, badValues := ParseValues(read.Values)
		where, badWhere := ParseWhere(read.Where)
		if read.ByHeader && read.Kind == "" {
			badKind = nil
		}
		if err := cmp.Or(badKind, badColumns, badValues, badWhere); err != nil {
			return nil, err
		}
		m := &mapping{kind: lower(read.Kind), named: named, where: where, preset: read}
		if read.ByHeader {
			m.preset, m.kind = nil, cmp.Or(opts.Kind, m.kind)
		}
		if read.OtherEvents != "" {
			m.addValues(map[string]map[string]string{fEvent.String(): {AnyValue: SkipValue}})
		}
		m.addValues(values)
		m.addValues(opts.Values)
		mappings = append(mappings, m)
	}
	for field, column := range opts.Columns {
		// An event's guild column may be empty in the rows that another mapping reads as sessions.
		names := func(m *mapping) bool { return m.named[field] != "" }
		everywhere := !slices.ContainsFunc(mappings, names)
		for _, m := range mappings {
			if everywhere || names(m) {
				m.named[field] = column
			}
		}
	}
	return slices.DeleteFunc(mappings, func(m *mapping) bool { return opts.Kind != "" && m.kind != opts.Kind }), nil
}

// presetColumns reads lists of columns, of which a later one overrides an earlier.
// In a preset a field may have no column, as in server=, so that none is looked for.
func presetColumns(lists ...[]string) (map[string]string, error) {
	named := map[string]string{}
	for _, list := range lists {
		var filled []string
		for _, text := range list {
			field, isEmpty := strings.CutSuffix(lower(text), "=")
			if isEmpty && slices.Contains(fieldNames[:], field) {
				named[field] = ""
			} else {
				filled = append(filled, text)
			}
		}
		columns, err := ParseColumns(filled)
		if err != nil {
			return nil, err
		}
		maps.Copy(named, columns)
	}
	return named, nil
}

// withPresetSettings fills in the options that the preset gives and the user did not.
func (o Options) withPresetSettings() Options {
	if o.Preset == nil {
		return o
	}
	s := o.Preset.Settings
	o.Encoding, o.Sheet, o.GroupType = cmp.Or(o.Encoding, s.Encoding), cmp.Or(o.Sheet, s.Sheet), cmp.Or(o.GroupType, s.GroupType)
	o.DateOrder, o.DecimalMark = cmp.Or(o.DateOrder, s.DateOrder), cmp.Or(o.DecimalMark, s.DecimalMark)
	if o.TimeZone == nil {
		o.TimeZone, _ = time.LoadLocation(s.TimeZone) // checkPreset reports a wrong one.
	}
	return o
}

func checkPreset(p *preset.Preset) error {
	if _, err := time.LoadLocation(p.TimeZone); err != nil {
		return fmt.Errorf("preset %s: %q is not a time zone such as UTC or Europe/Berlin", p.Name, p.TimeZone)
	}
	for i := range p.Files {
		_, badHeader := ParseHeader(p.Files[i].Header)
		_, badMapping := presetMappings(&p.Files[i], &Options{})
		if err := cmp.Or(badHeader, badMapping); err != nil {
			return fmt.Errorf("preset %s, entry %d of files: %w", p.Name, i+1, err)
		}
	}
	return nil
}

// presetFile is one type of file of one preset.
type presetFile struct {
	*preset.File
	presetName string
}

// presetChooser finds the preset, if any, that describes one file.
type presetChooser struct {
	opts   *Options
	input  Input
	report *Report
	// presetFile is nil until a preset has recognised the file.
	presetFile *presetFile
	// declined is an entry with an expression that fits the file, but that the user's flags rule out.
	declined *presetFile
	// urlEncoded lists the columns that the preset says are percent-encoded.
	urlEncoded []int
}

// findPreset returns the first type of file that passes the test, or nil.
func (c *presetChooser) findPreset(test func(*preset.File) bool) *presetFile {
	presets := preset.Builtin()
	if c.opts.Preset != nil {
		presets = []*preset.Preset{c.opts.Preset}
	}
	name := filepath.Base(c.report.File)
	for _, p := range presets {
		named := func(file preset.File) bool { return file.Name != nil && file.Name.MatchString(name) }
		// A download may hold another table of the same system than its name says.
		misnamed := absent
		for i := range p.Files {
			switch file := &p.Files[i]; {
			case !test(file):
			case file.Name == nil || named(*file):
				return &presetFile{file, p.Name}
			case misnamed == absent && (c.opts.Preset != nil || slices.ContainsFunc(p.Files, named)):
				misnamed = i
			}
		}
		if misnamed != absent {
			if slices.ContainsFunc(p.Files, named) {
				c.report.note("The file does not hold the table that its name says.")
			}
			return &presetFile{&p.Files[misnamed], p.Name}
		}
	}
	return nil
}

// mayUse is false if the user has described the file in another way.
func (c *presetChooser) mayUse(file *presetFile) bool {
	if file == nil {
		return false
	}
	// An expression that only unwraps rows says nothing about their kind.
	sameKind := namedKind(c.input, c.opts) == "" || file.JQ != nil && len(file.Read) == 0 || c.input.Kind == "" && c.opts.Preset != nil
	return sameKind && (c.opts.Preset != nil || len(c.opts.Columns) == 0 && c.opts.Header == nil)
}

// presetHeader recognises a file that has no header by its first line.
func (c *presetChooser) presetHeader(firstLine []byte) []string {
	found := c.findPreset(func(file *preset.File) bool { return file.FirstLine != nil && file.FirstLine.Match(firstLine) })
	if !c.mayUse(found) {
		return nil
	}
	c.presetFile = found
	header, _ := ParseHeader(found.Header) // checkPreset has passed it.
	return header
}

// presetWithColumns finds the entry that has these columns. One that asks only for a name is no sign of a header.
func (c *presetChooser) presetWithColumns(columns []column) *presetFile {
	return c.findPreset(func(file *preset.File) bool { return hasColumns(file, columns) })
}

func hasColumns(file *preset.File, columns []column) bool {
	return len(file.Has) > 0 && !slices.ContainsFunc(file.Has, func(name string) bool { return columnNamed(columns, name) == absent })
}

// describes reports whether an entry fits a file by its columns, or by its name alone.
func (c *presetChooser) describes(file *preset.File, columns []column) bool {
	return hasColumns(file, columns) || len(file.Has) == 0 && file.FirstLine == nil && file.Name.MatchString(filepath.Base(c.report.File))
}

// reshaper returns the expression of the entry that describes a file with these columns, or nil.
func (c *presetChooser) reshaper(ctx context.Context, names []string) records.Reshaper {
	columns := columnsOf(names)
	found := cmp.Or(c.presetFile, c.findPreset(func(file *preset.File) bool { return c.describes(file, columns) }))
	if found == nil || found.JQ == nil {
		return nil
	} else if !c.mayUse(found) {
		c.declined = found
		return nil
	}
	c.presetFile, c.report.Preset = found, found.presetName
	return func(record any, size int) ([][]byte, error) {
		rows, err := found.JQ.Rows(ctx, c.report.File, record, size)
		if errors.Is(err, jq.ErrTooMuchWork) || err != nil && ctx.Err() != nil {
			err = records.Stop(err)
		}
		return rows, err
	}
}

// chooseMappings decides between a preset and the options.
func (c *presetChooser) chooseMappings(columns []column) ([]*mapping, error) {
	// It is too late for an expression, since the rows have been read as they are.
	plain := func(file *preset.File) bool { return file.JQ == nil && c.describes(file, columns) }
	found := cmp.Or(c.presetFile, c.declined, c.findPreset(plain))
	byColumnNames := []*mapping{userMapping(c.opts, namedKind(c.input, c.opts))}
	if !c.mayUse(found) {
		if found != nil && c.input.Kind == "" {
			c.report.note("The file looks like an export of %s. To read it as one, give --preset %[1]s.", found.presetName)
		} else if p := c.opts.Preset; p != nil && p.Name != preset.None && c.input.Kind == "" {
			c.report.note("The file is none that the preset %s describes, so it is read by its header.", p.Name)
		}
		return byColumnNames, nil
	}
	c.presetFile, c.report.Preset = found, found.presetName
	for _, name := range found.URLEncoded {
		c.urlEncoded = append(c.urlEncoded, columnNamed(columns, name))
	}
	if found.JQ != nil && len(found.Read) == 0 {
		return byColumnNames, nil
	}
	return presetMappings(found.File, c.opts)
}
