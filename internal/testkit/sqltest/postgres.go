package sqltest

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"guildgraph/internal/lists"
	"guildgraph/internal/testkit/localtest"
)

// Postgres starts PostgreSQL. Its time zone and date style are not the usual ones, so that a reader cannot rely on them.
func Postgres(t testing.TB) *Server {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	initdb, err := filepath.EvalSymlinks(localtest.Program(t, "PostgreSQL", slices.Concat(debian, []string{"initdb"})...))
	check(t, err)
	f, port := newFolder(t), strconv.Itoa(localtest.FreePorts(t, 1)[0])
	f.run(initdb, "--pgdata=data", "--no-sync", "--no-locale", "--encoding=UTF8",
		"--auth=scram-sha-256", "--username="+userName, "--pwfile="+f.write("password", Password))
	s := &Server{Scheme: "postgres", Address: "127.0.0.1:" + port}
	s.connect = func(ctx context.Context, database string) (session, error) {
		conn, err := pgconn.Connect(ctx, s.url(cmp.Or(database, "postgres")))
		return postgresSession{conn}, err
	}
	return f.serve(s, syscall.SIGQUIT, filepath.Join(filepath.Dir(initdb), "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F",
		"-c", "timezone=Asia/Kolkata", "-c", "datestyle=German", "-c", "shared_buffers=16MB")
}

type postgresSession struct{ conn *pgconn.PgConn }

func (s postgresSession) exec(ctx context.Context, statements string) error {
	return s.conn.Exec(ctx, statements).Close()
}

func (s postgresSession) close() { _ = s.conn.Close(context.Background()) }

func (s postgresSession) rows(ctx context.Context, query string) ([]string, error) {
	result := s.conn.ExecParams(ctx, query, nil, nil, nil, nil).Read()
	return lists.Map(result.Rows, func(row [][]byte) string { return string(bytes.Join(row, []byte(" "))) }), result.Err
}
