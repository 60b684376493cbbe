package neo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/game"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/ingest/source/rowfeed"
)

// A Cypher query on any Neo4j can be synced as a log. That database is only read:
// it gets no schema, and the transaction is never committed.
func init() {
	source.RegisterFeeds(queryFeeds, "neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")
}

func queryFeeds(location string, queries []source.Query) ([]source.Feed, error) {
	u, err := rowfeed.ParseURL(location)
	if err == nil && (u.Hostname() == "" || u.RawQuery != "" || strings.Count(u.Path, "/") > 1) {
		err = errors.New("with nothing after the database")
	}
	if err != nil {
		return nil, fmt.Errorf("the URL must be neo4j://USER:PASSWORD@HOST:PORT/DATABASE, %w", err)
	}
	password, _ := u.User.Password()
	// The variables are cypher-shell's. The password of guildgraph's own database is never sent to another.
	c := Connection{
		URI: u.Scheme + "://" + u.Host, Database: strings.TrimPrefix(u.Path, "/"),
		User: cmp.Or(u.User.Username(), os.Getenv("NEO4J_USERNAME"), "neo4j"), Password: cmp.Or(password, os.Getenv("NEO4J_PASSWORD")),
	}
	name := c.URI + u.EscapedPath()
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s: give --query with Cypher that returns a log's rows", name)
	}
	feeds := make([]source.Feed, len(queries))
	for i, q := range queries {
		feeds[i] = source.Feed{
			Name: strings.TrimSuffix(name+"#"+q.Name, "#"), Format: "neo4j", Query: q,
			ID: fmt.Sprintf("%q", []string{c.User, u.Host, c.Database, q.Text, q.Cursor}),
			Open: func(ctx context.Context, position []byte) (source.Increment, error) {
				return rowfeed.Open(ctx, position, q, func(ctx context.Context) (rowfeed.Rows, error) { return connectFeed(ctx, c, q) })
			},
		}
	}
	return feeds, nil
}

// queryFeed is a query on an open connection.
type queryFeed struct {
	db      *Database
	session neo4j.SessionWithContext
	query   source.Query
}

func connectFeed(ctx context.Context, c Connection, q source.Query) (rowfeed.Rows, error) {
	db := newDatabase(c)
	if db.invalid != nil {
		return rowfeed.Rows{}, db.invalid
	}
	f := &queryFeed{db: db, session: db.session(ctx, neo4j.AccessModeRead, queryBatch), query: q}
	disconnect := func() {
		_ = f.session.Close(ctx)
		_ = db.close() // Nothing was written, so nothing can be lost.
	}
	if err := f.check(ctx); err != nil {
		disconnect()
		return rowfeed.Rows{}, f.explain(ctx, err)
	}
	return rowfeed.Rows{
		Scan: func(from string, visit func(rowfeed.Row) error) error {
			return f.explain(ctx, f.scan(ctx, from, visit))
		},
		CountBelow: func(cursor string) (int, error) {
			count, err := f.countBelow(ctx, cursor)
			return count, f.explain(ctx, err)
		},
		Close: disconnect,
	}, nil
}

// run never commits.
func (f *queryFeed) run(ctx context.Context, statement string, p Params, use func(neo4j.ResultWithContext) error) error {
	t, err := f.session.BeginTransaction(ctx)
	if err != nil {
		return err
	}
	defer t.Close(ctx)
	result, err := t.Run(ctx, statement, p)
	if err != nil {
		return err
	}
	return use(result)
}

var errFeedWrites = game.Errorf(game.ErrInvalid, "the query must only read, and this one would change the database")

// check has the query planned but not run.
func (f *queryFeed) check(ctx context.Context) error {
	return f.run(ctx, "EXPLAIN "+f.query.Text, nil, func(result neo4j.ResultWithContext) error {
		columns, err := result.Keys()
		if err != nil {
			return err
		}
		switch summary, err := result.Consume(ctx); {
		case err != nil:
			return err
		case summary.StatementType() != neo4j.StatementTypeReadOnly:
			return errFeedWrites
		case len(columns) == 0:
			return game.Errorf(game.ErrInvalid, "the query returns no columns")
		case f.query.Cursor != "" && !slices.Contains(columns, f.query.Cursor):
			return game.Errorf(game.ErrInvalid, "--cursor: the query has no column %q; it has %q", f.query.Cursor, columns)
		}
		return nil
	})
}

// statement is the user's query, put in the cursor's order. The cursor's value is only ever a parameter.
func (f *queryFeed) statement() string {
	if f.query.Cursor == "" {
		return f.query.Text
	}
	return f.where("$from IS NULL OR `%[2]s` IS NULL OR `%[2]s` >= $from RETURN * ORDER BY `%[2]s`")
}

// where puts clauses after the user's query. In them, %[2]s is the cursor's column.
func (f *queryFeed) where(clauses string) string {
	// The line break ends a comment in the query's last line.
	return fmt.Sprintf("CALL {\n%s\n} WITH * WHERE "+clauses, strings.TrimRight(f.query.Text, "; \t\r\n"), strings.ReplaceAll(f.query.Cursor, "`", "``"))
}

func (f *queryFeed) countBelow(ctx context.Context, cursor string) (count int, _ error) {
	end, err := parseCursor(cursor)
	if err != nil {
		return 0, err
	}
	err = f.run(ctx, f.where("`%[2]s` < $end RETURN count(*)"), Params{"end": end}, func(result neo4j.ResultWithContext) error {
		record, err := result.Single(ctx)
		if err == nil {
			count = int(As[int64](record.Values[0]))
		}
		return err
	})
	return count, err
}

func (f *queryFeed) scan(ctx context.Context, from string, visit func(rowfeed.Row) error) error {
	start, err := parseCursor(from)
	if err != nil {
		return err
	}
	return f.run(ctx, f.statement(), Params{"from": start}, func(result neo4j.ResultWithContext) (err error) {
		var row rowfeed.Row
		var cursors cursorColumn
		for result.Next(ctx) {
			record := result.Record()
			if row.Object, err = appendRecord(row.Object[:0], record); err != nil {
				return err
			}
			if value, has := record.Get(f.query.Cursor); has {
				if row.Cursor, err = cursors.text(value); err != nil {
					return game.Errorf(game.ErrInvalid, "--cursor: column %q %w", f.query.Cursor, err)
				}
			}
			if err := visit(row); err != nil {
				return err
			}
		}
		return result.Err()
	})
}

// explain gives a driver's error its class. Unlike database.explain, it speaks of the URL and not of guildgraph's settings.
func (f *queryFeed) explain(ctx context.Context, err error) error {
	fault, refused := errors.AsType[*neo4j.Neo4jError](err)
	switch {
	case err == nil || errors.Is(err, game.ErrInvalid):
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !refused || fault.IsRetriable():
		return source.Interrupted("the database is unavailable", err)
	case strings.HasPrefix(fault.Code, "Neo.ClientError.Security.") && fault.Code != "Neo.ClientError.Security.Forbidden":
		return game.Errorf(game.ErrInvalid, "the database refused the login; give the password in NEO4J_PASSWORD or in the URL")
	case fault.Code == "Neo.ClientError.Statement.AccessMode":
		return errFeedWrites
	}
	return game.Errorf(game.ErrInvalid, "%s", fault.Msg)
}
