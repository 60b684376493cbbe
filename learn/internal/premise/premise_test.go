package premise_test

import (
	"fmt"
	"math"
	"testing"

	"guildgraph/game"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/premise"
	"guildgraph/learn/internal/timeline"
)

const days, eventDay = 40, 16

// crowd is a number of like players, each in a guild of their own unless guildless.
type crowd struct {
	players, lapse int
	// every is the days between their logins.
	every            int
	guildless, moves bool
}

func history(crowds ...crowd) *game.History {
	b := historytest.New(days)
	for c, crowd := range crowds {
		for i := range crowd.players {
			name, guild := fmt.Sprint(c, "-", i), ""
			if crowd.guildless {
				guild = name
			} else {
				b.Found(name, name)
			}
			if crowd.moves {
				b.Move(eventDay+0.5, name, guild)
			}
			for day := 0; day < days && (i >= crowd.lapse || day <= eventDay); day += crowd.every {
				b.Play(day, name, "zone", 60, 20)
			}
		}
	}
	return b.History()
}

func test(t *testing.T, h *game.History) []game.Association {
	t.Helper()
	all, err := premise.Test(t.Context(), h, timeline.DefaultSettings())
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func expect(t *testing.T, a game.Association, cases int, rate, matched float64, verdict string) {
	t.Helper()
	if a.Cases != cases || math.Abs(*a.Rate-rate) > 1e-9 || math.Abs(*a.MatchedRate-matched) > 1e-9 || a.Verdict != verdict {
		t.Errorf("want %d cases, %v against %v, %s; got: %s", cases, rate, matched, verdict, a.Summary)
	}
}

func TestAPlantedAssociationIsFound(t *testing.T) {
	got := test(t, history(
		crowd{players: 100, lapse: 40, every: 1, moves: true}, crowd{players: 100, lapse: 10, every: 1},
		crowd{players: 100, lapse: 5, every: 1, moves: true, guildless: true}, crowd{players: 100, lapse: 50, every: 1, guildless: true},
	))
	expect(t, got[0], 100, 0.05, 0.5, "lower")
	expect(t, got[1], 100, 0.4, 0.1, "higher")
	if got[2].Rate != nil || got[2].Verdict != "too_few" {
		t.Errorf("no guild collapsed, but: %+v", got[2])
	}
}

// Unmatched, 52% of the leavers lapse against 18% of the stayers.
func TestWhatActivityExplainsIsNoAssociation(t *testing.T) {
	got := test(t, history(
		crowd{players: 100, lapse: 60, every: 4, moves: true}, crowd{players: 20, lapse: 12, every: 4},
		crowd{players: 20, lapse: 2, every: 1, moves: true}, crowd{players: 100, lapse: 10, every: 1},
	))
	expect(t, got[1], 120, 62.0/120, 62.0/120, "unclear")
}

func TestACollapseCountsOnceForThoseStillInTheGuild(t *testing.T) {
	b := historytest.New(days)
	b.Found("doomed", "a", "b", "c", "d", "e", "f")
	b.Found("sound", "x", "y")
	for i, leaver := range []string{"a", "b", "c", "d"} {
		b.Move(float64(eventDay-2+i), leaver, "")
	}
	for day := range days {
		for _, p := range []string{"a", "b", "c", "d", "e", "f", "x", "y"} {
			if p != "f" || day <= eventDay {
				b.Play(day, p, "zone", 60, 20)
			}
		}
	}
	// The third quit halves it, when c, d, e and f are members.
	expect(t, test(t, b.History())[2], 4, 0.25, 0, "too_few")
}

func TestAnOutageIsNotLeavingTheGame(t *testing.T) {
	h := history(crowd{players: 30, lapse: 30, every: 1, moves: true}, crowd{players: 30, lapse: 30, every: 1})
	for day := eventDay + 1; day < days; day++ {
		h.Days[day].Coverage = 0
	}
	if got := test(t, h)[1]; got.Cases != 0 {
		t.Error(got.Summary)
	}
}

func TestRostersAloneCannotTestIt(t *testing.T) {
	b := historytest.New(days)
	b.Found("guild", "a", "b")
	for day := range days {
		b.List(day, "a", "b")
	}
	if got := test(t, b.History()); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAClosestFriendsLapseIsComparedWithFriendsWhoPlayOn(t *testing.T) {
	b := historytest.New(days)
	for i := range 200 {
		player, friend := fmt.Sprint("player", i), fmt.Sprint("friend", i)
		friendStops, playerStops := i < 100, i < 40 || i >= 190
		for day := range days {
			if day <= eventDay || !playerStops {
				b.Play(day, player, "zone", 60, 20)
			}
			if day <= eventDay-7 || !friendStops {
				b.Play(day, friend, "zone", 60, 20)
			}
		}
		b.Tie(0, player, friend, 60, 1)
	}
	// The matches are both players of the last 100 pairs, of whom 10 stop.
	expect(t, test(t, b.History())[3], 100, 0.4, 0.05, "higher")
}
