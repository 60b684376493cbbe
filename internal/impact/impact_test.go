package impact_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/impact"
	"guildgraph/internal/testkit/reallogs"
)

// quitting has 60 whole days of events, with a number of quits on each.
func quitting(quits func(day int) int) *game.History {
	h := &game.History{Names: game.Names{Players: []string{"a"}}}
	for d := range 60 {
		h.Days = append(h.Days, game.DayRecord{
			Day: game.Day(d), Coverage: 1, Known: game.Known{Kinds: game.KindSet(0).With(game.Events)},
			Moves: slices.Repeat([]game.Move{{To: game.NoGuild, Reason: game.Left}}, quits(d)),
		})
	}
	return h
}

func TestAChangeIsFoundAndAWeekendOrAnOutageIsNone(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	usual := func(day int) int { return 20 + 20*(day%7/5) + r.IntN(8) }
	outage := quitting(func(day int) int { return usual(day) * (1 + map[int]int{41: -1, 42: -1, 43: 2}[day]) })
	outage.Days[41].Coverage, outage.Days[42].Coverage = 0, 0
	for want, histories := range map[string][]*game.History{
		"usual":  {quitting(usual), outage},
		"higher": {quitting(func(day int) int { return usual(day) * (1 + day/40) })},
		"lower":  {quitting(func(day int) int { return usual(day) / (1 + 2*(day/40)) })},
	} {
		for _, h := range histories {
			got, err := impact.Of(h, 40, 7, "")
			if err != nil || got.Effects[0].Verdict != want || got.Effects[1].Verdict != "unknown" || got.Effects[1].Observed != nil {
				t.Errorf("want %s, got %+v, %v", want, got.Effects, err)
			}
		}
	}
}

// The claim is 5%. A real game has real events too, so some more are allowed.
func TestOrdinaryDatesOfTheRealLogsRarelyShowAChange(t *testing.T) {
	var compared, changed int
	for _, files := range [][]string{{reallogs.Summer}, {reallogs.TravianRosters, reallogs.TravianInteractions}, reallogs.Travian2025, reallogs.Grepolis} {
		h := reallogs.History(t, files...)
		for _, day := range h.Days[1:] {
			got, err := impact.Of(h, day.Day, impact.DefaultDays, "")
			if err != nil {
				t.Fatal(err)
			}
			for _, effect := range got.Effects {
				if effect.Verdict != "unknown" {
					compared++
				}
				if effect.Verdict == "higher" || effect.Verdict == "lower" {
					changed++
				}
			}
		}
		t.Logf("with %s: %d changes in %d comparisons", files[0], changed, compared)
	}
	if compared == 0 || float64(changed) > 0.1*float64(compared) {
		t.Errorf("%d of %d comparisons show a change", changed, compared)
	}
}
