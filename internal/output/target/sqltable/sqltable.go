// Package sqltable registers postgres:// and mysql:// with package target. The servers' rows are replaced in one
// transaction, so grants, indexes and views on the table last.
package sqltable

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/ingest/source/rowfeed"
	"guildgraph/internal/lists"
	"guildgraph/internal/output/table"
	"guildgraph/internal/output/target"
	"guildgraph/internal/sqlconn"
)

func init() {
	target.Register(target.Kind{Replace: postgres.replace, ByServer: true}, "postgres", "postgresql")
	target.Register(target.Kind{Replace: mysqlDialect.replace, ByServer: true}, "mysql", "mariadb")
}

// maxParameters keeps a statement well below both systems' limit of 65,535, and MySQL's packet size.
const maxParameters = 10_000

// dialect is what differs between database systems.
type dialect struct {
	name, quote string
	connect     func(context.Context, *url.URL) (session, error)
	placeholder func(n int) string
	typeOf      func(table.Column) string
	// create returns the statements that make a table with an index on its servers.
	create func(table, columns string) []string
}

// session is one connection. Closing it rolls back.
type session interface {
	// lock waits for other exports to a table, but not for its readers. It holds until the session is closed.
	lock(ctx context.Context, table string) error
	// columns returns nil if there is no such table.
	columns(ctx context.Context, table string) ([]string, error)
	exec(ctx context.Context, statement string, parameters ...any) error
	close()
}

func (d *dialect) replace(ctx context.Context, location string, t target.Table) error {
	u, err := rowfeed.ParseURL(location)
	if err != nil {
		return game.Errorf(game.ErrInvalid, "the URL must be %s://USER:PASSWORD@HOST:PORT/DATABASE?table=NAME, %w", d.name, err)
	}
	name := cmp.Or(u.Query().Get("table"), "guildgraph_"+t.Name)
	// The other settings keep their spelling, since libpq does not read + as a space.
	u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(s string) bool { return strings.HasPrefix(s, "table=") }), "&")
	s, err := d.connect(ctx, u)
	if err == nil {
		defer s.close()
		w := writer{dialect: d, session: s, table: strings.Join(lists.Map(strings.Split(name, "."), d.identifier), "."), Table: t}
		err = w.replace(ctx)
	} else if sqlconn.IsUnverified(err) {
		err = fmt.Errorf("%w: %w", sqlconn.ErrUnverified, err)
	}
	if err != nil {
		return fmt.Errorf("%s://%s%s, table %s: %w", d.name, u.Host, u.EscapedPath(), name, err)
	}
	return nil
}

// identifier quotes a name, so that it cannot be read as SQL.
func (d *dialect) identifier(name string) string {
	return d.quote + strings.ReplaceAll(name, d.quote, d.quote+d.quote) + d.quote
}

// writer writes one table over one session.
type writer struct {
	*dialect
	session
	target.Table
	table string // Quoted.
}

func (w writer) replace(ctx context.Context) error {
	if err := w.lock(ctx, w.table); err != nil {
		return err
	}
	// MySQL commits at a change of schema, so those come before the transaction.
	statements, err := w.schemaChanges(ctx)
	if err != nil {
		return err
	}
	for _, statement := range append(statements, "BEGIN") {
		if err := w.exec(ctx, statement); err != nil {
			return err
		}
	}
	for _, server := range w.Servers {
		if err := w.exec(ctx, "DELETE FROM "+w.table+" WHERE "+w.identifier("server")+" = "+w.placeholder(1), server); err != nil {
			return err
		}
	}
	out, err := table.With(&inserter{insert: func(values []any) error { return w.insert(ctx, values) }}, w.Columns)
	if err != nil {
		return err
	}
	if err := w.Fill(out); err != nil {
		return err
	}
	if err := out.Close(); err != nil {
		return err
	}
	return w.exec(ctx, "COMMIT")
}

// schemaChanges makes the table, or adds the columns that it lacks. It refuses a table that holds something else, whose rows would be lost.
func (w writer) schemaChanges(ctx context.Context) ([]string, error) {
	present, err := w.columns(ctx, w.table)
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(w.Columns), func(c table.Column) bool { return slices.Contains(present, c.Name) })
	definitions := lists.Map(missing, func(c table.Column) string { return w.identifier(c.Name) + " " + w.typeOf(c) })
	// Server, run and cutoff come first in every export, and the next three tell one from another.
	const telling = 6
	switch {
	case present == nil:
		return w.create(w.table, strings.Join(definitions, ", ")), nil
	case len(missing) == 0:
		return nil, nil
	case slices.Contains(w.Columns[:telling], missing[0]):
		return nil, game.Errorf(game.ErrInvalid, "it has no column %s, so it is not an export of %s; name another with table= in the URL", missing[0].Name, w.Name)
	}
	return []string{"ALTER TABLE " + w.table + " ADD COLUMN " + strings.Join(definitions, ", ADD COLUMN ")}, nil
}

func (w writer) insert(ctx context.Context, values []any) error {
	var rows []string
	for row := range slices.Chunk(values, len(w.Columns)) {
		places := make([]string, len(row))
		for i := range row {
			places[i] = w.placeholder(len(rows)*len(row) + i + 1)
		}
		rows = append(rows, "("+strings.Join(places, ",")+")")
	}
	names := lists.Map(w.Columns, func(c table.Column) string { return w.identifier(c.Name) })
	return w.exec(ctx, "INSERT INTO "+w.table+" ("+strings.Join(names, ",")+") VALUES "+strings.Join(rows, ","), values...)
}

// inserter is a table.Encoder that gathers rows into statements.
type inserter struct {
	insert func(values []any) error
	values []any
}

func (e *inserter) Encode(row []any) error {
	if e.values = append(e.values, row...); len(e.values) < maxParameters {
		return nil
	}
	return e.Close()
}

func (e *inserter) Close() error {
	values := e.values
	if e.values = nil; len(values) == 0 {
		return nil
	}
	return e.insert(values)
}
