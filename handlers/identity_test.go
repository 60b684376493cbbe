package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"guildgraph/config"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/testkit/logtest"
	"guildgraph/internal/testkit/neotest"
)

// script syncs rows in the notation of logtest.Script.
func (s *testService) script(rows string) *testService {
	s.t.Helper()
	if _, err := store.Of(s.pipeline.Store).Writer.Sync(s.t.Context(), s.server, logtest.Script(rows), graphwrite.Options{}); err != nil {
		s.t.Fatal(err)
	}
	return s
}

func TestARenameSinceTheRunIsNoMove(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample().script("rename 8 01:00 ann=anna cat=kit; rename_guild 8 02:00 red=crimson").start()
	s.get("~/players/anna/risk").has("id", `"anna"`, "moved", "false", "guild_at_cutoff", `"crimson"`, "quit_risk", "0.5")
	s.get("~/players/ann").has("id", `"anna"`)
	s.get("~/guilds/crimson").has("collapse_risk", "0.4")
	s.get("~/guilds/crimson/members").has("items.*.quit_risk", "[0.5, 0.6, 0.2]")
	s.get("~/guilds/crimson/quits").has("items.*.player", `["dan", "kit"]`, "items.0.followed.0.player", `"kit"`)
	s.get("~/queries/keep_first?guild=crimson").is(http.StatusOK, `"player":"bob"`)
}

func TestRenamesMergesAndTransfersAreNeitherQuitsNorLapses(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample()
	s.pipeline.Config.Experiments = config.Experiments{{Name: s.server, Arms: []config.Arm{{Name: "a"}, {Name: "b"}}}}
	s.start().createCampaign(s.server, s)
	s.accept(s.server, "dan", "red", "2024-03-08T09:00:00Z")
	// Of the campaign's four, ann plays on as anna and bob transfers. Cat is seen quitting, and only the fourth lapses.
	s.sync(sessionsOfMarch(8, 9), strings.ReplaceAll(sessionsOfMarch(10, 29), "ann", "anna"))
	s.script("join 8 09:00 dan=red; rename 10 00:00 ann=anna; transfer 11 10:00 bob=us; rename_guild 12 10:00 blue=azure; merge 13 10:00 red=azure; leave 15 10:00 cat=azure")

	s.get("/v1/campaigns/"+s.server).has("quits.treated.players", "4", "quits.treated.events", "1", "lapses.treated.players", "3", "lapses.treated.events", "1")
	s.get("/v1/experiments/"+s.server).has("arms.0.measures.3.measure", `"still_member"`, "arms.0.measures.3.cases", "14", "arms.0.measures.3.value", "1")
	s.get("~/timeline").has("days.7.date", `"2024-03-11"`, "days.7.transferred", "1", "days.7.quits", "0",
		"days.9.merged", "3", "days.9.quits", "0", "days.9.joins", "0", "days.9.members", "5")
	s.get("~/queries/guild_flows").has("items", `[{"from_guild": "red", "from_name": "Red Hand", "to_guild": "azure", "to_name": "Blue Moon", "moves": 1}]`)
	// Of red's six joins, two ended in quits and two lasted a week. Bob's transfer and the merge cut the other two short.
	s.get("~/queries/retention?guild=red").has("items.0.joins", "6", "items.0.after_7_days", "0.5")
	s.get("~/queries/blame?guild=red").has("items", "[]")
}
