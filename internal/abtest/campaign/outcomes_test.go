package campaign_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"guildgraph/game"
	"guildgraph/internal/abtest/campaign"
	"guildgraph/internal/testkit/outcometest"
)

// june returns a time on a day of the test's campaign, which starts at day 0 and lasts 28 days.
func june(day, hour int) game.Time {
	return game.TimeOf(time.Date(2024, 6, 1+day, hour, 0, 0, 0, time.UTC))
}

func gifts(players ...string) []game.Campaign {
	c := game.Campaign{Name: "gifts", Server: "eu", Start: june(0, 0).UTC(), Days: 28}
	for _, id := range players {
		c.Players = append(c.Players, game.Enrolment{Player: id, Guild: "red"})
	}
	return []game.Campaign{c}
}

func TestDaysWithoutLogsAreNotDaysWithoutPlay(t *testing.T) {
	// Each player is seen every day up to their last. Someone else plays into day 29, and for one hour of each day of the outage.
	lastDay := map[string]int{"daily": 29, "until_10": 10, "until_0": 0}
	for _, c := range []struct {
		name                 string
		kind                 game.Kind
		outageFrom, outageTo int
		want                 string
	}{
		{"no outage", game.Sessions, 0, 0, "2 of 3, complete, 0 warnings"},
		{"the last 13 days are missing, so days 1 to 14 count", game.Sessions, 15, 28, "1 of 3, complete, 1 warnings"},
		{"only 8 days are logged", game.Sessions, 8, 28, "0 of 0, ended, 1 warnings"},
		{"rosters do not show who plays", game.Rosters, 0, 0, "0 of 0, complete, 1 warnings"},
		{"numbers that rise do", game.PlayerPortraits, 0, 0, "2 of 3, complete, 0 warnings"},
		{"a dump speaks for the days before it", game.PlayerPortraits, 16, 27, "2 of 3, complete, 0 warnings"},
		{"the dumps stop after 8 days", game.PlayerPortraits, 8, 28, "0 of 0, ended, 1 warnings"},
	} {
		log := &game.Log{}
		see := func(player string, day, hours int) {
			row := game.Row{Time: june(day, 0), Player: log.Word(player), Guild: log.Word("red")}
			if c.kind == game.Sessions {
				row.Amount = float64(hours*3600 - 1)
			}
			if c.kind != game.PlayerPortraits {
				log.Add(c.kind, row)
				return
			}
			// Those who have stopped stay on the roster.
			for listed := range lastDay {
				log.Add(game.Rosters, game.Row{Time: row.Time, Player: log.Word(listed), Guild: row.Guild})
			}
			log.Add(c.kind, game.Row{Time: row.Time, Player: row.Player, Label: log.Word("attr_points"), Value: log.Word(strconv.Itoa(100 + 7*day))})
		}
		for day := -1; day <= 29; day++ {
			if day >= c.outageFrom && day < c.outageTo {
				if c.kind == game.Sessions {
					see("other", day, 1)
				}
				continue
			}
			see("other", day, 24)
			for player, last := range lastDay {
				if day <= last {
					see(player, day, 1)
				}
			}
		}
		found := must(campaign.Analyse(t.Context(), gifts("daily", "until_10", "until_0"), outcometest.Reader(t, map[string]*game.Log{"eu": log})))
		state := map[[2]bool]string{{true, true}: "complete", {true, false}: "ended"}[[2]bool{found.Ended, found.Complete}]
		if got := fmt.Sprintf("%d of %d, %s, %d warnings", found.Lapses.Treated.Events, found.Lapses.Treated.Players, state, len(found.Warnings)); got != c.want {
			t.Errorf("%s: got %s, want %s; %q", c.name, got, c.want, found.Warnings)
		}
	}
}

func TestAServerThatLogsOnlyEventsHasQuitsAndNoLapses(t *testing.T) {
	log := &game.Log{}
	for _, e := range []struct {
		day           int
		player, event string
	}{{-1, "ann", game.EventJoin}, {-1, "bob", game.EventJoin}, {3, "bob", game.EventLeave}, {30, "cat", game.EventJoin}} {
		log.Add(game.Events, game.Row{Time: june(e.day, 12), Player: log.Word(e.player), Guild: log.Word("red"), Label: log.Word(e.event)})
	}
	found := must(campaign.Analyse(t.Context(), gifts("ann", "bob"), outcometest.Reader(t, map[string]*game.Log{"eu": log})))
	if !found.Complete || found.Quits.Treated.Events != 1 || found.Lapses.Treated.Value != nil || !strings.Contains(found.Lapses.Conclusion, "cannot be told") {
		t.Errorf("got %+v", found)
	}
}

func TestCampaignsOfOneNameStayApartUnlessCreatedTogether(t *testing.T) {
	parts := []game.Campaign{
		{Name: "gifts", Server: "us", ID: "B"}, {Name: "gifts", Server: "eu2", ID: "A"}, {Name: "gifts", Server: "eu1", ID: "A"},
		// The first release stored no ID.
		{Name: "old", Server: "eu1", Seed: 7}, {Name: "old", Server: "eu2", Seed: 7}, {Name: "old", Server: "us", Seed: 8},
	}
	var listed []string
	for _, o := range campaign.Overviews(parts) {
		listed = append(listed, fmt.Sprint(o.Name, o.Servers))
	}
	if got, want := strings.Join(listed, " "), "gifts[eu1 eu2] gifts[us] old[eu1 eu2] old[us]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for selector, want := range map[campaign.Selector]int{
		{Name: "gifts", Server: "eu2"}: 2, {Name: "gifts", Server: "us"}: 1, {Name: "gifts", AllServers: true}: 3,
	} {
		if got := must(selector.Select(parts)); len(got) != want {
			t.Errorf("%+v selects %+v", selector, got)
		}
	}
	if _, err := (campaign.Selector{Name: "gifts", Server: "asia"}).Select(parts); !errors.Is(err, campaign.ErrAmbiguous) {
		t.Errorf("got %v", err)
	}
}
