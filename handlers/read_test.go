package handlers_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"guildgraph/internal/testkit/neotest"
)

func TestReading(t *testing.T) {
	sample := newTestService(t, neotest.Connection(t)).withSample().start()
	for name, check := range map[string]func(*testService){
		"risk names its run and gives reasons":   riskHasReasons,
		"a player without a score is told why":   statusSaysWhy,
		"portraits are top-level fields":         portraitsAreFlat,
		"lists rank, filter and search":          listsFilter,
		"pages cover a list once":                pagesCoverAList,
		"networks sum the time played together":  networksSumTies,
		"timelines count each day":               timelinesCount,
		"habits add up by hour and by activity":  habitsAddUp,
		"quits say where leavers went":           quitsHaveDestinations,
		"similar players are nearest by cosine":  similarByCosine,
		"stored recommendations are served":      storedRecommendations,
		"every error is a problem":               errorsAreProblems,
		"metrics cover requests and runs":        metricsAreReported,
		"requests are logged under their own id": requestsAreLogged,
	} {
		t.Run(name, func(t *testing.T) { check(sample.in(t)) })
	}
}

func riskHasReasons(s *testService) {
	s.get("~/players/ann/risk").has("run", `"1"`, "cutoff", `"2024-03-08T00:00:00Z"`, "status", `"scored"`, "guild", `"red"`,
		"quit_risk", "0.5", "damage_if_quit", "2", "expected_damage", "1", "value_at_risk", "1.5", "lapse_risk", "0.1",
		"reasons", `["A friend left"]`, "reason_codes", `["friends_left"]`, "reason_values", "[1]", "reason_effects", "[0.7]")
	s.get("~/players/"+oddInPath+"/risk").has("id", strconv.Quote(oddID), "quit_risk", "0.2", "reasons", "[]")
	s.get("~/runs").has("items.*.id", `["1"]`, "items.0.quality.models.0.metrics.0.model", "0.75")
	s.get("~/runs/1").has("state", `"published"`)
	s.get("/v1/servers").has("items.*.run", `["1"]`, "items.0.players", "6", "items.0.guilds", "2", "items.0.expected_quits", "1.5")
}

func statusSaysWhy(s *testService) {
	s.get("~/players/old/risk").has("status", `"inactive"`, "quit_risk", "null", "lapse_risk", "null")
	s.post("~/risk", `{"ids": ["dan", "nobody", "old", "bob"]}`).has(
		"items.*.status", `["no_guild", "unknown", "inactive", "scored"]`,
		"items.*.quit_risk", "[null, null, null, 0.6]", "items.*.lapse_risk", "[0.9, null, null, 0.1]")
}

func portraitsAreFlat(s *testService) {
	s.get("~/players/ann").has("name", `"Ann the Bold"`, "level", "60", "class", `"mage"`, "attr_faction", `"north"`,
		"guild_name", `"Red Hand"`, "tags", `["raider"]`, "recommended", `["blue"]`, "run", `"1"`)
	s.get("~/guilds/red").has("size", "3", "capacity", "40", "open", "true", "collapse_risk", "0.4", "tags", "[]")
}

func listsFilter(s *testService) {
	for query, want := range map[string]string{
		"~/players?limit=2":                         `["ann", "bob"]`,
		"~/players?sort=quit_risk&min_quit_risk=.3": `["bob", "ann"]`,
		"~/players?sort=lapse_risk&limit=1":         `["dan"]`,
		"~/players?q=THE+b":                         `["ann"]`,
		"~/players?q=an":                            `["ann", "dan"]`,
		"~/players?guild=blue":                      `["cat", "old"]`,
		"~/players?status=inactive":                 `["old"]`,
		"~/players?tag=raider":                      `["ann"]`,
		"~/guilds":                                  `["red", "blue"]`,
		"~/players?q=B&sort=relevance":              `["bob", "a/b +%2F?é", "ann"]`,
		"~/guilds?q=moon":                           `["blue"]`,
		"~/guilds?min_active_members=2":             `["red"]`,
		"~/guilds/red/members?sort=id":              `["` + oddID + `", "ann", "bob"]`,
	} {
		s.get(query).has("items.*.id", want)
	}
}

func pagesCoverAList(s *testService) {
	var got []string
	for cursor := any(""); cursor != nil && len(got) < 20; {
		page := s.get("~/players?limit=1&sort=quit_risk&cursor="+cursor.(string)).has("total", "6")
		got, cursor = append(got, page.texts("items.*.id")...), page.at("next_cursor")
	}
	if want := []string{"bob", "ann", oddID, "cat", "dan", "old"}; !slices.Equal(got, want) {
		s.t.Errorf("got %q, want %q", got, want)
	}
}

func networksSumTies(s *testService) {
	s.get("~/guilds/red/network").has("nodes.*.quit_risk", "[0.2, 0.5, 0.6]",
		"edges.*.to", `["ann", "bob", "bob"]`, "edges.*.minutes", "[30, 30, 60]")
	s.get("~/guilds/red/network?edges_per_node=1").has("edges.*.minutes", "[30, 60]")
	s.get("~/guilds/red/network?days=3").has("edges", "[]", "from", `"2024-03-05"`, "ties_logged", "true")
	s.get("~/guilds/red/network?days=1").has("ties_logged", "false")
	s.get("~/players/cat/network").has("nodes.*.id", `["cat", "ann"]`, "nodes.*.guild", `["blue", "red"]`, "edges.*.minutes", "[45]")
	s.get("~/players/ann/network?limit=2").has("nodes.*.id", `["ann", "bob", "cat"]`)
}

func timelinesCount(s *testService) {
	s.get("~/guilds/red/timeline").has("days.*.date", `["2024-03-04", "2024-03-05", "2024-03-06", "2024-03-07"]`,
		"days.*.members", "[5, 4, 4, 3]", "days.*.quits", "[0, 1, 0, 0]", "days.*.kicked", "[0, 0, 0, 1]")
	s.get("~/timeline").has("days.*.joins", "[6, 1, 0, 0]", "days.*.players", "[6, 2, 0, 1]", "days.2.coverage", "0")
	s.get("~/players/cat/stints").has("items.*.guild_name", `["Red Hand", "Blue Moon"]`,
		"items.0.until", `"2024-03-05T10:00:00Z"`, "items.0.reason", `"left"`, "items.0.damage_caused", "1")
}

func habitsAddUp(s *testService) {
	s.get("~/players/ann/habits").has("hours.0.20", "60", "hours.1.9", "45", "hours.1.20", "0", "gameplay_by", `"activity"`,
		"gameplay.*.name", `["raid", "fishing"]`, "gameplay.1.by_weekday", "[0, 45, 0, 0, 0, 0, 0]")
	s.get("~/guilds/red/habits").has("hours.0.20", "150", "gameplay.*.minutes", "[150, 45]")
}

func quitsHaveDestinations(s *testService) {
	s.get("~/guilds/red/quits").has("items.*.player", `["dan", "cat"]`, "items.*.damage_caused", "[0, 1]", "items.1.to_name", `"Blue Moon"`,
		"items.0.followed", `[{"player": "cat", "blame": 1, "inferred": false}]`, "destinations.*.guild", `[null, "blue"]`)
}

func similarByCosine(s *testService) {
	s.get("~/players/ann/similar").has("items.*.similarity", "[0.6, 0, -1]")
	s.get("~/players/ann/similar?limit=1").has("items.*.id", `["bob"]`)
	s.get("~/players/dan/similar").has("items", "[]")
}

func storedRecommendations(s *testService) {
	s.get("~/players/ann/recommendations").has("recommended", `["blue"]`, "guilds.0.tags", "[]", "language", `"en"`)
	s.get("~/players/ann/recommendations?audience=team").has("recommended", `["blue"]`, "guilds.0.name", `"Blue Moon"`, "guilds.0.tags", `["small"]`,
		"guilds.0.stay_chance", "0.8", "experiment", "null", "fallback", "null")
	s.get("~/players/ann/cascade").is(http.StatusServiceUnavailable, "start a new run")
}

func errorsAreProblems(s *testService) {
	s.get("/v1/nothing").is(http.StatusNotFound)
	s.get("/v1/servers/none/players/ann").is(http.StatusNotFound, "no server")
	s.get("~/players/nobody/risk").is(http.StatusNotFound, "no player")
	s.get("~/guilds/none/network").is(http.StatusNotFound, "no guild")
	s.get("~/runs/9").is(http.StatusNotFound)
	if allow := s.get("~/risk").is(http.StatusMethodNotAllowed).header.Get("Allow"); allow != http.MethodPost {
		s.t.Errorf("Allow is %q", allow)
	}
	for _, query := range []string{"limit=1001", "sort=height", "min_risk=0.5", "cursor=abc", "min_quit_risk=NaN", "min_quit_risk=Inf"} {
		s.get("~/players?" + query).is(http.StatusUnprocessableEntity)
	}
	s.post("~/risk", `{"ids": [`).is(http.StatusBadRequest)
	s.post("~/risk", `{"ids": []}`).is(http.StatusUnprocessableEntity, "body.ids")
}

func metricsAreReported(s *testService) {
	s.get("~/guilds/blue")
	s.get("/metrics").is(http.StatusOK, "guildgraph_neo4j_up 1", `guildgraph_run_age_seconds{server="`+s.server,
		`guildgraph_http_requests_total{method="GET",route="/v1/servers/:server/guilds/:id",status="200"}`,
		`guildgraph_model_quality{metric="roc_auc",of="model",output="quit_risk",server="`+s.server+`"} 0.75`)
}

func requestsAreLogged(s *testService) {
	if id := s.get("~/players/ann", "X-Request-Id", "trace-7").header.Get("X-Request-Id"); id != "trace-7" {
		s.t.Errorf("the caller's id came back as %q", id)
	}
	own := s.get("/v1/nothing", "X-Request-Id", `two words`).header.Get("X-Request-Id")
	if own == "" || own == "two words" {
		s.t.Errorf("the request's id is %q", own)
	}
	eventually(s.t, "the log", func() bool {
		log := s.log.String()
		return strings.Contains(log, `"request_id":"trace-7","method":"GET","route":"/v1/servers/:server/players/:id","status":200`) &&
			strings.Contains(log, own)
	})
}
