package learn

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/timeline"
)

func expectActivities(t *testing.T, b *historytest.Builder, want ...string) {
	t.Helper()
	h := b.History()
	finder := newLapseFinder(h)
	state, err := timeline.Sweep(t.Context(), h, DefaultOptions().graphSettings(), func(s *timeline.State) error { finder.observe(s); return nil })
	if err != nil {
		t.Fatal(err)
	}
	got := lists.Map(finder.activities(h, state), func(a game.Activity) string {
		return fmt.Sprintf("%s hours %v zones %v lapses %d returns %d unknown %v", a.ID, a.UsualHours, a.UsualZones, a.Lapses, a.Returns, slices.Sorted(maps.Keys(a.Unknown)))
	})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLapsesReturnsAndHabitsOfACensus(t *testing.T) {
	b := historytest.New(50)
	// Ann is unseen for 13 days, then 14, then 15. Her morning is over 28 days ago.
	for _, day := range []int{0, 14} {
		b.Play(day, "ann", "Hill", 600, 12)
	}
	b.Play(29, "ann", "Cave", 120, 22)
	b.Play(45, "ann", "Cave", 120, 22)
	b.Play(46, "ann", "Lake", 75, 21)
	b.Play(47, "ann", "Bog", 15, 9)
	b.Play(35, "bob", "Cave", 60, 10)
	b.Play(36, "cat", "Orgrimmar", 60, 10)
	b.Play(2, "dan", "Cave", 60, 10)
	b.Day(3).Transfers = []game.Transfer{{Time: historytest.At(3), Player: b.Player("dan"), Out: true}}
	expectActivities(t, b,
		"ann hours [20 21] zones [Cave Lake] lapses [14 29] returns [29 45] unknown []",
		"bob hours [] zones [] lapses [35] returns [] unknown []",
		"cat hours [9] zones [] lapses [] returns [] unknown [usual_zones]",
		"dan hours [] zones [] lapses [] returns [] unknown [stage]")
}

func TestAnOutageIsNoLapse(t *testing.T) {
	b := historytest.New(22)
	b.Play(0, "ann", "Cave", 60, 10)
	b.Play(21, "ann", "Cave", 60, 10)
	for day := 1; day < 20; day++ {
		b.Day(day).Coverage = 0
	}
	expectActivities(t, b, "ann hours [9] zones [Cave] lapses [] returns [] unknown [stage]")
}

func TestRostersShowLapsesOnlyThroughPortraitsThatChange(t *testing.T) {
	b := historytest.New(20)
	for day := range 20 {
		b.List(day, "ann")
	}
	expectActivities(t, b, "ann hours [] zones [] lapses [] returns [] unknown [lapsed stage usual_hours usual_zones]")
	for _, day := range []int{0, 1, 18} {
		b.Describe(day, "ann", "attr_points", fmt.Sprint(100+day))
	}
	expectActivities(t, b, "ann hours [] zones [] lapses [1] returns [18] unknown [stage usual_hours usual_zones]")
}
