package neo_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/query"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/neotest"
)

func TestTypedCypherChangesNothingUnlessAllowed(t *testing.T) {
	f, server := storetest.New(t), neotest.Server(t)
	const create = `CREATE (:Note {server: $server})`
	for _, statement := range []string{create, `UNWIND [1] AS i CALL () { ` + create + ` } IN TRANSACTIONS`, `CREATE INDEX FOR (n:Note) ON (n.never)`} {
		_, _, err := f.Stream(query.Typed(server, statement, nil))
		if !errors.Is(err, game.ErrInvalid) || !strings.Contains(err.Error(), "--write") {
			t.Errorf("%s: got %v, want a refusal that names --write", statement, err)
		}
	}
	f.Expect(server, `MATCH (n:Note {server: $s}) RETURN count(n)`, "0")

	q := query.Typed(server, create, nil)
	q.Write = true
	if _, changes, err := f.Stream(q); err != nil || changes != "nodes created: 1, properties set: 1, labels added: 1" {
		t.Errorf("got %q, %v", changes, err)
	}
	f.Expect(server, `MATCH (n:Note {server: $s}) DELETE n RETURN count(*)`, "1")
}

func TestGraphAndTemporalValuesBecomePlainData(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(storetest.SmallWorld(t))
	const (
		day    = `{"labels":["Day"],"properties":{"coverage":1,"date":"2024-03-12","play_days":1,"server":"S"}}`
		active = `"properties":{"minutes":45}`
		seek   = `MATCH (d:Day {server: $server, date: date('2024-03-12')})<-[r:ACTIVE_ON]-(p {id: 'eve'}) `
	)
	f.Rows(server, `MATCH (d:Day {server: $s, date: date('2024-03-12')}) SET d.coverage = 1`)
	for statement, want := range map[string]string{
		seek + `RETURN [d], {r: r}`: `[` + day + `],{"r":{` + active + `,"type":"ACTIVE_ON"}}`,
		`RETURN date('2024-03-01'), datetime('2024-03-01T10:00Z'), localdatetime('2024-03-01T10:00'), localtime('10:00')`: `"2024-03-01","2024-03-01T10:00:00Z","2024-03-01T10:00:00","10:00:00"`,
		`RETURN duration({days: 2, seconds: 5}), point({x: 1, y: 2})`:                                                     `"P0M2DT5S",{"srid":7203,"x":1,"y":2}`,
	} {
		if diff := cmp.Diff("[["+want+"]]", strings.ReplaceAll(f.Typed(server, statement, nil), server, "S")); diff != "" {
			t.Errorf("%s\n%s", statement, diff)
		}
	}

	// Out along one tie and back against another, so that ann comes twice.
	rows, _, err := f.Stream(query.Typed(server, `MATCH path = (a:Player {server: $server, id: 'ann'})-[:PLAYED_WITH]->({id: 'bob'})<-[:PLAYED_WITH]-(a) RETURN path LIMIT 1`, nil))
	if err != nil {
		t.Fatal(err)
	}
	var walk []any
	path := rows[0][0].(map[string]any)
	for _, n := range path["nodes"].([]any) {
		walk = append(walk, n.(map[string]any)["properties"].(map[string]any)["id"])
	}
	for _, r := range path["relationships"].([]any) {
		walk = append(walk, r.(map[string]any)["from"], r.(map[string]any)["to"])
	}
	if diff := cmp.Diff([]any{"ann", "bob", "ann", int64(0), int64(1), int64(2), int64(1)}, walk); diff != "" {
		t.Error(diff)
	}
}

func TestRowsArriveBeforeAQueryEndsAndCancellingStopsIt(t *testing.T) {
	f := storetest.New(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	endless := neo.Query{Cypher: `UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN b`}
	_, err := f.Store.DB.Stream(ctx, endless, func([]string) (neo.RowWriter, error) {
		return storetest.RowFunc(func(values []any) error {
			if values[0] == int64(2500) {
				cancel()
			}
			return nil
		}), nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled at row 2500", err)
	}
}

func TestAWrongStatementSaysWhy(t *testing.T) {
	f := storetest.New(t)
	for statement, want := range map[string]string{
		`MATCH (p RETURN p`:                      "line 1, column",
		`RETURN $missing`:                        "--param",
		`UNWIND [1, 0] AS x RETURN 1 / x AS one`: "by zero",
	} {
		if _, _, err := f.Stream(neo.Query{Cypher: statement}); !errors.Is(err, game.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", statement, err, want)
		}
	}
}
