package handlers_test

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"guildgraph/game"
	"guildgraph/internal/access"
	"guildgraph/internal/store"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/testkit/neotest"
)

// A key locks a whole database, and an outage stops it, so these share one of their own.
func TestKeysAndAnOutage(t *testing.T) {
	db := neotest.Private(t)
	s := newTestService(t, db.Conn)
	s.pipeline.Config.Serve.Servers = nil
	// remote is a server of this service that lives in the shared database, and mirror a service with the databases the other way round.
	mirror := newTestService(t, neotest.Connection(t)).withSample()
	store.Of(s.pipeline.Store).DB.Assign(neo.Connection(neotest.Connection(t)), mirror.server)
	store.Of(mirror.pipeline.Store).DB.Assign(neo.Connection(db.Conn), s.server)
	mirror.pipeline.Config.Serve.Servers = []string{mirror.server, s.server}
	remote := "/v1/servers/" + mirror.server
	const auth = "Authorization"
	s.pipeline.Config.Serve.AllowUnauthenticated = false
	s.withSample().start().do(http.MethodDelete, "~/players/ann", "").is(http.StatusUnauthorized)
	mirror.start()
	first := s.firstKey()
	s.get("~/players/ann", auth, first).has()
	t.Run("the first key signs a browser in, and leaves the way out open", func(t *testing.T) {
		s := s.in(t)
		b := s.browse()
		b.home = s.url + "/"
		b.open("#key="+strings.TrimPrefix(first, "Bearer ")).shows("header", "Sign out").until(`location.hash === ""`)
		open := newTestService(t, db.Conn).start()
		open.get("/v1/servers").has()
	})

	elsewhere, reader := s.addKey(game.AdminScope, "elsewhere"), s.addKey(game.ReadScope)
	writer, admin := s.addKey(game.WriteScope, s.server), s.addKey(game.AdminScope)
	eventually(t, "the keys", func() bool { return s.get("/v1/servers", auth, admin).header.Get("X-Key-Id") != "" })

	t.Run("keys are needed", func(t *testing.T) {
		s := s.in(t)
		for _, path := range []string{"~/players/ann", "/v1/servers", "/v1/servers/none/players", "/v1/campaigns", "/metrics"} {
			s.get(path).is(http.StatusUnauthorized)
			s.get(path, auth, reader+"x").is(http.StatusUnauthorized)
		}
		s.get("/readyz").has("key_required", "true")
		s.get("/openapi.json").has()
	})
	t.Run("a key is held to its scope and its servers", func(t *testing.T) {
		s := s.in(t)
		s.get("~/players/ann", auth, reader, "Host", "scores.studio.test").has()
		s.post("~/risk", `{"ids": ["ann"]}`, auth, reader).has()
		s.post("~/logs", sampleGuilds, auth, reader).is(http.StatusForbidden, "write scope")
		s.post("~/feedback", "{}", auth, reader).is(http.StatusForbidden, "write scope")
		s.post("~/logs", sampleGuilds, auth, writer).has()
		s.post("~/runs", "", auth, writer).is(http.StatusForbidden, "admin scope")
		s.get("~/players/ann", auth, elsewhere).is(http.StatusForbidden)
		s.get("/v1/servers", auth, elsewhere).has("items", "[]")
		lent := game.Run{Cutoff: time.Date(2024, 3, 8, 0, 0, 0, 0, time.UTC), Reason: "held", Quality: game.Summary{
			Warnings: []string{game.CannotBorrow + `"hidden"`}, Borrowed: []game.Borrowed{{Servers: []string{"hidden"}}},
		}}
		lease, err := store.Of(s.pipeline.Store).Publisher.AcquireRunLease(t.Context(), s.server)
		if err == nil {
			defer lease.Release()
			_, err = lease.Publish(t.Context(), lent, &game.Results{}, 0)
		}
		if err != nil || strings.Contains(s.get("~/runs", auth, writer).has().text, "hidden") || !strings.Contains(s.get("~/runs", auth, reader).text, "hidden") {
			t.Errorf("only a key for every server should see the lenders; %v", err)
		}
		s.get("/metrics", auth, elsewhere).is(http.StatusForbidden)
	})
	t.Run("the dashboard asks for a key", func(t *testing.T) { dashboardSignsIn(s.in(t), reader, elsewhere) })
	t.Run("scores and the other databases outlive an outage", func(t *testing.T) {
		s := s.in(t)
		db.Kill()
		s.get("~/players/ann/network", auth, reader).is(http.StatusServiceUnavailable)
		s.post("~/logs", sampleGuilds, auth, writer).is(http.StatusServiceUnavailable)
		eventually(t, "the outage to show", func() bool { return s.get("/readyz").has().at("neo4j") == "down" })
		s.get("~/players/ann/risk", auth, reader).has("quit_risk", "0.5")
		s.get("~/players/ann/recommendations", auth, reader).has("recommended", `["blue"]`)
		s.get("~/players/ann/risk").is(http.StatusUnauthorized)

		// Either database goes on working without the other.
		s.get(remote+"/players/ann/network", auth, reader).has()
		s.post(remote+"/logs", annMoves, auth, admin).has()
		mirror.in(t).publish(0.25)
		eventually(t, "the new run", func() bool { return s.get(remote+"/players/ann/risk", auth, reader).at("quit_risk") == 0.25 })
		mirror := mirror.in(t)
		mirror.get("~/players/ann/network").has()
		mirror.get("/v1/servers/" + s.server + "/players/ann/network").is(http.StatusServiceUnavailable)
		mirror.get("/v1/servers/"+s.server+"/players/ann/risk").has("quit_risk", "0.5")
		mirror.get("/v1/campaigns").is(http.StatusServiceUnavailable)
		eventually(t, "the metric", func() bool {
			return strings.Contains(mirror.get("/metrics").text, `guildgraph_database_up{server="`+s.server+`"} 0`)
		})

		db.Start()
		eventually(t, "the mirror", func() bool { return mirror.get("/v1/servers/"+s.server+"/players/ann/network").status == http.StatusOK })
		eventually(t, "Neo4j", func() bool { return s.get("~/players/ann/network", auth, reader).status == http.StatusOK })
	})
	t.Run("revoking every key does not open the API", func(t *testing.T) {
		s := s.in(t)
		for _, header := range []string{first, elsewhere, reader, writer, admin} {
			token := strings.TrimPrefix(header, "Bearer ")
			if _, err := store.Of(s.pipeline.Store).Keys.Revoke(t.Context(), access.KeyID(token)); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(s.log.String(), token[len(token)-20:]) {
				t.Error("the log holds a secret")
			}
		}
		eventually(t, "the revocation", func() bool { return s.get("/v1/servers", auth, admin).status == http.StatusUnauthorized })
		s.get("/v1/servers").is(http.StatusUnauthorized)
		s.start().get("/v1/servers").is(http.StatusUnauthorized)

		s.pipeline.Config.Serve.AllowUnauthenticated = true
		s.start().get("/v1/servers").has()
	})
}

// firstKey returns the Authorization header of the key that the service made.
func (s *testService) firstKey() string {
	s.t.Helper()
	_, token, err := access.ReadKeyFile(s.pipeline.Config.FirstKeyFile())
	if info, statErr := os.Stat(s.pipeline.Config.FirstKeyFile()); err != nil || statErr != nil || info.Mode().Perm() != 0o600 {
		s.t.Fatalf("the key's file is %v: %v", info, errors.Join(err, statErr))
	}
	return "Bearer " + token
}

// addKey returns a new key's Authorization header.
func (s *testService) addKey(scope game.Scope, servers ...string) string {
	s.t.Helper()
	key, token, err := access.NewKey("test", scope, servers)
	if err == nil {
		err = store.Of(s.pipeline.Store).Keys.Add(s.t.Context(), key)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return "Bearer " + token
}
