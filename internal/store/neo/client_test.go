package neo_test

import (
	"errors"
	"net"
	"strings"
	"sync"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/neotest"
)

func TestCommandsMayMigrateAtOnceAndRefuseANewerSchema(t *testing.T) {
	db := neotest.Private(t)
	// What a crash leaves of a constraint that was being created.
	graphtest.Open(t, db.Conn).Rows("", `CREATE INDEX guildgraph_chunk FOR (n:_Chunk) ON (n.server, n.id)`)
	var group sync.WaitGroup
	for range 5 {
		group.Go(func() {
			s, err := store.Open(t.Context(), neo.Connection(db.Conn))
			if err != nil {
				t.Error(err)
				return
			}
			s.DB.Close()
		})
	}
	group.Wait()

	graph := graphtest.Open(t, db.Conn)
	if got := graph.Lines("", `SHOW CONSTRAINTS YIELD name WHERE name = 'guildgraph_chunk' RETURN name`); len(got) != 1 {
		t.Errorf("the constraints of that name are %q", got)
	}
	graph.Rows("", `MATCH (s:_Schema) SET s.version = 999`)
	if _, err := store.Open(t.Context(), neo.Connection(db.Conn)); err == nil || !strings.Contains(err.Error(), "schema version 999") {
		t.Errorf("got %v", err)
	}

	// Here, so that the lock-out after a wrong password troubles no other test.
	wrong := neo.Connection(db.Conn)
	wrong.Password = "not-the-password"
	_, err := store.Open(t.Context(), wrong)
	if err == nil || !strings.Contains(err.Error(), "check GUILDGRAPH_NEO4J_USER and GUILDGRAPH_NEO4J_PASSWORD") || strings.Contains(err.Error(), wrong.Password) {
		t.Errorf("got %v", err)
	}
}

func TestAWrongConnectionSaysWhatToCheck(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	if _, err := store.Open(t.Context(), neo.Connection{URI: "bolt://" + listener.Addr().String()}); !errors.Is(err, game.ErrUnavailable) {
		t.Errorf("a closed port gave %v", err)
	}

	good := neo.Connection(neotest.Connection(t))
	for want, change := range map[string]func(*neo.Connection){
		"GUILDGRAPH_NEO4J_DATABASE": func(c *neo.Connection) { c.Database = "missing" },
		"bolt://":                   func(c *neo.Connection) { c.URI = strings.Replace(c.URI, "bolt", "http", 1) },
		"settings of their own":     func(c *neo.Connection) { c.URI = strings.Replace(c.URI, "//", "//neo4j:secret@", 1) },
	} {
		c := good
		change(&c)
		if _, err := store.Open(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
