// Package sqltest gives tests real PostgreSQL and MariaDB servers on loopback.
package sqltest

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// Password is the password of the user that URLs name. It needs escaping in a URL.
const Password = "hunter2/#@?"

const userName = "game"

// Server is a database server that lasts as long as a test.
type Server struct {
	// Scheme is postgres or mysql.
	Scheme  string
	Address string
	// Certificate is the path of the self-signed certificate with which MariaDB offers TLS.
	Certificate string
	connect     func(ctx context.Context, database string) (session, error)
	created     int
}

type session interface {
	exec(ctx context.Context, statements string) error
	rows(ctx context.Context, query string) ([]string, error)
	close()
}

// Database is a connection to one database, as a user who may do anything in it.
type Database struct {
	// URL holds the user and the password.
	URL string

	t       testing.TB
	server  *Server
	name    string
	session session
}

// NewDatabase creates a database, and runs statements in it.
func (s *Server) NewDatabase(t testing.TB, statements string) *Database {
	t.Helper()
	s.created++
	name := "game" + strconv.Itoa(s.created)
	s.open(t, "").Exec("CREATE DATABASE " + name)
	db := s.open(t, name)
	if statements != "" {
		db.Exec(statements)
	}
	return db
}

func (s *Server) open(t testing.TB, name string) *Database {
	t.Helper()
	session, err := s.connect(t.Context(), name)
	check(t, err)
	t.Cleanup(session.close)
	return &Database{URL: s.url(name), t: t, server: s, name: name, session: session}
}

func (s *Server) url(database string) string {
	return (&url.URL{Scheme: s.Scheme, User: url.UserPassword(userName, Password), Host: s.Address, Path: "/" + database}).String()
}

// Connect opens another connection, for a transaction of its own.
func (db *Database) Connect() *Database { return db.server.open(db.t, db.name) }

// Exec runs statements that are separated by semicolons.
func (db *Database) Exec(statements string) {
	db.t.Helper()
	if err := db.session.exec(db.t.Context(), statements); err != nil {
		db.t.Fatalf("%s: %v", statements, err)
	}
}

// Rows returns a query's rows, each as its values with spaces between.
func (db *Database) Rows(query string) []string {
	db.t.Helper()
	rows, err := db.session.rows(db.t.Context(), query)
	if err != nil {
		db.t.Fatalf("%s: %v", query, err)
	}
	return rows
}

// folder is where a server keeps its files, and whom it runs as.
type folder struct {
	t     testing.TB
	path  string
	owner *syscall.Credential
}

// newFolder gives the folder to nobody if the test runs as root, which PostgreSQL refuses.
func newFolder(t testing.TB) folder {
	path, err := os.MkdirTemp("", "guildgraph-sql-") // Not TempDir, which only its owner can enter.
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(path) })
	f := folder{t: t, path: path}
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		check(t, err)
		f.owner = &syscall.Credential{}
		_, err = fmt.Sscan(nobody.Uid+" "+nobody.Gid, &f.owner.Uid, &f.owner.Gid)
		check(t, err)
		check(t, os.Chown(path, int(f.owner.Uid), int(f.owner.Gid)))
	}
	return f
}

func (f folder) write(name, text string) string {
	path := f.path + "/" + name
	check(f.t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func (f folder) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(f.t.Context(), program, args...)
	cmd.Dir, cmd.Env = f.path, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.path, "TMPDIR=" + f.path}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: f.owner}
	return cmd
}

func (f folder) run(program string, args ...string) {
	f.t.Helper()
	if out, err := f.command(program, args...).CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

// serve starts a server that the signal stops at the test's end, and waits until it takes connections.
func (f folder) serve(s *Server, stop os.Signal, program string, args ...string) *Server {
	f.t.Helper()
	var log bytes.Buffer
	cmd := f.command(program, args...)
	cmd.Stdout, cmd.Stderr, cmd.Cancel = &log, &log, func() error { return cmd.Process.Signal(stop) }
	check(f.t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // It ends by a signal.
		close(ended)
	}()
	f.t.Cleanup(func() { <-ended })
	for deadline := time.After(2 * time.Minute); ; {
		session, err := s.connect(f.t.Context(), "")
		if err == nil {
			session.close()
			return s
		}
		select {
		case <-ended:
			f.t.Fatalf("%s ended:\n%s", program, &log)
		case <-deadline:
			f.t.Fatalf("%s did not start: %v", program, err)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
