package derive_test

import (
	"fmt"
	"slices"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/testkit/logtest"
)

// dailyRosters lists 200 players in five guilds on seven days, but for those whom missing names.
func dailyRosters(missing func(day, player int) bool) *game.Log {
	log := &game.Log{}
	for day := range 7 {
		for p := range 200 {
			if !missing(day, p) {
				log.Add(game.Rosters, game.Row{Time: logtest.Start + game.Time(day)*game.FullDay, Player: log.Word(fmt.Sprint("p", p)), Guild: log.Word(fmt.Sprint("g", p/40))})
			}
		}
	}
	return log
}

func countQuits(h *game.History) (quits int) {
	for _, day := range h.Days {
		quits += len(slices.DeleteFunc(slices.Clone(day.Moves), func(m game.Move) bool { return !m.Reason.IsQuit() }))
	}
	return quits
}

func TestAHoleIsNoExodusOnceTheNextRosterShowsIt(t *testing.T) {
	for lost, want := range map[int]int{3: 3, 4: 0, 30: 0} {
		log := dailyRosters(func(day, p int) bool { return day == 4 && p < lost })
		stints := 0
		for _, p := range replay(t, log, game.DefaultRules()).Players {
			stints += len(p.Stints)
		}
		h, err := derive.FromLog(t.Context(), log, game.DefaultRules())
		if err != nil {
			t.Fatal(err)
		}
		open := h.Days[5].Day
		if stints != 200+want || countQuits(h.WithoutHoles()) != want || countQuits(h.WithoutHoles(open)) != lost || countQuits(h.Before(open).WithoutHoles()) != lost {
			t.Errorf("with %d missing there are %d stints and %d quits", lost, stints, countQuits(h.WithoutHoles()))
		}
	}
}

func TestARosterAndEventsThatDisagreeByMinutes(t *testing.T) {
	log := dailyRosters(func(day, p int) bool { return day > 2 && p == 0 })
	event := func(at game.Time, label string) {
		log.Add(game.Events, game.Row{Time: logtest.Start + at, Player: log.Word("p0"), Guild: log.Word("g0"), Label: log.Word(label)})
	}
	event(2*game.FullDay-game.Minute, game.EventRemove)
	event(2*game.FullDay-game.Minute+2*game.Second, game.EventKick)
	if stints := replay(t, log, game.DefaultRules()).Players[0].Stints; len(stints) != 1 || stints[0].Reason != game.Kicked {
		t.Errorf("a late kick and a lagging roster give %+v", stints)
	}
}

func TestEventsMoveTheCutoffPastAStartingRoster(t *testing.T) {
	log := dailyRosters(func(day, _ int) bool { return day > 0 })
	for day := range game.Time(20) {
		log.Add(game.Events, game.Row{Time: logtest.Start + day*game.FullDay + game.Hour, Player: log.Word(fmt.Sprint("p", int(day))), Guild: log.Word("g0"), Label: log.Word(game.EventLeave)})
	}
	if until := replay(t, log, game.DefaultRules()).CompleteUntil; until < logtest.Start+19*game.FullDay {
		t.Errorf("the logs are complete until %s", until)
	}
}

func TestALobbyMakesNoTiesUnlessTheUserListsOtherZones(t *testing.T) {
	log := &game.Log{}
	for sweep := range game.Time(12) {
		for p := range 60 {
			zone := map[bool]string{true: "Lobby", false: fmt.Sprint("dungeon", p/3)}[sweep < 6]
			log.Add(game.Census, game.Row{Time: logtest.Start + sweep*10*game.Minute, Player: log.Word(fmt.Sprint("p", p)), Zone: log.Word(zone)})
		}
	}
	listed := game.DefaultRules()
	listed.IdleZones = []string{"Harbour"}
	for want, rules := range map[int]game.Rules{60: game.DefaultRules(), 60 * 59 / 2: listed} {
		if got := len(replay(t, log, rules).Days[0].Ties); got != want {
			t.Errorf("got %d ties, want %d", got, want)
		}
	}
}
