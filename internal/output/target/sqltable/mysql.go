package sqltable

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"

	"github.com/go-sql-driver/mysql"

	"guildgraph/game"
	"guildgraph/internal/output/table"
	"guildgraph/internal/sqlconn"
)

var mysqlDialect = &dialect{
	name: "mysql", quote: "`", connect: connectMySQL,
	placeholder: func(int) string { return "?" },
	typeOf: func(c table.Column) string {
		if c.List {
			return "JSON"
		}
		return map[table.Type]string{table.Text: "TEXT", table.Int: "BIGINT", table.Float: "DOUBLE", table.Bool: "BOOLEAN", table.Time: "DATETIME(6)"}[c.Type]
	},
	// Only InnoDB has transactions, and only a binary collation keeps the ids Ann and ann apart.
	create: func(table, columns string) []string {
		return []string{"CREATE TABLE " + table + " (" + columns + ", INDEX (server(100))) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"}
	},
}

type mysqlSession struct {
	db   *sql.DB
	conn *sql.Conn
}

func connectMySQL(ctx context.Context, u *url.URL) (session, error) {
	config, err := sqlconn.MySQL(u)
	if err != nil {
		return nil, game.Errorf(game.ErrInvalid, "%w", err)
	}
	// Without a strict mode, a value that does not fit is cut short with only a warning.
	config.Timeout, config.Params = sqlconn.Timeout, map[string]string{"sql_mode": "'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'", "time_zone": "'+00:00'"}
	driver, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	s := mysqlSession{db: sql.OpenDB(driver)}
	if s.conn, err = s.db.Conn(ctx); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func (s mysqlSession) lock(ctx context.Context, table string) error {
	var taken bool
	err := s.conn.QueryRowContext(ctx, "SELECT GET_LOCK(SHA2(?, 224), 3600)", "guildgraph "+table).Scan(&taken)
	if err == nil && !taken {
		return errors.New("another export has been writing it for an hour")
	}
	return err
}

func (s mysqlSession) columns(ctx context.Context, table string) ([]string, error) {
	const noSuchTable = 1146
	rows, err := s.conn.QueryContext(ctx, "SELECT * FROM "+table+" LIMIT 0")
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && refusal.Number == noSuchTable {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	return names, cmp.Or(err, rows.Err())
}

func (s mysqlSession) exec(ctx context.Context, statement string, parameters ...any) error {
	for i, value := range parameters {
		if list, ok := value.([]any); ok {
			text, err := json.Marshal(list)
			if err != nil {
				return err
			}
			parameters[i] = string(text)
		}
	}
	_, err := s.conn.ExecContext(ctx, statement, parameters...)
	return err
}

func (s mysqlSession) close() {
	_ = s.conn.Close()
	_ = s.db.Close()
}
