package neo_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/logtest"
	"guildgraph/internal/testkit/neotest"
)

// sharded returns a fixture whose store assigns servers to another database, which is the one that the fixture looks into.
func sharded(t *testing.T, main, other neotest.Conn, servers ...string) *storetest.Fixture {
	t.Helper()
	s, err := store.New(neo.Connection(main))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.DB.Close() })
	s.DB.Assign(neo.Connection(other), servers...)
	return &storetest.Fixture{Graph: graphtest.Open(t, other), T: t, Store: s}
}

func addCampaign(f *storetest.Fixture, parts ...game.Campaign) {
	f.T.Helper()
	if err := f.Store.Outreach.AddCampaign(f.T.Context(), parts); err != nil {
		f.T.Fatal(err)
	}
}

func expectEnrolled(f *storetest.Fixture, campaign string, want ...string) {
	f.T.Helper()
	parts, err := f.Store.Outreach.Campaigns(f.T.Context(), campaign)
	var got []string
	for _, part := range parts {
		for _, e := range part.Players {
			got = append(got, e.Player)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		f.T.Error(diff, err)
	}
}

// These share a second Neo4j, since starting one is slow. It has the least heap that the manual allows.
func TestWithASecondDatabase(t *testing.T) {
	shared, second := neotest.Connection(t), neotest.PrivateWithHeap(t, "256m")
	t.Run("runs larger than a transaction could hold are stored, dropped and restored", func(t *testing.T) {
		testLargeRuns(storetest.On(t, second.Conn))
	})
	t.Run("campaigns are stored with their servers, all or none", func(t *testing.T) { testCampaignParts(t, second.Conn, shared) })
	t.Run("campaigns that release 1 left in the main database follow their server", func(t *testing.T) { testOldCampaigns(t, second.Conn, shared) })
	t.Run("either database works while the other is down", func(t *testing.T) { testOutage(t, second, shared) })
}

func testLargeRuns(f *storetest.Fixture) {
	const megabytes = 48
	server := f.Server(logtest.Parse(f.T, storetest.SmallCensus))
	f.Publish(server, 1, storetest.Giving(storetest.LargeResults(1, megabytes), ""))
	f.Restore(f.Backup(server))
	f.ExpectModel(server, "1", storetest.Noise(1, megabytes))
}

func testCampaignParts(t *testing.T, main, other neotest.Conn) {
	far, name := neotest.Server(t), neotest.Server(t)
	f, inMain := sharded(t, main, other, far), graphtest.Open(t, main)
	f.Sync(far, logtest.Parse(t, storetest.SmallCensus), graphwrite.Options{})
	near := f.Server(logtest.Parse(t, storetest.SmallCensus))
	addCampaign(f, storetest.CampaignOf(far, name, "9"))
	f.Expect(far, storetest.PlayersInExperiments, "_Enrolment 9")

	err := f.Store.Outreach.AddCampaign(t.Context(), []game.Campaign{storetest.CampaignOf(near, name, "10"), storetest.CampaignOf(far, name, "10")})
	if !errors.Is(err, game.ErrInvalid) {
		t.Errorf("a name that one server has taken gave %v", err)
	}
	expectEnrolled(f, name, "9")
	if left := slices.Concat(inMain.Lines(near, storetest.PlayersInExperiments), inMain.Lines(far, storetest.PlayersInExperiments)); left != nil {
		t.Errorf("the main database holds %v", left)
	}
}

func testOldCampaigns(t *testing.T, main, other neotest.Conn) {
	// A store that assigns nothing puts a campaign where release 1 did.
	old := storetest.On(t, main)
	const asRelease1 = "MATCH (s:_State {server: $s}) REMOVE s.format"
	moved := neotest.Server(t)
	before := sharded(t, main, other, moved)
	before.Sync(moved, logtest.Parse(t, storetest.SmallCensus), graphwrite.Options{})
	addCampaign(old, storetest.CampaignOf(moved, moved, "9", "10"))
	storetest.On(t, other).Expect(moved, asRelease1)
	expectEnrolled(sharded(t, main, other, moved), moved, "10", "9")
	old.Expect(moved, storetest.PlayersInExperiments)

	// An entry of databases may lead back to the main one.
	server := old.Server(logtest.Parse(t, storetest.SmallCensus))
	addCampaign(old, storetest.CampaignOf(server, server, "9", "10"))
	f := sharded(t, main, main, server)
	old.Expect(server, asRelease1)
	f.Forget(server, "9", nil)
	expectEnrolled(f, server, "10")
}

func testOutage(t *testing.T, down *neotest.Database, up neotest.Conn) {
	lost, kept := neotest.Server(t), neotest.Server(t)
	mainIsDown, otherIsDown := sharded(t, down.Conn, up, kept), sharded(t, up, down.Conn, lost)
	for _, server := range []string{lost, kept} {
		mainIsDown.Sync(server, logtest.Parse(t, storetest.SmallCensus), graphwrite.Options{})
		otherIsDown.State(server)
	}
	addCampaign(mainIsDown, storetest.CampaignOf(kept, kept, "9", "10"))
	down.Kill()

	for i, f := range []*storetest.Fixture{mainIsDown, otherIsDown, sharded(t, down.Conn, up, kept)} {
		if err := f.Store.DB.PingServer(t.Context(), lost); !errors.Is(err, game.ErrUnavailable) {
			t.Errorf("store %d: a ping of the database that is down gave %v", i, err)
		}
		if _, err := f.Store.Servers.Get(neo.WithRetryTime(t.Context(), 0), lost); !errors.Is(err, game.ErrUnavailable) {
			t.Errorf("store %d: a server whose database is down gave %v", i, err)
		}
		if err := errors.Join(f.Store.DB.PingServer(t.Context(), kept), f.Store.Writer.Repair(t.Context(), kept)); err != nil {
			t.Errorf("store %d: %v", i, err)
		}
		f.Sync(kept, logtest.Parse(t, storetest.OneMoreRow), graphwrite.Options{})
		f.Publish(kept, 1, storetest.Giving(storetest.SampleResults("10"), ""))
		f.Forget(kept, fmt.Sprint("stranger", i), func(*game.Results) {})
		if parts, err := f.Store.Outreach.Campaigns(t.Context(), kept); len(parts) != 1 || !errors.Is(err, game.ErrUnavailable) {
			t.Errorf("store %d: got %d parts of a campaign, with %v", i, len(parts), err)
		}
	}
	if got := mainIsDown.Store.Servers.Assigned(t.Context()); len(got) != 1 || got[0].Name != kept || got[0].Unreachable != "" {
		t.Errorf("with the main database down, the others hold %+v", got)
	}
	if got := otherIsDown.Store.Servers.Assigned(t.Context()); len(got) != 1 || got[0].Name != lost || got[0].Unreachable == "" {
		t.Errorf("a database that is down holds %+v", got)
	}
}
