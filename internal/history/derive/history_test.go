package derive_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/testkit/logtest"
)

var sameHistory = []cmp.Option{cmpopts.IgnoreFields(game.History{}, "Calendar"), cmpopts.EquateEmpty()}

func randomRules(rt *rapid.T) game.Rules {
	rules := game.DefaultRules()
	rules.TieMinutes = 10
	rules.TimeZone = rapid.SampledFrom([]string{"UTC", "UTC", "America/New_York", "Pacific/Kiritimati"}).Draw(rt, "zone")
	rules.DayStartHour = rapid.SampledFrom([]int{0, 0, 19, 23}).Draw(rt, "hour")
	return rules
}

func TestAHistoryBeforeADayIsTheHistoryOfTheRowsBeforeIt(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		log := logtest.Random(rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), 5, 200, game.Kinds()...)
		checkCutoff(t, rt, log, randomRules(rt), 5)
	})
}

func checkCutoff(t *testing.T, rt *rapid.T, log *game.Log, rules game.Rules, days int) {
	whole, err := derive.History(t.Context(), pagesOf(t, log), rules, logtest.Start+game.Time(days+1)*game.FullDay)
	if err != nil {
		rt.Fatal(err)
	}
	day := whole.Days[rapid.IntRange(1, days-1).Draw(rt, "day")]
	past := logtest.Filter(log, func(_ game.Kind, r game.Row) bool { return r.Time < day.Start })
	want, err := derive.History(t.Context(), pagesOf(t, past), rules, day.Start)
	if err != nil {
		rt.Fatal(err)
	}
	if got := whole.Before(day.Day); !reflect.DeepEqual(want.Days, got.Days) || !cmp.Equal(want.Names, got.Names, sameHistory...) || want.Cutoff != got.Cutoff {
		rt.Fatal(cmp.Diff(want, got, sameHistory...))
	}
}

func TestResumingFromACheckpointGivesWhatAWholeReplayDoes(t *testing.T) {
	resumed := 0
	rapid.Check(t, func(rt *rapid.T) {
		log := logtest.Random(rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), 14, 250, game.Kinds()...)
		if checkResuming(t, rt, log, randomRules(rt)) {
			resumed++
		}
	})
	if resumed < 10 {
		t.Errorf("only %d checkpoints could be used", resumed)
	}
}

// checkResuming syncs 11 days and then the rest, and reports whether the checkpoint could be used.
func checkResuming(t *testing.T, rt *rapid.T, log *game.Log, rules game.Rules) bool {
	early := replay(t, logtest.Filter(log, func(_ game.Kind, r game.Row) bool { return r.Time < logtest.Start+11*game.FullDay }), rules)
	want, pages := replay(t, log, rules), pagesOf(t, log)
	maps.DeleteFunc(pages, func(key game.PageKey, _ []byte) bool { return !early.Next.Needs(key) })
	got, err := derive.Replay(t.Context(), pages, rules, early.Next, math.MaxInt)
	if errors.Is(err, derive.ErrStaleCheckpoint) {
		return false
	} else if err != nil || !got.Resumed {
		rt.Fatalf("did not resume: %v", err)
	}
	// The graph keeps the earlier sync's days before the checkpoint.
	got.Days = slices.Concat(early.Days[:len(want.Days)-len(got.Days)], got.Days)
	got.Resumed, got.Next = want.Resumed, want.Next
	if !reflect.DeepEqual(want, got) {
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			rt.Fatal(diff)
		}
	}
	return true
}

// sweeps reads one player every so many seconds, between two times of 2024-03-01.
func sweeps(from, to string, seconds int) (rows string) {
	for t := logtest.At("2024-03-01 " + from); t < logtest.At("2024-03-01 "+to); t += game.Time(seconds) * game.Second {
		rows += fmt.Sprintf("\n%s,a,g,z", t)
	}
	return rows
}

func TestCoverageAndGapsShowAnOutage(t *testing.T) {
	log := logtest.Parse(t, "time,player,guild,zone"+sweeps("00:00", "06:00", 600)+sweeps("18:00", "23:59", 600))
	r := replay(t, log, game.DefaultRules())
	if day := r.Days[0]; day.Coverage != 0.5 || day.Covered.Count() != 48 || day.Presences[0].Sessions != 2 || day.Presences[0].Minutes != 720 {
		t.Errorf("half a day gave coverage %v, %d quarter hours and %+v", day.Coverage, day.Covered.Count(), day.Presences)
	}
	var report game.SyncReport
	derive.Diagnose(&report, r, log.Extent(game.Census))
	want := []game.Gap{{From: logtest.At("2024-03-01 06:00").UTC(), To: logtest.At("2024-03-01 18:00").UTC()}}
	if diff := cmp.Diff(want, report.Gaps); diff != "" {
		t.Error(diff)
	}
	// A file that is sent again starts before the days that are replayed.
	derive.Diagnose(&report, r, game.Span{From: logtest.At("2024-02-01 00:00"), To: log.Extent(game.Census).To})
	if diff := cmp.Diff(want, report.Gaps); diff != "" {
		t.Error(diff)
	}
}

func TestTheIntervalIsTheCommonestGapInMinutes(t *testing.T) {
	for rows, want := range map[string]derive.Interval{
		sweeps("00:00", "00:01", 600):                                   {},
		sweeps("00:00", "02:00", 607) + sweeps("09:00", "10:00", 60*25): {Minutes: 10},
		sweeps("00:00", "23:00", 295):                                   {Minutes: 5, Sure: true},
	} {
		got, err := derive.FindInterval(pagesOf(t, logtest.Parse(t, "time,player,guild,zone"+rows)))
		if got != want || err != nil {
			t.Errorf("got %+v and %v, want %+v", got, err, want)
		}
	}
}

func TestALiveEventDoesNotMoveTheCutoffPastTheCensus(t *testing.T) {
	const late = "time,player,guild,event\n2024-03-09 10:00,a,g,leave"
	for want, files := range map[string][]string{
		"2024-03-02 00:00": {census("23:45,a,g; 23:55,a,g"), late},
		"2024-03-01 19:10": {census("19:00,a,g"), late},
		"2024-03-09 10:10": {late},
	} {
		h, err := derive.FromLog(t.Context(), logtest.Parse(t, files...), game.DefaultRules())
		if err != nil || h.Cutoff != logtest.At(want) {
			t.Errorf("got %v and %v, want %s", h.Cutoff, err, want)
		}
	}
}
