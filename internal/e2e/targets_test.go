package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/testkit/s3test"
	"guildgraph/internal/testkit/sqltest"
)

func TestListedExportsFollowRunsAndErasures(t *testing.T) {
	bucket := s3test.Start(t)
	db := sqltest.Postgres(t).NewDatabase(t, `CREATE TABLE taken (server text, gold int); INSERT INTO taken VALUES ('x', 1)`)
	u := newUser(t).with("WAREHOUSE="+db.URL, "GUILDGRAPH_MODEL_NAME=rules")
	u.write("guildgraph.yaml", fmt.Sprintf(`exports:
	- {name: warehouse, table: players, out_env: WAREHOUSE, servers: [%[1]s]}
	- {name: lake, table: players, out: "s3://logs/{server}/players.csv", servers: [%[1]s]}
	- {name: local, table: players, out: later/players.csv, servers: [%[1]s]}`, u.server))
	u.ok("sync", u.simulate())

	p := u.start("run")
	if code := p.wait(); code != 0 || !strings.Contains(p.stderr.String(), "export local of server") {
		t.Fatalf("with one export's folder missing, the run exits with %d\n%s", code, &p.stderr)
	}
	u.fails(1, "a check is failing", "check")
	u.write("later/.keep", "")
	u.ok("export", "listed")
	for _, e := range decode[game.Checks](t, u.ok("check", "--json")).Exports {
		if e.State != game.ExportCurrent || e.Run != "1" {
			t.Errorf("got %+v", e)
		}
	}

	expectExported := func(run string) (first string) {
		t.Helper()
		want := u.ok("export", "players")
		if u.read("later/players.csv") != want || bucket.Get(u.server+"/players.csv") != want {
			t.Error("the file or the object is not the current run")
		}
		rows := strings.Split(strings.TrimSpace(want), "\n")[1:]
		first = strings.Split(rows[0], ",")[3]
		if got := db.Rows(`SELECT count(*), min(run), max(run), min(id COLLATE "C") FROM guildgraph_players`); got[0] != fmt.Sprint(len(rows), " ", run, " ", run, " ", first) {
			t.Errorf("the table has %q, want %d rows of run %s from %s", got, len(rows), run, first)
		}
		return first
	}
	erased := expectExported("1")
	u.ok("forget", "--yes", erased)
	if expectExported("1") == erased {
		t.Error("the erased player is still exported")
	}
	u.ok("run", "--cutoff", "2025-01-25")
	expectExported("2")

	u.fails(1, "not an export of players", "export", "players", "--out", db.URL+"?table=taken")
	u.fails(1, "cannot write to ftp://", "export", "players", "--out", "ftp://host/players.csv")
	u.ok("servers", "drop", "--yes", u.server)
	if got := db.Rows(`SELECT count(*) FROM guildgraph_players`); got[0] != "0" || strings.Count(u.read("later/players.csv"), "\n") != 1 {
		t.Errorf("after the server was dropped, %s rows remain", got)
	}
}
