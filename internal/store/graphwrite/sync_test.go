package graphwrite_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/graphread"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
	"guildgraph/internal/testkit/neotest"
)

func TestAStintNamesTheNextGuildOnceThereIsOne(t *testing.T) {
	f := storetest.New(t)
	const stints = `MATCH (:Player {server: $s, id: 'ann'})-[m:MEMBER_OF]->(g) RETURN g.id, coalesce(m.next_guild, '-')`
	before, join := "join 1 10:00 ann=red; leave 2 10:00 ann=red", "join 20 10:00 ann=blue"
	f.Expect(f.Server(logtest.Script(before)), stints, "red -")
	f.Expect(f.Server(logtest.Script(before), logtest.Script(join), logtest.Script("rename_guild 30 10:00 blue=navy")), stints, "navy -", "red navy")
}

func TestRenamesMergesTransfersAndPurchasesReachTheGraph(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Script("join 1 10:00 a=g b=h c=h d=g; join 1 11:00 e=g f=g; buy 2 10:00 a=99.99; join 9 10:00 i=g"))
	report := f.Sync(server, logtest.Script("rename 10 10:00 a=z; buy 10 11:00 z=4.99; transfer 10 10:00 c=eu2; merge 11 10:00 h=g; rename_guild 12 10:00 g=k"), graphwrite.Options{})
	if report.Graph.Quits != 0 {
		t.Errorf("%d quits", report.Graph.Quits)
	}
	f.Expect(server, storetest.AllStints, "b h merged", "b k -", "c h transferred", "d k -", "e k -", "f k -", "i k -", "z k -")
	f.Expect(server, `MATCH (p:Player {server: $s, id: 'z'})-[:ACTIVE_ON]->(d) RETURN p.former_ids, p.spend, p.purchases, d.date`, "[a] 104.98 2 2024-03-01")
	f.Expect(server, `MATCH (p:Player {server: $s, id: 'c'}) RETURN p.transferred_to`, "eu2")
	f.Expect(server, `MATCH (g:Guild {server: $s}) WHERE g.id IS NOT NULL RETURN g.id, g.merged_into, g.former_ids`, "h k <nil>", "k <nil> [g]")
}

func TestTheUserSettlesADoubtfulRoster(t *testing.T) {
	f := storetest.New(t)
	server, day := f.Server(logtest.Script("rosters 1 00:00 a=g b=g c=g; rosters 2 00:00 x=h")), game.PageDay(logtest.Start)+1
	if doubts, err := f.Store.Writer.RosterDoubts(t.Context(), server); err != nil || len(doubts) != 1 || doubts[0].Outcome != game.DoubtOpen {
		t.Fatalf("got %+v and %v", doubts, err)
	}
	for _, accept := range []bool{true, false} {
		if _, err := f.Store.Writer.SettleRosters(t.Context(), server, day, accept); err != nil {
			t.Fatal(err)
		}
		f.Expect(server, storetest.AllStints, map[bool][]string{
			true: {"a g disbanded", "b g disbanded", "c g disbanded", "x h -"}, false: {"a g -", "b g -", "c g -"},
		}[accept]...)
	}
	if _, err := f.Store.Writer.SettleRosters(t.Context(), server, day+1, true); !errors.Is(err, game.ErrNotFound) {
		t.Errorf("a day with no roster: %v", err)
	}
}

func TestEveryKindLandsUnderItsPublicNames(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus,
		"time,player,other,kind,weight\n2024-03-01 12:00,9,10,trade,2\n2024-03-01 13:00,9,10,trade,0.5\n2024-03-01 13:00,9,9,trade,1",
		"time,guild,player,rank\n2024-03-01 11:00,0,10,leader\n2024-03-01 11:00,0,9,",
		"player,other,intimacy\n9,007,0.5",
		"player,name,ltv\n007,Bond,12.5",
		"guild,name,capacity,open,classes\n0,Zero,40,yes,mage|rogue",
	))
	f.ExpectDump(server, []string{
		"[Day] {coverage=0.0139 date=2024-03-02 play_days=1}",
		"[Day] {coverage=0.0208 date=2024-03-01 play_days=1}",
		"[Guild] {capacity=40 classes=[mage rogue] id=0 name=Zero open=true size=1}",
		"[Guild] {id='}) DELETE p // size=1}",
		"[Player] {attr_ltv=12.5 id=007 name=Bond}",
		"[Player] {first_seen=2024-03-01T10:00:00Z guild='}) DELETE p // id=9 last_played=2024-03-02T09:10:00Z last_seen=2024-03-02T09:10:00Z level=6}",
		"[Player] {first_seen=2024-03-01T10:00:00Z guild=0 id=10 last_played=2024-03-01T10:20:00Z last_seen=2024-03-01T10:20:00Z level=7}",
		"[Server] {blanks_to_quit=3 complete_until=2024-03-02T09:20:00Z day_start_hour=0 idle_zones=[Dalaran Darnassus Ironforge Orgrimmar " +
			"Shattrath City Silvermoon City Stormwind City The Exodar Thunder Bluff Undercity] interval_minutes=10 partial_rosters=false tie_minutes=25 time_zone=UTC}",
		"007 FRIEND_OF 9 {intimacy=0.5}",
		"10 ACTIVE_ON 2024-03-01 {minutes=30}",
		"10 MEMBER_OF 0 {joined=false rank=leader since=2024-03-01T10:00:00Z since_day=2024-03-01}",
		"10 PLAYED_WITH 9 {day=2024-03-01 minutes=30}",
		"9 ACTIVE_ON 2024-03-01 {minutes=30}",
		"9 ACTIVE_ON 2024-03-02 {minutes=20}",
		"9 INTERACTED 10 {count=2 day=2024-03-01 kind=trade weight=2.5}",
		"9 MEMBER_OF '}) DELETE p // {joined=true since=2024-03-02T09:10:00Z since_day=2024-03-02}",
		"9 MEMBER_OF 0 {joined=false known_at=2024-03-02T09:10:00Z next_guild='}) DELETE p // reason=left since=2024-03-01T10:00:00Z since_day=2024-03-01 until=2024-03-02T09:00:00Z until_day=2024-03-02}",
	})
	f.Expect(server, `MATCH (p:Player {server: $s, id: '10'})-[m:MEMBER_OF]->() RETURN m.since = datetime('2024-03-01T10:00:00Z')`, "true")
}

func TestADayKeepsTheBlankReadingsThatWereNotYetAQuit(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus+"\n2024-03-02 09:00,10,,cave,7\n2024-03-02 09:10,10,,cave,7\n2024-03-03 09:00,10,0,cave,7"))
	f.Expect(server, `MATCH (p:Player {server: $s})-[a:ACTIVE_ON]->(d) WHERE a.blanks IS NOT NULL RETURN p.id, d.date, a.blanks`, "10 2024-03-02 2")
	loaded, err := f.Store.Histories.LoadGraph(t.Context(), server, graphread.GraphOptions{})
	if err != nil || !slices.ContainsFunc(loaded.Days[1].Presences, func(p game.Presence) bool { return p.Blanks == 2 }) || loaded.Days[0].Known.Kinds.Has(game.Census) {
		t.Errorf("the graph gives %+v, with %v", loaded.History, err)
	}
}

func TestOverlappingShuffledPiecesGiveTheGraphOfTheWhole(t *testing.T) {
	f := storetest.New(t)
	for seed := range uint64(6) {
		r, log := storetest.RandomLog(seed)
		if seed >= 4 {
			log = logtest.DamagedRosters(r, 12)
		}
		f.ExpectDump(f.Server(logtest.Pieces(r, log, 4)...), f.Dump(f.Server(log)))
	}
}

func TestDayAfterDayGivesTheGraphOfTheWhole(t *testing.T) {
	f := storetest.New(t)
	_, log := storetest.RandomLog(1)
	tenMinutes := graphwrite.Options{Rules: func(r *game.Rules) { r.IntervalMinutes = 10 }}
	whole, daily := neotest.Server(t), neotest.Server(t)
	f.Sync(whole, log, tenMinutes)
	for day := game.PageDay(logtest.Start) - 1; day < game.PageDay(logtest.Start)+12; day++ {
		f.Sync(daily, logtest.Filter(log, func(_ game.Kind, r game.Row) bool { return game.PageDay(r.Time) == day }), tenMinutes)
	}
	f.ExpectDump(daily, f.Dump(whole))

	// One more event replays a few days, not the history.
	var replayed int64
	ctx := progress.With(t.Context(), func(step string, _, total int64) {
		if step == "deriving days" {
			replayed = total
		}
	})
	if _, err := f.Store.Writer.Sync(ctx, daily, logtest.Parse(t, "time,player,guild,event\n2024-03-12 12:00,a,new,join"), tenMinutes); err != nil || replayed != 4 {
		t.Errorf("replayed %d days, with %v", replayed, err)
	}
}

func TestSyncsAtOnceGiveTheGraphOfTheWhole(t *testing.T) {
	f := storetest.New(t)
	r, log := storetest.RandomLog(7)
	server := neotest.Server(t)
	var group sync.WaitGroup
	for _, piece := range logtest.Pieces(r, log, 3) {
		group.Go(func() {
			if _, err := f.Store.Writer.Sync(t.Context(), server, piece, graphwrite.Options{}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	f.ExpectDump(server, f.Dump(f.Server(log)))
}

func TestDeferredTiesWaitForARepairAndNotForARun(t *testing.T) {
	f := storetest.New(t)
	_, log := storetest.RandomLog(1)
	server := neotest.Server(t)
	f.Sync(server, log, graphwrite.Options{DeferTies: true})
	f.Publish(server, 0, storetest.Giving(&game.Results{}, ""))
	const filling = `MATCH (s:Server {server: $s}) RETURN s.filling IS NOT NULL, EXISTS { (:Player {server: $s})-[:PLAYED_WITH]->() }`
	f.Expect(server, filling, "true false")

	before, _ := f.Store.Servers.Get(t.Context(), server)
	if err := f.Store.Writer.Repair(t.Context(), server); err != nil {
		t.Fatal(err)
	}
	f.Expect(server, filling, "false true")
	f.ExpectDump(server, f.Dump(f.Server(log)))
	if after, _ := f.Store.Servers.Get(t.Context(), server); after.Revision != before.Revision {
		t.Error("writing the ties looks like new logs")
	}
}

func TestASyncThatIsCutShortIsFinishedByTheNextCommand(t *testing.T) {
	f := storetest.New(t)
	r, log := storetest.RandomLog(3)
	want := f.Dump(f.Server(log))
	for _, writes := range []int{1, 4, 12, 20} {
		pieces := logtest.Pieces(r, log, 2)
		server := f.Server(pieces[0])
		if _, err := f.Store.Writer.Sync(storetest.StopAt(t, "writing the graph", writes), server, pieces[1], graphwrite.Options{}); !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d writes: %v", writes, err)
		}
		if err := f.Store.Writer.Repair(t.Context(), server); err != nil {
			t.Fatal(err)
		}
		f.ExpectDump(server, want)
	}
}

func TestASyncThatStallsCannotWriteOverTheOneThatTookOver(t *testing.T) {
	f := storetest.New(t)
	r, log := storetest.RandomLog(4)
	pieces, server := logtest.Pieces(r, log, 2), neotest.Server(t)
	var once sync.Once
	stalling := progress.With(t.Context(), func(step string, _, _ int64) {
		if step == "writing the graph" {
			once.Do(func() {
				f.Rows(server, `MATCH (l:_Lease {server: $s, name: 'write'}) SET l.expires = 0`)
				f.Sync(server, pieces[1], graphwrite.Options{})
			})
		}
	})
	if _, err := f.Store.Writer.Sync(stalling, server, pieces[0], graphwrite.Options{}); err == nil || !strings.Contains(err.Error(), "another took over") {
		t.Errorf("got %v", err)
	}
	f.ExpectDump(server, f.Dump(f.Server(log)))
}

func TestReplacingUndoesAWrongLoad(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus, "player,ltv\n9,1"))
	want := f.Dump(server)
	f.Sync(server, logtest.Parse(t, "time,player,guild,zone\n2024-03-01 10:05,9,wrong,hill\n2024-03-05 10:00,stranger,wrong,hill", "player,oops\n9,1"), graphwrite.Options{})

	march := game.Span{From: logtest.At("2024-03-01 00:00"), To: logtest.At("2024-04-01 00:00")}
	f.Sync(server, logtest.Parse(t, storetest.SmallCensus), graphwrite.Options{Replace: &pages.Replacement{Kind: game.Census, Span: march}})
	f.Sync(server, logtest.Parse(t, "player,ltv\n9,1"), graphwrite.Options{Replace: &pages.Replacement{Kind: game.PlayerPortraits, Undated: true}})
	f.ExpectDump(server, want)

	history, err := f.Store.Rows.SyncHistory(t.Context(), server, 3)
	if err != nil || len(history) != 3 || history[1].Replaced == nil || history[1].Kinds[0].Removed != 2 {
		t.Errorf("got %+v and %v", history, err)
	}
}

func TestPinnedSettingsChangeOnlyByARebuild(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	const ties = `MATCH (:Player {server: $s, id: '10'})-[t:PLAYED_WITH]->() RETURN count(t)`
	longer := graphwrite.Options{Rules: func(r *game.Rules) { r.TieMinutes = 45 }}

	_, err := f.Store.Writer.Sync(t.Context(), server, &game.Log{}, longer)
	if !errors.Is(err, game.ErrInvalid) || !strings.Contains(err.Error(), "graph.tie_minutes is 25, not 45") {
		t.Errorf("got %v", err)
	}
	f.Expect(server, ties, "1")

	longer.Rebuild = true
	f.Sync(server, &game.Log{}, longer)
	f.Sync(server, logtest.Parse(t, storetest.SmallCensus), graphwrite.Options{})
	f.Expect(server, ties, "0")
}

func TestARebuildRestoresWhatWasDeletedByHand(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	want := f.Dump(server)
	f.Rows(server, `MATCH (p:Player {server: $s, id: '10'}) DETACH DELETE p`)
	f.Sync(server, &game.Log{}, graphwrite.Options{Rebuild: true})
	f.ExpectDump(server, want)
}

func TestADryRunOrARefusalWritesNothing(t *testing.T) {
	f := storetest.New(t)
	server := neotest.Server(t)
	report := f.Sync(server, logtest.Parse(t, storetest.SmallCensus), graphwrite.Options{DryRun: true})
	if want := (game.Totals{Players: 2, Guilds: 2, Stints: 3, Quits: 1, Ties: 1}); report.Graph != want || report.Kinds[0].New != 8 {
		t.Errorf("got %+v", report)
	}
	if _, err := f.Store.Writer.Sync(t.Context(), server, logtest.Parse(t, storetest.SmallCensus), graphwrite.Options{MaxCrowd: 1}); !errors.Is(err, game.ErrInvalid) {
		t.Errorf("got %v", err)
	}
	f.ExpectDump(server, nil)
	f.Expect(server, `MATCH (b:_Blob {server: $s}) RETURN count(b)`, "0")
}
