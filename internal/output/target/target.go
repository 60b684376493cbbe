// Package target writes a table to where a team reads it: a file or, once their packages are imported, a bucket or a database.
// A reader sees the whole of it or what was there before, and never a part.
package target

import (
	"context"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/output/table"
	"guildgraph/internal/output/table/parquet"
)

// Table is what to write.
type Table struct {
	// Name is what is exported, such as players.
	Name    string
	Columns []table.Column
	// Format is that of a file. A database has none.
	Format table.Format
	// Servers are those whose rows are replaced in a database. A file is replaced whole.
	Servers []string
	// Fill writes the rows.
	Fill func(*table.Writer) error
}

// Encode writes the table as a file's content.
func (t Table) Encode(w io.Writer) error {
	out, err := parquet.New(w, t.Format, t.Columns)
	if err != nil {
		return err
	}
	if err := t.Fill(out); err != nil {
		return err
	}
	return out.Close()
}

// Kind is a sort of place that URLs name.
type Kind struct {
	Replace func(ctx context.Context, url string, t Table) error
	// ByServer says that it replaces only the rows of Table.Servers.
	ByServer bool
}

var kinds = map[string]Kind{}

// Register adds URL schemes. Call it only from an init function.
func Register(kind Kind, schemes ...string) {
	for _, scheme := range schemes {
		kinds[scheme] = kind
	}
}

var urlStart = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+]+)://`)

func schemeOf(location string) string {
	if match := urlStart.FindStringSubmatch(location); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// IsURL reports whether a location is anything but a file's path.
func IsURL(location string) bool { return schemeOf(location) != "" }

// ByServer reports whether one server's rows can be replaced at a location without the others'.
func ByServer(location string) bool { return kinds[schemeOf(location)].ByServer }

// FormatOf returns the format that a location's name asks for, or else CSV.
func FormatOf(location string) table.Format {
	if IsURL(location) {
		location, _, _ = strings.Cut(location, "?")
	}
	if format, ok := table.FormatOf(location); ok {
		return format
	}
	return table.CSV
}

// Replace writes a table at a location. Its error holds no password.
func Replace(ctx context.Context, location string, t Table) error {
	scheme := schemeOf(location)
	if scheme == "" {
		return ReplaceFile(location, 0o666, t.Encode)
	}
	kind, ok := kinds[scheme]
	if !ok {
		known := append([]string{"a file"}, lists.Map(slices.Sorted(maps.Keys(kinds)), func(name string) string { return name + "://" })...)
		return game.Errorf(game.ErrInvalid, "cannot write to %s:// URLs; give one of %s", scheme, strings.Join(known, ", "))
	}
	return kind.Replace(ctx, location, t)
}
