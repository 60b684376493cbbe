package handlers_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/simulate"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/testkit/neotest"
	"guildgraph/pipeline"
)

// TestATrainedServer's steps build on each other.
func TestATrainedServer(t *testing.T) {
	s := newTestService(t, neotest.Connection(t))
	s.pipeline.Model.Recommend.GuildNet.Steps = 5
	s.pipeline.Config.Experiments = config.Experiments{{Name: s.server, Arms: []config.Arm{{Name: "a"}, {Name: "b", Model: "level"}}}}
	s.pipeline.Config.Serve.Templates = germanTemplates(t)
	world, err := simulate.New(simulate.Options{Seed: 1, Players: 250, Guilds: 15})
	if err != nil {
		t.Fatal(err)
	}
	s.play(world, 15).start()
	for _, step := range []struct {
		name  string
		check func(*testService)
	}{
		{"a run asked for over HTTP is published", runOverHTTP},
		{"a restart gives the same answers without training", restartKeepsAnswers},
		{"a cascade agrees with value at risk", cascadeAgrees},
		{"the full form serves strangers and honours exclusions", fullForm},
		{"each player keeps to one arm", armsAreStable},
		{"players get their own words, in their language", playersGetTheirOwnWords},
		{"a guild that rejected a player leaves their list, on every replica", rejectionsHide},
		{"feedback and campaigns are followed up", func(s *testService) { outcomesAreFollowedUp(s, world) }},
		{"every page of the dashboard fits a phone, in the dark", dashboardFitsAPhone},
		{"a plan becomes a campaign without a shell", planBecomesACampaign},
		{"new logs show in recommendations without a run", func(s *testService) { logsShow(s, world.Day().Date()) }},
		{"a mover neither leads nor follows in a cascade", func(s *testService) { moversLeaveCascades(s, world.Day().Date()) }},
		{"an erased player is in no answer", erasedIsGone},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.check(s.in(t)) }) {
			return
		}
	}
}

func (s *testService) play(world *simulate.Server, days int) *testService {
	s.t.Helper()
	log := &game.Log{}
	for range days {
		world.Step(log)
	}
	if _, err := store.Of(s.pipeline.Store).Writer.Sync(s.t.Context(), s.server, log, graphwrite.Options{}); err != nil {
		s.t.Fatal(err)
	}
	return s
}

func (s *testService) players(query string) []string {
	s.t.Helper()
	return s.get("~/players?" + query).texts("items.*.id")
}

func runOverHTTP(s *testService) {
	id := s.players("limit=1")[0]
	s.get("~/players/"+id+"/risk").has("status", `"no_run"`, "run", "null", "quit_risk", "null")
	s.get("~/players/"+id+"/recommendations").has("status", `"no_run"`, "model", `"prior"`)
	finish := func(body string) reply {
		s.post("~/runs", body).is(http.StatusAccepted).has("state", `"running"`)
		return s.awaitJob()
	}
	finish(`{"cutoff": "2099-01-01"}`).has("job.state", `"failed"`, "items", "[]").is(http.StatusOK, "the latest cutoff is")
	finish("").has("job.state", `"published"`, "job.run", `"1"`, "items.*.state", `["published"]`)
	s.get("~/players?limit=1").has("items.0.status", `"scored"`, "run", `"1"`)
}

func restartKeepsAnswers(s *testService) {
	second := *s
	second.start()
	id := s.players("limit=1")[0]
	for path, field := range map[string]string{"/risk": "quit_risk", "/cascade": "followers", "/recommendations?model=guildnet": "guilds"} {
		want, _ := json.Marshal(s.get("~/players/" + id + path).has().at(field))
		second.get("~/players/"+id+path).has(field, string(want))
	}
}

func cascadeAgrees(s *testService) {
	top := s.get("~/players?limit=1").has()
	id, loss := top.at("items.0.id").(string), top.at("items.0.value_at_risk").(float64)/top.at("items.0.quit_risk").(float64)
	s.get("~/players/"+id+"/cascade").has("expected_loss", fmt.Sprint(loss))
	s.post("~/what-if", `{"players": ["`+id+`", "nobody"]}`).has("expected_loss", fmt.Sprint(loss), "leaving.*.status", `["scored", "unknown"]`)
}

func fullForm(s *testService) {
	const stranger = `"player": "stranger", "level": 70, "attr_faction": "north", "portrait": {"class": "Mage"}, "hours": [20, 21], "model": "default"`
	ask := func(more string) reply { return s.post("~/recommendations", "{"+stranger+more+"}") }
	guilds := ask(`, "limit": 3`).has("status", `"unknown"`, "experiment", "null").texts("recommended")
	if len(guilds) != 3 {
		s.t.Fatalf("got %q", guilds)
	}
	if got := ask(`, "exclude": ["` + guilds[0] + `"]`).texts("recommended"); slices.Contains(got, guilds[0]) {
		s.t.Errorf("%s is in %q", guilds[0], got)
	}
	ask(`, "candidates": ["`+guilds[2]+`", "none"]`).has("recommended", `["`+guilds[2]+`"]`)
	ask(`, "candidates": []`).has("recommended", "[]")
	ask(`, "exclued": []`).is(http.StatusUnprocessableEntity, "exclued")
	ask(`, "attr_list": [1]`).is(http.StatusUnprocessableEntity, "attr_list")
	s.post("~/recommendations", `{"model": "magic"}`).is(http.StatusUnprocessableEntity, "no model")
	recruits := s.get("~/guilds/" + guilds[0] + "/recruits?limit=1").texts("items.*.id")
	s.get("~/players/"+recruits[0]).has("guild", "null")
}

func armsAreStable(s *testService) {
	arms := map[any]int{}
	for _, id := range s.players("limit=20") {
		first := s.get("~/players/"+id+"/recommendations").has("experiment", strconv.Quote(s.server))
		again := s.post("~/recommendations", `{"player": "`+id+`"}`).has("arm", strconv.Quote(first.at("arm").(string)))
		if (first.at("arm") == "b") != (first.at("model") == "level") || first.at("recommendation_id") == again.at("recommendation_id") {
			s.t.Errorf("got %.300s and then %.300s", first.text, again.text)
		}
		arms[first.at("arm")]++
	}
	if len(arms) != 2 {
		s.t.Errorf("got arms %v", arms)
	}
}

func outcomesAreFollowedUp(s *testService, world *simulate.Server) {
	ctx, parts := s.t.Context(), store.Of(s.pipeline.Store)
	server, err := parts.Servers.Get(ctx, s.server)
	if err != nil {
		s.t.Fatal(err)
	}
	plan := pipeline.CampaignPlan{Name: s.server, Size: 50, Holdout: 0.3, Days: 14, Seed: 1}
	if _, err := s.pipeline.CreateCampaign(ctx, plan, []game.Server{server}); err != nil {
		s.t.Fatal(err)
	}
	if _, err := s.pipeline.CreateCampaign(ctx, plan, []game.Server{server}); !errors.Is(err, game.ErrInvalid) {
		s.t.Errorf("a second campaign of one name: %v", err)
	}

	id := s.players("status=no_guild&sort=weighted_degree&limit=1")[0]
	advice := s.get("~/players/" + id + "/recommendations")
	guild, arm := advice.texts("recommended")[0], map[any]string{"a": "arms.0.", "b": "arms.1."}[advice.at("arm")]
	event := func(kind string) string {
		return fmt.Sprintf(`{"recommendation_id": %q, "event": %q, "guild": %q, "at": %q}`,
			advice.at("recommendation_id"), kind, guild, world.Day().Date().Format(time.RFC3339))
	}
	s.post("~/feedback", event("accepted")).has("new", "1")
	s.post("~/feedback", "["+event("shown")+","+event("accepted")+","+event("shown")+"]").has("new", "1", "repeated", "2")
	s.post("~/feedback", "["+event("rejected")+`, {"recommendation_id": "x", "event": "shown"}]`).is(http.StatusUnprocessableEntity, "event 2")
	s.post("~/feedback", event("rejected")).has("new", "1")
	if err := world.Join(id, guild); err != nil {
		s.t.Fatal(err)
	}
	s.play(world, 4)

	s.get("/v1/experiments").has("items.0.arms.*.model", `["default", "level"]`)
	s.get("/v1/experiments/"+s.server).has("verdict", `"too_few"`, arm+"shown", "1", arm+"joins", "1",
		arm+"measures.1.value", "1", arm+"measures.3.measure", `"still_member"`, arm+"measures.3.days.1.day", "2", arm+"measures.3.days.1.value", "1")
	s.get("/v1/campaigns").is(http.StatusOK, `"servers":["`+s.server+`"]`)
	found := s.get("/v1/campaigns/"+s.server).has("complete", "false", "quits.difference.verdict", `"too_few"`, "lapses.treated.players", "0")
	if n := found.at("quits.treated.players").(float64) + found.at("quits.held_out.players").(float64); n != 50 {
		s.t.Errorf("the campaign has %v players", n)
	}
	s.get("/v1/campaigns/none").is(http.StatusNotFound)
	s.get("/v1/experiments/none").is(http.StatusNotFound)
}

func logsShow(s *testService, now time.Time) {
	id, at := s.players("limit=1")[0], now.Add(12*time.Hour).Format(time.RFC3339)
	offered := func(more string) []string {
		return s.post("~/recommendations", `{"model": "default", "limit": 100, `+more+`}`).texts("recommended")
	}
	before := s.get("~/players/" + id + "/recommendations?model=default").texts("recommended")
	closed, joined := before[0], before[1]
	s.post("~/logs", fmt.Sprintf("time,guild,open\n%s,%s,false\n", at, closed)).has("file.kind", `"guilds"`)
	s.post("~/logs", strings.ReplaceAll("time,player,guild,event\nT,"+id+","+joined+",join\nT,founder,fresh,join\n", "T,", at+",")).has("sync.kinds.0.new", "2")

	s.get("~/players/"+id+"/risk").has("guild", strconv.Quote(joined), "run", `"1"`)
	s.get("~/players/founder/risk").has("status", `"new"`)
	after := s.get("~/players/" + id + "/recommendations?model=default").texts("recommended")
	if slices.Contains(after, closed) || slices.Contains(after, joined) {
		s.t.Errorf("%s has closed and %s was joined, yet they are in %q", closed, joined, after)
	}
	if got := offered(`"friends": ["founder"]`); !slices.Contains(got, "fresh") {
		s.t.Errorf("a friend's new guild is not in %q", got)
	}
}

func moversLeaveCascades(s *testService, now time.Time) {
	move := func(id string) {
		s.post("~/logs", fmt.Sprintf("time,player,guild,event\n%s,%s,fresh,join\n", now.Add(13*time.Hour).Format(time.RFC3339), id)).has()
	}
	leader := s.players("sort=damage_if_quit&limit=1")[0]
	before := s.get("~/players/" + leader + "/cascade").has()
	follower, chance := before.at("followers.0.id").(string), before.at("followers.0.probability").(float64)
	move(follower)
	after := s.get("~/players/"+leader+"/cascade").has("expected_followers", fmt.Sprint(before.at("expected_followers").(float64)-chance),
		"expected_loss", fmt.Sprint(before.at("expected_loss").(float64)-chance))
	if slices.Contains(after.texts("followers.*.id"), follower) {
		s.t.Errorf("%s has moved, and still follows %s", follower, leader)
	}
	move(leader)
	s.post("~/what-if", `{"players": ["`+leader+`"]}`).has("followers", "[]", "expected_followers", "null", "leaving.0.moved", "true").
		is(http.StatusOK, "they have left the guild")
}

func erasedIsGone(s *testService) {
	leader := s.players("sort=damage_if_quit&limit=1")[0]
	id := s.get("~/players/" + leader + "/cascade").texts("followers.*.id")[0]
	s.do(http.MethodDelete, "~/players/"+id, "").has("found", "true")
	s.get("~/players/" + id + "/risk").is(http.StatusNotFound)
	for _, path := range []string{"?limit=1000", "/" + leader + "/cascade", "/" + leader + "/network", "/" + leader + "/similar?limit=100"} {
		if got := s.get("~/players" + path).has(); strings.Contains(got.text, strconv.Quote(id)) {
			s.t.Errorf("%s still names %s", got.asked, id)
		}
	}
	s.do(http.MethodDelete, "~/players/"+id, "").has("found", "false")
}
