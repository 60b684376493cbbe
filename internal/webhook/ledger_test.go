package webhook

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"guildgraph/game"
)

var (
	noon       = time.Date(2025, 3, 10, 12, 0, 0, 0, time.UTC)
	everything = game.Subscription{Webhook: "all", Events: game.EventTypes()}
)

func runOn(day int, state game.RunState) game.Run {
	return game.Run{Server: "eu1", ID: "7", State: state, Cutoff: time.Date(2025, 3, day, 0, 0, 0, 0, time.UTC)}
}

// sampleBrief has an incident of each trend. Ann and bob have just crossed the threshold, cat did earlier, and dan has dropped below.
func sampleBrief() *game.Brief {
	ann, bob, cat := game.BriefPlayer{ID: "ann", ExpectedLoss: 0.9}, game.BriefPlayer{ID: "bob", ExpectedLoss: 0.4}, game.BriefPlayer{ID: "cat", ExpectedLoss: 0.3}
	return &game.Brief{
		Servers: []game.BriefServer{{RiskThreshold: 0.2}},
		Incidents: []game.Incident{
			{ID: "a", Status: game.TrendNew, Guild: new("red"), ExpectedLoss: 3, Players: []game.BriefPlayer{ann, bob}},
			{ID: "b", Status: game.TrendOngoing, ExpectedLoss: 2},
			{ID: "c", Status: game.TrendWorse, ExpectedLoss: 0.4},
		},
		AtRisk: []game.BriefPlayer{ann, bob, cat},
		Changes: []game.Change{
			{Change: game.TrendNew, Incident: "a"}, {Change: game.TrendWorse, Incident: "c"}, {Change: game.TrendOver, Incident: "d"},
			{Change: game.TrendNew, Player: "ann"}, {Change: game.TrendNew, Player: "bob"}, {Change: game.TrendOver, Player: "dan"},
		},
	}
}

func keysOf(deliveries []game.Delivery) (keys []string) {
	for _, d := range deliveries {
		for _, e := range d.Events {
			keys = append(keys, strings.TrimSuffix(eventKey(e), "/"))
		}
	}
	return keys
}

func expectKeys(t *testing.T, what string, deliveries []game.Delivery, want string) {
	t.Helper()
	if got := strings.Join(keysOf(deliveries), " "); got != want {
		t.Errorf("%s:\ngot  %s\nwant %s", what, got, want)
	}
}

func TestNewsIsAnnouncedOnceAndNeverForAnEarlierCutoff(t *testing.T) {
	const news = "run.published incident.new/a incident.worse/c player.at_risk/ann player.at_risk/bob incident.over/d"
	var l Ledger
	publish := func(day int, brief *game.Brief) []game.Delivery {
		return l.Run(everything, runOn(day, game.Published), brief, game.Outreach{}, noon)
	}
	expectKeys(t, "a held run", l.Run(everything, runOn(9, game.Held), sampleBrief(), game.Outreach{}, noon), "run.held")
	expectKeys(t, "a run", publish(9, sampleBrief()), news)
	expectKeys(t, "the same again", publish(9, sampleBrief()), "run.published")
	more := sampleBrief()
	more.Changes = append(more.Changes, game.Change{Change: game.TrendNew, Player: "cat"})
	expectKeys(t, "with one more player", publish(9, more), "run.published player.at_risk/cat")
	expectKeys(t, "a rollback", publish(5, sampleBrief()), "run.published")
	expectKeys(t, "undoing the rollback", publish(9, more), "run.published")
	expectKeys(t, "the next day", publish(10, sampleBrief()), news)
	expectKeys(t, "a run with no brief", publish(11, nil), "run.published")
}

func TestASubscriptionChoosesEventsAndMarksSilenceThem(t *testing.T) {
	publish := func(s game.Subscription, brief *game.Brief, o game.Outreach) []game.Delivery {
		return new(Ledger).Run(s, runOn(9, game.Published), brief, o, noon)
	}
	some := game.Subscription{Events: []game.EventType{game.EventIncidentNew, game.EventIncidentWorse, game.EventPlayerAtRisk}, MinLoss: 0.5, Digest: true}
	digest := publish(some, sampleBrief(), game.Outreach{})
	expectKeys(t, "a filter", digest, "incident.new/a player.at_risk/ann")
	if quiet := publish(some, &game.Brief{}, game.Outreach{}); len(digest) != 1 || len(quiet) != 0 {
		t.Errorf("a digest makes %d deliveries of news, and %d of none", len(digest), len(quiet))
	}

	snoozed, expired := game.Mark{State: game.Snoozed, Until: noon.Add(time.Hour)}, game.Mark{State: game.Snoozed, Until: noon}
	brief := sampleBrief()
	got := publish(everything, brief, game.Outreach{
		PlayerMarks: map[string]game.Mark{"ann": snoozed, "bob": expired}, IncidentMarks: map[string]game.Mark{"c": snoozed, "d": snoozed},
	})
	controls := game.Outreach{HeldOut: map[string]bool{"ann": true, "bob": true}, HeldOutGuilds: map[string]bool{"red": true}}
	for _, d := range publish(everything, brief, controls) {
		if data := d.Events[0].Data; data.Player != nil || data.Incident != nil && (data.Incident.HeldOut || len(data.Incident.Players) > 0) {
			t.Errorf("a control is announced: %+v", data)
		}
	}
	expectKeys(t, "marks", got, "run.published incident.new/a player.at_risk/bob")
	incident, player := got[1].Events[0].Data.Incident, got[2].Events[0].Data
	if len(incident.Players) != 1 || player.Threshold != 0.2 {
		t.Errorf("got %+v and %+v", incident, player)
	}
	if first := brief.Incidents[0]; first.HeldOut || first.Players[0].Mark != nil || brief.AtRisk[0].Mark != nil {
		t.Error("the run's own brief was changed")
	}
}

func TestTheSameTroubleIsAnnouncedOnceADay(t *testing.T) {
	var l Ledger
	chat := game.Subscription{Events: game.EventTypes(), Digest: true}
	fail := func(reason string, hours int) []game.Delivery {
		return l.Failure(chat, "eu1", reason, noon.Add(time.Duration(hours)*time.Hour))
	}
	run := func(state game.RunState) []game.Delivery {
		return l.Run(chat, runOn(9, state), nil, game.Outreach{}, noon.Add(25*time.Hour))
	}
	expectKeys(t, "a failure", fail("no logs", 0), "run.failed")
	expectKeys(t, "a retry", fail("no logs", 1), "")
	expectKeys(t, "another cause", fail("no memory", 2), "run.failed")
	expectKeys(t, "the next day", fail("no logs", 24), "run.failed")
	expectKeys(t, "a held run", run(game.Held), "run.held")
	expectKeys(t, "another", run(game.Held), "")
	expectKeys(t, "a recovery", run(game.Published), "run.published")
	expectKeys(t, "a relapse", fail("no logs", 26), "run.failed")
}

func TestARunQueuesAtMostAThousandEventsOfATypeAndCountsAll(t *testing.T) {
	brief := &game.Brief{Servers: []game.BriefServer{{}}}
	for i := range 1200 {
		id := fmt.Sprint("p", i)
		brief.AtRisk = append(brief.AtRisk, game.BriefPlayer{ID: id, ExpectedLoss: float64(i)})
		brief.Changes = append(brief.Changes, game.Change{Change: game.TrendNew, Player: id})
	}
	var l Ledger
	got := l.Run(everything, runOn(9, game.Published), brief, game.Outreach{}, noon)
	if last := got[len(got)-1].Events[0].Data; len(got) != 1001 || last.Player.ID != "p200" || last.Total != 1200 {
		t.Errorf("got %d deliveries, ending with %+v", len(got), last)
	}
	if !slices.IsSortedFunc(got, func(a, b game.Delivery) int { return strings.Compare(a.ID, b.ID) }) {
		t.Error("the ids are not in the order of sending")
	}
	expectKeys(t, "the same again", l.Run(everything, runOn(9, game.Published), brief, game.Outreach{}, noon), "run.published")
}

func TestNoOrderOfRunsAnnouncesAnythingTwice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l Ledger
		seen := map[string]bool{}
		for _, day := range rapid.SliceOf(rapid.IntRange(1, rememberedCutoffs)).Draw(t, "days") {
			for _, key := range keysOf(l.Run(everything, runOn(day, game.Published), sampleBrief(), game.Outreach{}, noon))[1:] {
				if key = fmt.Sprint(day, key); seen[key] {
					t.Fatalf("%s is announced twice", key)
				}
				seen[key] = true
			}
		}
	})
}
