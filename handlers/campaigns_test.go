package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/abtest/experiment"
	"guildgraph/internal/store"
	"guildgraph/internal/testkit/neotest"
	"guildgraph/pipeline"
)

func (s *testService) createCampaign(name string, on ...*testService) {
	s.t.Helper()
	var servers []game.Server
	for _, other := range on {
		server, err := s.pipeline.Store.Server(s.t.Context(), other.server)
		if err != nil {
			s.t.Fatal(err)
		}
		servers = append(servers, server)
	}
	// With so small a share held out, and this seed, everyone is treated.
	plan := pipeline.CampaignPlan{Name: name, Size: 10, Holdout: 1e-9, Days: 20, Seed: 1}
	if _, err := s.pipeline.CreateCampaign(s.t.Context(), plan, servers); err != nil {
		s.t.Fatal(err)
	}
}

func (s *testService) accept(name, player, guild, at string) {
	s.t.Helper()
	id := experiment.Ticket{Model: "default", Experiment: name, Arm: "a", Player: player}.Issue(s.server)
	s.post("~/feedback", fmt.Sprintf(`{"recommendation_id": %q, "event": "accepted", "guild": %q, "at": %q}`, id, guild, at)).has("new", "1")
}

func TestResultsPoolWhatWasCreatedTogetherWhicheverShardIsAsked(t *testing.T) {
	eu, us := newTestService(t, neotest.Connection(t)).withSample(), newTestService(t, neotest.Connection(t)).withSample()
	together, apart := eu.server, us.server
	for _, s := range []*testService{eu, us} {
		s.pipeline.Config.Experiments = config.Experiments{{Name: together, Servers: []string{eu.server, us.server}, Arms: []config.Arm{{Name: "a"}, {Name: "b"}}}}
		s.start().accept(together, "dan", "blue", "2024-03-08T00:00:00Z")
	}
	eu.createCampaign(together, eu, us)
	eu.createCampaign(apart, eu)
	eu.createCampaign(apart, us)

	eu.get("/v1/experiments/"+together).has("arms.0.joins", "2")
	eu.get("/v1/campaigns/"+together).has("treated", "8")
	eu.get("/v1/campaigns/"+apart).is(http.StatusConflict, eu.server, us.server, "all_servers")
	eu.get("/v1/campaigns/"+apart+"?server="+us.server).has("treated", "4", "servers", `["`+us.server+`"]`)
	eu.get("/v1/campaigns/"+apart+"?all_servers=true").has("treated", "8")
}

// sessionsOfMarch has someone online all the time. Ann plays daily, dan on even days, bob up to the 9th, and the others not at all.
func sessionsOfMarch(first, last int) string {
	var log strings.Builder
	log.WriteString("player,start,end,zone,activity\n")
	for day := first; day <= last; day++ {
		fmt.Fprintf(&log, "bot,2024-03-%02[1]dT00:00:00Z,2024-03-%02[1]dT23:59:00Z,Moon,idle\n", day)
		for player, plays := range map[string]bool{"ann": true, "dan": day%2 == 0, "bob": day <= 9} {
			if plays {
				fmt.Fprintf(&log, "%s,2024-03-%02[2]dT10:00:00Z,2024-03-%02[2]dT11:00:00Z,%[1]s,raid\n", player, day)
			}
		}
	}
	return log.String()
}

func TestResultsSurvivePruningAndForgetErasesWhatWasSaved(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).withSample()
	s.pipeline.Config.Experiments = config.Experiments{{Name: s.server, Arms: []config.Arm{{Name: "a"}, {Name: "b"}}}}
	s.start().createCampaign(s.server, s)
	s.accept(s.server, "dan", "blue", "2024-03-08T09:00:00Z")

	// Days are pruned while the campaign runs, in the very sync that brings them, and after it has ended.
	s.pipeline.Config.Sync.KeepDays = 2
	for _, days := range [][2]int{{8, 12}, {13, 28}, {29, 31}} {
		s.post("~/logs", sessionsOfMarch(days[0], days[1])).has()
	}
	s.get("~").has("settings.pruned_before", `"2024-03-30"`)
	s.get("/v1/campaigns/"+s.server).has("complete", "true", "warnings", "[]", "lapses.treated.players", "4", "lapses.treated.events", "3")
	s.get("/v1/experiments/"+s.server).has("arms.0.measures.2.measure", `"retention"`, "arms.0.measures.2.cases", "14", "arms.0.measures.2.value", "0.5",
		"arms.0.measures.6.measure", `"activity:raid"`, "arms.0.measures.6.value", "30")

	s.do(http.MethodDelete, "~/players/ann", "").has()
	day, _ := game.ParseDay("2024-03-15")
	start := game.TimeOf(day.Date())
	saved, err := store.Of(s.pipeline.Store).Histories.FollowUp(t.Context(), s.server, nil, game.Span{From: start, To: start})
	if err != nil || len(saved.Days) != 1 {
		t.Fatalf("got %+v, %v", saved, err)
	}
	if _, ann := saved.Days[0].Players["ann"]; ann || len(saved.Days[0].Players) != 4 {
		t.Errorf("the saved day holds %v", saved.Days[0].Players)
	}
}
