package timeline_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"guildgraph/game"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/timeline"
)

func TestNumbersGiveGrowthAndStalls(t *testing.T) {
	b := historytest.New(30)
	for day := range 30 {
		b.List(day, "grows", "stalls")
		b.Describe(day, "grows", "attr_points", strconv.Itoa(1<<day-1))
	}
	for day, points := range map[int]string{0: "10", 18: "50", 20: "40"} {
		b.Describe(day, "stalls", "attr_points", points)
	}
	b.Describe(0, "grows", "attr_height", "7")
	b.Describe(27, "young", "attr_points", "0")
	b.Describe(29, "young", "attr_points", "3")
	s := last(b, timeline.DefaultSettings())
	points := func(name string) timeline.Series { return s.Players[b.Player(name)].Numbers.At(s.ProgressColumn()) }

	near(t, "growth over 14 days of doubling", float64(s.Growth(points("grows"), 14)), 14*math.Ln2)
	near(t, "growth of a stalled number", float64(s.Growth(points("stalls"), 7)), 0)
	near(t, "growth across its changes", float64(s.Growth(points("stalls"), 14)), math.Log(41.0/11))
	near(t, "growth of a series two days old", float64(s.Growth(points("young"), 4)), 2*math.Log(4))
	near(t, "days since a change", float64(s.Stalled(points("stalls"))), 9)
	near(t, "days since a rise", float64(s.SinceRise(points("stalls"))), 11)
	if whole, _ := timeline.MovingColumns(b.History()); !slices.Equal(whole, []int32{0}) || !slices.Equal(s.PlayerColumns(), whole) {
		t.Errorf("the moving columns are %v in the history and %v in the state", whole, s.PlayerColumns())
	}
}

func TestDaysBetweenDumpsAreNoStall(t *testing.T) {
	b := historytest.New(9)
	for day := 0; day < 9; day += 3 {
		b.List(day, "a")
		b.Describe(day, "a", "attr_points", strconv.Itoa(day))
	}
	s := last(b, timeline.DefaultSettings())
	near(t, "days stalled", float64(s.Stalled(s.Players[0].Numbers.At(0))), 0)
}

func TestAChangedPortraitIsASignOfLifeButAChangedRankIsNot(t *testing.T) {
	b := historytest.New(20)
	for i := range 40 {
		name := strconv.Itoa(i)
		b.Describe(0, name, "attr_points", "100")
		b.Describe(0, name, "attr_rank", strconv.Itoa(i+1))
		b.Describe(19, name, "attr_rank", strconv.Itoa(40-i))
	}
	b.Describe(18, "0", "attr_points", "101")
	b.List(19, "1")
	b.Describe(17, "newcomer", "attr_points", "1")
	s := last(b, timeline.DefaultSettings())
	if want := []game.Player{0, 1, b.Player("newcomer")}; !slices.Equal(s.Active, want) {
		t.Errorf("the active players are %v, want %v", s.Active, want)
	}
	if s.LastSign(0) != historytest.At(18) || s.LastSign(1) != game.Undated {
		t.Errorf("the last signs are at %v and %v", s.LastSign(0), s.LastSign(1))
	}
}

func TestTheLifeTableFindsTheDayOnWhichIdleAccountsGo(t *testing.T) {
	b := historytest.New(40)
	for i := range 400 {
		b.Found("g", strconv.Itoa(i))
	}
	for day := range 40 {
		for i := range 400 {
			// Ten players stop on each of 40 days, and go 15 days later.
			name, stops := strconv.Itoa(i), 1+i/10
			if day <= stops {
				b.Describe(day, name, "attr_points", strconv.Itoa(1000+day))
			}
			if day < stops+15 {
				b.List(day, name)
			} else if day == stops+15 {
				b.Move(float64(day), name, "")
			}
		}
	}
	s := last(b, timeline.DefaultSettings())
	rate := s.StallQuitRates(7)
	for stall, goes := range map[int]bool{1: false, 5: false, 9: true, 14: true} {
		p := b.Player(strconv.Itoa(10 * (38 - stall)))
		if got := rate(p); s.Stall(p) != float32(stall) || goes && got < 0.6 || !goes && got > 0.1 { // The true rates, 1 and 0, are shrunk.
			t.Errorf("after a stall of %v days, the rate is %.2f", s.Stall(p), got)
		}
	}
}
