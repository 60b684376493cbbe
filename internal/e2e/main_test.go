// Package e2e_test runs the real binary as its users do, against real servers.
package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/neotest"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "guildgraph-e2e-")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "guildgraph")
	out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "guildgraph/cmd/guildgraph").CombinedOutput()
	code := 1
	if err == nil {
		code = m.Run()
	}
	fmt.Print(string(out))
	os.RemoveAll(dir)
	os.Exit(code)
}

// user has a folder to work in, a database and a server of their own.
type user struct {
	t      *testing.T
	dir    string
	server string
	env    []string
	graph  *graphtest.Graph
}

func newUser(t *testing.T) *user { return userOf(t, neotest.Connection(t)) }

func userOf(t *testing.T, c neotest.Conn) *user {
	u := &user{t: t, dir: t.TempDir(), server: neotest.Server(t), graph: graphtest.Open(t, c)}
	u.env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GUILDGRAPH_") })
	u.env = append(append(u.env, c.Env()...), "GUILDGRAPH_DATA_DIR="+filepath.Join(u.dir, "data"), "GUILDGRAPH_CACHE_DIR="+neotest.CacheDir())
	u.env = append(u.env, "GUILDGRAPH_RUNS_BORROW=false") // The database holds the other tests' servers too.
	return u
}

// with returns the same user with more variables set.
func (u *user) with(env ...string) *user {
	other := *u
	other.env = slices.Concat(u.env, env)
	return &other
}

// elsewhere returns the same user at work on a new server.
func (u *user) elsewhere() *user {
	other := *u
	other.server = neotest.Server(u.t)
	return &other
}

func (u *user) write(name, text string) string {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "\t", "")), 0o666); err != nil {
		u.t.Fatal(err)
	}
	return name
}

func (u *user) read(name string) string {
	u.t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(u.dir, name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		u.t.Fatal(err)
	}
	return string(data)
}

// output is a buffer that a process writes while a test reads.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
	ended          chan struct{}
}

func (u *user) start(args ...string) *process { return u.startWith(nil, binary, args...) }

func (u *user) startWith(stdin io.Reader, program string, args ...string) *process {
	u.t.Helper()
	p := &process{t: u.t, cmd: exec.Command(program, args...), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = u.dir, stdin, &p.stdout, &p.stderr
	p.cmd.Env = append(slices.Clone(u.env), "GUILDGRAPH_SERVER="+u.server)
	if err := p.cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // wait gives the exit code.
		close(p.ended)
	}()
	u.t.Cleanup(p.kill)
	return p
}

func (p *process) signal(s syscall.Signal) { _ = p.cmd.Process.Signal(s) }

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.ended
}

// patience only keeps a broken test from hanging.
const patience = 5 * time.Minute

func (p *process) wait() int {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("%v does not end\n%s", p.cmd.Args, &p.stderr)
	}
	return p.cmd.ProcessState.ExitCode()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// await waits until the process has said something, on either stream.
func (p *process) await(text string) {
	p.t.Helper()
	said := func() bool { return strings.Contains(p.stdout.String()+p.stderr.String(), text) }
	eventually(p.t, "it said "+text, func() bool {
		select {
		case <-p.ended:
			if !said() {
				p.t.Fatalf("%v ended without saying %q\n%s%s", p.cmd.Args, text, &p.stdout, &p.stderr)
			}
		default:
		}
		return said()
	})
}

// ok runs a command that must succeed, and returns its standard output.
func (u *user) ok(args ...string) string {
	u.t.Helper()
	p := u.start(args...)
	if code := p.wait(); code != 0 {
		u.t.Fatalf("%v exits with %d\n%s", args, code, &p.stderr)
	}
	return p.stdout.String()
}

// fails runs a command that must exit with a code, and name a cause.
func (u *user) fails(code int, cause string, args ...string) {
	u.t.Helper()
	p := u.start(args...)
	if got := p.wait(); got != code || !strings.Contains(p.stderr.String(), cause) {
		u.t.Errorf("%v exits with %d, want %d and %q\n%s", args, got, code, cause, &p.stderr)
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

// serve starts the service for the user's server, and returns the address of its routes.
func (u *user) serve(args ...string) (*process, string) {
	u.t.Helper()
	p := u.with("GUILDGRAPH_SERVE_SERVERS=" + u.server).start(append([]string{"serve", "--json", "--allow-unauthenticated", "--listen", "127.0.0.1:0"}, args...)...)
	p.await(`{"url":`)
	return p, decode[struct{ URL string }](u.t, p.stdout.String()).URL + "/v1/servers/" + u.server
}

func get(t *testing.T, url string) (int, string) {
	t.Helper()
	answer, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if err != nil {
		t.Fatal(err)
	}
	return answer.StatusCode, string(body)
}

// simulate writes a small server's logs, and returns their folder.
func (u *user) simulate(args ...string) string {
	u.t.Helper()
	u.ok(append([]string{"simulate", "--out", "logs", "--players", "150", "--days", "21"}, args...)...)
	return "logs"
}

// scores is the graph without the run's id, which a retry may have moved on.
func (u *user) scores() []string {
	lines := u.graph.Dump(u.server)
	current := u.graph.Lines(u.server, `MATCH (:Server {server: $s})-[:CURRENT_RUN]->(r) RETURN r.id`)
	for i := range lines {
		for _, id := range current {
			lines[i] = strings.NewReplacer(" run="+id+" ", " run=current ", " run="+id+"}", " run=current}").Replace(lines[i])
		}
		lines[i] = scoreHistory.ReplaceAllString(lines[i], "")
	}
	return lines
}

// scoreHistory matches the properties that grow with every run.
var scoreHistory = regexp.MustCompile(` history_\w+=\[[^\]]*\]`)

// awaitGraph waits until no sync is still writing the server's graph.
func (u *user) awaitGraph() {
	u.t.Helper()
	eventually(u.t, "the graph was filled", func() bool {
		return !strings.Contains(u.ok("query", "MATCH (s:Server {server: $server}) RETURN s.filling"), "true")
	})
}

// expectSame reports the first difference only, since lines hold whole embeddings.
func expectSame(t *testing.T, what string, want, got []string) {
	t.Helper()
	for i := range max(len(want), len(got)) {
		if i >= len(want) || i >= len(got) || want[i] != got[i] {
			t.Fatalf("%s: %d lines and %d differ from\n%.600q\n%.600q", what, len(want), len(got), want[i:min(i+1, len(want))], got[i:min(i+1, len(got))])
		}
	}
	if len(want) == 0 {
		t.Fatalf("%s: there is nothing to compare", what)
	}
}
