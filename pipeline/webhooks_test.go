package pipeline_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/packed"
	"guildgraph/internal/progress"
	"guildgraph/internal/store"
	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/hooktest"
	"guildgraph/internal/testkit/neotest"
	"guildgraph/pipeline"
)

// hookedServer is a rosterServer with ten days of rosters, and a webhook named crm.
type hookedServer struct {
	rosterServer
	receiver *hooktest.Receiver
	graph    *graphtest.Graph
}

func newHookedServer(t *testing.T) hookedServer {
	t.Parallel()
	s := hookedServer{newRosterServer(t), hooktest.Start(t), graphtest.Open(t, neotest.Connection(t))}
	s.Config.Runs.Borrow, s.Config.Webhooks = false, config.Webhooks{s.receiver.Webhook("crm", "")}
	s.syncRosters(80, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
	return s
}

// publish stores a made-up run, whose brief has a new incident that names some players, who have all just crossed the threshold.
func (s hookedServer) publish(day int, heldBecause string, players ...string) game.Run {
	s.t.Helper()
	brief := &game.Brief{Servers: []game.BriefServer{{}}}
	for _, id := range players {
		brief.AtRisk = append(brief.AtRisk, game.BriefPlayer{ID: id})
		brief.Changes = append(brief.Changes, game.Change{Change: game.TrendNew, Player: id, Summary: id + " is at risk."})
	}
	brief.Incidents = []game.Incident{{ID: fmt.Sprint("of-", day), Status: game.TrendNew, Players: brief.AtRisk}}
	lease, err := store.Of(s.Store).Publisher.AcquireRunLease(s.t.Context(), s.name)
	s.must(err)
	defer lease.Release()
	s.must(lease.Subscribe(s.t.Context(), s.Config.Webhooks.Subscriptions(s.name)))
	run := game.Run{Cutoff: time.Date(2025, 3, day, 0, 0, 0, 0, time.UTC), Reason: heldBecause}
	run, err = lease.Publish(s.t.Context(), run, &game.Results{Brief: brief}, 0)
	s.must(err)
	return run
}

func (s hookedServer) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s hookedServer) dispatcher() *pipeline.Dispatcher {
	d, err := s.NewDispatcher([]string{s.name}, slog.New(slog.DiscardHandler))
	s.must(err)
	return d
}

func (s hookedServer) flush(patience time.Duration) pipeline.WebhookStatus {
	s.t.Helper()
	d := s.dispatcher()
	s.must(d.Flush(s.t.Context(), patience))
	return d.Status()[0]
}

// expectSent flushes, and compares the types of the requests since the last call.
func (s hookedServer) expectSent(want string) []hooktest.Request {
	s.t.Helper()
	s.flush(0)
	requests := s.receiver.Take()
	if got := strings.Join(lists.Map(requests, func(r hooktest.Request) string { return string(r.Event.Type) }), " "); got != want {
		s.t.Fatalf("got %q, want %q", got, want)
	}
	return requests
}

func (s hookedServer) retryAll() {
	_, err := store.Of(s.Store).Outbox.Retry(s.t.Context(), s.name, func(game.Delivery) bool { return true })
	s.must(err)
}

// records returns the text of all that the server stores for webhooks.
func (s hookedServer) records() (text string) {
	for _, row := range s.graph.Rows(s.name, `MATCH (b:_Blob {server: $s}) WHERE b.name =~ '(outbox|ledger)/.*' RETURN b.data`) {
		record, err := packed.Unpack(1, row[0].([]byte))
		s.must(err)
		text += string(record)
	}
	return text
}

func TestARunIsAnnouncedWhenItIsPublishedHeldOrRestored(t *testing.T) {
	s := newHookedServer(t)
	run := s.run()
	if got := s.expectSent("run.published")[0].Event.Data; got.Server != s.name || got.Run != "1" || !got.Cutoff.Equal(run.Cutoff) {
		t.Errorf("got %+v", got)
	}
	held := s.publish(12, "a shard may be missing", "p1")
	if got := s.expectSent("run.held")[0].Event.Data.Reason; got != held.Reason {
		t.Error(got)
	}
	for _, step := range [][2]string{{held.ID, "run.published incident.new player.at_risk"}, {held.ID, ""}, {run.ID, "run.published"}, {held.ID, "run.published"}} {
		_, err := s.RestoreRun(t.Context(), "", step[0])
		s.must(err)
		s.expectSent(step[1])
	}
}

func TestARunThatFailsOrDiesIsAnnouncedOnceAndOneThatIsCancelledIsNot(t *testing.T) {
	s := newHookedServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, cancelled := s.Run(progress.With(ctx, func(string, int64, int64) { cancel() }), pipeline.RunRequest{})
	s.expectSent("")

	tooLate := pipeline.RunRequest{Cutoff: new(game.DayOf(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)))}
	_, first := s.Run(t.Context(), tooLate)
	_, second := s.Run(t.Context(), tooLate)
	if got := s.expectSent("run.failed")[0].Event.Data.Reason; cancelled == nil || second == nil || got != first.Error() {
		t.Errorf("got %q after %v, %v and %v", got, cancelled, first, second)
	}

	lease, err := store.Of(s.Store).Publisher.AcquireRunLease(t.Context(), s.name)
	s.must(err)
	s.must(lease.Subscribe(t.Context(), s.Config.Webhooks.Subscriptions(s.name)))
	s.expectSent("")
	s.graph.Rows(s.name, `MATCH (l:_Lease {server: $s, name: 'run'}) SET l.holder = 'far away', l.unannounced = 'far away', l.expires = 0`)
	if _, err := lease.Publish(t.Context(), game.Run{}, &game.Results{}, 0); err == nil {
		t.Error("a run that had lost its lease was published")
	}
	lease.Release()
	if got := s.expectSent("run.failed")[0].Event.Data.Reason; !strings.Contains(got, "killed") {
		t.Error(got)
	}
	s.expectSent("")
}

func TestADeliveryIsRetriedUnderOneIDUntilItsLimitAndThenByHand(t *testing.T) {
	s := newHookedServer(t)
	s.Config.Webhooks[0].Attempts, s.Config.Webhooks[0].Events = 2, []game.EventType{game.EventIncidentNew}
	s.publish(11, "")
	s.receiver.Answer(hooktest.Status(http.StatusBadGateway))
	want := pipeline.WebhookStatus{Webhook: "crm", FailedAttempts: 2, Failed: 1, Error: "the receiver answered 502 Bad Gateway"}
	if got := s.flush(time.Minute); got != want {
		t.Errorf("got %+v", got)
	}
	s.receiver.Answer(nil)
	tried := s.expectSent("incident.new incident.new")
	s.retryAll()
	if again := s.expectSent("incident.new")[0]; again.ID != tried[0].ID || again.ID != tried[1].ID || !bytes.Equal(again.Body, tried[0].Body) {
		t.Errorf("%+v is not %+v", again, tried)
	}
	if left, err := store.Of(s.Store).Outbox.List(t.Context(), s.name); err != nil || len(left) > 0 {
		t.Error(left, err)
	}
}

func TestAReceiverThatAsksForAPauseGetsOneAndHoldsUpNoOther(t *testing.T) {
	s := newHookedServer(t)
	chat := hooktest.Start(t)
	s.Config.Webhooks = append(s.Config.Webhooks, chat.Webhook("chat", config.FormatSlack))
	s.receiver.Answer(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	s.publish(11, "", "p1", "p2")
	if got := s.flush(time.Minute); got.FailedAttempts != 1 || got.Pending != 4 {
		t.Errorf("got %+v", got)
	}
	if got := chat.Take(); len(got) != 1 || !bytes.Contains(got[0].Body, []byte("At risk: p2 is at risk.")) {
		t.Errorf("the chat got %+v", got)
	}
}

func TestOfManyDispatchersOneSendsEachEvent(t *testing.T) {
	s := newHookedServer(t)
	s.publish(11, "", strings.Fields("p1 p2 p3 p4 p5 p6 p7 p8")...)
	var group sync.WaitGroup
	for range 4 {
		d := s.dispatcher()
		group.Go(func() {
			if err := d.Flush(t.Context(), 0); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	s.expectSent("run.published incident.new" + strings.Repeat(" player.at_risk", 8))
}

func TestForgetErasesAPlayerFromEventsEvenDuringAnAttempt(t *testing.T) {
	s := newHookedServer(t)
	s.Config.Webhooks[0].Events = []game.EventType{game.EventIncidentNew, game.EventPlayerAtRisk}
	s.Config.Webhooks = append(s.Config.Webhooks, s.receiver.Webhook("removed", config.FormatDiscord))
	s.publish(11, "", "p17", "p28")
	s.Config.Webhooks = s.Config.Webhooks[:1]
	s.receiver.Answer(func(w http.ResponseWriter, _ *http.Request) {
		if _, err := s.Forget(t.Context(), s.name, "p17"); err != nil {
			t.Error(err)
		}
		w.WriteHeader(http.StatusInternalServerError)
	})
	s.Config.Webhooks[0].Timeout = time.Minute
	s.expectSent("incident.new")
	if stored := s.records(); strings.Contains(stored, "p17") || !strings.Contains(stored, "p28") {
		t.Errorf("stored: %s", stored)
	}
	s.receiver.Answer(nil)
	s.retryAll()
	for _, request := range s.expectSent("incident.new player.at_risk") {
		if bytes.Contains(request.Body, []byte("p17")) || !bytes.Contains(request.Body, []byte("p28")) {
			t.Errorf("sent: %s", request.Body)
		}
	}
}

func TestABackupHoldsPendingEventsAndNoSecret(t *testing.T) {
	s := newHookedServer(t)
	s.publish(11, "")
	s.receiver.Answer(hooktest.Status(http.StatusInternalServerError))
	first := s.expectSent("run.published")[0]
	var backup bytes.Buffer
	s.must(store.Of(s.Store).Backups.Write(t.Context(), &backup, []string{s.name}))
	unpacked, err := zstd.NewReader(bytes.NewReader(backup.Bytes()))
	s.must(err)
	defer unpacked.Close()
	text, err := io.ReadAll(unpacked)
	s.must(err)
	if all := string(text) + s.records(); strings.Contains(all, hooktest.Token) || strings.Contains(all, hooktest.Secret[6:20]) || !strings.Contains(all, "answered 500") {
		t.Errorf("stored: %s", s.records())
	}
	s.must(store.Of(s.Store).Upkeep.Drop(t.Context(), s.name))
	s.receiver.Answer(nil)
	s.expectSent("")
	_, err = s.Restore(t.Context(), bytes.NewReader(backup.Bytes()), nil, false)
	s.must(err)
	s.retryAll()
	if got := s.expectSent("run.published incident.new"); got[0].ID != first.ID {
		t.Errorf("got %+v", got)
	}
}

func TestAServersOutboxIsInItsOwnDatabase(t *testing.T) {
	s := newHookedServer(t)
	// The main database is one that does not exist, and so is as good as down.
	settings := *s.Config
	settings.Databases = []config.Database{{Neo4j: settings.Neo4j, Servers: []string{s.name}}}
	settings.Neo4j.Database = "no-such-database"
	p, err := pipeline.Open(t.Context(), &settings)
	s.must(err)
	defer p.Close()
	s.Pipeline = p
	s.publish(11, "")
	if err := s.dispatcher().Flush(t.Context(), 0); err != nil || len(s.receiver.Requests()) != 2 {
		t.Errorf("got %v and %+v", err, s.receiver.Requests())
	}
}

func TestADamagedRecordHoldsUpNothingAndAnOldOneIsPruned(t *testing.T) {
	s := newHookedServer(t)
	s.graph.Rows(s.name, `CREATE (:_Blob {server: $s, name: 'outbox/gone/failed/0000000000001/msg_old'})`)
	s.publish(11, "")
	s.graph.Rows(s.name, `MATCH (b:_Blob {server: $s}) WHERE b.name STARTS WITH 'outbox/crm/' WITH b ORDER BY b.name LIMIT 1
		MATCH (other:_Blob {server: $s, name: 'mirror'}) SET b.data = other.data`)
	s.expectSent("incident.new")
	left, err := store.Of(s.Store).Outbox.List(t.Context(), s.name)
	old := s.graph.Rows(s.name, `MATCH (b:_Blob {server: $s}) WHERE b.name ENDS WITH 'msg_old' RETURN b`)
	if err != nil || len(old) > 0 || !slices.Equal(lists.Map(left, func(d game.Delivery) string { return d.Error }), []string{"its stored record cannot be read"}) {
		t.Error(left, old, err)
	}
}
