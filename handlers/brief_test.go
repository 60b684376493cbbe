package handlers_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/testkit/neotest"
	"guildgraph/learn"
	"guildgraph/pipeline"
)

// drainRosters lists three guilds on some days of March 2024. From the 10th, one member of red moves to blue each day.
func drainRosters(from, to int) string {
	var log strings.Builder
	log.WriteString("time,guild,player\n")
	for day := from; day <= to; day++ {
		for guild, size := range map[string]int{"red": 24, "blue": 10, "green": 60} {
			for i := range size {
				now := guild
				if guild == "red" && i <= day-10 {
					now = "blue"
				}
				fmt.Fprintf(&log, "2024-03-%02dT12:00:00Z,%s,%s%02d\n", day, now, guild, i)
			}
		}
	}
	return log.String()
}

// runAt runs the server with the cutoff at the start of a day of March 2024.
func (s *testService) runAt(day int) {
	s.t.Helper()
	cutoff, err := game.ParseDay(fmt.Sprintf("2024-03-%02d", day))
	if err == nil {
		_, err = s.pipeline.Run(s.t.Context(), pipeline.RunRequest{Server: s.server, Cutoff: &cutoff})
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

// republish stores the current run's results again, as changed.
func (s *testService) republish(change func(*game.Run, *game.Results)) {
	s.t.Helper()
	run, err := s.pipeline.Store.Run(s.t.Context(), s.server, "")
	if err != nil {
		s.t.Fatal(err)
	}
	results, err := s.pipeline.Store.Results(s.t.Context(), s.server, "")
	if err != nil {
		s.t.Fatal(err)
	}
	change(&run, results)
	lease := s.holdRuns()
	defer lease.Release()
	if _, err := lease.Publish(s.t.Context(), run, results, 0); err != nil {
		s.t.Fatal(err)
	}
}

func TestTheBriefFollowsAnIncidentFromRunToRun(t *testing.T) {
	s := newTestService(t, neotest.Connection(t)).sync(drainRosters(1, 14), sampleGuilds)
	s.pipeline.Model.Name = learn.Models()[2] // The rules are quick.
	s.start()
	s.get("~/brief").has("incidents", "[]", "scorecard.rate", "null").is(http.StatusOK, "No run has been published")

	// Release 1 stored neither a brief nor expected losses.
	s.runAt(15)
	s.republish(func(_ *game.Run, results *game.Results) {
		results.Brief = nil
		for i := range results.Guilds {
			results.Guilds[i].ExpectedLoss = nil
		}
	})
	first := s.get("~/brief").is(http.StatusOK, "An earlier release").has(
		"incidents.*.summary", `["Blue Moon is draining Red Hand."]`, "incidents.0.guild", `"red"`, "incidents.0.other_guild", `"blue"`,
		"incidents.0.players.0.lapse_risk", "null", "changes", "[]")
	id, _ := json.Marshal(first.at("incidents.0.id"))
	sameLoss := func(brief reply) {
		eventually(t, "the run", func() bool { return s.get("~").at("run") == brief.at("servers.0.run") })
		s.get("~/guilds?sort=expected_loss").has("items.0.id", `"red"`, "items.0.expected_loss", fmt.Sprint(brief.at("incidents.0.expected_loss")))
	}
	sameLoss(first)

	s.sync(drainRosters(15, 21))
	s.get("~/brief?format=text").is(http.StatusOK, "The scores are behind the logs", "They have left since this run.")

	// All 19 who were left in red were at risk, and 7 of them, of 94 members, have gone since.
	s.runAt(22)
	second := s.get("/v1/brief").has("incidents.*.id", "["+string(id)+"]", "incidents.0.since", `"2024-03-15T00:00:00Z"`, "servers.0.status_notes", `"(missing)"`,
		"scorecard.named", "19", "scorecard.left", "7", "scorecard.members", "94", "scorecard.members_left", "7")
	second.is(http.StatusOK, "Player red05 is no longer in Red Hand.")
	sameLoss(second)

	s.republish(func(run *game.Run, _ *game.Results) { run.Reason = "a shard is missing" })
	s.get("~/brief").has("servers.0.run", `"3"`, "servers.0.held_run", `"4"`)
	markdown := s.get("~/brief?format=markdown").is(http.StatusOK, "## 1. Blue Moon", "held unpublished: a shard is missing")
	if got := markdown.header.Get("Content-Type"); !strings.HasPrefix(got, "text/markdown") {
		t.Errorf("Markdown is sent as %s", got)
	}
	s.get("~/brief?format=pdf").is(http.StatusUnprocessableEntity)
	s.get("/v1/servers/nowhere/brief").is(http.StatusNotFound)

	named := second.texts("incidents.0.players.*.id")[0]
	for _, player := range []string{named, "red05"} {
		if _, err := s.pipeline.Forget(t.Context(), s.server, player); err != nil {
			t.Fatal(err)
		}
		if brief := s.get("~/brief").has("incidents.*.id", "["+string(id)+"]"); strings.Contains(brief.text, player) {
			t.Errorf("the brief still names %s", player)
		}
	}
}
