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
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"guildgraph/config"
)

// None is the name that turns off the detection of built-in presets.
const None = "none"

// Preset says how to read one system's data.
type Preset struct {
	Name string `yaml:"-"`
	// Extends names a built-in preset that supplies Files and Queries where this one has none.
	Extends string  `yaml:"extends"`
	Files   []File  `yaml:"files"`
	Queries []Query `yaml:"queries"`
}

// Query is one SELECT on the system's database, and how to read its rows.
type Query struct {
	Name          string `yaml:"name"`
	config.Source `yaml:",inline"`
}

// File is one type of exported file.
type File struct {
	// Has lists the columns by which a file with column names is recognised.
	Has []string `yaml:"has"`
	// FirstLine recognises a file with no column names, and Header names its columns.
	FirstLine *Pattern `yaml:"first_line"`
	Header    string   `yaml:"header"`
	// Name, if set, must also match the file's base name, unless the user chose the preset.
	Name *Pattern `yaml:"name"`
	// URLEncoded lists the columns whose text is percent-encoded.
	URLEncoded []string `yaml:"url_encoded"`
	// Read lists what each row is read as. A file with no entry is skipped.
	Read []Mapping `yaml:"read"`
}

// Mapping reads the rows that match Where as one kind of log. Kind, Columns,
// Values and Where are written as the flags of the same names are.
type Mapping struct {
	Kind    string   `yaml:"kind"`
	Where   []string `yaml:"where"`
	Columns []string `yaml:"columns"`
	Values  []string `yaml:"values"`
	// Keep lists the other columns that go into the portrait.
	Keep []string `yaml:"keep"`
	// Sum lists the columns that are added up over a portrait's rows of one time,
	// and Count names a new column that holds the number of those rows.
	Sum   []string `yaml:"sum"`
	Count string   `yaml:"count"`
}

// Pattern is a regular expression in a preset.
type Pattern struct{ regexp.Regexp }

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

// Parse reads a preset's YAML.
func Parse(name string, text []byte) (*Preset, error) {
	p := &Preset{}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(p); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("preset %s: %w", name, err)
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
	if len(p.Files)+len(p.Queries) == 0 {
		return nil, fmt.Errorf("preset %s has no files and no queries", name)
	}
	for i, f := range p.Files {
		if (len(f.Has) == 0) == (f.FirstLine == nil) {
			return nil, fmt.Errorf("preset %s: entry %d of files needs either has or first_line", name, i+1)
		}
	}
	return p, nil
}
