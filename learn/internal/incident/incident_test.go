package incident_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/incident"
	"guildgraph/learn/internal/timeline"
)

func day(n float64) time.Time { return historytest.At(n).UTC() }

func ids(prefix string, from, to int) (all []string) {
	for i := from; i < to; i++ {
		all = append(all, fmt.Sprintf("%s%02d", prefix, i))
	}
	return all
}

// world is a server with guilds a and b of 20 members, and c of 200. Each member's id starts with their guild's.
type world struct{ incident.Server }

func newWorld(cutoff float64) *world {
	w := &world{incident.Server{Name: "eu", Cutoff: day(cutoff)}}
	for guild, size := range map[string]int{"a": 20, "b": 20, "c": 200} {
		for _, id := range ids(guild, 0, size) {
			w.Players = append(w.Players, incident.Player{ID: id, Guild: guild, Stage: game.StagePlaying, Value: 1, QuitRisk: new(0.01), LapseRisk: new(0.5)})
		}
	}
	slices.SortFunc(w.Players, func(a, b incident.Player) int { return cmp.Compare(a.ID, b.ID) })
	return w
}

func (w *world) player(id string) *incident.Player {
	return &w.Players[slices.IndexFunc(w.Players, func(p incident.Player) bool { return p.ID == id })]
}

func (w *world) risk(risk float64, players ...string) *world {
	for _, id := range players {
		w.player(id).QuitRisk = &risk
	}
	return w
}

func (w *world) move(at float64, to string, players ...string) *world {
	for _, id := range players {
		p := w.player(id)
		w.Quits = append(w.Quits, game.Quit{Player: id, Guild: p.Guild, To: to, At: day(at), KnownAt: day(at), Reason: game.Left})
		if p.Guild = to; to == "" {
			p.QuitRisk = nil
		}
	}
	return w
}

// drained has four of a's members move to b on day 26, and gives ten more a risk.
func drained(cutoff, risk float64) *world {
	return newWorld(cutoff).move(26, "b", ids("a", 0, 4)...).risk(risk, ids("a", 10, 20)...)
}

func kinds(b *game.Brief) string {
	var all []string
	for _, in := range b.Incidents {
		var text strings.Builder
		text.WriteString(string(in.Kind))
		for _, guild := range []*string{in.Guild, in.OtherGuild} {
			if guild != nil {
				text.WriteString(" " + *guild)
			}
		}
		all = append(all, text.String())
	}
	return strings.Join(all, ", ")
}

func TestWhichQuitsMakeAnIncident(t *testing.T) {
	atRisk := func() *world { return newWorld(30).risk(0.2, ids("a", 10, 20)...) }
	kicked := atRisk().move(26, "", ids("a", 0, 4)...)
	for i := range kicked.Quits {
		kicked.Quits[i].Reason = game.Kicked
	}
	for name, c := range map[string]struct {
		world *world
		want  string
	}{
		"four move to one guild":        {drained(30, 0.2), "drain a b"},
		"four scatter":                  {atRisk().move(26, "", "a00", "a01").move(27, "b", "a02").move(27, "c", "a03"), "cascade a"},
		"two move":                      {atRisk().move(26, "b", "a00", "a01"), ""},
		"over a week ago":               {drained(34, 0.2), ""},
		"nobody else is expected to go": {drained(30, 0.02), ""},
		"they were kicked":              {kicked, ""},
		"they came back":                {atRisk().move(26, "", ids("a", 0, 4)...).move(27, "a", ids("a", 0, 4)...), ""},
		"as many came the other way":    {drained(30, 0.2).move(27, "a", ids("b", 0, 4)...), "cascade a"},
		"three of a very large guild":   {newWorld(30).move(26, "b", "c00", "c01", "c02"), ""},
		"every guild loses as many":     {atRisk().move(26, "", slices.Concat(ids("a", 0, 4), ids("b", 0, 4), ids("c", 0, 40))...), ""},
	} {
		if got := kinds(c.world.Brief(nil)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnIncidentGivesItsEvidenceItsLossAndWhoGoesNext(t *testing.T) {
	w := drained(30, 0.2).risk(0.5, "a15")
	w.GuildNames = map[string]string{"b": "Blue Moon"}
	w.player("a19").Value = 10
	b := w.Brief(nil)
	in := b.Incidents[0]
	if in.Summary != "Blue Moon is draining guild a." || b.Servers[0].Unit != game.UnitValue {
		t.Errorf("got %q, in %s", in.Summary, b.Servers[0].Unit)
	}
	want := []string{
		"4 members left in the last 7 days, and 16 active members remain. The leavers are 20% of the two together, against 1.7% on the whole server.",
		"4 of them went to Blue Moon, and none came the other way.",
	}
	if !slices.Equal(in.Evidence, want) {
		t.Errorf("the evidence is %q", in.Evidence)
	}
	if want := 6*0.01 + 8*0.2 + 0.5 + 10*0.2; math.Abs(in.ExpectedLoss-want) > 1e-9 || in.ExpectedLoss != w.ExpectedLosses()["a"] {
		t.Errorf("the incident's loss is %v and the guild's %v, want %v", in.ExpectedLoss, w.ExpectedLosses()["a"], want)
	}
	if len(in.Players) != 5 || in.Players[0].ID != "a19" || in.Players[1].ID != "a15" {
		t.Errorf("named %+v", in.Players)
	}
}

func TestAnIncidentKeepsItsIdentityUntilItIsOver(t *testing.T) {
	var previous *game.Brief
	var first game.Incident
	for i, step := range []struct {
		cutoff, risk float64
		status, news game.Trend
	}{
		{27, 0.2, game.TrendNew, ""},
		{28, 0.07, game.TrendOngoing, ""}, // Too little to open one, and enough to keep it.
		{29, 0.25, game.TrendOngoing, ""},
		{30, 0.35, game.TrendWorse, game.TrendWorse},
		{31, 0.35, game.TrendNew, game.TrendNew}, // The drain has stopped, and what is left is a wave of quits.
		{33, 0.35, game.TrendOngoing, ""},
		{34, 0.35, "", game.TrendOver},
	} {
		b := drained(step.cutoff, step.risk).Brief(previous)
		if i == 0 {
			first = b.Incidents[0]
		}
		var status, news game.Trend
		for _, in := range b.Incidents {
			if status = in.Status; in.ID != first.ID || !in.Since.Equal(day(27)) {
				t.Errorf("day %v: %s since %v, want %s", step.cutoff, in.ID, in.Since, first.ID)
			}
		}
		for _, c := range b.Changes {
			if c.Incident == first.ID {
				news = c.Change
			}
		}
		if status != step.status || news != step.news {
			t.Errorf("day %v: status %q and change %q, want %q and %q", step.cutoff, status, news, step.status, step.news)
		}
		previous = b
	}
	again := newWorld(50).move(48, "b", ids("a", 0, 4)...).risk(0.2, ids("a", 10, 20)...).Brief(previous).Incidents[0]
	if again.ID == first.ID || again.Status != game.TrendNew {
		t.Errorf("a later incident in the same guild is %s and %s", again.ID, again.Status)
	}
}

func TestAPlayerNearTheThresholdDoesNotFlicker(t *testing.T) {
	previous, news := newWorld(0).Brief(nil), ""
	for i, risk := range []float64{0.09, 0.11, 0.08, 0.12, 0.02, 0.11, 0.04, 0.03, 0.09} {
		previous = newWorld(float64(i+1)).risk(risk, "a00").Brief(previous)
		for _, c := range previous.Changes {
			news += fmt.Sprintf("%s %s on day %d; ", c.Player, c.Change, i+1)
		}
	}
	if want := "a00 new on day 2; a00 over on day 8; "; news != want {
		t.Errorf("got %q, want %q", news, want)
	}
}

func TestTheSameScoresAgainAreNoNews(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(30)
		players := rapid.SampledFrom(slices.Concat(ids("a", 0, 20), ids("b", 0, 8)))
		w.risk(rapid.Float64Range(0, 1).Draw(t, "risk"), rapid.SliceOfN(players, 5, 30).Draw(t, "at risk")...)
		for _, id := range rapid.SliceOfDistinct(players, rapid.ID).Draw(t, "leavers") {
			w.move(rapid.Float64Range(15, 29).Draw(t, "day"), rapid.SampledFrom([]string{"", "c"}).Draw(t, "to"), id)
		}
		first := w.Brief(nil)
		if second := w.Brief(first); len(second.Changes) > 0 || kinds(second) != kinds(first) {
			t.Fatalf("%q became %q, with changes %+v", kinds(first), kinds(second), second.Changes)
		}
	})
}

func TestTheScorecardCountsThoseNamedWhoLeftTheirGuild(t *testing.T) {
	before := drained(27, 0.2)
	earlier := &game.Results{Brief: before.Brief(nil)}
	for _, p := range before.Players {
		earlier.Players = append(earlier.Players, game.PlayerScore{ID: p.ID, Guild: p.Guild})
	}
	card := game.SumScorecards(drained(34, 0.2).move(29, "b", "a10", "a11", "a12").move(30, "", "c00", "c01", "c02").Scorecard(earlier))
	if want := "Of the members named on 1970-01-28, 3 in 10 (30.0%) have left their guild, against 2.5% of all members."; card.Summary != want {
		t.Errorf("got %q", card.Summary)
	}
}

// observed has every member play daily for 30 days, except that some stop after a day.
func observed(t *testing.T, stop int, stopped []string, change func(*world, *historytest.Builder)) *world {
	t.Helper()
	w, h := newWorld(30).risk(0.06, ids("a", 0, 20)...), historytest.New(30)
	for _, p := range w.Players {
		h.Found(p.Guild, p.ID)
		for d := range 30 {
			if d <= stop || !slices.Contains(stopped, p.ID) {
				h.Play(d, p.ID, "cave", 60, 20)
			}
		}
	}
	if change != nil {
		change(w, h)
	}
	state, err := timeline.Sweep(t.Context(), h.History(), timeline.DefaultSettings(), nil)
	if err != nil {
		t.Fatal(err)
	}
	w.Observe(state)
	return w
}

func TestWhichAbsencesMakeAnIncident(t *testing.T) {
	ranks := func(ranks ...string) func(*world, *historytest.Builder) {
		return func(_ *world, h *historytest.Builder) {
			for i := 0; i < len(ranks); i += 2 {
				h.Day(i).Ranks = []game.RankChange{{Player: h.Player(ranks[i]), Guild: h.Guild("a"), Rank: ranks[i+1]}}
			}
		}
	}
	outage := func(_ *world, h *historytest.Builder) {
		for d := 25; d < 29; d++ {
			h.Day(d).Coverage = 0
		}
	}
	for name, c := range map[string]struct {
		world *world
		want  string
	}{
		"half stay away for five days":   {observed(t, 24, ids("a", 0, 10), nil), "fading a"},
		"for a weekend":                  {observed(t, 27, ids("a", 0, 10), nil), ""},
		"during an outage":               {observed(t, 24, ids("a", 0, 10), outage), ""},
		"as they do in every guild":      {observed(t, 24, slices.Concat(ids("a", 0, 10), ids("b", 0, 10), ids("c", 0, 100)), nil), ""},
		"the leader stays away":          {observed(t, 22, []string{"a07"}, ranks("a07", "Guild Master")), "quiet_leader a"},
		"a former leader":                {observed(t, 22, []string{"a07"}, ranks("a07", "leader", "a07", "member", "a08", "leader")), ""},
		"the best-connected, if no rank": {observed(t, 22, []string{"a07"}, func(_ *world, h *historytest.Builder) { h.Tie(9, "a07", "a01", 60, 1); h.Tie(9, "a07", "a02", 60, 1) }), "quiet_leader a"},
	} {
		b := c.world.Brief(nil)
		if got := kinds(b); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		} else if got == "quiet_leader a" && b.Incidents[0].Players[0].ID != "a07" {
			t.Errorf("%s: the first player named is %s", name, b.Incidents[0].Players[0].ID)
		}
	}
}

func TestNewcomersCountIfTheyKeepPlayingWithoutAGuild(t *testing.T) {
	b := observed(t, 30, nil, func(w *world, h *historytest.Builder) {
		// Four arrived last week, three only looked in, and three have played alone from the start.
		for i, id := range ids("n", 0, 10) {
			w.Players = append(w.Players, incident.Player{ID: id, Value: 1, LapseRisk: new(0.4), Suits: "b"})
			for d := []int{24, 24, 24, 24, 29, 29, 29, 0, 0, 0}[i]; d < 30; d++ {
				h.Play(d, id, "cave", 60, 20)
			}
		}
	}).Brief(nil)
	if kinds(b) != "newcomers" {
		t.Fatalf("got %q", kinds(b))
	}
	if in := b.Incidents[0]; !strings.HasPrefix(in.Summary, "4 newcomers") || math.Abs(in.ExpectedLoss-1.6) > 1e-9 || !strings.Contains(in.Action, "guild b") {
		t.Errorf("got %+v", in)
	}
}

func TestAnIncidentOutlastsARenameOfItsGuild(t *testing.T) {
	previous := drained(28, 0.2).Brief(nil)
	identity.Moves{Guilds: identity.Renames{"a": "z"}}.ApplyToBrief(previous)
	w := observed(t, 30, nil, func(_ *world, h *historytest.Builder) {
		h.Day(28).Renames = []game.Rename{{Subject: int32(h.Guild("z")), OfGuild: true, Old: "a", New: "z"}}
	}).move(26, "b", ids("a", 0, 4)...).risk(0.2, ids("a", 10, 20)...)
	for _, id := range ids("a", 4, 20) {
		w.player(id).Guild = "z"
	}
	for i := range w.Quits {
		w.Quits[i].Guild = "z"
	}
	if b := w.Brief(previous); kinds(b) != "drain z b" || b.Incidents[0].ID != previous.Incidents[0].ID || len(b.Changes) > 0 {
		t.Errorf("got %q with changes %+v", kinds(b), b.Changes)
	}
}

func TestTheBacktestGivesEachMethodAsManyMembers(t *testing.T) {
	// Last week's worst, c and a, have 211 members. They are also the likeliest to quit. Next week a loses 4, and c 1.
	now := func() *world { return drained(30, 0.2).move(27, "", ids("c", 0, 5)...) }
	later := now().move(31, "b", ids("a", 10, 14)...).move(32, "", "c50", "a10").move(38, "", "a19")
	var trial incident.Backtest
	trial.Add(&now().Server, later.Quits, day(37))
	var got []string
	for _, row := range trial.Rows(1) {
		got = append(got, fmt.Sprintf("%s %.3f %.3f", row.Model, row.Metrics[0].Value, row.Metrics[1].Value))
	}
	if want := []string{"brief 1.000 0.024", "most quits last week 1.000 0.024"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyPlayingMembersAreNamedAndIdleOnesGetALine(t *testing.T) {
	w := newWorld(30).risk(0.6, "a00", "a01", "a02", "b00")
	w.player("a01").Stage, w.player("a02").Stage, w.player("b00").Stage = game.StageGone, game.StageAway, game.StageOccasional
	b := w.Brief(nil)
	if len(b.AtRisk) != 1 || b.AtRisk[0].ID != "a00" {
		t.Errorf("at risk: %+v", b.AtRisk)
	}
	if len(b.Idle) != 1 || b.Idle[0].Guild != "a" || b.Idle[0].Members != 2 || b.Idle[0].ExpectedQuits != 1.2 {
		t.Errorf("idle: %+v", b.Idle)
	}
	w.NoStages = "The logs cannot tell."
	if b := w.Brief(nil); len(b.AtRisk) != 4 || !slices.Contains(b.Servers[0].Notes, w.NoStages) {
		t.Errorf("without stages, %d are at risk and the notes are %q", len(b.AtRisk), b.Servers[0].Notes)
	}
}

func TestAGuildThatTheRosterLacksIsNotFading(t *testing.T) {
	b := observed(t, 24, ids("a", 0, 20), func(_ *world, h *historytest.Builder) {
		h.Day(29).Absent = slices.Sorted(slices.Values(lists.Map(ids("a", 0, 20), h.Player)))
	}).Brief(nil)
	if in := b.Incidents[0]; in.Summary != "Guild a has gone from the rosters." || len(in.Players) > 0 {
		t.Errorf("got %+v", in)
	}
}

func TestEveryBriefNamesPlayersWithReasonsOfTheirOwn(t *testing.T) {
	if b := newWorld(30).Brief(nil); len(b.Incidents) > 0 || len(b.Contact) != 20 {
		t.Errorf("a quiet day has %d incidents, and names %d", len(b.Incidents), len(b.Contact))
	}
	w := drained(30, 0.2).risk(0.5, "a15")
	w.player("a15").Reasons = []game.Reason{{Text: "4 members left their guild in the last 7 days", Effect: 1}, {Text: "They have quit 2 guilds before", Effect: 0.5}}
	if b := w.Brief(nil); b.Incidents[0].Players[0].Reason != "They have quit 2 guilds before" || b.Watch[0].Guild != "a" {
		t.Errorf("got %+v and %+v", b.Incidents[0].Players[0], b.Watch)
	}
}

func TestATinyGuildIsWatchedAfterALargerOneOfNearlyItsRisk(t *testing.T) {
	b := game.Brief{Watch: []game.WatchedGuild{{Guild: "tiny", Members: 1, QuitRisk: 0.15}, {Guild: "large", Members: 15, QuitRisk: 0.11}}}
	if b.Sort(); b.Watch[0].Guild != "large" {
		t.Errorf("got %+v", b.Watch)
	}
}
