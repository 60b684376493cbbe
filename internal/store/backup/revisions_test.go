package backup_test

import (
	"errors"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

func TestAServersRevisionRisesThroughARestoreAndADrop(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	file, last := f.Backup(server), f.State(server).Revision
	expectRise := func(after string) {
		t.Helper()
		now := f.State(server).Revision
		if now <= last {
			t.Errorf("after %s the revision is %d, and it was %d", after, now, last)
		}
		last = now
	}
	f.Sync(server, logtest.Parse(t, storetest.OneMoreRow), graphwrite.Options{})
	expectRise("a sync")
	f.Restore(file)
	expectRise("a restore")
	if err := f.Store.Upkeep.Drop(t.Context(), server); err != nil {
		t.Fatal(err)
	}
	if err := f.Store.Upkeep.Drop(t.Context(), server); !errors.Is(err, game.ErrNotFound) {
		t.Errorf("a second drop gave %v", err)
	}
	f.Sync(server, logtest.Parse(t, storetest.SmallCensus), graphwrite.Options{})
	expectRise("a drop")
}

func TestARunsRevisionIdentifiesItsResults(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	// The graph does not have this player, so only the run can show that they were erased.
	published := f.Publish(server, 0, storetest.Giving(storetest.SampleResults("gone"), "")).ResultsRevision
	file := f.Backup(server)

	f.Forget(server, "stranger", func(*game.Results) {})
	if got := f.State(server).ResultsRevision; got != published {
		t.Errorf("a run that did not change went from revision %d to %d", published, got)
	}
	f.Forget(server, "gone", func(r *game.Results) { r.Players = nil })
	erased := f.State(server).ResultsRevision
	f.Restore(file)
	f.Forget(server, "gone", func(r *game.Results) { r.Players[0].ID = "another" })
	if again := f.State(server).ResultsRevision; erased == published || again == published || again == erased {
		t.Errorf("three versions of a run have revisions %d, %d and %d", published, erased, again)
	}
}
