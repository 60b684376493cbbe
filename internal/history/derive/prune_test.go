package derive_test

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/testkit/logtest"
)

func TestPruningChangesNoPlayerAndNoTieThatIsKept(t *testing.T) {
	removed := 0
	rapid.Check(t, func(rt *rapid.T) {
		kinds := rapid.SliceOfN(rapid.SampledFrom(game.Kinds()), 0, 3).Draw(rt, "kinds")
		log := logtest.Random(rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), 6, 200, append(kinds, game.Census)...)
		archive, rules := pagesOf(t, log), randomRules(rt)
		rules.PrunedBefore = derive.FirstDayToKeep(archive.Keys(), 3)
		want := replay(t, log, rules)

		changes, err := derive.Prune(t.Context(), archive, rules)
		if err != nil {
			rt.Fatal(err)
		}
		for _, change := range changes {
			removed += change.Removed
		}
		got, err := derive.Replay(t.Context(), archive, rules, derive.Checkpoint{}, math.MaxInt)
		if err != nil {
			rt.Fatal(err)
		}
		byID := cmpopts.SortSlices(func(a, b derive.Player) bool { return a.ID < b.ID })
		if diff := cmp.Diff(want.Players, got.Players, byID) + cmp.Diff(tiesOf(want), tiesOf(got)); diff != "" {
			rt.Fatal(diff)
		}
	})
	if removed == 0 {
		t.Error("nothing was ever pruned")
	}
}

var displaced = regexp.MustCompile(` \(until .*?\)`)

// withoutRevivals leaves out a player's joins of guilds that merge or disband, since such a join alone may show that the id is in use again.
func withoutRevivals(log *game.Log, player string) *game.Log {
	ended := map[game.Word]bool{}
	logtest.Filter(log, func(_ game.Kind, r game.Row) bool {
		ended[r.Guild] = ended[r.Guild] || log.Text(r.Label) == game.EventMerge || log.Text(r.Label) == game.EventDisband
		return true
	})
	return logtest.Filter(log, func(_ game.Kind, r game.Row) bool {
		return log.Text(r.Player) != player || log.Text(r.Label) != game.EventJoin || !ended[r.Guild]
	})
}

func TestErasingAPlayerLeavesTheOthersStintsAsTheyWere(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		log := logtest.Random(rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), 3, 150, game.Census, game.Events, game.Rosters)
		// A rename would make "b" another's id. Rosters are accepted, since doubts depend on how many members there are.
		log = logtest.Filter(log, func(_ game.Kind, r game.Row) bool { return log.Text(r.Label) != game.EventRename })
		log = withoutRevivals(log, "b")
		for day := range game.Time(4) {
			log.Add(game.RosterNotes, derive.DecisionNote(&log.Words, logtest.Start+(day-1)*game.FullDay, game.DoubtAccepted, time.Now()))
		}
		archive := pagesOf(t, log)
		if _, err := archive.Edit(t.Context(), pages.Erasing(func(id string, _ game.Time) bool { return id == "b" })); err != nil {
			rt.Fatal(err)
		}
		got, err := derive.Replay(t.Context(), archive, game.DefaultRules(), derive.Checkpoint{}, math.MaxInt)
		if err != nil {
			rt.Fatal(err)
		}
		for _, id := range got.Names.Players {
			if id == "b" {
				rt.Fatal("the player is still there")
			}
		}
		want := replay(t, log, game.DefaultRules())
		if slices.ContainsFunc(slices.Concat(want.Days, got.Days), func(d derive.Day) bool { return len(d.Noticed) > 0 }) {
			rt.Skip("whether a small guild looks renamed depends on each member")
		}
		// Whether a dead guild's id has been used again may rest on the erased player's join alone.
		sameID := cmpopts.AcyclicTransformer("id", func(stint string) string { return displaced.ReplaceAllString(stint, "") })
		if diff := cmp.Diff(stintsOf(want), stintsOf(got), sameID); diff != "" {
			rt.Fatal(diff)
		}
	})
}
