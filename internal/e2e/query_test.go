package e2e_test

import (
	"strings"
	"testing"
)

func TestQueryListsRunsAndShowsSavedQueriesAndTypedCypher(t *testing.T) {
	u := newUser(t)
	u.ok("sync", u.write("events.csv", "time,player,guild,event\n2024-03-01T08:00:00Z,007,red,join\n2024-03-02T08:00:00Z,bob,red,join\n"))
	contains(t, u.ok("query"), "guild_roster", "Whom to look after first")

	roster := u.ok("query", "guild_roster", "--param", "day=2024-03-01", "--format", "csv")
	if want := "player,name,rank,since,until\n007,,,2024-03-01T08:00:00Z,\n"; roster != want {
		t.Errorf("got %q, want %q", roster, want)
	}
	contains(t, u.ok("query", "guild_roster", "-p", "day=2024-03-01", "--show"), ":param {day: '2024-03-01', guild: 'red', server: '"+u.server+"'};", "MATCH")

	const player = `MATCH (p:Player {server: $server, id: $id}) `
	if got := u.ok("query", player+`RETURN p.guild AS guild`, "-p", "id=007", "--json"); strings.TrimSpace(got) != `{"guild":"red"}` {
		t.Errorf("got %s", got)
	}
	if code := u.start("query", player+`SET p.note = 1`, "-p", "id=007").wait(); code == 0 {
		t.Error("typed Cypher wrote without --write")
	}
	u.fails(2, "has no parameter", "query", "guild_roster", "-p", "gild=red")
}
