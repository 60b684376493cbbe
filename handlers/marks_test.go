package handlers_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/neotest"
)

// withBrief gives the sample's results an incident in each guild, and lists ann and bob as at risk.
func withBrief(r *game.Results) {
	ann := game.BriefPlayer{ID: "ann", Name: "Ann the Bold", Guild: "red", QuitRisk: new(0.5), ExpectedLoss: 0.7}
	bob := game.BriefPlayer{ID: "bob", Guild: "red", QuitRisk: new(0.6), ExpectedLoss: 0.6}
	r.Brief = game.JoinBriefs(&game.Brief{
		Servers: []game.BriefServer{{Notes: []string{}}}, AtRisk: []game.BriefPlayer{ann, bob},
		Incidents: []game.Incident{
			{
				ID: "in-red", Kind: game.QuitCascade, Guild: new("red"), Summary: "Red Hand is losing members.", ExpectedLoss: 2,
				Evidence: []string{"2 members left."}, Players: []game.BriefPlayer{ann, bob},
			},
			{ID: "in-blue", Kind: game.Fading, Guild: new("blue"), Summary: "Blue Moon is fading.", ExpectedLoss: 1, Evidence: []string{"Few play."}, Players: []game.BriefPlayer{}},
		},
	})
}

func newServiceWithBrief(t *testing.T) *testService {
	t.Helper()
	return newTestService(t, neotest.Connection(t)).sync(sampleSessions, sampleEvents, samplePlayers, sampleGuilds).publish(0.5, withBrief)
}

func (s *testService) mark(subject, body string) reply {
	s.t.Helper()
	return s.do(http.MethodPut, "~/"+subject+"/mark", body)
}

// holdOut starts a campaign of 20 days on 8 March, which holds out some of red's members and looks after cat.
func (s *testService) holdOut(players ...string) {
	s.t.Helper()
	start := time.Date(2024, 3, 8, 0, 0, 0, 0, time.UTC)
	c := game.Campaign{Name: s.server, Server: s.server, Run: "1", CreatedAt: start, Start: start, Days: 20, Players: []game.Enrolment{{Player: "cat", Guild: "blue"}}}
	for _, player := range players {
		c.Players = append(c.Players, game.Enrolment{Player: player, Guild: "red", HeldOut: true})
	}
	if err := store.Of(s.pipeline.Store).Outreach.AddCampaign(s.t.Context(), []game.Campaign{c}); err != nil {
		s.t.Fatal(err)
	}
}

func TestAMarkShowsInListsAndTheBriefOnEveryReplica(t *testing.T) {
	s := newServiceWithBrief(t).start()
	other := s.replica()
	s.mark("players/"+oddInPath, `{"state": "contacted", "note": "<b>hi</b>", "by": "Kim"}`).has("player", `"`+oddID+`"`, "held_out", "false")
	s.mark("players/ann", `{"state": "contacted"}`).has()
	s.mark("players/ann", `{"state": "snoozed", "note": "On holiday", "days": 3}`).has()
	s.mark("incidents/in-red", `{"state": "snoozed"}`).has()

	s.get("~/players?mark=contacted").has("items.*.mark.note", `["<b>hi</b>"]`, "items.0.mark.by", `"Kim"`)
	s.get("~/players?mark=none&status=scored").has("items.*.id", `["bob", "cat"]`)
	eventually(t, "the replica", func() bool { return other.get("~/players/ann").has().at("mark.note") == "On holiday" })
	other.get("~/brief").has("incidents.*.id", `["in-blue", "in-red"]`, "at_risk.*.id", `["bob", "ann"]`, "at_risk.1.mark.note", `"On holiday"`)

	other.do(http.MethodDelete, "~/players/ann/mark", "").has("found", "true")
	other.do(http.MethodDelete, "~/players/ann/mark", "").has("found", "false")
	eventually(t, "the first service", func() bool { return !strings.Contains(s.get("~/players/ann").has().text, `"mark"`) })

	s.mark("players/nobody", `{"state": "snoozed"}`).is(http.StatusNotFound, "no player")
	s.mark("incidents/none", `{"state": "snoozed"}`).is(http.StatusNotFound, "no open incident")
	for _, wrong := range []string{`"done"`, `"snoozed", "days": 0`, `"snoozed", "note": "\u0000"`, `"snoozed", "note": "` + strings.Repeat("é", 1001) + `"`} {
		s.mark("players/ann", `{"state": `+wrong+`}`).is(http.StatusUnprocessableEntity)
	}
	s.get("~/players/ann").has("mark", `"(missing)"`)
}

func TestAMarkExpiresFollowsARenameSurvivesARestoreAndIsErased(t *testing.T) {
	s := newServiceWithBrief(t).start()
	parts, now := store.Of(s.pipeline.Store), time.Now()
	s.mark("players/ann", `{"state": "contacted", "note": "kept"}`).has()
	if _, err := parts.Outreach.SetMark(t.Context(), s.server, game.Mark{Player: "bob", State: game.Snoozed, At: now.Add(-time.Hour), Until: now}); err != nil {
		t.Fatal(err)
	}
	s.script("rename 8 01:00 ann=anna")
	var backup bytes.Buffer
	if err := parts.Backups.Write(t.Context(), &backup, []string{s.server}); err != nil {
		t.Fatal(err)
	}
	s.do(http.MethodDelete, "~/players/anna/mark", "").has("found", "true")
	s.get("~/marks").has("items", "[]")
	if _, err := s.pipeline.Restore(t.Context(), bytes.NewReader(backup.Bytes()), nil, true); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the restored mark", func() bool { return strings.Contains(s.get("~/players/anna").text, "kept") })
	s.get("~/marks").has("items.*.player", `["anna"]`)

	s.do(http.MethodDelete, "~/players/anna", "").has("found", "true")
	if left := graphtest.Open(t, neotest.Connection(t)).Rows(s.server, `MATCH (b:_Blob {server: $s}) WHERE b.name CONTAINS 'ann' RETURN b.name`); len(left) > 0 {
		t.Errorf("%v is still stored", left)
	}
}

func TestHeldOutPlayersAreLeftOutUntilTheCampaignEnds(t *testing.T) {
	s := newServiceWithBrief(t).start()
	s.get("~/players/ann/risk").has("held_out", "false")
	s.holdOut("ann")
	eventually(t, "the campaign", func() bool { return s.get("~/players/ann/risk").has().at("held_out") == true })
	s.get("~/players?held_out=true").has("items.*.id", `["ann"]`)
	s.get("~/guilds?sort=id").has("items.*.held_out", "[false, true]")
	s.get("~/brief").has("incidents.*.held_out", "[true, false]", "incidents.0.players", "[]", "at_risk", "[]")
	s.get("~/players").has("items.*.id", `["cat", "dan", "old"]`)
	s.get("~/players?held_out=any&limit=2").has("items.*.id", `["ann", "bob"]`)
	s.mark("players/ann", `{"state": "contacted"}`).has("held_out", "true")
	s.mark("incidents/in-red", `{"state": "contacted"}`).has("held_out", "true")

	// The run still knows her as ann.
	s.script("rename 8 01:00 ann=anna").sync("player,start,end,zone\nanna,2024-03-09T10:00:00Z,2024-03-09T11:00:00Z,Moon\n")
	flagged := func(want bool) {
		t.Helper()
		eventually(t, "the logs", func() bool { return s.get("~/players/anna/risk").at("held_out") == want })
		if named := s.get("~/brief").has().at("at_risk.0.id") == "anna"; named == want {
			t.Errorf("held out: %v, and named in the brief: %v", want, named)
		}
	}
	flagged(true)
	// The saved queries read the nodes, and a renamed player's has scores again after the next run.
	s.publish(0.5, withBrief, func(r *game.Results) { r.Players[1].ID = "anna" })
	s.get("~/queries/keep_first").has("items.*.player", `["cat"]`)
	s.get("~/queries/keep_first?limit=2&held_out=true").has("items.*.player", `["anna", "bob"]`, "items.*.held_out", "[true, true]")
	s.get("~/queries/lapsing_players?min_risk=0&held_out=true").is(http.StatusOK, `"held_out":true`)
	s.get("~/queries/isolated_members?guild=red&day=2024-03-09&days=1").has("items", "[]")
	s.get("~/queries/isolated_members?guild=red&day=2024-03-09&days=1&held_out=true").has("items.*.held_out", "[true]")

	s.sync("player,start,end,zone\nanna,2024-03-28T10:00:00Z,2024-03-28T11:00:00Z,Moon\n")
	flagged(false)
	s.get("~/queries/keep_first?limit=2").has("items.*.held_out", "[false, false]")
}
