package handlers_test

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/handlers"
	"guildgraph/internal/store"
	"guildgraph/internal/testkit/neotest"
)

func TestARunFromAnotherProcessIsSwappedInWhole(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample().start()
	cursor := s.get("~/players?limit=1").has().at("next_cursor").(string)
	publisher := newTestService(t, neotest.Connection(t))
	publisher.server = s.server
	publisher.publish(0.25)
	eventually(t, "run 2", func() bool {
		r := s.get("~/players/ann/risk").has()
		if want := map[any]float64{"1": 0.5, "2": 0.25}[r.at("run")]; r.at("quit_risk") != want {
			t.Fatalf("got %s", r.text)
		}
		return r.at("run") == "2"
	})
	s.get("~/players?limit=1&cursor="+cursor).is(http.StatusConflict, "start again")

	if _, err := store.Of(publisher.pipeline.Store).Publisher.Republish(t.Context(), s.server, "1", nil); err != nil {
		t.Fatal(err)
	}
	eventually(t, "run 1 again", func() bool { return s.get("~/players/ann/risk").at("quit_risk") == 0.5 })
}

func TestRiskShowsAMoveWithoutANewRun(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample().start()
	sameAsInBulk := func() {
		t.Helper()
		for _, id := range []string{"ann", "bob", "dan", "old"} {
			alone := s.get("~/players/" + id + "/risk").has().text
			if bulk := s.post("~/risk", `{"ids": ["`+id+`"]}`).has().text; bulk != strings.Replace(alone[:len(alone)-1], `"id"`, `"items":[{"id"`, 1)+"]}\n" {
				t.Errorf("alone %s\nin bulk %s", alone, bulk)
			}
		}
	}
	sameAsInBulk()
	s.post("~/logs", "time,player,guild,event\n2024-03-08T01:00:00Z,ann,red,leave\n2024-03-08T01:00:00Z,dan,blue,join\n").has()
	s.get("~/players/ann/risk").has("guild", "null", "guild_at_cutoff", `"red"`, "quit_risk", "0.5", "run", `"1"`)
	s.get("~/players/dan/risk").has("guild", `"blue"`, "guild_at_cutoff", "null", "status", `"no_guild"`)
	sameAsInBulk()
}

func TestAMoverDoesNotBringTheOldGuildsScoresIntoTheNewOne(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample().start()
	s.post("~/logs", annMoves).has()
	s.get("~/players/ann").has("moved", "true", "guild", `"blue"`, "guild_at_cutoff", `"red"`, "quit_risk", "0.5")
	s.get("~/players?limit=1").has("items.*.id", `["bob"]`)
	s.get("~/players?min_quit_risk=0.3").has("items.*.id", `["bob"]`)
	s.get("~/guilds/blue/members").has("items.*.id", `["cat", "ann", "old"]`, "items.*.moved", "[false, true, false]",
		"items.1.quit_risk", "null", "items.1.value_at_risk", "null", "items.1.reasons", "[]", "items.1.lapse_risk", "0.1",
		"items.1.unknown_scores", `["damage_if_quit", "expected_damage", "quit_risk", "value_at_risk"]`)
	s.get("~/guilds/blue/network").has("nodes.*.id", `["ann", "cat", "old"]`, "nodes.*.quit_risk", "[null, 0.2, null]", "nodes.0.moved", "true")
	s.get("~/queries/keep_first?guild=blue").has("items.*.player", `["cat"]`)
}

func TestUnknownScoresAreNullAndSortLast(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample().publish(0.5, func(r *game.Results) {
		r.Players[4].Unknown = map[string]string{"lapse_risk": "no play is logged"}
		r.Guilds[1].Unknown = map[string]string{"collapse_risk": "too young", "expected_quits": "too young"}
	}).start()
	s.get("~/players?sort=lapse_risk").has("items.*.lapse_risk", "[0.1, 0.1, 0.1, 0.1, null, null]", "items.4.unknown_reasons", `["no play is logged"]`)
	s.get("~/players?min_lapse_risk=0.5").has("items", "[]")
	s.get("~/guilds").has("items.*.id", `["blue", "red"]`)
	s.get("~").has("expected_quits", "null")
	s.get("~/queries/guild_health?min_size=1").has("items.*.guild", `["blue", "red"]`)
}

func TestLogsOverHTTP(t *testing.T) {
	s := newTestService(t, neotest.Connection(t))
	s.pipeline.Config.Serve.MaxLogBytes = 1000
	s.start().get("~").is(http.StatusNotFound)

	s.post("~/logs?dry_run=true", sampleEvents).has("sync.kinds.0.new", "9")
	s.get("~").is(http.StatusNotFound)
	s.post("~/logs?strict=true", sampleEvents+"never,eve,red,join\n").is(http.StatusUnprocessableEntity, "never")
	s.post("~/logs", sampleEvents+"never,eve,red,join\n").has("file.bad_rows", "1", "sync.kinds.0.new", "9")
	s.post("~/logs", sampleEvents).has("sync.kinds.0.repeated", "9")
	s.post("~/logs?column=player%3Dwho&column=guild%3Dwhere", `{"time": "2024-03-08T00:00:00Z", "who": "eve", "where": "red", "event": "join"}`).has()
	s.get("~/guilds/red").has("size", "4", "status", `"no_run"`)

	s.post("~/logs", "").is(http.StatusUnprocessableEntity)
	s.post("~/logs", "server,time,player,guild,event\nother,2024-03-08T00:00:00Z,fay,red,join\n").is(http.StatusUnprocessableEntity, "other")
	s.post("~/logs", sampleEvents+strings.Repeat("2024-03-08T00:00:00Z,fay,red,join\n", 30)).is(http.StatusRequestEntityTooLarge)
	s.get("~/players/fay").is(http.StatusNotFound)
}

func TestLimitsOnBodiesAndRates(t *testing.T) {
	s := newTestService(t, neotest.Connection(t))
	s.pipeline.Config.Serve.MaxBodyBytes, s.pipeline.Config.Serve.RateLimit = 16, 0.001
	s.start().post("~/risk", `{"ids": ["abcd"]}`).is(http.StatusRequestEntityTooLarge)
	if wait := s.get("/v1/servers").is(http.StatusTooManyRequests).header.Get("Retry-After"); wait != "1000" {
		t.Errorf("Retry-After is %q", wait)
	}
	s.get("/healthz").has("status", `"ok"`)
}

func TestWithoutKeysOtherSitesAreKeptOut(t *testing.T) {
	s := newTestService(t, neotest.Connection(t))
	s.pipeline.Config.Serve.AllowedHosts = []string{"scores.studio.test"}
	s.start().get("/v1/servers", "Host", "other.test").is(http.StatusForbidden, "allowed_hosts")
	s.get("/metrics", "Host", "other.test").is(http.StatusForbidden)
	s.post("~/logs", sampleEvents, "Origin", "http://other.test", "Content-Type", "text/plain").is(http.StatusForbidden)
	s.get("/v1/servers", "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
	s.get("/v1/servers", "Origin", s.url).has("items", "[]")
	s.get("/v1/servers", "Host", "scores.studio.test").has()
}

func TestHealthRoutesAnswerHEADAndIdleConnectionsAreClosed(t *testing.T) {
	s := newTestService(t, neotest.Connection(t))
	s.pipeline.Config.Serve.IdleTimeoutSeconds = 1
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.start().url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\nHEAD /readyz HTTP/1.1\r\nHost: localhost\r\n\r\n")
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute)) // Half of the default timeout.
	if text, err := io.ReadAll(conn); err != nil || strings.Count(string(text), "200 OK") != 2 || strings.Contains(string(text), "{") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestWhatIsRefusedAtTheStart(t *testing.T) {
	for want, change := range map[string]func(*config.Config){
		"serve.key_file":   func(c *config.Config) { c.Serve.KeyFile = "none" },
		"serve.tls_cert":   func(c *config.Config) { c.Serve.TLSCert, c.Serve.TLSKey = "none.pem", "none.pem" },
		`no model "magic"`: func(c *config.Config) { c.Experiments = config.Experiments{{Arms: []config.Arm{{Model: "magic"}}}} },
	} {
		s := newTestService(t, neotest.Connection(t))
		change(s.pipeline.Config)
		ctx, cancel := context.WithCancel(t.Context())
		err := handlers.Serve(ctx, s.pipeline, slog.New(slog.DiscardHandler), func(string) { cancel() })
		if cancel(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // For its certificate, and a client that trusts it.
	defer lender.Close()
	pair := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "both.pem")
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, text, 0o600); err != nil {
		t.Fatal(err)
	}
	s := newTestService(t, neotest.Connection(t))
	s.pipeline.Config.Serve.TLSCert, s.pipeline.Config.Serve.TLSKey, s.client = file, file, lender.Client()
	if s.start().get("/readyz").has("neo4j", `"up"`); !strings.HasPrefix(s.url, "https://") {
		t.Errorf("serving at %s", s.url)
	}
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).start()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	answers := bufio.NewReader(conn)
	expect := func(status int) {
		t.Helper()
		response, err := http.ReadResponse(answers, nil)
		if err != nil || response.StatusCode != status {
			t.Fatalf("got %v, %v; want %d", response, err, status)
		}
		_ = response.Body.Close()
	}
	fmt.Fprintf(conn, "POST /v1/servers/%s/logs HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", s.server, len(sampleEvents))
	expect(http.StatusContinue)
	go func() { _ = s.stop() }() // The clean-up checks what it returned.
	eventually(t, "the shutdown to begin", func() bool { return strings.Contains(s.log.String(), "stopping") })
	fmt.Fprint(conn, sampleEvents)
	expect(http.StatusOK)
}
