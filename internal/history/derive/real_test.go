package derive_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/testkit/reallogs"
)

type totals struct {
	Players, Guilds, Stints, Quits, Ties int
	Minutes                              float64
}

func totalsOf(h *game.History) totals {
	sum := totals{Players: len(h.Players), Guilds: len(h.Guilds)}
	for _, day := range h.Days {
		for _, m := range day.Moves {
			if m.To != game.NoGuild {
				sum.Stints++
			}
			if m.From != game.NoGuild {
				sum.Quits++
			}
		}
		sum.Ties += len(day.Ties)
		for _, tie := range day.Ties {
			sum.Minutes += float64(tie.Minutes)
		}
	}
	return sum
}

func TestSummerCensusGivesTheReferenceCounts(t *testing.T) {
	want := totals{Players: 9861, Guilds: 273, Stints: 5603, Quits: 849, Ties: 685_249, Minutes: 51_847_680}
	if diff := cmp.Diff(want, totalsOf(reallogs.History(t, reallogs.Summer))); diff != "" {
		t.Error(diff)
	}
}

func summerPages(b *testing.B) pages.Archive {
	reallogs.Path(b, reallogs.Summer)
	log, err := reallogs.Read(b.Context(), reallogs.Summer)
	if err != nil {
		b.Fatal(err)
	}
	pages := pages.Archive{}
	if _, err := pages.Merge(b.Context(), log, nil); err != nil {
		b.Fatal(err)
	}
	return pages
}

// BenchmarkSummerTies times readings in memory to ties.
func BenchmarkSummerTies(b *testing.B) {
	find, err := derive.CensusTies(summerPages(b), game.DefaultRules())
	var ties int
	for err == nil && b.Loop() {
		ties, err = find()
	}
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(ties), "ties")
}

// BenchmarkSummerHistory times compressed pages to finished days: stints, hours and coverage too.
func BenchmarkSummerHistory(b *testing.B) {
	pages := summerPages(b)
	var h *game.History
	var err error
	for b.Loop() {
		if h, err = derive.History(b.Context(), pages, game.DefaultRules(), game.Never); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(totalsOf(h).Ties), "ties")
}

func TestOneDayInItsOriginalLayoutGivesTheReferenceTies(t *testing.T) {
	if got := totalsOf(reallogs.History(t, reallogs.OneDay)).Ties; got != 11_719 {
		t.Errorf("got %d ties, want 11719", got)
	}
}

func TestTheCapitalsLookIdleIfTheyAreNotListed(t *testing.T) {
	reallogs.Path(t, reallogs.Summer)
	log, err := reallogs.Read(t.Context(), reallogs.Summer)
	if err != nil {
		t.Fatal(err)
	}
	rules := game.DefaultRules()
	// Under other names, the built-in list does not know them.
	log.Edit(func(_ game.Kind, row *game.Row, text func(game.Word) string) bool {
		if row.Zone != game.Blank {
			row.Zone = log.Word(text(row.Zone) + " 2")
		}
		return true
	})
	var report game.SyncReport
	derive.Diagnose(&report, replay(t, log, rules), log.Extent(game.Census))
	if diff := cmp.Diff([]string{"Orgrimmar 2", "Shattrath City 2"}, report.IdleLooking); diff != "" {
		t.Error(diff)
	}
}

// quitsByComparing lists, by day and id, the members who are not in their guild on the next daily roster, although the guild is.
func quitsByComparing(log *game.Log) map[string]bool {
	want := map[string]bool{}
	var before map[game.Word]game.Word
	for _, key := range log.Pages() {
		if key.Kind != game.Rosters {
			continue
		}
		now, guilds := map[game.Word]game.Word{}, map[game.Word]bool{}
		for _, r := range log.Page(key) {
			now[r.Player], guilds[r.Guild] = r.Guild, true
		}
		for p, g := range before {
			if now[p] != g && guilds[g] {
				want[key.Day.String()+log.Text(p)] = true
			}
		}
		before = now
	}
	return want
}

func TestTheRealRostersKeepEveryQuitAndRaiseNoAlarm(t *testing.T) {
	for _, files := range [][]string{
		{reallogs.TravianRosters}, {"grepolis-2026/rosters.csv.gz"}, {"travian-2025/rosters.csv.gz", "travian-2025/interactions.csv.gz"},
	} {
		reallogs.Path(t, files[0])
		log, err := reallogs.Read(t.Context(), files...)
		if err != nil {
			t.Fatal(err)
		}
		want, got := quitsByComparing(log), map[string]bool{}
		h := historyOf(t, log)
		for _, day := range h.Days {
			for _, m := range day.Moves {
				if m.Reason == game.Left {
					got[day.Day.String()+h.Players[m.Player]] = true
				}
			}
			if day.Unconfirmed > 0 || len(files) > 1 && day.Coverage < 0.9 {
				t.Errorf("%s, %s: %d members unconfirmed, coverage %v", files[0], day.Day, day.Unconfirmed, day.Coverage)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
			t.Errorf("%s: %s", files[0], diff)
		}
	}
}

func TestNoGuildOfTheRealCensusesLooksRenamed(t *testing.T) {
	for _, file := range []string{reallogs.Summer, reallogs.Winter} {
		for _, day := range reallogs.History(t, file).Days {
			if len(day.Renames) > 0 {
				t.Errorf("%s, %s: %+v", file, day.Day, day.Renames)
			}
		}
	}
}
