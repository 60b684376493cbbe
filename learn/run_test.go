package learn_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/internal/simulate"
	"guildgraph/learn"
	"guildgraph/learn/internal/historytest"
)

// checkScores holds results to what their readers rely on.
func checkScores(t *testing.T, r *game.Results) {
	t.Helper()
	if _, err := json.Marshal(r); err != nil { // Which refuses NaN and infinities.
		t.Fatal(err)
	}
	chance := func(x float64) bool { return x >= 0 && x <= 1 }
	expected := map[string]float64{}
	for _, p := range r.Players {
		if !chance(p.LapseRisk) || !chance(p.Clustering) || (p.QuitRisk == nil) != (p.Guild == "") {
			t.Fatalf("%+v", p)
		}
		if p.Guild == "" {
			continue
		}
		if !chance(*p.QuitRisk) || len(p.Reasons) == 0 || (p.DamageIfQuit == nil) != (p.Unknown["damage_if_quit"] != "") {
			t.Fatalf("%+v", p)
		}
		if p.DamageIfQuit != nil && (*p.DamageIfQuit < 0 || *p.ExpectedDamage != *p.QuitRisk**p.DamageIfQuit) {
			t.Fatalf("%s: risk %v, damage %v, expected damage %v", p.ID, *p.QuitRisk, *p.DamageIfQuit, *p.ExpectedDamage)
		}
		expected[p.Guild] += *p.QuitRisk
	}
	q := quality(t, r, "expected_quits")
	blended := q.RuleShare > 0 || strings.Contains(q.Fallback, "held-out")
	for _, g := range r.Guilds {
		if !chance(g.CollapseRisk) || !blended && math.Abs(g.ExpectedQuits-expected[g.ID]) > 1e-9 {
			t.Fatalf("%+v, whose members' risks add up to %v", g, expected[g.ID])
		}
	}
}

func TestARunScoresEveryActivePlayer(t *testing.T) {
	r, h := smallResults(), smallHistory()
	checkScores(t, r)
	var active, scored []string
	for _, day := range h.Days {
		for _, seen := range day.Presences {
			if seen.Last >= h.Cutoff-14*game.FullDay {
				active = append(active, h.Players[seen.Player])
			}
		}
	}
	for _, p := range r.Players {
		scored = append(scored, p.ID)
	}
	if slices.Sort(active); !slices.Equal(scored, slices.Compact(active)) {
		t.Error("the scored players are not the active ones, by id")
	}
	for _, output := range []string{"quit_risk", "damage_if_quit", "lapse_risk"} {
		if q := quality(t, r, output); q.Model != "default" && !strings.HasPrefix(q.Fallback, "on held-out weeks") || q.Cases == 0 {
			t.Errorf("%s came from %q (%s), judged on %d cases", output, q.Model, q.Fallback, q.Cases)
		}
	}
}

func TestEveryKindOfLogReachesTheQuitModel(t *testing.T) {
	used := quality(t, smallResults(), "quit_risk").Importance
	for _, prefix := range []string{"play_time", "hours_match", "zone_", "activity:", "sent:", "listed_", "intimacy_", "level", "player:", "guild:"} {
		if !slices.ContainsFunc(used, func(x game.Importance) bool { return strings.HasPrefix(x.Feature, prefix) }) {
			t.Errorf("no feature like %s has any weight", prefix)
		}
	}
}

func TestResultsAreTheSameOnAnyNumberOfThreads(t *testing.T) {
	want := smallResults()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0)%5 + 3))
	if got := must(learn.Run(t.Context(), smallHistory(), quick())); !reflect.DeepEqual(got, want) {
		t.Error("the results differ")
	}
}

func TestEachMethodScoresEveryone(t *testing.T) {
	h := smallHistory()
	for _, name := range []string{"patil", "rules"} {
		o := quick()
		o.Name = name
		r := must(learn.Run(t.Context(), h.Before(h.Days[35].Day), o))
		checkScores(t, r)
		if q := quality(t, r, "quit_risk"); q.Model != name {
			t.Errorf("asked for %s, got %s: %s", name, q.Model, q.Fallback)
		}
	}
}

func TestThinDataStartsFromThePriorAndSaysSo(t *testing.T) {
	calm := historytest.New(40)
	calm.Found("only", "a", "b", "c")
	for day := range 40 {
		calm.Play(day, "a", "cave", 60, 20)
		calm.Play(day, "b", "lake", 60, 20)
	}
	guildless := historytest.New(2)
	guildless.Play(1, "a", "cave", 60, 20)
	for name, h := range map[string]*game.History{
		"three days":                     smallHistory().Before(smallHistory().Days[3].Day),
		"one guild with no quits or tie": calm.History(),
		"no guild":                       guildless.History(),
		"no player":                      historytest.New(1).History(),
	} {
		t.Run(name, func(t *testing.T) {
			r, err := learn.Run(t.Context(), h, quick())
			if err != nil {
				t.Fatal(err)
			}
			checkScores(t, r)
			q := quality(t, r, "quit_risk")
			if b := r.Summary.Borrowed; q.Model != "default" || len(b) == 0 || b[0].Output != "quit_risk" || !b[0].Prior {
				t.Errorf("%+v, having borrowed %+v", q, b)
			}

			o := quick()
			o.Name = "patil"
			r = must(learn.Run(t.Context(), h, o))
			if q = quality(t, r, "quit_risk"); q.Model != q.Rule || !strings.Contains(q.Fallback, "the model needs") || !strings.Contains(strings.Join(r.Summary.Warnings, ""), q.Fallback) {
				t.Errorf("the paper's method gives %+v, with warnings %q", q, r.Summary.Warnings)
			}
		})
	}
}

func TestARunSurvivesATwoWeekOutage(t *testing.T) {
	options, log := smallServer, &game.Log{}
	options.Kinds = game.KindSet(0).With(game.Census)
	start := smallHistory().Days[0].Start
	copyRows(log, must(simulate.Log(t.Context(), options)), func(r game.Row) bool {
		return r.Time < start+30*game.FullDay || r.Time >= start+45*game.FullDay
	})
	h := derived(log)
	for _, days := range []int{45, 48} { // At its very end no one is active.
		r := must(learn.Run(t.Context(), h.Before(h.Days[days].Day), quick()))
		checkScores(t, r)
		if !strings.Contains(strings.Join(r.Summary.Warnings, ""), "of the last two weeks") {
			t.Errorf("after %d days, the warnings are %q", days, r.Summary.Warnings)
		}
	}
}

func TestARunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var days int64
	ctx = progress.With(ctx, func(_ string, done, _ int64) {
		if days = done; done == 5 {
			cancel()
		}
	})
	if _, err := learn.Run(ctx, smallHistory(), quick()); !errors.Is(err, context.Canceled) || days != 5 {
		t.Errorf("stopped after %d days with %v", days, err)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for settings, want := range map[string]string{
		`{"name": "forest"}`:                      "the models are default, patil, rules, guildnet",
		`{"theta": 0}`:                            "theta must",
		`{"active_days": 0}`:                      "active_days must",
		`{"horizon_days": 91}`:                    "horizon_days must",
		`{"blame": {"window_days": -1}}`:          "blame.window_days must",
		`{"blame": {"alpha": -1}}`:                "blame.alpha must",
		`{"interaction_weights": {"gift": 1e40}}`: "interaction_weights.gift must",
		`{"recommend": {"count": 0}}`:             "recommend: count must",
	} {
		o := learn.DefaultOptions()
		if err := json.Unmarshal([]byte(settings), &o); err != nil {
			t.Fatal(err)
		}
		if _, err := learn.Run(t.Context(), nil, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}

func TestNoPublishedModelDidWorseThanItsRule(t *testing.T) {
	for _, q := range smallResults().Summary.Models {
		if len(q.Metrics) > 0 && q.Positives >= 10 && q.Metrics[0].Model < q.Metrics[0].Rule {
			t.Errorf("%s: %+v", q.Output, q.Metrics[0])
		}
	}
}

func TestThoseWhoAreAwayHaveAReturnChanceAndAContact(t *testing.T) {
	r, contacts := smallResults(), 0
	for _, a := range r.Activity {
		if away := a.Stage == game.StageAway; away != (a.ReturnChance != nil) || away && !(*a.ReturnChance > 0 && *a.ReturnChance < 1) {
			t.Fatalf("%+v", a)
		}
		if a.BestContact == "" {
			continue
		}
		if contacts++; a.Stage != game.StageAway || r.StageOf(a.BestContact) != game.StagePlaying {
			t.Errorf("%+v has a contact who is %s", a, r.StageOf(a.BestContact))
		}
	}
	if away := r.Summary.Stages[game.StageAway]; away == 0 || 2*contacts < away {
		t.Errorf("%d of the %d who are away have a contact", contacts, away)
	}
}
