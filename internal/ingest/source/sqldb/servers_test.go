package sqldb_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/testkit/localtest"
	"guildgraph/internal/testkit/neotest"
	"guildgraph/internal/testkit/sqltest"
	"guildgraph/pipeline"
)

type behaviour struct {
	name string
	test func(*testing.T, *sqltest.Server)
}

func run(t *testing.T, server *sqltest.Server, own ...behaviour) {
	for _, b := range append([]behaviour{
		{"a cursor finds rows that share its value or commit late", testCursor},
		{"rows are read again for a server that lost them", testCursorOfSeveralServers},
		{"a table of members becomes rosters", testRosters},
		{"a query cannot write", testReadOnly},
		{"errors name the cause and no password", testErrors},
		{"the password may come from the environment", testPasswordVariable},
		{"a cut connection stores nothing and may be retried", testCutConnection},
	}, own...) {
		t.Run(b.name, func(t *testing.T) { b.test(t, server) })
	}
}

func TestPostgres(t *testing.T) {
	run(t, sqltest.Postgres(t), behaviour{"each type is read", testPostgresTypes},
		behaviour{"the nakama preset", testNakama}, behaviour{"shards make one roster", testShards},
		behaviour{"a cursor that can split related rows gets a note", testCursorNotes})
}

func TestMariaDB(t *testing.T) {
	run(t, sqltest.MariaDB(t), behaviour{"each type is read", testMariaDBTypes},
		behaviour{"TLS is used as the URL says", testMariaDBTLS}, behaviour{"the trinitycore and azerothcore presets", testTrinityCore})
}

const eventsTable = `CREATE TABLE events (id bigint, time timestamp(6) NULL, player varchar(60), guild varchar(60), event varchar(9));`

func joins(id int, clock, player string) string {
	return fmt.Sprintf("INSERT INTO events VALUES (%d, '2024-03-01 %s', '%s', 'red', 'join');", id, clock, player)
}

func testCursor(t *testing.T, server *sqltest.Server) {
	// The last name is SQL if it is not quoted.
	odd := map[string]string{"postgres": `"n"" `, "mysql": "`n`` "}[server.Scheme]
	for cursor, query := range map[string]string{
		"TIME":                 "SELECT * FROM events; -- all",
		odd[1:3] + " OR 1 = ?": "SELECT e.*, 9007199254740000 + id AS " + odd + "OR 1 = ?" + odd[:1] + " FROM events e -- all",
	} {
		s, db := newStudio(t), server.NewDatabase(t, eventsTable+joins(1, "09:00", "a")+joins(2, "09:10", "b")+joins(3, "09:20", "c"))
		r := request(db.URL, config.Source{Query: query, Cursor: cursor, Overlap: 2})
		slow := db.Connect()
		slow.Exec("BEGIN;" + joins(4, "10:00:00.000001", "late"))
		db.Exec(joins(5, "10:00:00.000002", "d"))
		r.DryRun = true
		s.sync(r, 4)
		r.DryRun = false
		s.sync(r, 4)
		if result := s.sync(r, 0); len(result.Servers) > 0 {
			t.Errorf("with nothing new, got %+v", result)
		}
		slow.Exec("COMMIT")
		s.sync(r, 1)
		db.Exec(joins(5, "10:00:00.000002", "tied"))
		s.sync(r, 2)
		db.Exec(joins(0, "08:00", "beyond"))
		r.SkipRecount = true
		s.sync(r, 0)
		r.SkipRecount = false
		s.sync(r, 7)
		s.expect(players, "a", "b", "beyond", "c", "d", "late", "tied")
		s.sync(r, 0)
		r.Reread = true
		s.sync(r, 7)
	}
}

func testCursorOfSeveralServers(t *testing.T, server *sqltest.Server) {
	s, db := newStudio(t), server.NewDatabase(t, eventsTable+joins(1, "09:00", "a")+joins(2, "09:10", "b"))
	other := neotest.Server(t)
	r := request(db.URL, config.Source{
		Query: fmt.Sprintf("SELECT e.*, CASE WHEN player IN ('b', 'd') THEN '%s' ELSE '%s' END AS server FROM events e", other, s.server), Cursor: "id",
	})
	s.sync(r, 2)

	// The other server now refuses a sync with the default rule, so only one of the two commits.
	repin := func(minutes int) {
		must(store.Of(s.Store).Writer.Sync(t.Context(), other, &game.Log{}, graphwrite.Options{Rebuild: true, Rules: func(r *game.Rules) { r.TieMinutes = minutes }}))
	}
	s.Config.Graph.TieMinutes = new(25)
	repin(5)
	db.Exec(joins(3, "09:20", "c") + joins(4, "09:30", "d"))
	if result, err := s.Sync(t.Context(), r); err == nil || len(result.Servers) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	repin(25)
	s.sync(r, 2)
	s.sync(r, 0)

	must(0, store.Of(s.Store).Upkeep.Drop(t.Context(), other))
	s.sync(r, 4)
	s.expect(players, "a", "c")
	s.server = other
	s.expect(players, "b", "d")
}

const membersTable = `CREATE TABLE members (guild_id varchar(9), player_id varchar(9), joined_at date);`

func testRosters(t *testing.T, server *sqltest.Server) {
	s, db := newStudio(t), server.NewDatabase(t, membersTable+
		`INSERT INTO members VALUES ('red', 'a', '2024-01-01'), ('red', 'b', '2024-01-02'), ('red', 'c', '2024-01-03')`)
	r := request(db.URL, config.Source{Query: "SELECT * FROM members"})
	start := time.Now().Truncate(time.Second)
	first := s.sync(r, 3).Files[0]
	if first.Kind != "rosters" || first.Format != server.Scheme || first.From.Before(start) || first.Columns["time"] != "(when read)" {
		t.Errorf("got %+v", first)
	}
	if untilTomorrow := time.Until(start.Truncate(24 * time.Hour).Add(24 * time.Hour)); untilTomorrow < 2*time.Minute {
		t.Skip("the day may change during the test")
	}
	s.sync(r, 0)
	db.Exec("DELETE FROM members WHERE player_id = 'b'")
	r.DailySnapshots = true
	s.sync(r, 0)
	r.DailySnapshots = false
	s.sync(r, 2)
	s.expect(stints, "a red stays", "b red left", "c red stays")
}

func testCursorNotes(t *testing.T, server *sqltest.Server) {
	s, db := newStudio(t), server.NewDatabase(t, "")
	for columns, want := range map[string]string{
		"'red' AS guild": "leave out --cursor", "'b' AS other, 'trade' AS kind": "select a unique column AS id", "'b' AS other, 'trade' AS kind, 7 AS id": "[]",
	} {
		r := request(db.URL, config.Source{Query: "SELECT 1 AS seq, now() AS time, 'a' AS player, " + columns, Cursor: "seq"})
		r.DryRun = true
		if got := fmt.Sprint(s.sync(r, 1).Files[0].Notes); !strings.Contains(got, want) {
			t.Errorf("%s: the notes are %s", columns, got)
		}
	}
}

func testShards(t *testing.T, server *sqltest.Server) {
	s, one := newStudio(t), server.NewDatabase(t, membersTable+`INSERT INTO members VALUES ('red', 'a'), ('red', 'b')`)
	two := server.NewDatabase(t, membersTable+`INSERT INTO members VALUES ('red', 'c')`)
	r := pipeline.SyncRequest{Paths: []string{one.URL, two.URL}, Source: config.Source{Query: "SELECT guild_id, player_id FROM members"}}
	s.sync(r, 3)
	one.Exec("DELETE FROM members WHERE player_id = 'b'")
	s.sync(r, 2)
	s.expect(stints, "a red stays", "b red left", "c red stays")
}

// rowsOf returns the JSON that a query gives the log reader.
func rowsOf(t *testing.T, location, query string) (string, error) {
	in, err := must(source.Feeds(location, []source.Query{{Text: query}}))[0].Open(t.Context(), nil)
	if err != nil {
		return "", err
	}
	defer in.Close()
	text, err := io.ReadAll(in)
	return string(text), err
}

func testReadOnly(t *testing.T, server *sqltest.Server) {
	db := server.NewDatabase(t, eventsTable+joins(1, "09:00", "a")+"CREATE SEQUENCE counter;"+map[string]string{
		"postgres": "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM events RETURNING 1'",
		"mysql":    "CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM events; RETURN 1; END",
	}[server.Scheme])
	for _, query := range []string{
		"DELETE FROM events", "DROP TABLE events", "SELECT 1; DELETE FROM events", "SELECT 1) AS q; COMMIT; DELETE FROM events; SELECT * FROM (SELECT 1",
		"WITH gone AS (DELETE FROM events RETURNING *) SELECT * FROM gone", "SELECT wipe() AS n",
		map[string]string{"postgres": "SELECT nextval('counter') AS n", "mysql": "SELECT nextval(counter) AS n"}[server.Scheme],
	} {
		if _, err := rowsOf(t, db.URL, query); !errors.Is(err, game.ErrInvalid) {
			t.Errorf("%s: got %v", query, err)
		}
	}
	if got := must(rowsOf(t, db.URL, "WITH e AS (SELECT player FROM events) SELECT * FROM e")); got != `[{"player":"a"}]`+"\n" {
		t.Errorf("the table holds %s", got)
	}
}

func testErrors(t *testing.T, server *sqltest.Server) {
	s, db := newStudio(t), server.NewDatabase(t, eventsTable)
	closed := strings.Replace(db.URL, server.Address, fmt.Sprint("127.0.0.1:", localtest.FreePorts(t, 1)[0]), 1)
	const all = "SELECT * FROM events"
	for _, c := range []struct {
		url, query, cursor, want string
		class                    error
	}{
		{db.URL, all, "id", "found no rows", game.ErrInvalid},
		{db.URL, "", "", "give --query", game.ErrInvalid},
		{db.URL, "SELEKT 1", "", "must be one valid SELECT", game.ErrInvalid},
		{db.URL, "SELECT * FROM evens", "", "evens", game.ErrInvalid},
		{db.URL, "SELECT player, guild AS player FROM events", "", "player", game.ErrInvalid},
		{db.URL, all, "seq", `no column "seq"; it has ["id" "time"`, game.ErrInvalid},
		{db.URL, all, "player", "must be an integer", game.ErrInvalid},
		{db.URL + "x", all, "", "game", game.ErrInvalid},
		{strings.Replace(db.URL, "hunter2", "hunter22", 1), all, "", "password", game.ErrInvalid},
		{closed, all, "", "connection refused", game.ErrUnavailable},
	} {
		_, err := s.Sync(t.Context(), request(c.url, config.Source{Query: c.query, Cursor: c.cursor}))
		if !errors.Is(err, c.class) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q, --cursor %q: got %v, want %q", c.query, c.cursor, err, c.want)
		}
	}
}

func testPasswordVariable(t *testing.T, server *sqltest.Server) {
	db := server.NewDatabase(t, "")
	bare := must(url.Parse(db.URL))
	bare.User = url.User(bare.User.Username())
	t.Setenv(map[string]string{"postgres": "PGPASSWORD", "mysql": "MYSQL_PWD"}[server.Scheme], sqltest.Password)
	if _, err := rowsOf(t, bare.String(), "SELECT 1 AS n"); err != nil {
		t.Error(err)
	}
	queries := []source.Query{{Text: "SELECT 1"}}
	if with, without := must(source.Feeds(db.URL, queries))[0], must(source.Feeds(bare.String(), queries))[0]; with.ID != without.ID {
		t.Errorf("the cursor depends on the password: %s and %s", with.ID, without.ID)
	}
}

func testMariaDBTLS(t *testing.T, server *sqltest.Server) {
	db := server.NewDatabase(t, "")
	const query = "SELECT variable_value <> '' AS tls FROM information_schema.session_status WHERE variable_name = 'Ssl_cipher'"
	for settings, want := range map[string]string{
		"": `"tls":"1"`, "?ssl-mode=DISABLED": `"tls":"0"`, "?ssl-mode=required": `"tls":"1"`,
		"?ssl-mode=verify_identity": "unknown authority", "?ssl-ca=" + server.Certificate: `"tls":"1"`,
	} {
		if got := fmt.Sprintln(rowsOf(t, db.URL+settings, query)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", settings, got)
		}
	}
}

// cutAfter is a proxy that ends each connection once the server has sent a number of bytes.
func cutAfter(t *testing.T, address string, limit int64) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server := must(net.Dial("tcp", address))
			go func() { _, _ = io.Copy(server, client); server.Close() }()
			go func() { _, _ = io.CopyN(client, server, limit); client.Close() }()
		}
	}()
	return listener.Addr().String()
}

func testCutConnection(t *testing.T, server *sqltest.Server) {
	s, db := newStudio(t), server.NewDatabase(t, eventsTable+"INSERT INTO events SELECT seq, '2024-03-01', seq, 'red', 'join' FROM "+
		map[string]string{"postgres": "generate_series(1, 50000) AS seq", "mysql": "seq_1_to_50000"}[server.Scheme])
	proxied := strings.Replace(db.URL, server.Address, cutAfter(t, server.Address, 1<<20), 1)
	if _, err := s.Sync(t.Context(), request(proxied, config.Source{Query: "SELECT * FROM events", Cursor: "id"})); !errors.Is(err, game.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	s.expect(players)
}
