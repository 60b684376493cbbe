package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"

	"guildgraph/game"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/lists"
	"guildgraph/internal/sqlconn"
)

var mysqlDialect = &dialect{name: "mysql", quote: "`", placeholder: "?", connector: mysqlConnector, classify: classifyMySQL}

func mysqlConnector(u *url.URL) (connector, string, error) {
	config, err := sqlconn.MySQL(u)
	if err != nil {
		return nil, "", err
	}
	driver, err := mysql.NewConnector(config)
	if err != nil {
		return nil, "", err
	}
	return func(ctx context.Context) (connection, error) {
		c := &mysqlConn{db: sql.OpenDB(driver)}
		if err := c.begin(ctx); err != nil {
			c.close()
			return nil, err
		}
		return c, nil
	}, config.User + "@" + config.Addr + "/" + config.DBName, nil
}

type mysqlConn struct {
	db   *sql.DB
	conn *sql.Conn
}

func (c *mysqlConn) begin(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, sqlconn.Timeout)
	defer cancel()
	if c.conn, err = c.db.Conn(ctx); err != nil {
		return err
	}
	// The server sends a TIMESTAMP in the session's zone, without naming that zone.
	if _, err := c.conn.ExecContext(ctx, "SET time_zone = '+00:00'"); err != nil {
		return err
	}
	_, err = c.conn.ExecContext(ctx, "START TRANSACTION READ ONLY")
	return err
}

// query always prepares the statement, because the text protocol writes numbers differently.
func (c *mysqlConn) query(ctx context.Context, statement string, parameters []any, read func(*sql.Rows) error) error {
	prepared, err := c.conn.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer prepared.Close()
	rows, err := prepared.QueryContext(ctx, parameters...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return cmp.Or(read(rows), rows.Err())
}

func (c *mysqlConn) describe(ctx context.Context, statement string) (columns []column, err error) {
	err = c.query(ctx, statement+" LIMIT 0", nil, func(rows *sql.Rows) error {
		types, err := rows.ColumnTypes()
		columns = lists.Map(types, mysqlColumn)
		return err
	})
	return columns, err
}

func mysqlColumn(t *sql.ColumnType) column {
	col := column{name: t.Name()}
	switch name := t.DatabaseTypeName(); {
	case strings.HasSuffix(name, "INT"), name == "DECIMAL":
		col.ordered = true
	case name == "DATE", name == "DATETIME":
		col.format, col.ordered = asTime, true
	case name == "TIMESTAMP":
		col.format, col.ordered = asUTCTime, true
	case name == "JSON":
		col.format = asJSON
	case strings.HasSuffix(name, "TEXT"):
		col.format = asTextOrJSON
	case strings.HasSuffix(name, "BLOB"), strings.HasSuffix(name, "BINARY"), name == "GEOMETRY":
		col.format = asBytes
	case name == "BIT":
		col.format = asBits
	}
	return col
}

func (c *mysqlConn) scan(ctx context.Context, statement, parameter string, visit func([][]byte) error) error {
	var parameters []any
	// As text, a large integer might be compared as a float.
	if n, err := strconv.ParseUint(parameter, 10, 64); err == nil {
		parameters = []any{n}
	} else if parameter != "" {
		parameters = []any{parameter}
	}
	return c.query(ctx, statement, parameters, func(rows *sql.Rows) error {
		names, err := rows.Columns()
		row, cells, targets := make([][]byte, len(names)), make([]mysqlCell, len(names)), make([]any, len(names))
		for i := range cells {
			targets[i] = &cells[i]
		}
		for err == nil && rows.Next() {
			if err = rows.Scan(targets...); err == nil {
				for i := range cells {
					row[i] = cells[i].text
				}
				err = visit(row)
			}
		}
		return err
	})
}

// mysqlCell scans any value as text, and NULL as nil.
type mysqlCell struct{ text []byte }

func (c *mysqlCell) Scan(value any) error {
	if c.text == nil {
		c.text = []byte{}
	}
	switch v := value.(type) {
	case nil:
		c.text = nil
	case []byte:
		c.text = append(c.text[:0], v...)
	case int64:
		c.text = strconv.AppendInt(c.text[:0], v, 10)
	case float32:
		c.text = strconv.AppendFloat(c.text[:0], float64(v), 'f', -1, 32)
	case float64:
		c.text = strconv.AppendFloat(c.text[:0], v, 'f', -1, 64)
	default:
		c.text = fmt.Append(c.text[:0], v)
	}
	return nil
}

func (c *mysqlConn) close() {
	if c.conn != nil {
		_ = c.conn.Close()
	}
	_ = c.db.Close() // The server rolls back when the connection ends.
}

func classifyMySQL(err error) error {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return game.ErrUnavailable
	}
	switch refusal.Number {
	// Too many connections (two codes), shutdown, lock timeout, deadlock, interrupted, killed.
	case 1040, 1203, 1053, 1205, 1213, 1317, 1927:
		return game.ErrUnavailable
	// Denied a table, denied a column, no such table.
	case 1142, 1143, 1146:
		return source.ErrNoTable
	}
	return game.ErrInvalid
}
