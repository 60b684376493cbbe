package sqldb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"guildgraph/game"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/lists"
	"guildgraph/internal/sqlconn"
)

var postgres = &dialect{name: "postgres", quote: `"`, placeholder: "$1", connector: postgresConnector, classify: classifyPostgres}

func postgresConnector(u *url.URL) (connector, string, error) {
	config, err := sqlconn.Postgres(u)
	if err != nil {
		return nil, "", err
	}
	return func(ctx context.Context) (connection, error) {
		conn, err := pgconn.ConnectConfig(ctx, config)
		if err != nil {
			return nil, err
		}
		c := postgresConn{conn}
		// LOCAL leaves nothing behind on a pooled connection. With row_security off, a policy that would hide rows is an error.
		if err := conn.Exec(ctx, "BEGIN READ ONLY; SET LOCAL DateStyle = ISO; SET LOCAL bytea_output = hex; SET LOCAL row_security = off").Close(); err != nil {
			c.close()
			return nil, err
		}
		return c, nil
	}, fmt.Sprintf("%s@%s:%d/%s", config.User, config.Host, config.Port, config.Database), nil
}

type postgresConn struct{ conn *pgconn.PgConn }

func (c postgresConn) describe(ctx context.Context, statement string) ([]column, error) {
	description, err := c.conn.Prepare(ctx, "", statement, nil)
	if err != nil {
		return nil, err
	}
	types := pgtype.NewMap()
	return lists.Map(description.Fields, func(f pgconn.FieldDescription) column {
		col := column{name: f.Name}
		switch f.DataTypeOID {
		case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.NumericOID:
			col.ordered = true
		case pgtype.DateOID, pgtype.TimestampOID, pgtype.TimestamptzOID:
			col.format, col.ordered = asTime, true
		case pgtype.BoolOID:
			col.format = asBool
		case pgtype.JSONOID, pgtype.JSONBOID:
			col.format = asJSON
		case pgtype.IntervalOID:
			col.cast = "EXTRACT(EPOCH FROM %s)::float8"
		case moneyOID:
			col.cast = "%s::numeric"
		default:
			if t, ok := types.TypeForOID(f.DataTypeOID); ok && strings.HasPrefix(t.Name, "_") { // An array.
				col.format, col.cast = asJSON, "to_json(%s)"
			}
		}
		return col
	}), nil
}

const moneyOID = 790

func (c postgresConn) scan(ctx context.Context, statement, parameter string, visit func([][]byte) error) error {
	var parameters [][]byte
	if parameter != "" {
		parameters = [][]byte{[]byte(parameter)}
	}
	result := c.conn.ExecParams(ctx, statement, parameters, nil, nil, nil)
	var stopped error
	for stopped == nil && result.NextRow() {
		stopped = visit(result.Values())
	}
	_, err := result.Close()
	return cmp.Or(stopped, err)
}

func (c postgresConn) close() {
	ctx, cancel := context.WithTimeout(context.Background(), sqlconn.Timeout)
	defer cancel()
	// An explicit rollback lets a pooler reuse the connection. Closing would roll back too.
	_ = c.conn.Exec(ctx, "ROLLBACK").Close()
	_ = c.conn.Close(ctx)
}

func classifyPostgres(err error) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	// The SQLSTATE classes of connections, rollbacks, resources, object states, operators and the system.
	transient := []string{"08", "40", "53", "55", "57", "58"}
	switch {
	case ok && refusal.Routine == "check_enable_rls":
		return errRowSecurity
	case !ok || slices.ContainsFunc(transient, func(class string) bool { return strings.HasPrefix(refusal.Code, class) }):
		return game.ErrUnavailable
	case refusal.Code == "42P01", refusal.Code == "42501" && !errors.As(err, new(*pgconn.ConnectError)): // undefined_table, insufficient_privilege
		return source.ErrNoTable
	}
	return game.ErrInvalid
}
