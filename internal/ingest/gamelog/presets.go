package gamelog

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"guildgraph/internal/ingest/preset"
)

// presetMappings returns a preset's mappings for one type of file, overridden by the options.
func presetMappings(file *preset.File, opts *Options) ([]*mapping, error) {
	var mappings []*mapping
	for i := range file.Read {
		read := &file.Read[i]
		_, badKind := StoredKind(read.Kind)
		named, badColumns := ParseColumns(read.Columns)
		values, badValues := ParseValues(read.Values)
		where, badWhere := ParseWhere(read.Where)
		if err := cmp.Or(badKind, badColumns, badValues, badWhere); err != nil {
			return nil, err
		}
		m := &mapping{kind: lower(read.Kind), named: named, where: where, preset: read}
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

func checkPreset(p *preset.Preset) error {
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

// mayUsePreset is false if the user has described the file in another way.
func (c *presetChooser) mayUsePreset() bool {
	return c.input.Kind == "" && (c.opts.Preset != nil || c.opts.Kind == "" && len(c.opts.Columns) == 0 && c.opts.Header == nil)
}

// presetHeader recognises a file that has no header by its first line.
func (c *presetChooser) presetHeader(firstLine []byte) []string {
	if !c.mayUsePreset() {
		return nil
	}
	c.presetFile = c.findPreset(func(file *preset.File) bool { return file.FirstLine != nil && file.FirstLine.Match(firstLine) })
	if c.presetFile == nil {
		return nil
	}
	header, _ := ParseHeader(c.presetFile.Header) // checkPreset has passed it.
	return header
}

func (c *presetChooser) presetWithColumns(columns []column) *presetFile {
	return c.findPreset(func(file *preset.File) bool {
		return len(file.Has) > 0 && !slices.ContainsFunc(file.Has, func(name string) bool { return columnNamed(columns, name) == absent })
	})
}

// chooseMappings decides between a preset and the options.
func (c *presetChooser) chooseMappings(columns []column) ([]*mapping, error) {
	found := cmp.Or(c.presetFile, c.presetWithColumns(columns))
	if found == nil || !c.mayUsePreset() {
		if found != nil && c.input.Kind == "" {
			c.report.note("The file looks like an export of %s. To read it as one, give --preset %[1]s.", found.presetName)
		} else if p := c.opts.Preset; p != nil && p.Name != preset.None && c.input.Kind == "" {
			c.report.note("The file is none that the preset %s describes, so it is read by its header.", p.Name)
		}
		return []*mapping{userMapping(c.opts, namedKind(c.input, c.opts))}, nil
	}
	c.presetFile, c.report.Preset = found, found.presetName
	for _, name := range found.URLEncoded {
		c.urlEncoded = append(c.urlEncoded, columnNamed(columns, name))
	}
	return presetMappings(found.File, c.opts)
}
