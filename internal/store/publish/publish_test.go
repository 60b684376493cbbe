package publish_test

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

const (
	scored  = `MATCH (p:Scored {server: $s}) RETURN p.id, p.run`
	current = `MATCH (:Server {server: $s})-[:CURRENT_RUN]->(r) RETURN r.id, r.state`
	damage  = `MATCH (:Player {server: $s, id: '9'})-[m:MEMBER_OF]->({id: '0'}) RETURN m.damage_caused`
)

func TestARunIsStoredWholeAndCopiedToTheNodes(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	run := f.Publish(server, 0, storetest.Giving(storetest.SampleResults("9"), ""))

	f.Expect(server, `MATCH (p:Scored {server: $s}) RETURN p{.*, server: null, guild: null, first_seen: null, last_seen: null, last_played: null, history_cutoffs: null}`,
		"{clustering=0 damage_if_quit=2 damage_inferred=false embedding=[0.5 -1] expected_damage=0.5 "+
			"history_damage_if_quit=[2] history_lapse_from_day=[1] history_lapse_risk=[0.125] history_quit_risk=[0.25] history_runs=[1] history_value_at_risk=[0.75] id=9 lapse_reason_codes=[] lapse_reasons=[] lapse_risk=0.125 level=6 quit_risk=0.25 "+
			"reason_codes=[why] reasons=[Because.] recommended=[0] run=1 tags=[] unknown_reasons=[] unknown_scores=[] value_at_risk=0.75 weighted_degree=0}")
	f.Expect(server, `MATCH (:Player {server: $s, id: '9'})-[r:FOLLOWED]->(b) RETURN b.id, properties(r)`, "10 {at=2024-03-02T09:00:00Z blame=1 guild=0 inferred=false}")
	f.Expect(server, damage, "1.5")

	stored, err := f.Store.Runs.Results(t.Context(), server, "")
	if diff := cmp.Diff(storetest.SampleResults("9"), stored); diff != "" || err != nil {
		t.Error(diff, err)
	}
	record, err := f.Store.Runs.Get(t.Context(), server, "")
	if diff := cmp.Diff(run, record); diff != "" || err != nil {
		t.Error(diff, err)
	}

	// A later sync rewrites the player's stints, and must keep what the run gave them.
	f.Sync(server, logtest.Parse(t, "time,player,guild,event\n2024-03-02 12:00,9,other,join"), graphwrite.Options{})
	f.Expect(server, damage, "1.5")
}

func withoutHistory(dump []string) []string {
	history := regexp.MustCompile(`history_\w+=\[[^\]]*\] `)
	return slices.Sorted(slices.Values(lists.Map(dump, func(line string) string { return history.ReplaceAllString(line, "") })))
}

func TestScoresThatNoLongerApplyAreRemovedAndARestoreBringsThemBack(t *testing.T) {
	f := storetest.New(t)
	server, other := f.Server(logtest.Parse(t, storetest.SmallCensus)), f.Server(logtest.Parse(t, storetest.SmallCensus))
	f.Publish(server, 0, storetest.Giving(storetest.SampleResults("9"), ""))
	first := f.Dump(server)
	f.Publish(server, 0, storetest.Giving(storetest.SampleResults("10"), ""))
	for range 2 {
		f.Publish(other, 0, storetest.Giving(storetest.SampleResults("10"), ""))
	}
	if diff := cmp.Diff(withoutHistory(f.Dump(other)), withoutHistory(f.Dump(server))); diff != "" {
		t.Fatal(diff)
	}

	if _, err := f.Store.Publisher.Republish(t.Context(), server, "1", nil); err != nil {
		t.Fatal(err)
	}
	f.ExpectDump(server, first)
	f.Expect(server, `MATCH (r:Run {server: $s}) RETURN r.id, r.state`, "1 published", "2 superseded")
}

func TestAHeldOrBrokenRunPublishesNothingAndPruningSparesTheCurrentOne(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	f.Publish(server, 1, storetest.Giving(storetest.SampleResults("9"), ""))
	for range 2 {
		f.Publish(server, 1, storetest.Giving(storetest.SampleResults("10"), "a shard is missing"))
	}
	broken := storetest.SampleResults("10")
	broken.Players[0].LapseRisk = math.NaN()
	if _, err := f.TryPublish(t.Context(), server, 1, storetest.Giving(broken, "")); err == nil {
		t.Error("a NaN was published")
	}
	f.Expect(server, scored, "9 1")
	f.Expect(server, `MATCH (r:Run {server: $s}) RETURN r.id, r.state`, "1 published", "3 held")
	f.Expect(server, `MATCH (b:_Blob {server: $s}) WHERE b.name STARTS WITH 'run/2' RETURN count(b)`, "0")
}

func TestACrashWhileCopyingScoresIsRepaired(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	f.Publish(server, 0, storetest.Giving(storetest.SampleResults("9"), ""))
	if _, err := f.TryPublish(storetest.StopAt(t, "writing scores", 1), server, 0, storetest.Giving(storetest.SampleResults("10"), "")); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	f.Expect(server, scored, "10 2", "9 1")
	if err := f.Store.Writer.Repair(t.Context(), server); err != nil {
		t.Fatal(err)
	}
	f.Expect(server, scored, "10 2")
	f.Expect(server, damage, "<nil>")
}

func TestARunThatStallsCannotOverwriteANewerOne(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	_, err := f.TryPublish(t.Context(), server, 0, func(ctx context.Context) (game.Run, *game.Results, error) {
		f.Rows(server, `MATCH (l:_Lease {server: $s, name: 'run'}) SET l.expires = 0`)
		f.Publish(server, 0, storetest.Giving(storetest.SampleResults("10"), ""))
		return storetest.Giving(storetest.SampleResults("9"), "")(ctx)
	})
	if err == nil || !strings.Contains(err.Error(), "another took over") {
		t.Errorf("got %v", err)
	}
	f.Expect(server, current, "1 published")
	f.Expect(server, scored, "10 1")
}
