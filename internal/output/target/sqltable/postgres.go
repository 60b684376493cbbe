package sqltable

import (
	"context"
	"net/url"
	"strconv"

	"github.com/jackc/pgx/v5"

	"guildgraph/game"
	"guildgraph/internal/output/table"
	"guildgraph/internal/sqlconn"
)

var postgres = &dialect{
	name: "postgres", quote: `"`, connect: connectPostgres,
	placeholder: func(n int) string { return "$" + strconv.Itoa(n) },
	typeOf: func(c table.Column) string {
		name := map[table.Type]string{table.Text: "text", table.Int: "bigint", table.Float: "double precision", table.Bool: "boolean", table.Time: "timestamptz"}[c.Type]
		if c.List {
			return name + "[]"
		}
		return name
	},
	create: func(table, columns string) []string {
		return []string{"CREATE TABLE " + table + " (" + columns + ")", "CREATE INDEX ON " + table + " (server)"}
	},
}

type postgresSession struct{ conn *pgx.Conn }

func connectPostgres(ctx context.Context, u *url.URL) (session, error) {
	settings, err := sqlconn.Postgres(u)
	if err != nil {
		return nil, game.Errorf(game.ErrInvalid, "%w", err)
	}
	config, err := pgx.ParseConfig("")
	if err != nil {
		return nil, err
	}
	config.Config, config.DefaultQueryExecMode = *settings, pgx.QueryExecModeCacheDescribe
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return postgresSession{conn}, nil
}

// lock also opens the transaction, so that it holds behind a pooler. The writer's own BEGIN then does nothing.
func (s postgresSession) lock(ctx context.Context, table string) error {
	if err := s.exec(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED"); err != nil {
		return err
	}
	return s.exec(ctx, "SELECT pg_advisory_xact_lock(hashtext($1))", "guildgraph "+table)
}

func (s postgresSession) columns(ctx context.Context, table string) (names []string, err error) {
	err = s.conn.QueryRow(ctx, "SELECT array_agg(attname::text) FROM pg_attribute WHERE attrelid = to_regclass($1) AND NOT attisdropped", table).Scan(&names)
	return names, err
}

func (s postgresSession) exec(ctx context.Context, statement string, parameters ...any) error {
	_, err := s.conn.Exec(ctx, statement, parameters...)
	return err
}

func (s postgresSession) close() {
	ctx, cancel := context.WithTimeout(context.Background(), sqlconn.Timeout)
	defer cancel()
	_ = s.conn.Close(ctx)
}
