package target_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"guildgraph/internal/output/table"
	"guildgraph/internal/output/target"
	_ "guildgraph/internal/output/target/object"
	_ "guildgraph/internal/output/target/sqltable"
	"guildgraph/internal/testkit/s3test"
	"guildgraph/internal/testkit/sqltest"
)

const hostile = "Zoë'); DROP TABLE t; -- \\ \"😀"

// scores is a run of some players, who fill several statements. It calls atEnd before the table is closed.
func scores(server, run string, players int, atEnd func() error) target.Table {
	return target.Table{
		Name: "players", Format: table.CSV, Servers: []string{server},
		Columns: []table.Column{
			{Name: "server", Type: table.Text}, {Name: "run", Type: table.Text}, {Name: "cutoff", Type: table.Time}, {Name: "id", Type: table.Text},
			{Name: "risk", Type: table.Float}, {Name: "rank", Type: table.Int}, {Name: "held_out", Type: table.Bool}, {Name: "reasons", Type: table.Text, List: true},
		},
		Fill: func(out *table.Writer) error {
			for i := range players {
				if err := out.Write(server, run, time.Date(2024, 3, 1, 23, 30, 0, 0, time.UTC), hostile, nil, i, true, []string{"a,b", hostile}); err != nil {
					return err
				}
			}
			return atEnd()
		},
	}
}

func fine() error { return nil }

var errMidway = errors.New("failed midway")

func TestAReaderOfADatabaseSeesOneWholeRun(t *testing.T) {
	for name, c := range map[string]struct {
		start  func(testing.TB) *sqltest.Server
		values string
	}{
		"postgres": {sqltest.Postgres, `SELECT id, reasons[2], to_char(cutoff AT TIME ZONE 'UTC', 'DD HH24:MI'), held_out::int, coalesce(risk, -1) FROM guildgraph_players LIMIT 1`},
		"mariadb":  {sqltest.MariaDB, `SELECT id, JSON_VALUE(reasons, '$[1]'), DATE_FORMAT(cutoff, '%d %H:%i'), held_out, coalesce(risk, -1) FROM guildgraph_players LIMIT 1`},
	} {
		t.Run(name, func(t *testing.T) {
			db := c.start(t).NewDatabase(t, `CREATE TABLE mine (server text, gold int)`)
			expect := func(want ...string) error {
				t.Helper()
				if got := db.Rows(`SELECT server, run, count(*) FROM guildgraph_players GROUP BY server, run ORDER BY server`); !slices.Equal(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
				return nil
			}
			replace := func(want error, what target.Table) {
				t.Helper()
				if err := target.Replace(t.Context(), db.URL, what); !errors.Is(err, want) || strings.Contains(fmt.Sprint(err), "hunter2") {
					t.Fatalf("got %v, want %v", err, want)
				}
			}
			replace(nil, scores("eu", "1", 3000, fine))
			replace(nil, scores("us", "7", 2, fine))
			replace(errMidway, scores("eu", "2", 3000, func() error { return errMidway }))
			db.Exec(`ALTER TABLE guildgraph_players DROP COLUMN reasons`) // As in an earlier release.
			replace(nil, scores("us", "7", 2, fine))
			replace(nil, scores("eu", "2", 2900, func() error { return expect("eu 1 3000", "us 7 2") }))
			_ = expect("eu 2 2900", "us 7 2")
			if got, want := db.Rows(c.values)[0], hostile+" "+hostile+" 01 23:30 1 -1"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}

			failures := make(chan error)
			for range 3 {
				go func() { failures <- target.Replace(t.Context(), db.URL, scores("eu", "3", 1500, fine)) }()
			}
			if err := errors.Join(<-failures, <-failures, <-failures); err != nil {
				t.Error(err)
			}
			_ = expect("eu 3 1500", "us 7 2")

			if err := target.Replace(t.Context(), db.URL+"?table=mine", scores("eu", "1", 1, fine)); !strings.Contains(fmt.Sprint(err), "no column run") {
				t.Errorf("into a table of the user's own: %v", err)
			}
		})
	}
}

func TestAFailedUploadLeavesTheObjectAsItWas(t *testing.T) {
	bucket := s3test.Start(t)
	if err := target.Replace(t.Context(), "s3://logs/a b/players.csv", scores("eu", "1", 2, fine)); err != nil {
		t.Fatal(err)
	}
	whole := bucket.Get("a b/players.csv")
	err := target.Replace(t.Context(), "s3://logs/a b/players.csv", scores("eu", "2", 3000, func() error { return errMidway }))
	if !errors.Is(err, errMidway) || bucket.Get("a b/players.csv") != whole || strings.Count(whole, "\neu,1,") != 2 {
		t.Errorf("got %v, after\n%s", err, whole)
	}
}
