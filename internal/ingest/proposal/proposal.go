// Package proposal guesses how a set of files is to be read, and writes that down as a preset. It
// reads them as sync would, and answers each of sync's refusals with a choice until none is left.
package proposal

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"guildgraph/game"
	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/ingest/jq"
	"guildgraph/internal/ingest/preset"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/lists"
	"guildgraph/internal/output/table"
)

const (
	// maxFilesPerShape is how many files with like names make the sample.
	maxFilesPerShape = 60
	// maxDoubts ends the search if each answer only brings another question.
	maxDoubts = 8
)

// Asker returns the index of the choice that is right.
type Asker func(file string, doubt *gamelog.DoubtError) (int, error)

// Proposal is a preset, with what it makes of the sample.
type Proposal struct {
	Preset preset.Preset
	// Doubts has a sentence for each guess.
	Doubts  []string
	Reports []gamelog.Report
	Logs    map[string]*game.Log
}

// keyedRosters reads JSON whose keys are guilds, or servers and then guilds, with a list of members under each.
const keyedRosters = `paths(type == "array") as $keys | select($keys | length <= 2 and all(type == "string"))
| getpath($keys)[] | (if type == "object" then . else {player: .} end)
+ {guild: $keys[-1]} + (if $keys | length == 2 then {server: $keys[0]} else {} end)
`

// Make proposes a preset for some files. Rows that name no server are for the given one.
func Make(ctx context.Context, files []source.File, server string, ask Asker) (*Proposal, error) {
	p := &Proposal{}
	var sample []source.File
	shapes := map[string][]source.File{}
	for _, f := range files {
		shapes[shapeOf(f.Name)] = append(shapes[shapeOf(f.Name)], f)
	}
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		alike := shapes[shape][max(0, len(shapes[shape])-maxFilesPerShape):]
		if err := p.describe(ctx, shape, alike, server, ask); err != nil {
			return nil, err
		}
		sample = append(sample, alike...)
	}
	p.joinEntries()
	var err error
	p.Reports, p.Logs, err = read(ctx, sample, &p.Preset, server)
	return p, err
}

// joinEntries makes one entry for files that are all read alike, as when each guild has its own, so that it fits a new guild's too.
func (p *Proposal) joinEntries() {
	entries, anyName := slices.Clone(p.Preset.Files), &preset.Pattern{Regexp: regexp.MustCompile(".")}
	for i := range entries {
		entries[i].Name = anyName
	}
	if len(entries) > 1 && !slices.ContainsFunc(entries, func(e preset.File) bool { return !reflect.DeepEqual(e, entries[0]) }) {
		p.Preset.Files = entries[:1]
		p.Doubts = slices.CompactFunc(p.Doubts, func(a, b string) bool {
			_, a, _ = strings.Cut(a, ": ")
			return a != "" && strings.HasSuffix(b, ": "+a) // The same doubt, of another file.
		})
	}
}

var digits = regexp.MustCompile(`\d+`)

// shapeOf returns a pattern for the files that are named like this one, but for their numbers.
func shapeOf(name string) string {
	return "^" + digits.ReplaceAllLiteralString(regexp.QuoteMeta(filepath.Base(name)), `\d+`) + "$"
}

// describe adds the entries for the files of one shape.
func (p *Proposal) describe(ctx context.Context, shape string, files []source.File, server string, ask Asker) error {
	if reports, _, err := read(ctx, files[:1], nil, server); err == nil && reports[0].Preset != "" {
		p.addBuiltin(reports[0].Preset)
		return nil
	}
	entry := preset.File{Name: &preset.Pattern{Regexp: regexp.MustCompile(shape)}, Read: []preset.Mapping{{ByHeader: true}}}
	var first error
	for range maxDoubts {
		reports, _, err := read(ctx, files, &preset.Preset{Settings: p.Preset.Settings, Files: []preset.File{entry}}, server)
		if err == nil {
			entry.Read[0].Kind = reports[0].Kind
			p.Preset.Files = append(p.Preset.Files, entry)
			return nil
		}
		first = cmp.Or(first, err)
		d, _ := errors.AsType[*gamelog.DoubtError](err)
		name := filepath.Base(files[min(len(reports), len(files))-1].Name)
		switch {
		case entry.JQ == nil && (d == nil || d.Guessed) && isKeyed(ctx, files[0]):
			program, _ := jq.Compile(keyedRosters) // It is a constant.
			entry.JQ = &preset.Expression{Program: program}
			p.Doubts = append(p.Doubts, name+": its keys are taken to be guilds, with any keys above those as servers.")
		case d != nil && len(d.Choices) > 0:
			chosen, err := ask(name, d)
			if err != nil {
				return err
			}
			p.choose(&entry, name, d, chosen)
		default:
			return first
		}
	}
	return first
}

// isKeyed reports whether a file is one JSON object that starts with a list, at most two keys down.
func isKeyed(ctx context.Context, f source.File) bool {
	in, err := f.Open(ctx)
	if err != nil {
		return false
	}
	defer in.Close()
	head, _ := io.ReadAll(io.LimitReader(in, 1<<10)) // A read that fails will fail again, with its message.
	return keyedStart.Match(head)
}

var keyedStart = regexp.MustCompile(`^\x{FEFF}?\s*(\{\s*"(\\.|[^"\\])*"\s*:\s*){1,2}\[`)

// addBuiltin copies the entries of a built-in preset, once, so that the user can adapt them.
func (p *Proposal) addBuiltin(name string) {
	text := "Some files are exports of " + name + ", so its entries are copied here."
	if i := slices.IndexFunc(preset.Builtin(), func(b *preset.Preset) bool { return b.Name == name }); i >= 0 && !slices.Contains(p.Doubts, text) {
		p.Preset.Files, p.Doubts = append(p.Preset.Files, preset.Builtin()[i].Files...), append(p.Doubts, text)
	}
}

func (p *Proposal) choose(entry *preset.File, file string, d *gamelog.DoubtError, chosen int) {
	text := fmt.Sprintf("%s: %s. Taken: %s.", file, d.Cause, d.Choices[chosen].If)
	if d.Guessed {
		text = fmt.Sprintf("%s: taken from its content that %s.", file, d.Choices[chosen].If)
	}
	for i, other := range d.Choices {
		if i != chosen {
			text += fmt.Sprintf(" If %s: %s.", other.If, strings.Join(lists.Map(other.Flags, gamelog.Flag.String), " "))
		}
	}
	p.Doubts = append(p.Doubts, text)
	m, s := &entry.Read[0], &p.Preset.Settings
	single := map[string]*string{"kind": &m.Kind, "encoding": &s.Encoding, "date-order": &s.DateOrder, "decimal-mark": &s.DecimalMark, "group-type": &s.GroupType}
	repeated := map[string]*[]string{"column": &m.Columns, "value": &m.Values, "where": &m.Where}
	for _, flag := range d.Choices[chosen].Flags {
		if list := repeated[flag.Name]; list == nil {
			*single[flag.Name] = flag.Value
		} else if !slices.Contains(*list, flag.Value) {
			*list = append(*list, flag.Value)
		}
	}
}

// read returns a report for each file that it began, even if there is an error.
func read(ctx context.Context, files []source.File, with *preset.Preset, server string) (reports []gamelog.Report, _ map[string]*game.Log, _ error) {
	reader, err := gamelog.NewReader(gamelog.Options{Server: server, Preset: with, Partial: true})
	for _, f := range files {
		var in io.ReadCloser
		report := gamelog.Report{File: f.Name}
		if err == nil {
			in, err = f.Open(ctx)
		}
		if err == nil {
			report, err = reader.Read(ctx, f.Name, in)
			err = errors.Join(err, in.Close())
		}
		if reports = append(reports, report); err != nil {
			return reports, nil, err
		}
	}
	logs, err := reader.Logs()
	return reports, logs, err
}

// YAML returns the preset's file, with the doubts as comments.
func (p *Proposal) YAML() ([]byte, error) {
	var text bytes.Buffer
	text.WriteString("# A proposal by `guildgraph init`. docs/presets.md describes the format.\n")
	for _, doubt := range p.Doubts {
		fmt.Fprintf(&text, "# %s\n", table.EscapeControls(doubt))
	}
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&p.Preset), encoder.Close())
	return text.Bytes(), err
}
