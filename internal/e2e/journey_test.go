package e2e_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestFromLogsToScoresOnTheNodesAndOverHTTP(t *testing.T) {
	u := newUser(t)
	logs := u.simulate("--players", "400", "--days", "42")
	u.ok("sync", logs)
	run := decode[struct{ ID, State, Cutoff string }](t, u.with("GOMAXPROCS=1").ok("run", "--json"))
	if run.ID != "1" || run.State != "published" {
		t.Fatalf("got %+v", run)
	}

	members := u.graph.Lines(u.server, `MATCH (p:Player {server: $s}) WHERE p.guild IS NOT NULL
		AND p.last_seen >= datetime('`+run.Cutoff+`') - duration('P14D') RETURN p.id`)
	expectSame(t, "active members", members, u.graph.Lines(u.server, `MATCH (p:Scored {server: $s})
		WHERE 0 <= p.quit_risk <= 1 AND p.damage_if_quit >= 0 AND size(p.embedding) = 128 RETURN p.id`))

	service, api := u.serve()
	for _, row := range u.graph.Rows(u.server, `MATCH (p:Scored {server: $s}) WHERE p.quit_risk > 0 RETURN p.id, p.quit_risk, p.recommended LIMIT 20`) {
		player := api + "/players/" + url.PathEscape(row[0].(string))
		_, body := get(t, player+"/risk")
		if risk := decode[map[string]any](t, body); risk["quit_risk"] != row[1] || risk["run"] != "1" {
			t.Errorf("the graph has %v, and the API %s", row, body)
		}
		_, body = get(t, player+"/recommendations")
		guilds := decode[struct{ Recommended []string }](t, body).Recommended
		if len(guilds) == 0 || fmt.Sprint(guilds) != fmt.Sprint(row[2]) {
			t.Errorf("the graph has %v, and the API %s", row[2], body)
		}
	}

	rows, err := csv.NewReader(strings.NewReader(u.ok("export", "players"))).ReadAll()
	if scored := u.graph.Lines(u.server, `MATCH (p:Scored {server: $s}) RETURN p.id`); err != nil || len(rows) != len(scored)+1 {
		t.Errorf("exported %d rows for %d players, with %v", len(rows), len(scored), err)
	}
	u.ok("export", "quits", "--out", "quits.parquet")
	if !strings.HasPrefix(u.read("quits.parquet"), "PAR1") {
		t.Error("the file's name did not choose Parquet")
	}
	contains(t, u.ok("export", "recommendations", "--json"), `"rank":1,`, `"stay_chance":`)

	first := u.scores()
	u.with("GOMAXPROCS=4").ok("run")
	expectSame(t, "a run on other threads", first, u.scores())

	contains(t, u.ok("backtest", "--from", "2025-02-03", "--out", "out"), "2025-02-03", "quit_risk", "recommended")
	contains(t, u.read("out/quit.csv"), "cutoff,player,quit_risk,damage_if_quit\n2025-02-03,")
	contains(t, u.read("out/guilds.csv"), "cutoff,player,rank,guild\n2025-02-03,")

	u.fails(2, "--yes", "forget", members[0])
	u.ok("forget", "--yes", members[0])
	eventually(t, "the API forgot the player", func() bool {
		code, _ := get(t, api+"/players/"+url.PathEscape(members[0])+"/risk")
		return code == http.StatusNotFound
	})
	u.ok("sync", "--reread", logs)
	everything := u.graph.Dump(u.server)
	for _, table := range []string{"players", "quits", "recommendations"} {
		everything = append(everything, u.ok("export", table, "--run", "1"))
	}
	if words := strings.FieldsFunc(strings.Join(everything, "\n"), func(r rune) bool { return strings.ContainsRune(" \n,=|{}[]\"", r) }); slices.Contains(words, members[0]) {
		t.Errorf("player %s has come back", members[0])
	}

	service.signal(syscall.SIGTERM)
	if code := service.wait(); code != 0 {
		t.Errorf("serve exits with %d\n%s", code, &service.stderr)
	}
}

func TestAMissingShardHoldsTheRunUntilItComes(t *testing.T) {
	u := newUser(t)
	u.simulate("--players", "300", "--days", "10", "--kinds", "census", "--daily")
	last := "logs/census-2025-01-15.csv"
	rows := strings.Split(strings.TrimSpace(u.read(last)), "\n")
	shards := []string{rows[0], rows[0]}
	for _, row := range rows[1:] {
		player := strings.Split(row, ",")[1]
		shards[min(1, player[len(player)-1]%3)] += "\n" + row
	}
	if err := os.Remove(filepath.Join(u.dir, last)); err != nil {
		t.Fatal(err)
	}
	u.write("logs/part-0.csv", shards[0])
	u.ok("sync", "logs")
	u.fails(3, "a shard may be missing", "run")
	u.fails(1, "no published run", "export", "players")
	contains(t, u.ok("run", "--force"), "published", "Published by force")

	u.write("logs/part-1.csv", shards[1])
	contains(t, u.ok("sync", "logs"), "Skipped 10 files")
	contains(t, u.ok("run"), "Run 3 ", "published")
	contains(t, u.ok("runs", "list"), "held", "superseded")
	contains(t, u.ok("runs", "restore", "2"), "Run 2 ", "published")
}

func TestServeRunsWhatIsNewOnItsSchedule(t *testing.T) {
	u := newUser(t)
	u.ok("sync", u.write("first.csv", threeSweeps))
	service, api := u.serve("--run-every", "1s")
	served := func(run string) func() bool {
		return func() bool {
			_, body := get(t, api+"/players/a/risk")
			return strings.Contains(body, `"run":"`+run+`"`)
		}
	}
	eventually(t, "run 1 was served", served("1"))
	u.ok("sync", u.write("second.csv", strings.ReplaceAll(threeSweeps, "03-01", "03-02")))
	eventually(t, "run 2 was served", served("2"))

	// Three more periods pass, with nothing new in them.
	time.Sleep(3 * time.Second)
	if runs := decode[[]struct{ ID string }](t, u.ok("runs", "list", "--json")); len(runs) != 2 {
		t.Errorf("got runs %v\n%s", runs, &service.stderr)
	}
}

func TestAWrongCallExitsWithTwoAndAFailureWithOne(t *testing.T) {
	u := newUser(t)
	for cause, args := range map[string][]string{
		`unknown command "snyc"`:    {"snyc"},
		"unknown flag":              {"run", "--nope"},
		"not a date":                {"run", "--cutoff", "yesterday"},
		"not a model":               {"run", "--model", "oracle"},
		`"from" not set`:            {"backtest"},
		"name a file":               {"sync"},
		"not a kind of log":         {"sync", "--kind", "gossip", "x.csv"},
		"not a time zone":           {"sync", "--day-time-zone", "Mars", "x.csv"},
		"cannot export":             {"export", "dragons"},
		`unknown command "stpo"`:    {"db", "stpo"},
		"temporal.address":          {"worker"},
		"did you mean sync.strict?": {"--config", u.write("typo.yaml", "sync: {strikt: true}"), "run"},
	} {
		u.fails(2, cause, args...)
	}
	u.fails(1, "missing.csv", "sync", "missing.csv")
	u.fails(1, "has no logs", "run")
	contains(t, u.ok("--version"), "guildgraph version")
	contains(t, u.ok("completion", "bash"), "bash completion")
}
