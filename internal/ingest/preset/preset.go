// Package preset describes the exports and databases of known systems. A preset
// is a YAML file; the built-in ones are embedded. docs/presets.md has the format.
package preset

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"guildgraph/internal/ingest/jq"
)

// None is the name that turns off the detection of built-in presets.
const None = "none"

// Preset says how to read one system's data.
type Preset struct {
	Name string `yaml:"-"`
	// Extends names a built-in preset that supplies Files and Queries where this one has none.
	Extends  string `yaml:"extends,omitempty"`
	Settings `yaml:",inline"`
	Files    []File  `yaml:"files,omitempty"`
	Queries  []Query `yaml:"queries,omitempty"`
}

// Settings are the defaults for the sync flags of the same names.
type Settings struct {
	Encoding    string `yaml:"encoding,omitempty"`
	TimeZone    string `yaml:"time_zone,omitempty"`
	DateOrder   string `yaml:"date_order,omitempty"`
	DecimalMark string `yaml:"decimal_mark,omitempty"`
	Sheet       string `yaml:"sheet,omitempty"`
	GroupType   string `yaml:"group_type,omitempty"`
}

// Query is one SELECT on the system's database, and the kind of its rows.
type Query struct {
	Name    string `yaml:"name"`
	Kind    string `yaml:"kind"`
	Query   string `yaml:"query"`
	Cursor  string `yaml:"cursor,omitempty"`
	Overlap int    `yaml:"overlap,omitempty"`
}

// File is one type of exported file.
type File struct {
	// Has lists the columns by which a file with column names is recognised.
	Has []string `yaml:"has,flow,omitempty"`
	// FirstLine recognises a file with no column names, and Header names its columns.
	FirstLine *Pattern `yaml:"first_line,omitempty"`
	Header    string   `yaml:"header,omitempty"`
	// Name matches the file's base name. Beside Has or FirstLine, it only decides between entries of a preset that the user chose.
	Name *Pattern `yaml:"name,omitempty"`
	// JQ, if set, turns each record into the rows that are read.
	JQ *Expression `yaml:"jq,omitempty"`
	// URLEncoded lists the columns whose text is percent-encoded.
	URLEncoded []string `yaml:"url_encoded,flow,omitempty"`
	// Columns holds what the items of Read share.
	Columns []string `yaml:"columns,flow,omitempty"`
	// Read lists what each row is read as. Without it, the rows that JQ gives are read by their column names.
	Read []Mapping `yaml:"read,omitempty"`
}

// Skipped reports whether files of this type hold nothing to read.
func (f *File) Skipped() bool { return len(f.Read) == 0 && f.JQ == nil }

// Mapping reads the rows that match Where as one kind of log. Kind, Columns,
// Values and Where are written as the flags of the same names are.
type Mapping struct {
	// ByHeader finds the fields that Columns leaves out by their columns' names, as sync does without a preset. Kind may then be empty.
	ByHeader bool     `yaml:"by_header,omitempty"`
	Kind     string   `yaml:"kind,omitempty"`
	Where    []string `yaml:"where,flow,omitempty"`
	Columns  []string `yaml:"columns,omitempty"`
	Values   []string `yaml:"values,omitempty"`
	// OtherEvents is "skip" if the file has all of a game's events, so that a name such as exit need not be about a guild.
	OtherEvents string `yaml:"other_events,omitempty"`
	// Keep lists the other columns that go into the portrait.
	Keep []string `yaml:"keep,flow,omitempty"`
	// Sum lists the columns that are added up over a portrait's rows of one time,
	// and Count names a new column that holds the number of those rows.
	Sum   []string `yaml:"sum,flow,omitempty"`
	Count string   `yaml:"count,omitempty"`
}

// Pattern is a regular expression in a preset.
type Pattern struct{ *regexp.Regexp }

// UnmarshalYAML compiles the pattern.
func (p *Pattern) UnmarshalYAML(node *yaml.Node) (err error) {
	p.Regexp, err = compile(node, regexp.Compile)
	return err
}

// MarshalYAML returns the pattern as it was written.
func (p *Pattern) MarshalYAML() (any, error) { return p.String(), nil }

// Expression is a jq program in a preset.
type Expression struct{ *jq.Program }

// UnmarshalYAML compiles the expression.
func (e *Expression) UnmarshalYAML(node *yaml.Node) (err error) {
	e.Program, err = compile(node, jq.Compile)
	return err
}

// MarshalYAML returns the expression as it was written.
func (e *Expression) MarshalYAML() (any, error) { return e.String(), nil }

func compile[T any](node *yaml.Node, parse func(string) (*T, error)) (*T, error) {
	if node.Kind != yaml.ScalarNode {
		return nil, fmt.Errorf("line %d: a text is needed here; put it in quotes, or after | on a line of its own", node.Line)
	}
	compiled, err := parse(node.Value)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", node.Line, err)
	}
	return compiled, nil
}

//go:embed builtin/*.yaml
var embedded embed.FS

// Names lists the built-in presets.
func Names() []string {
	entries, _ := embedded.ReadDir("builtin") // The folder is embedded.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	return names
}

// Builtin returns the built-in presets that describe files of their own.
var Builtin = sync.OnceValue(func() []*Preset {
	var all []*Preset
	for _, name := range Names() {
		p, err := loadBuiltin(name)
		if err != nil {
			panic(err) // A mistake in an embedded file, which any test meets.
		}
		if p.Extends == "" {
			all = append(all, p)
		}
	}
	return all
})

// Load finds a preset by a built-in name, by the name of a YAML file in dir, or by its path.
func Load(name, dir string) (*Preset, error) {
	if strings.EqualFold(name, None) {
		return &Preset{Name: None}, nil
	}
	path := name
	if !strings.ContainsAny(name, `./\`) {
		if p, err := loadBuiltin(strings.ToLower(name)); !errors.Is(err, fs.ErrNotExist) {
			return p, err
		}
		path = filepath.Join(dir, name+".yaml")
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--preset: there is no file %s, and the built-in presets are %s", path, strings.Join(Names(), ", "))
	} else if err != nil {
		return nil, fmt.Errorf("--preset: %w", err)
	}
	return Parse(name, text)
}

func loadBuiltin(name string) (*Preset, error) {
	text, err := embedded.ReadFile("builtin/" + name + ".yaml")
	if err != nil {
		return nil, err
	}
	return Parse(name, text)
}

// The YAML library's errors name Go types, which mean nothing to a preset's author.
var (
	goType      = regexp.MustCompile(` in type \S+`)
	yamlWording = strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "yaml: ", "", "\n  ", "; ", "field ", "the key ", "not found", "is unknown")
)

// Parse reads a preset's YAML.
func Parse(name string, text []byte) (*Preset, error) {
	p := &Preset{}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(p); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("preset %s: %s", name, yamlWording.Replace(goType.ReplaceAllString(err.Error(), "")))
	}
	p.Name = name
	if p.Extends != "" {
		base, err := loadBuiltin(p.Extends)
		if err != nil {
			return nil, fmt.Errorf("preset %s: it extends %q, and the built-in presets are %s", name, p.Extends, strings.Join(Names(), ", "))
		}
		if p.Files == nil {
			p.Files = base.Files
		}
		if p.Queries == nil {
			p.Queries = base.Queries
		}
	}
	if err := p.check(); err != nil {
		return nil, fmt.Errorf("preset %s: %w", name, err)
	}
	return p, nil
}

func (p *Preset) check() error {
	if len(p.Files)+len(p.Queries) == 0 {
		return errors.New("it has no files and no queries")
	}
	for i, f := range p.Files {
		switch {
		case len(f.Has) > 0 && f.FirstLine != nil, len(f.Has) == 0 && f.FirstLine == nil && (f.Name == nil || f.Header != ""):
			return fmt.Errorf("entry %d of files needs either has or first_line, or else only a name", i+1)
		case slices.ContainsFunc(f.Read, func(m Mapping) bool { return m.OtherEvents != "" && m.OtherEvents != "skip" }):
			return fmt.Errorf("entry %d of files: other_events can only be skip", i+1)
		}
	}
	for i, q := range p.Queries {
		if q.Name == "" || q.Query == "" || slices.ContainsFunc(p.Queries[:i], func(other Query) bool { return other.Name == q.Name }) {
			return fmt.Errorf("entry %d of queries needs a query, and a name of its own", i+1)
		}
	}
	return nil
}
