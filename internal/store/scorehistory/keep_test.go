package scorehistory_test

import (
	"slices"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/store/scorehistory"
	"guildgraph/internal/testkit/logtest"
)

func TestAYearOfRunsIsThinnedToHalfAYear(t *testing.T) {
	monday := logtest.At("2024-01-01 00:00")
	// The last run ends a Sunday. 30 days touch 5 weeks, which leaves 21 more.
	for every, want := range map[game.Time]int{game.Hour: 10 + 29 + 21, game.FullDay: 30 + 21} {
		var kept []scorehistory.Run
		end := monday + 52*7*game.FullDay
		for n, cutoff := 1, monday+every; cutoff <= end; n, cutoff = n+1, cutoff+every {
			kept = scorehistory.Keep(append(kept, scorehistory.Run{Number: n, Cutoff: cutoff}), n, game.Calendar{})
		}
		if first, last := kept[0].Cutoff, kept[len(kept)-1].Cutoff; len(kept) != want || first != end-25*7*game.FullDay || last != end {
			t.Errorf("a run every %v days leaves %d, from %s to %s; want %d", every.Days(), len(kept), first, last, want)
		}
		backdated := scorehistory.Run{Number: 10_000, Cutoff: monday}
		if !slices.Contains(scorehistory.Keep(append(kept, backdated), backdated.Number, game.Calendar{}), backdated) {
			t.Error("the current run is dropped for its early cutoff")
		}
	}
}
