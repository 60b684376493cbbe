// Package export lays a run's results out as tables, under the graph's names.
package export

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/output/table"
	"guildgraph/internal/where"
)

// Options choose a table's rows and columns.
type Options struct {
	// Embeddings adds a column of them, where a table has any.
	Embeddings bool
	// Stages, unless nil, chooses among all players. Otherwise the table of players has the active ones.
	Stages *game.StageFilter
	// Where holds conditions on the table's columns, which a row must all meet.
	Where []string
}

// Table is one thing that can be exported.
type Table struct {
	// Columns start with server, run and cutoff.
	Columns []table.Column
	rows    func(*game.Results, game.Outreach) iter.Seq[[]any]
	filters []filter
}

type filter struct {
	column int
	where.Condition
}

var tables = map[string]func(Options) Table{
	"players": players, "guilds": guilds, "quits": quits, "recommendations": recommendations,
}

// Names lists the tables.
func Names() []string { return slices.Sorted(maps.Keys(tables)) }

// Find returns a table.
func Find(name string, o Options) (Table, error) {
	build, ok := tables[name]
	if !ok {
		return Table{}, fmt.Errorf("cannot export %q; choose from %s", name, strings.Join(Names(), ", "))
	}
	if o.Stages != nil && name != "players" {
		return Table{}, fmt.Errorf("only players have a stage, and %s do not", name)
	}
	t := build(o)
	names := lists.Map(t.Columns, func(c table.Column) string { return c.Name })
	for _, text := range o.Where {
		c, err := where.Parse(text)
		if err != nil {
			return Table{}, err
		}
		if !slices.Contains(names, c.Column) {
			return Table{}, fmt.Errorf("where: %s have no column %.200q; they have %s", name, c.Column, strings.Join(names, ", "))
		}
		t.filters = append(t.filters, filter{slices.Index(names, c.Column), c})
	}
	return t, nil
}

// Rows yields a run's rows. The outreach is the server's as of now, whichever run it is.
func (t Table) Rows(run game.Run, results *game.Results, outreach game.Outreach) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		for own := range t.rows(results, outreach) {
			row := append([]any{run.Server, run.ID, run.Cutoff}, own...)
			if !slices.ContainsFunc(t.filters, func(f filter) bool { return !f.Holds(row[f.column]) }) && !yield(row) {
				return
			}
		}
	}
}

// Write adds a run's Rows.
func (t Table) Write(out *table.Writer, run game.Run, results *game.Results, outreach game.Outreach) error {
	for row := range t.Rows(run, results, outreach) {
		if err := out.Write(row...); err != nil {
			return err
		}
	}
	return nil
}

// column declares a column once: its name, its type and its value.
type column[T any] struct {
	table.Column
	value func(T, game.Outreach) any
}

func one[T any](name string, kind table.Type, value func(T) any) column[T] {
	return column[T]{table.Column{Name: name, Type: kind}, func(item T, _ game.Outreach) any { return value(item) }}
}

func list[T any](name string, kind table.Type, value func(T) any) column[T] {
	c := one(name, kind, value)
	c.List = true
	return c
}

func tableOf[T any](items func(*game.Results) iter.Seq[T], columns []column[T]) Table {
	t := Table{Columns: []table.Column{{Name: "server", Type: table.Text}, {Name: "run", Type: table.Text}, {Name: "cutoff", Type: table.Time}}}
	for _, c := range columns {
		t.Columns = append(t.Columns, c.Column)
	}
	t.rows = func(results *game.Results, outreach game.Outreach) iter.Seq[[]any] {
		return func(yield func([]any) bool) {
			for item := range items(results) {
				if !yield(lists.Map(columns, func(c column[T]) any { return c.value(item, outreach) })) {
					return
				}
			}
		}
	}
	return t
}
