package handlers_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/progress"
	"guildgraph/internal/store"
	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/neotest"
)

// replica starts a second service for the same game server, with connections of its own.
func (s *testService) replica() *testService {
	s.t.Helper()
	other := newTestService(s.t, neotest.Connection(s.t))
	other.server, other.pipeline.Config.Serve.Servers = s.server, []string{s.server}
	return other.start()
}

func (s *testService) awaitJob() reply {
	s.t.Helper()
	eventually(s.t, "the job", func() bool { return s.get("~/runs").has().at("job.state") != "running" })
	return s.get("~/runs")
}

func TestEveryReplicaKnowsAJob(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample().start()
	other, lease := s.replica(), s.holdRuns()
	defer lease.Release()
	started := s.post("~/runs", `{"force": true}`).is(http.StatusAccepted).at("started_at").(string)
	other.get("~/runs").has("job.state", `"running"`, "job.started_at", `"`+started+`"`)
	other.post("~/runs", `{"force": true}`).is(http.StatusAccepted).has("started_at", `"`+started+`"`)
	other.post("~/runs", "").is(http.StatusConflict, "under way")
	if err := s.stop(); err != nil {
		t.Fatal(err)
	}
	other.get("~/runs").has("job.state", `"failed"`, "job.reason", `"the service was stopped"`)

	// A process that is killed leaves its job running and its lease to expire.
	other.post("~/runs", "").is(http.StatusAccepted)
	graph := graphtest.Open(t, neotest.Connection(t))
	graph.Rows(s.server, `MATCH (l:_Lease {server: $s, name: 'job'}) SET l.holder = 'gone', l.job_holder = 'gone', l.expires = 0`)
	other.get("~/runs").has("job.state", `"failed"`)
}

func TestAPanicInARunFailsOnlyItsJob(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample()
	s.ctx = progress.With(s.ctx, func(string, int64, int64) { panic("a bug") })
	s.start()
	for range 2 { // The second shows that the first left no lease or slot taken.
		s.post("~/runs", "").is(http.StatusAccepted)
		s.awaitJob().has("job.state", `"failed"`, "items.*.id", `["1"]`)
	}
	s.get("~/players/ann/risk").has("quit_risk", "0.5")
	if log := s.log.String(); strings.Count(log, "panic: a bug") != 2 {
		t.Errorf("the log is %s", log)
	}
}

func TestAServerThatCannotBeLoadedIsReportedAndCanBeRunAgain(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample()
	s.pipeline.Model.Recommend.GuildNet.Steps = 1
	graphtest.Open(t, neotest.Connection(t)).Rows(s.server, `MATCH (b:_Blob {server: $s}) WHERE b.name STARTS WITH 'run/1/' DELETE b`)
	label := `{server="` + s.server + `"} `
	s.start().get("~/players/ann/risk").is(http.StatusServiceUnavailable, "could not be loaded", "POST /runs")
	s.get("/metrics").is(http.StatusOK, "guildgraph_server_loaded"+label+"0", "guildgraph_load_failing"+label+"1", `guildgraph_failures_total{kind="load"}`)
	eventually(t, "a retry", func() bool { return strings.Count(s.log.String(), "cannot load the server") > 2 })

	s.post("~/runs", `{"force": true}`).is(http.StatusAccepted)
	s.awaitJob().has("job.state", `"published"`)
	s.get("~/players/ann/risk").has("run", `"2"`)
	s.get("/metrics").is(http.StatusOK, "guildgraph_server_loaded"+label+"1", "guildgraph_load_failing"+label+"0")
}

// follow runs a hub's polling until its server's snapshot satisfies holds.
func (s *testService) follow(hub *live.Hub, what string, holds func(*live.Snapshot) bool) {
	s.t.Helper()
	ctx, cancel := context.WithCancel(s.t.Context())
	stopped := make(chan struct{})
	go func() { hub.Follow(ctx, func() {}); close(stopped) }()
	defer func() { cancel(); <-stopped }()
	eventually(s.t, what, func() bool {
		snap, err := hub.Snapshot(s.server)
		return err == nil && holds(snap)
	})
}

func TestAHubOutlivesAPanicAndCatchesUpAfterAPause(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample()
	parts := store.Of(s.pipeline.Store)
	var backup bytes.Buffer
	if err := parts.Backups.Write(t.Context(), &backup, []string{s.server}); err != nil {
		t.Fatal(err)
	}
	var panicked atomic.Bool
	hub, err := live.New(t.Context(), parts, []string{s.server}, func(*live.Run, *game.PlayerScore, *live.Play) []byte {
		if !panicked.Swap(true) {
			panic("a bug")
		}
		return nil
	}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer hub.Close()
	s.sync(annMoves).publish(0.25)
	s.follow(hub, "the load after a panic", func(snap *live.Snapshot) bool { return snap.Player("ann").Guild == "blue" })

	// As many syncs and runs follow the restore as preceded it, so counters alone would look unchanged.
	if _, err := s.pipeline.Restore(t.Context(), bytes.NewReader(backup.Bytes()), nil, true); err != nil {
		t.Fatal(err)
	}
	s.sync(strings.ReplaceAll(annMoves, "blue", "green")).publish(0.75)
	s.follow(hub, "the restored state", func(snap *live.Snapshot) bool {
		return snap.Player("ann").Guild == "green" && *snap.Player("ann").Score.QuitRisk == 0.75
	})
}

func TestAnErasedPlayerWhomOnlyTheRunNamesLeavesEveryReplica(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample().publish(0.5, func(r *game.Results) { r.Quits[1].Player = "ghost" }).start()
	other := s.replica()
	other.get("~/guilds/red/quits").has("items.*.player", `["ghost", "cat"]`)
	s.do(http.MethodDelete, "~/players/ghost", "").has("found", "false")
	s.get("~/guilds/red/quits").has("items.*.player", `["cat"]`)
	eventually(t, "the replica", func() bool { return !strings.Contains(other.get("~/guilds/red/quits").has().text, "ghost") })
}
