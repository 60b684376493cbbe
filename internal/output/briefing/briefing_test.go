package briefing_test

import (
	"strings"
	"testing"
	"time"

	"guildgraph/game"
	"guildgraph/internal/output/briefing"
)

var monday = time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)

func serverBrief(server, name string, losses ...float64) *game.Brief {
	b := &game.Brief{Servers: []game.BriefServer{{Server: server, Run: "7", Cutoff: monday, Unit: game.UnitPlayers}}}
	for i, loss := range losses {
		b.Incidents = append(b.Incidents, game.Incident{
			ID: server + "-" + string(rune('a'+i)), Server: server, Status: game.TrendNew, ExpectedLoss: loss,
			Guild: new("red"), Summary: name + " is fading.", Action: "Call them.",
			Players: []game.BriefPlayer{{ID: "ann", Name: name, QuitRisk: new(0.25), Reason: "A friend left."}},
		})
	}
	return b
}

func holds(t *testing.T, text string, inOrder ...string) {
	t.Helper()
	rest := text
	for _, want := range inOrder {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, text)
		}
	}
}

func TestPlayersTextStaysText(t *testing.T) {
	b := serverBrief("eu", "<b>[x](http://a.b)|*@all*\n# www.c.d\x1b[2J", 3)
	escaped := `\<b\>\[x\](http:\//a.b)\|\*\@all\*\\n\# www\.c.d\\x1b\[2J`
	holds(t, briefing.Markdown(b, 0), "## 1. "+escaped+" is fading.\n", "| "+escaped+" (ann) | 25% | n/a | A friend left. |\n")
	if text := briefing.Text(b, 0); strings.Contains(text, "\x1b") || strings.Contains(text, "\n#") {
		t.Errorf("a name controls the terminal:\n%q", text)
	}
}

func TestTheWholeGameIsRankedByExpectedLoss(t *testing.T) {
	eu, us := serverBrief("eu", "Red", 9, 2), serverBrief("us", "Blue", 4)
	eu.Scorecard = game.Scorecard{Since: monday, Named: 10, Left: 4, Members: 100, MembersLeft: 5}
	us.Scorecard = game.Scorecard{Since: monday, Named: 30, Left: 2, Members: 300, MembersLeft: 3}
	holds(t, briefing.Text(game.JoinBriefs(eu, us), 2), "whole game", "1. On eu: Red", "9.0 players", "2. On us: Blue", "4.0 players",
		"Smaller incidents: 1.", "6 in 40 (15.0%)", "against 2.0%")
}

func TestMarksAreShownAndHeldOutPlayersAreNot(t *testing.T) {
	b := serverBrief("eu", "Red", 9, 2)
	until := monday.AddDate(0, 0, 7)
	b.AddOutreach(game.Outreach{
		IncidentMarks: map[string]game.Mark{
			"eu-a": {State: game.Snoozed, Until: until, Note: "Merger agreed"},
			"eu-b": {State: game.Contacted, At: monday, Until: until, By: "Kim"},
		},
		HeldOut: map[string]bool{"ann": true},
	}, monday)
	holds(t, briefing.Text(b, 0), "1. Red", "2.0 players", "Contacted on 2024-03-04 by Kim.", "Not shown", "Incident eu-a.", "Snoozed until 2024-03-11: Merger agreed")
	if text := briefing.Text(b, 0); strings.Contains(text, "(ann)") {
		t.Errorf("a held-out player is named in\n%s", text)
	}
}
