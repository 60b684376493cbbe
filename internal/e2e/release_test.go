package e2e_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var record = flag.String("record", "", "write what this release stores to a new `folder` under testdata")

// release is what a release answered about the database that it left.
type release struct {
	Key, Forgotten string
	// Answers are by command, or by a path under the server's routes.
	Answers map[string]any
}

const releaseServer = "old"

func TestWhatEachReleaseStoredStillOpens(t *testing.T) {
	if *record != "" {
		recordRelease(t, filepath.Join("../../testdata", *record))
	}
	folders, _ := filepath.Glob("../../testdata/release-*")
	if len(folders) == 0 {
		t.Fatal("no release is on record")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { openRelease(t, must(filepath.Abs(folder))) })
	}
}

func openRelease(t *testing.T, folder string) {
	u := newUser(t).privately()
	u.server = releaseServer
	old := decode[release](t, u.read(filepath.Join(folder, "answers.json")))
	expectAnswers := func(from string) {
		service, api := u.serve()
		defer service.kill()
		// An upgrade has the service derive the graph again.
		eventually(t, "the graph was written", func() bool {
			return strings.Contains(u.ok("servers", "list", "--json"), `"syncing":false`)
		})
		for question, want := range old.Answers {
			if err := covers(u.answer(upgraded(question), api, old.Key), want); err != nil {
				t.Errorf("%s: %s: %v", from, question, err)
			}
		}
	}
	u.tar("-xzf", filepath.Join(folder, "database.tar.gz"))
	expectAnswers("the database")

	u.ok("servers", "drop", "--yes", u.server)
	u.ok("db", "restore", filepath.Join(folder, "all.backup"))
	expectAnswers("the backup")

	later := "time,player,guild,zone\n2025-01-20 10:00,newcomer,,cave\n2025-01-20 10:00," + old.Forgotten + ",,cave\n"
	if got := u.sync(u.write("later.csv", later)).Servers[0].Kinds[0].New; got != 1 {
		t.Errorf("%d rows are new, of a newcomer's and a forgotten player's", got)
	}
	contains(t, u.ok("run", "--force"), "Run 2 ", "published")
}

// upgraded takes the changelog's steps for a caller who wants the team's text, and lasting guilds in the plain order.
func upgraded(question string) string {
	path, query, _ := strings.Cut(question, "?")
	if strings.HasSuffix(path, "/recommendations") && query == "lasting=true" {
		query += "&model=default"
	} else if !strings.HasSuffix(path, "/recommendations") && !strings.HasSuffix(path, "/recruits") {
		return question
	}
	return path + "?audience=team&" + query
}

// recordRelease stores a little of everything, and notes what comes back.
func recordRelease(t *testing.T, folder string) {
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	folder = must(filepath.Abs(folder))
	u := newUser(t).privately()
	u.server = releaseServer
	logs := u.simulate("--players", "80", "--guilds", "5", "--days", "14")
	for _, file := range must(filepath.Glob(filepath.Join(u.dir, logs, "*"))) {
		// Piped, so that no path of the recording machine is stored.
		if p := u.startWith(strings.NewReader(u.read(file)), binary, "sync", "-"); p.wait() != 0 {
			t.Fatal(&p.stderr)
		}
	}
	u.ok("run")
	ids := decode[[]struct{ ID, Guild string }](t, string(must(json.Marshal(u.answer(
		"query MATCH (p:Scored) WHERE p.quit_risk > 0 RETURN p.id AS id, p.guild AS guild ORDER BY p.value_at_risk DESC LIMIT 2", "", "")))))
	player, old := "/players/"+ids[0].ID, release{Forgotten: ids[1].ID, Answers: map[string]any{}}
	u.ok("forget", "--yes", old.Forgotten)
	u.ok("campaign", "create", "spring", "--size", "10")
	service, api := u.serve()
	for _, joiner := range []string{"replayed", "appended"} {
		event := fmt.Sprintf(`{"time": "2025-01-20T01:00:00Z", "player": %q, "guild": %q, "event": "join"}`, joiner, ids[0].Guild)
		if response, err := http.Post(api+"/logs", "application/json", strings.NewReader(event)); err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
			t.Fatal(response, err)
		}
	}
	// A mark expires by the clock, so no answer may show it.
	u.ok("mark", "contacted", "--player", "appended", "--by", "team")
	old.Key = strings.TrimSpace(u.ok("keys", "create", "test-only"))
	service.kill()

	service, api = u.serve()
	for _, question := range []string{
		"runs list", "sync --history", "keys list", "campaign export spring", "export guilds --embeddings", "export quits",
		"query MATCH (n) UNWIND labels(n) AS label WITH label WHERE label IN ['Player', 'Scored', 'Guild', 'Day', 'Run'] RETURN label, count(*) AS n ORDER BY label",
		"query MATCH ()-[r]->() RETURN type(r) AS type, count(*) AS n, sum(r.minutes) AS minutes ORDER BY type",
		"query MATCH (p:Player) RETURN p{.*, embedding: p.embedding[..2]} AS player ORDER BY p.id LIMIT 5",
		player + "/risk", player + "/cascade", player + "/stints", player + "/similar?limit=3", player + "/recommendations",
		player + "/recommendations?model=guildnet", player + "/recommendations?lasting=true", "/guilds/" + ids[0].Guild + "/recruits?limit=3",
		player + "/history", player + "/recommendations?model=spread", "/players/appended/stints", "brief",
	} {
		answer := u.answer(upgraded(question), api, old.Key)
		if fields, ok := answer.(map[string]any); ok {
			delete(fields, "recommendation_id") // It is new with each answer.
		}
		old.Answers[question] = answer
	}
	service.kill()
	u.ok("db", "stop")
	u.tar("--numeric-owner", "-czf", filepath.Join(folder, "database.tar.gz"), "data/neo4j/data/databases/neo4j", "data/neo4j/data/transactions/neo4j")
	// Last, since it folds the journal, which the database should keep.
	u.ok("db", "backup", filepath.Join(folder, "all.backup"))
	if err := os.WriteFile(filepath.Join(folder, "answers.json"), must(json.Marshal(old)), 0o666); err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (u *user) tar(args ...string) {
	if p := u.startWith(nil, "tar", args...); p.wait() != 0 {
		u.t.Fatal(&p.stderr)
	}
}

// answer returns a route's answer, or the list of values that a command prints.
func (u *user) answer(question, api, key string) any {
	if strings.HasPrefix(question, "/") {
		request := must(http.NewRequest(http.MethodGet, api+question, nil))
		request.Header.Set("Authorization", "Bearer "+key)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			u.t.Fatal(err)
		}
		defer response.Body.Close()
		body := string(must(io.ReadAll(response.Body)))
		if response.StatusCode != http.StatusOK {
			u.t.Fatalf("%s: %s", question, body)
		}
		return decode[any](u.t, body)
	}
	args := strings.Fields(question)
	if statement, typed := strings.CutPrefix(question, "query "); typed {
		args = []string{"query", statement}
	}
	values := []any{}
	for line := range strings.Lines(u.ok(append(args, "--json")...)) {
		values = append(values, decode[any](u.t, line))
	}
	return values
}

// covers allows what a later release may do: add fields, and round otherwise on another processor.
func covers(got, want any) error {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name := range want {
			if err := covers(fields[name], want[name]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return fmt.Errorf("got %d items, want %d", len(items), len(want))
		}
		for i := range want {
			if err := covers(items[i], want[i]); err != nil {
				return fmt.Errorf("%d: %w", i, err)
			}
		}
		return nil
	case float64:
		if x, ok := got.(float64); ok && math.Abs(x-want) <= 1e-4*max(1, math.Abs(want)) {
			return nil
		}
	}
	if got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
