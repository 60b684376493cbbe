package derive_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/testkit/logtest"
)

// daysOfPlay returns a mark for each day of the history: x if the player played.
func daysOfPlay(h *game.History, id string) string {
	var marks strings.Builder
	for _, day := range h.Days {
		if slices.ContainsFunc(day.Presences, func(p game.Presence) bool { return h.Players[p.Player] == id && p.Played() }) {
			marks.WriteString("x")
		} else {
			marks.WriteString(".")
		}
	}
	return marks.String()
}

// numberDumps returns a roster and the players' numbers on every step-th day.
func numberDumps(players, days, step int, columns map[string]func(player, day int) int) *game.Log {
	log := &game.Log{}
	for day := 0; day < days; day += step {
		for p := range players {
			row := game.Row{Time: logtest.Start + game.Time(day)*game.FullDay + 3*game.Hour, Player: log.Word(fmt.Sprint("p", p))}
			log.Add(game.Rosters, game.Row{Time: row.Time, Player: row.Player, Guild: log.Word(fmt.Sprint("g", p%3))})
			for name, value := range columns {
				row.Label, row.Value = log.Word(game.AttrPrefix+name), log.Word(fmt.Sprint(value(p, day)))
				log.Add(game.PlayerPortraits, row)
			}
		}
	}
	return log
}

// oddPlayersGrow is a number that rises daily for odd players, and never for even ones.
func oddPlayersGrow(p, day int) int { return 1000 + p%2*day*(5+p) }

func TestOnlyANumberThatRisesThroughPlayIsPlay(t *testing.T) {
	noise := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		players int
		value   func(p, day int) int
	}{
		"days_inactive":  {6, func(p, day int) int { return (1 - p%2) * day }},
		"defence_points": {6, func(_, day int) int { return 50 * day }},
		"points_rank":    {6, func(p, day int) int { return 100 + (1-p%2)*day }},
		"tage":           {6, func(p, day int) int { return 10*p + day }},
		"banned":         {6, func(_, day int) int { return day / 3 }},
		"wood":           {120, func(p, day int) int { return day * (7 + p) }},
		"platz":          {40, func(p, day int) int { return (p+day)%40 + 1 }},
		"ping":           {200, func(int, int) int { return 1 + noise.IntN(500) }},
	} {
		h := historyOf(t, numberDumps(c.players, 6, 1, map[string]func(int, int) int{"points": oddPlayersGrow, name: c.value}))
		for p := range c.players {
			if got, want := daysOfPlay(h, fmt.Sprint("p", p)), []string{"......", ".xxxxx"}[p%2]; got != want {
				t.Fatalf("beside %s, player %d played on %s, want %s", name, p, got, want)
			}
		}
	}
}

func TestDaysOfPlay(t *testing.T) {
	const listed = "rosters 1 03:00 a=g b=g; rosters 2 03:00 a=g b=g; rosters 3 03:00 a=g b=g; "
	for name, c := range map[string]struct{ script, want string }{
		"being listed is not play":          {listed + "attr_pop 1 03:00 a=5", "..."},
		"a loss is not play":                {listed + "attr_pop 1 03:00 a=9 b=5; attr_pop 2 03:00 a=7 b=8; attr_pop 3 03:00 a=10", "..x"},
		"a return from zero is not play":    {listed + "attr_pop 1 03:00 a=9 b=5; attr_pop 2 03:00 a=0 b=0; attr_pop 3 03:00 a=9 b=8", "..."},
		"any rising number counts":          {listed + "attr_xp 1 03:00 a=5 b=5; attr_wins 1 03:00 a=2; attr_xp 2 03:00 b=9; attr_wins 3 03:00 a=4", "..x"},
		"an undated number is no baseline":  {listed + "attr_pop - - a=1; attr_pop 2 03:00 a=5", "..."},
		"an event of their own is play":     {listed + "leave 2 01:00 a=g", ".x."},
		"a reading explains the next rise":  {"census 1 20:00 a=g; census 3 20:00 b=g; level 1 03:00 a=2; level 2 03:00 a=5", "x.."},
		"a rise shows what a census missed": {"census 1 20:00 a=g; census 3 20:00 b=g; level 2 03:00 a=2; level 3 03:00 a=5", "x.x"},
	} {
		log := logtest.Script(c.script)
		if got := daysOfPlay(historyOf(t, log), "a"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		players, lastDay := replay(t, log, game.DefaultRules()).Players, -1
		if a := players[slices.IndexFunc(players, func(p derive.Player) bool { return p.ID == "a" })]; a.LastPlayed != 0 {
			lastDay = int((a.LastPlayed - logtest.Start) / game.FullDay)
		}
		if want := strings.LastIndex(c.want, "x"); lastDay != want {
			t.Errorf("%s: they last played on day %d, want %d", name, lastDay, want)
		}
	}
}

func TestADayShowsPlayOnlyIfEnoughMembersDo(t *testing.T) {
	for name, c := range map[string]struct {
		step  int
		value func(p, day int) int
		want  []int
	}{
		"daily dumps":            {1, oddPlayersGrow, []int{0, 1, 1, 1, 1, 1, 1}},
		"a dump every third day": {3, oddPlayersGrow, []int{0, 0, 0, 3, 0, 0, 3}},
		"a number that is rare":  {1, func(p, day int) int { return 5 + min(1, max(0, day-p)) }, make([]int, 7)},
	} {
		var got []int
		for _, day := range historyOf(t, numberDumps(60, 7, c.step, map[string]func(int, int) int{"points": c.value})).Days {
			got = append(got, day.PlayDays)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestADumpOfOnlyTheChangedRowsShowsPlay(t *testing.T) {
	log := numberDumps(400, 3, 1, map[string]func(int, int) int{"points": oddPlayersGrow})
	// Even players never change, and the others are mostly in no guild.
	log = logtest.Filter(log, func(kind game.Kind, r game.Row) bool {
		p, _ := strconv.Atoi(log.Text(r.Player)[1:])
		return kind == game.Rosters && p < 50 || kind == game.PlayerPortraits && (p%2 == 1 || r.Time < logtest.Start+game.FullDay)
	})
	if got := daysOfPlay(historyOf(t, log), "p1"); got != ".xx" {
		t.Errorf("they played on %s", got)
	}
}
