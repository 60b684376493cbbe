package risk

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/simulate"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/eval"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/timeline"
)

func strategyGame(t *testing.T, options simulate.Options) *game.History {
	t.Helper()
	options.Genre = simulate.Strategy
	log, err := simulate.Log(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	h, err := derive.FromLog(t.Context(), log, game.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// replay forecasts after each of some numbers of days.
func replay(t *testing.T, h *game.History, settings Settings, days ...int) (*Learner, *timeline.State, []*Forecast) {
	t.Helper()
	settings.Method, settings.HorizonDays = Default, 7
	var forecasts []*Forecast
	l, s := observe(t, h, settings, func(l *Learner, s *timeline.State) {
		if slices.Contains(days, s.Days) {
			f, err := l.Forecast(t.Context(), s, forecasts)
			if err != nil {
				t.Fatal(err)
			}
			forecasts = append(forecasts, f)
		}
	})
	return l, s, forecasts
}

func scoresByID(t *testing.T, h *game.History, settings Settings) map[string]game.PlayerScore {
	t.Helper()
	l, s, forecasts := replay(t, h, settings, len(h.Days))
	scores := l.Scores(s, forecasts[0])
	if _, err := l.Explain(t.Context(), s, forecasts[0], scores, l.GuildScores(s, forecasts[0])); err != nil {
		t.Fatal(err)
	}
	byID := map[string]game.PlayerScore{}
	for _, score := range scores {
		byID[score.ID] = score
	}
	return byID
}

func TestModelsBeatTheirRulesOnAGameWithOnlyRostersAndPortraits(t *testing.T) {
	h := strategyGame(t, simulate.Options{Seed: 1, Players: 2000, Days: 44})
	l, s, forecasts := replay(t, h, Settings{Prior: BuiltInPrior()}, 21)
	for _, result := range l.Evaluate(s, forecasts) {
		q := result.Quality()
		if slices.Contains([]string{quitOutput, damageOutput, lapseOutput}, q.Output) && (len(q.Metrics) == 0 || q.Metrics[0].Model <= q.Metrics[0].Rule) {
			t.Errorf("%s: %+v", q.Output, q.Metrics)
		}
	}
}

func TestWhatRostersAloneCannotShowIsUnknown(t *testing.T) {
	b := historytest.New(5)
	b.Found("g", "alone")
	b.Move(2, "a", "g")
	b.Move(2, "b", "g")
	b.List(4, "alone", "a", "b")
	scores := scoresByID(t, b.History(), Settings{Prior: BuiltInPrior()})
	alone, a := scores["alone"], scores["a"]
	want := []string{"clustering", "damage_if_quit", "expected_damage", "lapse_risk", "lapse_value_at_risk", "weighted_degree"}
	if got := slices.Sorted(maps.Keys(alone.Unknown)); !slices.Equal(got, want) || alone.DamageIfQuit != nil || alone.QuitRisk == nil {
		t.Errorf("without a companion: %+v", alone)
	}
	if a.DamageIfQuit == nil || *a.DamageIfQuit <= 0 || !a.Inferred {
		t.Errorf("with a companion: %+v", a)
	}
}

func TestLapseIsJudgedOnSignsOfLifeOfTheWholeAccount(t *testing.T) {
	b := historytest.New(24)
	b.Found("g", "grows", "idle", "alt", "transfers")
	for day := range 24 {
		b.List(day, "grows", "idle", "alt")
		b.Describe(day, "grows", "attr_points", strconv.Itoa(day))
	}
	b.List(0, "transfers")
	b.Describe(0, "grows", game.AttrAccount, "x")
	b.Describe(0, "alt", game.AttrAccount, "x")
	b.Move(6, "transfers", "").Reason = game.Transferred
	b.Day(6).Transfers = []game.Transfer{{Time: historytest.At(6), Player: b.Player("transfers"), Out: true}}
	l, s, forecasts := replay(t, b.History(), Settings{}, 3, 24)
	if got := l.newEvaluator(s).lapses(forecasts[0]).truth; !slices.Equal(got, []float64{0, 1, 0}) {
		t.Errorf("the lapses are %v; want only the idle player's, and no label for the transfer", got)
	}
	if risks := forecasts[1].lapse; risks[0] > 0.2 || risks[1] < 0.7 || risks[2] > 0.2 {
		t.Errorf("the lapse risks are %.2f", risks)
	}
}

func TestPurchasesAreTheDefaultValue(t *testing.T) {
	b := historytest.New(3)
	b.Found("g", "pays", "free")
	b.List(2, "pays", "free")
	b.Buy(0, "pays", 100)
	b.Buy(1, "pays", -20)
	for id, score := range scoresByID(t, b.History(), Settings{}) {
		if want := map[string]float64{"pays": 80}[id] * *score.QuitRisk; math.Abs(*score.ValueAtRisk-want) > 1e-9 {
			t.Errorf("%s has %v at risk, want %v", id, *score.ValueAtRisk, want)
		}
	}
}

func TestANewServerBorrowsFromItsPeersPastAndLessAsItsOwnGrows(t *testing.T) {
	own := strategyGame(t, simulate.Options{Seed: 7, Players: 1200, Days: 14, Age: 10})
	start := own.Days[0].Day
	peer := strategyGame(t, simulate.Options{Seed: 8, Players: 600, Days: 34, Start: start - 26})
	_, _, whole := replay(t, own, Settings{Peers: []borrow.Peer{{Server: "old", History: peer}}}, 2, 14)
	_, _, cut := replay(t, own.Before(start+2), Settings{Peers: []borrow.Peer{{Server: "old", History: peer.Before(start + 2)}}}, 2)
	if !slices.Equal(whole[0].quit, cut[0].quit) || !slices.Equal(whole[0].damage, cut[0].damage) {
		t.Error("the peer's days after the cutoff changed the forecast")
	}
	first, second := whole[0].Borrowed, whole[1].Borrowed
	if len(first) != 3 || !slices.Equal(first[0].Servers, []string{"old"}) || first[0].Weight <= 0.5 || len(whole[0].Fallbacks) > 1 {
		t.Fatalf("after 2 days it borrows %+v, and falls back for %v", first, whole[0].Fallbacks)
	}
	if second[0].Output == first[0].Output && second[0].Weight >= first[0].Weight || second[0].Weight >= 1 {
		t.Errorf("after 2 days it borrows %+v, and after 14 %+v", first, second)
	}
}

func TestThePriorBeatsTheRuleOnANewServer(t *testing.T) {
	h := strategyGame(t, simulate.Options{Seed: 9, Players: 1500, Days: 12, Age: 200})
	l, s, forecasts := replay(t, h, Settings{Prior: BuiltInPrior()}, 3)
	all := l.Evaluate(s, forecasts)
	auc := all[slices.IndexFunc(all, func(ev *eval.Evaluation) bool { return ev.Output == quitOutput })].Quality().Metrics[0]
	if borrowed := forecasts[0].Borrowed; len(borrowed) == 0 || !borrowed[0].Prior || auc.Model < auc.Rule+0.05 {
		t.Errorf("%+v, having borrowed %+v", auc, borrowed)
	}
}

func TestThePriorNamesOnlyFeaturesThatExist(t *testing.T) {
	names := portableFeatures().Names()
	for _, models := range []priorModels{BuiltInPrior().PlayTime, BuiltInPrior().Rosters} {
		for _, term := range slices.Concat(models.Quit.Terms, models.Lapse.Terms) {
			if !slices.Contains(names, term.Feature) {
				t.Errorf("there is no feature %s; run make priors", term.Feature)
			}
		}
	}
}

func TestAModelThatDidWorseThanItsRuleGivesWayToIt(t *testing.T) {
	// The prior is made to say that members of guilds that lose many will stay.
	backwards := &Prior{Rosters: priorModels{Quit: &linear.Stored{Intercept: -3, Terms: []linear.StoredTerm{{Feature: "guild_loss_rate", Scale: 0.2, Mean: 0.3, Weight: -30}}}}}
	l, s, forecasts := replay(t, twoGuilds(1).Before(14), Settings{Prior: backwards}, 7, 14)
	all, warnings := l.Quality(s, forecasts[:1], forecasts[1])
	q, latest := all[0], forecasts[1]
	if model := l.newEvaluator(s).blended(l.newEvaluator(s).outputs()[0], forecasts[:1], 0).Quality().Metrics[0]; model.Model >= model.Rule {
		t.Fatalf("the model did not do worse: %+v", model)
	}
	if q.Metrics[0].Model < q.Metrics[0].Rule || !slices.Equal(latest.quit, latest.rules.quit) || !strings.Contains(q.Fallback, "on held-out weeks") {
		t.Errorf("%+v, with warnings %q", q, warnings)
	}
}

func TestAServerWithEnoughQuitsBorrowsNoQuitModel(t *testing.T) {
	b := historytest.New(4)
	for i := range 3 * borrow.Enough {
		b.Found(strconv.Itoa(i%30), strconv.Itoa(i))
		b.List(0, strconv.Itoa(i))
	}
	for i := range borrow.Enough {
		b.Move(2, strconv.Itoa(i), "")
	}
	_, _, forecasts := replay(t, b.History(), Settings{Prior: BuiltInPrior()}, 4)
	if borrowed := forecasts[0].Borrowed; slices.ContainsFunc(borrowed, func(b game.Borrowed) bool { return b.Output == quitOutput }) {
		t.Errorf("it borrows %+v", borrowed)
	}
}
