package graphwrite_test

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/erase"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

var onlyAppend = graphwrite.Options{OnlyAppend: true}

func events(t *testing.T, rows string) *game.Log {
	t.Helper()
	return logtest.Parse(t, "time,player,guild,event\n"+rows)
}

// appendingServer has the small census, and a first event that leaves its tail in the fixture's store.
func appendingServer(f *storetest.Fixture, t *testing.T) string {
	t.Helper()
	return f.Server(logtest.Parse(t, storetest.SmallCensus), events(t, "2024-03-02 12:00,first,0,join"))
}

func TestEventsAppendedAtOnceByTwoStoresGiveTheGraphOfTheWhole(t *testing.T) {
	f, other := storetest.New(t), storetest.New(t)
	r, log := storetest.RandomLog(2)
	server, start := f.Server(log.Clone()), log.Clone()
	var group sync.WaitGroup
	var mu sync.Mutex
	added := 0
	for client := range 6 {
		store := []*storetest.Fixture{f, other}[client%2].Store
		var own []*game.Log
		for range 5 {
			event := logtest.RandomEvent(r, start)
			own = append(own, event, event.Clone())
			for row := range event.All(game.Events) {
				log.Add(game.Events, log.Translate(row, event.Text))
			}
		}
		group.Go(func() {
			for _, event := range own {
				report, err := store.Writer.Sync(t.Context(), server, event, graphwrite.Options{})
				if err != nil {
					t.Error(err)
					return
				}
				mu.Lock()
				added += report.Kinds[0].New
				mu.Unlock()
			}
		})
	}
	group.Wait()
	whole := f.Server(start)
	if want := f.Sync(whole, log, graphwrite.Options{}); added != kindOf(want, game.Events).New {
		t.Errorf("the calls reported %d new rows, and the whole log %+v", added, want.Kinds)
	}
	f.ExpectDump(server, f.Dump(whole))
	expectSameRows(f, server, whole)

	f.Sync(server, &game.Log{}, graphwrite.Options{Rebuild: true})
	f.ExpectDump(server, f.Dump(whole))
}

func kindOf(report game.SyncReport, kind game.Kind) game.KindReport {
	for _, k := range report.Kinds {
		if k.Kind == kind {
			return k
		}
	}
	return game.KindReport{}
}

func expectSameRows(f *storetest.Fixture, server, other string) {
	f.T.Helper()
	var states [2]game.Server
	var days [2][]game.DayRecord
	for i, name := range []string{server, other} {
		var err error
		if states[i], err = f.Store.Servers.Get(f.T.Context(), name); err != nil {
			f.T.Fatal(err)
		}
		h, _, err := f.Store.Histories.Load(f.T.Context(), name, new(states[i].LastDay()+1))
		if err != nil {
			f.T.Fatal(err)
		}
		days[i] = h.Days
	}
	if diff := cmp.Diff(fmt.Sprint(days[1]), fmt.Sprint(days[0])); diff != "" || states[0].Rows != states[1].Rows {
		f.T.Errorf("%d rows, want %d: %s", states[0].Rows, states[1].Rows, diff)
	}
}

func TestAnAppendIsReportedAndTellsServicesWhatChanged(t *testing.T) {
	f := storetest.New(t)
	server := appendingServer(f, t)
	before, _ := f.Store.Servers.Get(t.Context(), server)
	f.Sync(server, events(t, "2024-03-02 13:00,10,blue,join"), onlyAppend)
	report := f.Sync(server, events(t, "2024-03-02 13:00,10,blue,join\n2024-03-02 12:30,late,blue,join"), onlyAppend)
	if k := report.Kinds[0]; k.New != 1 || k.Repeated != 1 || report.Graph != (game.Totals{Players: 4, Guilds: 3, Stints: 6, Quits: 2, Ties: 1}) {
		t.Errorf("the report is %+v", report)
	}
	after, _ := f.Store.Servers.Get(t.Context(), server)
	changes, err := f.Store.Rows.ChangesBetween(t.Context(), server, before.Revision, after.Revision)
	if err != nil || changes == nil || changes.Players["10"].Guild != "blue" || !cmp.Equal(changes.GuildSizes, map[string]int{"0": 1, "blue": 2}) {
		t.Fatalf("the changes are %+v, with %v", changes, err)
	}

	for _, rows := range []string{"2024-03-02 09:05,10,0,leave", "2024-03-03 08:00,10,blue,leave", "2024-03-02 14:00,,blue,disband"} {
		if _, err := f.Store.Writer.Sync(t.Context(), server, events(t, rows), onlyAppend); !errors.Is(err, graphwrite.ErrNeedsReplay) {
			t.Errorf("%s: %v", rows, err)
		}
	}
	f.Sync(server, events(t, "2024-03-02 14:00,,blue,disband"), graphwrite.Options{})
	after, _ = f.Store.Servers.Get(t.Context(), server)
	if changes, err := f.Store.Rows.ChangesBetween(t.Context(), server, before.Revision, after.Revision); changes != nil || err != nil {
		t.Errorf("across a replay the changes are %+v, with %v", changes, err)
	}
}

func TestTheHistoryOfSyncsShowsAppendsAndJoinsALongFeedOfThem(t *testing.T) {
	for commits, wantAfterSync := range map[int]string{3: "[1 1 1]", 101: "[101]"} {
		f := storetest.New(t)
		server := appendingServer(f, t)
		const earlier = 2
		newRows := func() (counts []int) {
			history, err := f.Store.Rows.SyncHistory(t.Context(), server, 1000)
			if err != nil {
				t.Fatal(err)
			}
			for _, report := range history[earlier:] {
				if added := kindOf(report, game.Events).New; added > 0 {
					counts = append(counts, added)
				}
			}
			return counts
		}
		for i := range commits {
			f.Sync(server, events(t, fmt.Sprintf("2024-03-02 13:00,p%d,blue,join", i)), onlyAppend)
		}
		if got := newRows(); len(got) != commits {
			t.Errorf("%d commits are shown as %v", commits, got)
		}
		f.Sync(server, &game.Log{}, graphwrite.Options{})
		if got := fmt.Sprint(newRows()); got != wantAfterSync {
			t.Errorf("after a sync, %d commits are shown as %s, want %s", commits, got, wantAfterSync)
		}
	}
}

func TestAppendedEventsAreBackedUpReplacedAndErased(t *testing.T) {
	f := storetest.New(t)
	server := appendingServer(f, t)
	without := f.Dump(server)
	join := func() game.SyncReport {
		return f.Sync(server, events(t, "2024-03-02 13:00,ann,blue,join"), graphwrite.Options{})
	}
	replace := &pages.Replacement{Kind: game.Events, Span: game.Span{From: logtest.At("2024-03-02 13:00"), To: logtest.At("2024-03-03 00:00")}}

	join()
	with := f.Dump(server)
	f.Sync(server, &game.Log{}, graphwrite.Options{Replace: replace})
	f.ExpectDump(server, without)

	f.Sync(server, events(t, "2024-03-02 12:00,first,0,join"), graphwrite.Options{})
	f.Sync(server, events(t, "2024-03-02 13:00,ann,blue,join"), onlyAppend)
	var backup bytes.Buffer
	if err := f.Store.Backups.Write(t.Context(), &backup, []string{server}); err != nil {
		t.Fatal(err)
	}
	f.Sync(server, events(t, "2024-03-02 14:00,bob,blue,join"), onlyAppend)
	if err := f.TryRestore(backup.Bytes()); err != nil {
		t.Fatal(err)
	}
	f.ExpectDump(server, with)

	join()
	f.Sync(server, events(t, "2024-03-02 15:00,ann,0,join"), onlyAppend)
	f.Erase(server, erase.Subject{Player: "ann"})
	join()
	if report := f.Sync(server, events(t, "2024-03-02 16:00,ann,0,join"), onlyAppend); report.Forgotten != 1 {
		t.Errorf("the report is %+v", report)
	}
	f.Expect(server, `MATCH (p:Player {server: $s, id: 'ann'}) RETURN count(p)`, "0")
	f.Expect(server, `MATCH (b:_Blob {server: $s}) WHERE b.name STARTS WITH 'journal/' RETURN count(b)`, "0")
}

func TestAFullJournalIsTrimmedAndLosesNoRow(t *testing.T) {
	f := storetest.New(t)
	f.Store.Writer.SetJournalLimit(6)
	server, rows := appendingServer(f, t), "2024-03-02 12:00,first,0,join"
	for i := range 9 {
		row := fmt.Sprintf("2024-03-02 13:0%d,new%[1]d,0,join", i)
		f.Sync(server, events(t, row), graphwrite.Options{})
		rows += "\n" + row
	}
	// The sixth entry folds all but two. A later call may fall back on a sync while the fold has the lease, which folds the rest.
	if names, err := blob.Names(t.Context(), f.Store.DB, server, "journal/"); len(names) > 5 || err != nil {
		t.Errorf("the journal has %d entries: %v", len(names), err)
	}
	whole := f.Server(logtest.Parse(t, storetest.SmallCensus), events(t, rows))
	expectSameRows(f, server, whole)
	f.ExpectDump(server, f.Dump(whole))
}
