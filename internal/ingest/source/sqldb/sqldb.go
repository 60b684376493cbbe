// Package sqldb registers postgres:// and mysql:// with package source. Each
// query is a feed, whose rows are streamed as a JSON array from a read-only
// transaction.
package sqldb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/ingest/source/rowfeed"
	"guildgraph/internal/sqlconn"
)

func init() {
	source.RegisterFeeds(postgres.feeds, "postgres", "postgresql")
	source.RegisterFeeds(mysqlDialect.feeds, "mysql", "mariadb")
}

var errRowSecurity = game.Errorf(game.ErrInvalid, "row security may hide rows from this user, and members who are hidden would count as quits; "+
	"give the user BYPASSRLS, or read a view that the table's owner has made")

// dialect is what differs between database systems.
type dialect struct {
	name string
	// quote encloses an identifier, and placeholder stands for a statement's only parameter.
	quote, placeholder string
	// connector checks a URL. Neither its errors nor the connector's may hold a password.
	// The target names the user, host and database, which may come from the environment.
	connector func(*url.URL) (_ connector, target string, _ error)
	// classify returns the class of a driver's error: source.ErrNoTable,
	// game.ErrInvalid, or game.ErrUnavailable if it may pass.
	classify func(error) error
}

// connector connects and starts a read-only transaction.
type connector func(context.Context) (connection, error)

type connection interface {
	// describe returns the columns of a SELECT without reading its rows.
	describe(ctx context.Context, statement string) ([]column, error)
	// scan calls visit with each row as text, where nil is NULL. The row is valid
	// until visit returns. An empty parameter means that the statement has none.
	scan(ctx context.Context, statement, parameter string, visit func(row [][]byte) error) error
	// close ends the transaction without committing it.
	close()
}

func (d *dialect) feeds(location string, queries []source.Query) ([]source.Feed, error) {
	u, err := rowfeed.ParseURL(location)
	if err != nil {
		return nil, fmt.Errorf("the URL must be %s://USER:PASSWORD@HOST:PORT/DATABASE, %w", d.name, err)
	}
	name := d.name + "://" + u.Host + u.EscapedPath()
	connect, target, err := d.connector(u)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if len(queries) == 0 {
		return nil, fmt.Errorf("%s: give --query with a SELECT, or the --preset of a system that has queries", name)
	}
	// The settings can change which tables a query means. A new password keeps the position.
	settings := u.Query()
	maps.DeleteFunc(settings, func(key string, _ []string) bool { return strings.HasSuffix(key, "password") })
	feeds := make([]source.Feed, len(queries))
	for i, q := range queries {
		r := &queryReader{dialect: d, connect: connect, query: q}
		feeds[i] = source.Feed{
			Name: strings.TrimSuffix(name+"#"+q.Name, "#"), Format: d.name, Query: q, Open: r.open,
			ID: fmt.Sprintf("%q", []string{target, settings.Encode(), q.Text, q.Cursor}),
		}
	}
	return feeds, nil
}

// wrap gives a driver's error its class.
func (d *dialect) wrap(err error) error {
	switch class := d.classify(err); {
	case sqlconn.IsUnverified(err):
		return fmt.Errorf("%w: %w", sqlconn.ErrUnverified, err)
	case errors.Is(class, errRowSecurity):
		return fmt.Errorf("%w: %w", class, err)
	case errors.Is(class, source.ErrNoTable):
		return game.Errorf(game.ErrInvalid, "%w", game.Errorf(class, "%w", err))
	case errors.Is(class, game.ErrUnavailable):
		return source.Interrupted("the database is unavailable", err)
	default:
		return game.Errorf(class, "%w", err)
	}
}

// identifier quotes a column's name, so that it cannot be read as SQL.
func (d *dialect) identifier(name string) string {
	return d.quote + strings.ReplaceAll(name, d.quote, d.quote+d.quote) + d.quote
}
