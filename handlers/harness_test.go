package handlers_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"guildgraph/config"
	"guildgraph/graphsync"
	"guildgraph/handlers"
	"guildgraph/internal/testkit/neotest"
	"guildgraph/learn"
	"guildgraph/pipeline"
)

// testService is a running service, and one game server on it.
type testService struct {
	t *testing.T
	// ctx is the parent of the one that the service runs under.
	ctx      context.Context
	url      string
	server   string
	pipeline *pipeline.Pipeline
	client   *http.Client
	log      *syncedBuffer
	// stop shuts the service down, and returns what Serve did.
	stop func() error
}

// newTestService prepares a service for a game server of its own. Its settings may be changed until start.
func newTestService(t *testing.T, conn neotest.Conn) *testService {
	t.Helper()
	store, err := graphsync.Open(t.Context(), graphsync.Connection(conn))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	settings, server := config.Default(), neotest.Server(t)
	settings.Serve.Listen, settings.Serve.Servers = "127.0.0.1:0", []string{server}
	settings.DataDir, settings.Serve.AllowUnauthenticated = t.TempDir(), true // A key would be for every test's service.
	settings.Runs.Borrow = false                                              // The other servers in the database belong to other tests.
	return &testService{
		t: t, ctx: context.Background(), server: server, client: &http.Client{Transport: &http.Transport{}}, log: &syncedBuffer{},
		pipeline: &pipeline.Pipeline{Store: store, Config: &settings, Model: learn.DefaultOptions()},
	}
}

func (s *testService) start() *testService {
	s.t.Helper()
	ctx, cancel := context.WithCancel(s.ctx)
	ready, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		ended <- handlers.Serve(ctx, s.pipeline, slog.New(slog.NewJSONHandler(s.log, nil)), func(url string) { ready <- url })
	}()
	select {
	case s.url = <-ready:
	case err := <-ended:
		cancel()
		s.t.Fatal(err)
	}
	stop := sync.OnceValue(func() error { cancel(); s.client.CloseIdleConnections(); return <-ended })
	s.stop = stop
	s.t.Cleanup(func() {
		if err := stop(); err != nil {
			s.t.Error(err)
		}
	})
	return s
}

// in returns the service as a subtest's.
func (s *testService) in(t *testing.T) *testService {
	inner := *s
	inner.t = t
	return &inner
}

// reply is an answer, read in full.
type reply struct {
	t      *testing.T
	asked  string
	status int
	header http.Header
	text   string
}

// do sends a request. A path that starts with ~ is under the service's server, and headers come in pairs.
func (s *testService) do(method, path, body string, headers ...string) reply {
	s.t.Helper()
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		path = "/v1/servers/" + s.server + rest
	}
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := s.client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return reply{s.t, method + " " + path, response.StatusCode, response.Header, string(text)}
}

func (s *testService) get(path string, headers ...string) reply {
	s.t.Helper()
	return s.do(http.MethodGet, path, "", headers...)
}

func (s *testService) post(path, body string, headers ...string) reply {
	s.t.Helper()
	return s.do(http.MethodPost, path, body, headers...)
}

// is checks the status, and that an error is a problem document that holds some words.
func (r reply) is(status int, words ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: got %d %.500s, want %d", r.asked, r.status, r.text, status)
	}
	if status >= 400 && (r.header.Get("Content-Type") != "application/problem+json" || r.at("status") != float64(status)) {
		r.t.Errorf("%s: %s %s is not a problem document", r.asked, r.header.Get("Content-Type"), r.text)
	}
	for _, word := range words {
		if !strings.Contains(r.text, word) {
			r.t.Errorf("%s: %.500s lacks %q", r.asked, r.text, word)
		}
	}
	return r
}

// at returns the value at a path such as items.0.id, where * stands for every item.
func (r reply) at(path string) any {
	r.t.Helper()
	var value any
	if err := json.Unmarshal([]byte(r.text), &value); err != nil {
		r.t.Fatalf("%s: %v in %.500s", r.asked, err, r.text)
	}
	return descend(value, strings.Split(path, "."))
}

func descend(value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	switch v := value.(type) {
	case map[string]any:
		if inner, ok := v[path[0]]; ok {
			return descend(inner, path[1:])
		}
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && i < len(v) {
			return descend(v[i], path[1:])
		} else if path[0] == "*" {
			all := make([]any, len(v))
			for i := range v {
				all[i] = descend(v[i], path[1:])
			}
			return all
		}
	}
	return "(missing)"
}

// has checks a successful answer against pairs of a path and its value in JSON.
func (r reply) has(pairs ...string) reply {
	r.t.Helper()
	if r.status >= 300 {
		r.t.Fatalf("%s: got %d %.500s", r.asked, r.status, r.text)
	}
	for i := 0; i < len(pairs); i += 2 {
		var want any
		if err := json.Unmarshal([]byte(pairs[i+1]), &want); err != nil {
			r.t.Fatal(err)
		}
		if diff := cmp.Diff(want, r.at(pairs[i]), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			r.t.Errorf("%s: %s (-want +got):\n%s", r.asked, pairs[i], diff)
		}
	}
	return r
}

func (r reply) texts(path string) (texts []string) {
	r.t.Helper()
	items, ok := r.has().at(path).([]any)
	if !ok {
		r.t.Fatalf("%s: no list at %s in %.500s", r.asked, path, r.text)
	}
	for _, item := range items {
		texts = append(texts, item.(string))
	}
	return texts
}

// eventually waits for something that the service learns by polling.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited a minute for %s", what)
		}
	}
}

type syncedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *syncedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
