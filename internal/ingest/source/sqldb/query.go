package sqldb

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/ingest/source/rowfeed"
	"guildgraph/internal/lists"
)

// queryReader opens the increments of one query.
type queryReader struct {
	*dialect
	connect connector
	query   source.Query
}

func (r *queryReader) open(ctx context.Context, stored []byte) (source.Increment, error) {
	return rowfeed.Open(ctx, stored, r.query, func(ctx context.Context) (rowfeed.Rows, error) {
		conn, err := r.connect(ctx)
		if err != nil {
			return rowfeed.Rows{}, r.wrap(err)
		}
		s, err := r.prepare(ctx, conn)
		if err != nil {
			conn.close()
			return rowfeed.Rows{}, err
		}
		return rowfeed.Rows{
			Scan:       func(from string, visit func(rowfeed.Row) error) error { return s.scan(ctx, from, visit) },
			CountBelow: func(cursor string) (int, error) { return s.countBelow(ctx, cursor) },
			Close:      conn.close,
		}, nil
	})
}

// statement is a query on an open connection.
type statement struct {
	*dialect
	conn    connection
	columns []column
	cursor  int // An index in columns, or -1.
	// from is the user's query as a subquery. That admits nothing but one SELECT.
	from string
}

// statementEnd is a final semicolon, with any comments after it.
var statementEnd = regexp.MustCompile(";(\\s|;|--[^\n'\"`]*)*$")

func (r *queryReader) prepare(ctx context.Context, conn connection) (_ *statement, err error) {
	// The line break ends a comment in the query's last line.
	s := &statement{dialect: r.dialect, conn: conn, cursor: -1, from: " FROM (" + statementEnd.ReplaceAllString(r.query.Text, "") + "\n) AS q"}
	if s.columns, err = conn.describe(ctx, "SELECT *"+s.from); err != nil {
		if errors.Is(r.classify(err), game.ErrInvalid) && strings.Contains(err.Error(), "syntax") {
			err = fmt.Errorf("the query must be one valid SELECT: %w", err)
		}
		return nil, r.wrap(err)
	}
	names := lists.Map(s.columns, func(c column) string { return c.name })
	for i, name := range names {
		if slices.Index(names, name) < i {
			return nil, game.Errorf(game.ErrInvalid, "the query has two columns named %q; rename one with AS", name)
		}
	}
	if r.query.Cursor == "" {
		return s, nil
	}
	if s.cursor = slices.Index(names, r.query.Cursor); s.cursor < 0 {
		s.cursor = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, r.query.Cursor) })
	}
	switch {
	case s.cursor < 0:
		return nil, game.Errorf(game.ErrInvalid, "--cursor: the query has no column %q; it has %q", r.query.Cursor, names)
	case !s.columns[s.cursor].ordered:
		return nil, game.Errorf(game.ErrInvalid, "--cursor: column %q must be an integer, a decimal, a date or a timestamp", r.query.Cursor)
	}
	return s, nil
}

// text returns the SQL. The cursor's value is only ever a parameter.
func (s *statement) text(resume bool) string {
	name := func(c column) string { return "q." + s.identifier(c.name) }
	text := "SELECT " + strings.Join(lists.Map(s.columns, func(c column) string {
		if c.cast == "" {
			return name(c)
		}
		return fmt.Sprintf(c.cast, name(c))
	}), ", ") + s.from
	if s.cursor < 0 {
		return text
	}
	cursor := name(s.columns[s.cursor])
	if resume {
		text += " WHERE " + cursor + " >= " + s.placeholder + " OR " + cursor + " IS NULL"
	}
	return text + " ORDER BY " + cursor
}

func (s *statement) scan(ctx context.Context, from string, visit func(rowfeed.Row) error) error {
	keys := lists.Map(s.columns, func(c column) []byte { return append(appendString(nil, []byte(c.name)), ':') })
	var r rowfeed.Row
	err := s.conn.scan(ctx, s.text(from != ""), from, func(cells [][]byte) error {
		r.Object, r.Cursor = append(r.Object[:0], '{'), nil
		for i, cell := range cells {
			if i > 0 {
				r.Object = append(r.Object, ',')
			}
			r.Object = append(r.Object, keys[i]...)
			if c := s.columns[i]; c.isNull(cell) {
				r.Object = append(r.Object, "null"...)
			} else if r.Object = c.appendJSON(r.Object, cell); i == s.cursor {
				r.Cursor = cell
			}
		}
		r.Object = append(r.Object, '}')
		return visit(r)
	})
	if err != nil {
		return s.wrap(err)
	}
	return nil
}

func (s *statement) countBelow(ctx context.Context, cursor string) (count int, _ error) {
	text := "SELECT count(*)" + s.from + " WHERE q." + s.identifier(s.columns[s.cursor].name) + " < " + s.placeholder
	err := s.conn.scan(ctx, text, cursor, func(cells [][]byte) (err error) {
		count, err = strconv.Atoi(string(cells[0]))
		return err
	})
	if err != nil {
		return 0, s.wrap(err)
	}
	return count, nil
}
