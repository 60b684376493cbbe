package absence_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"guildgraph/game"
	"guildgraph/learn/internal/absence"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/timeline"
)

// world plays out players who each play with one chance a day, and stop for good with another.
func world(days, players int, plays, stops float64) *game.History {
	random, b := rand.New(rand.NewPCG(1, 2)), historytest.New(days)
	stopped := make([]bool, players)
	for day := range days {
		for p := range players {
			if stopped[p] = stopped[p] || random.Float64() < stops; !stopped[p] && random.Float64() < plays {
				b.Play(day, strconv.Itoa(p), "zone", 60, 20)
			}
		}
	}
	return b.History()
}

func observe(t *testing.T, h *game.History) (*absence.Record, *timeline.State, *absence.Model) {
	t.Helper()
	record := absence.NewRecord()
	s, err := timeline.Sweep(t.Context(), h, timeline.DefaultSettings(), func(s *timeline.State) error {
		record.Observe(s)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	model, err := record.Fit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return record, s, model
}

func TestALogShorterThanTheSpanGivesItsChance(t *testing.T) {
	for _, stops := range []float64{0.005, 0.02} {
		record, s, model := observe(t, world(16, 3000, 0.8, stops))
		chances, sum, n := model.Silent(absence.Span{From: 7, To: 21}), 0.0, 0.0
		for _, p := range s.PlayedToday {
			sum, n = sum+chances.Of(record.Standing(s, p)), n+1
		}
		// Those who stop by the first day of the span, or on one of its next days before they play.
		if got, want := sum/n, 1-math.Pow(1-stops, 8.25); got < want/1.5 || got > want*1.5 {
			t.Errorf("where %g stop each day, the chance is %.3f, and truly %.3f", stops, got, want)
		}
	}
}

func TestALongerGapRaisesTheChance(t *testing.T) {
	_, _, model := observe(t, world(30, 500, 0.5, 0.02))
	chances := model.Silent(absence.Span{To: 14})
	for gap := float32(0); gap < 30; gap++ {
		now, later := chances.Of(absence.Standing{Gap: gap, Habit: 0.5}), chances.Of(absence.Standing{Gap: gap + 1, Habit: 0.5})
		if !(0 < now && now < later && later < 1) {
			t.Errorf("the chance is %g after %g days, and %g a day later", now, gap, later)
		}
	}
}

func TestAnOutageIsNoGap(t *testing.T) {
	b := historytest.New(10)
	for day := range 5 {
		b.Play(day, "a", "zone", 60, 20)
		b.Day(9 - day).Coverage = 0
	}
	if record, s, _ := observe(t, b.History()); record.Standing(s, 0).Gap != 0 || !record.Played(s, 0, 4, 9) || record.Played(s, 0, 5, 10) {
		t.Errorf("they stand at %+v", record.Standing(s, 0))
	}
}
