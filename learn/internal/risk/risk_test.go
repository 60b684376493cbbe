package risk

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"guildgraph/game"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/timeline"
)

func observe(t *testing.T, h *game.History, settings Settings, visit func(*Learner, *timeline.State)) (*Learner, *timeline.State) {
	t.Helper()
	l := NewLearner(h, settings, 0)
	s, err := timeline.Sweep(t.Context(), h, timeline.DefaultSettings(), func(s *timeline.State) error {
		err := l.Observe(t.Context(), s)
		if visit != nil {
			visit(l, s)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return l, s
}

// twoGuilds has 600 players for 30 days. Each day a member of "leaky" quits
// with a chance of 3%, and one of "solid" with 0.3%. They are listed every so many days.
func twoGuilds(every int) *game.History {
	b, random := historytest.New(30), rand.New(rand.NewPCG(1, 2))
	chances := map[string]float64{}
	var members []string
	for i := range 600 {
		name := strconv.Itoa(i)
		members, chances[name] = append(members, name), []float64{0.03, 0.003}[i%2]
		b.Found([]string{"leaky", "solid"}[i%2], name)
	}
	for day := range 30 {
		if day%every != 0 {
			b.Day(day).Coverage = 0
			continue
		}
		members = slices.DeleteFunc(members, func(name string) bool {
			quits := day > 0 && random.Float64() > math.Pow(1-chances[name], float64(every))
			if quits {
				b.Move(float64(day), name, "")
			}
			return quits
		})
		b.List(day, members...)
	}
	return b.History()
}

func TestQuitRiskFindsKnownRates(t *testing.T) {
	for _, every := range []int{1, 7} {
		l, s := observe(t, twoGuilds(every), Settings{Method: Default, HorizonDays: 7}, nil)
		f, err := l.Forecast(t.Context(), s, nil)
		if err != nil || f.Fallbacks[quitOutput] != "" {
			t.Fatal(err, f.Fallbacks)
		}
		leaky, solid := f.Outlooks[0], f.Outlooks[1]
		if leaky.Guild != 0 {
			leaky, solid = solid, leaky
		}
		want := float64(len(leaky.rows))*(1-math.Pow(0.97, 7)) + float64(len(solid.rows))*(1-math.Pow(0.997, 7))
		if got := leaky.ExpectedQuits + solid.ExpectedQuits; got < want/1.5 || got > want*1.5 {
			t.Errorf("with a roster every %d days, %.1f quits are expected; want about %.1f", every, got, want)
		}
		if high, low := f.quit[leaky.rows[0]], f.quit[solid.rows[0]]; high < 2*low {
			t.Errorf("with a roster every %d days, the risks are %.3f and %.3f", every, high, low)
		}
	}
}

func TestContributionsExplainTheWholeDifferenceBetweenTwoRisks(t *testing.T) {
	l, s := observe(t, twoGuilds(1), Settings{Method: Default, HorizonDays: 7}, nil)
	f, err := l.Forecast(t.Context(), s, nil)
	if err != nil {
		t.Fatal(err)
	}
	parts, err := f.explainer.contributions(t.Context(), f.now.x)
	if err != nil {
		t.Fatal(err)
	}
	unexplained := func(row int) float64 {
		odds := math.Log(f.quit[row] / (1 - f.quit[row]))
		for _, part := range parts[row*len(f.explainer.set):][:len(f.explainer.set)] {
			odds -= part
		}
		return odds
	}
	for row := range f.quit {
		if math.Abs(unexplained(row)-unexplained(0)) > 1e-4 {
			t.Fatalf("row %d leaves %v unexplained, and row 0 %v", row, unexplained(row), unexplained(0))
		}
	}
}

func TestEvaluationsCountWhatHappenedAfterTheCutoff(t *testing.T) {
	b := historytest.New(35)
	b.Found("g", "leads", "follows", "kicked", "stays", "lapses")
	b.Tie(0, "leads", "follows", 60, 1)
	b.Tie(0, "leads", "stays", 60, 1)
	b.Play(4, "lapses", "cave", 60, 20)
	for day := range 35 {
		for _, name := range []string{"leads", "follows", "kicked", "stays"} {
			b.Play(day, name, "cave", 60, 20)
		}
	}
	b.Move(6, "kicked", "").Reason = game.Kicked
	b.Move(11.9, "leads", "")
	b.Move(12, "follows", "") // The week from day 5 has just ended.

	var forecasts []*Forecast
	l, s := observe(t, b.History(), Settings{Method: Rules, HorizonDays: 7}, func(l *Learner, s *timeline.State) {
		if s.Days == 5 || s.Days == 29 { // The second is too recent to judge at all.
			f, err := l.Forecast(t.Context(), s, nil)
			if err != nil {
				t.Fatal(err)
			}
			forecasts = append(forecasts, f)
		}
	})
	want := map[string][2]int{
		quitOutput: {5, 1}, damageOutput: {1, 1}, followersOutput: {2, 1}, valueOutput: {5, 1},
		lapseOutput: {5, 1}, quitsOutput: {1, 1}, collapseOutput: {1, 1},
	}
	for _, trial := range l.Evaluate(s, forecasts) {
		if q := trial.Quality(); [2]int{q.Cases, q.Positives} != want[q.Output] {
			t.Errorf("%s has %d cases and %d positives, want %v", q.Output, q.Cases, q.Positives, want[q.Output])
		}
	}
}

func TestQuitsHiddenByAnOutageShowAfterIt(t *testing.T) {
	c := newExposure()
	if got := c.ahead(7); math.Abs(got-7) > 1e-9 {
		t.Errorf("a week without gaps is worth %v days", got)
	}
	for range 7 {
		c.addDay(&game.DayRecord{End: game.FullDay, Known: game.Known{Kinds: game.KindSet(0).With(game.Census)}})
	}
	if during, after := c.between(0, 7), c.ahead(7); during > 4 || after < 9 || during+after > 14 {
		t.Errorf("a week's outage is worth %v days, and the week after %v", during, after)
	}
}

func TestCollapseAgreesWithSimulation(t *testing.T) {
	random, collapses := rand.New(rand.NewPCG(3, 4)), 0.0
	const members, weekly, rounds = 5, 0.1, 50_000
	for range rounds {
		stays, gone := math.Pow(1-weekly, 4*math.Exp(1.2*random.NormFloat64()-0.72)), 0
		for range members {
			if random.Float64() > stays {
				gone++
			}
		}
		if gone >= 3 {
			collapses++
		}
	}
	o := Outlook{ExpectedQuits: members * weekly, rows: make([]int32, members)}
	if got := linear.Logit.Mean(o.collapseTerms(4)[0]); math.Abs(got-collapses/rounds) > 0.015 {
		t.Errorf("%v, but %v in simulation", got, collapses/rounds)
	}
}

func TestACascadeCombinesIndependentChances(t *testing.T) {
	c := &Cascades{members: map[string]int32{"a": 0, "b": 1, "c": 2}, storedCascades: storedCascades{
		Players: []string{"a", "b", "c"}, Guilds: []string{"g", "g", "g"}, Values: []float64{1, 10, 100},
		Starts: []int32{0, 2, 3, 3}, Followers: []int32{1, 2, 2}, Chances: []float32{0.75, 0.5, 0.25}, Inferred: []bool{false, true, false},
	}}
	got := c.Of([]string{"b", "a"}, nil)
	if !slices.Equal(got.Followers, []game.Follower{{Player: "c", Guild: "g", Probability: 0.625}}) || got.ExpectedLoss != 73.5 {
		t.Errorf("%+v", got)
	}
	if got = c.Of([]string{"b", "a"}, func(id string) bool { return id != "b" }); got.ExpectedFollowers != 0.5 || got.ExpectedLoss != 51 {
		t.Errorf("without b: %+v", got)
	}
}

func TestSamplingTakesWholeGuildsInTurn(t *testing.T) {
	b := historytest.New(20)
	for i := range 100 {
		b.Found(strconv.Itoa(i%10), strconv.Itoa(i))
		b.List(0, strconv.Itoa(i))
		b.List(10, strconv.Itoa(i))
	}
	turns := make([]int, 100)
	observe(t, b.History(), Settings{}, func(l *Learner, s *timeline.State) {
		for _, p := range l.sample(s, 25) {
			turns[p]++
		}
	})
	for p, n := range turns {
		if n != turns[p%10] || n < 4 || n > 6 {
			t.Fatalf("in 20 days at one in four, players had these turns: %v", turns)
		}
	}
}

func TestAMissingValueIsTheMedian(t *testing.T) {
	b := historytest.New(1)
	b.List(0, "a", "b", "c", "d", "e")
	for name, value := range map[string]string{"a": "5", "b": "-2", "c": "900", "d": "n/a"} {
		b.Describe(0, name, "attr_spend", value)
	}
	h := b.History()
	_, s := observe(t, h, Settings{}, nil)
	if got, stated := values(h, s, &snapshot{players: s.Active}, []string{"Spend", "attr_Spend"}); !slices.Equal(got, []float64{5, 0, 900, 5, 5}) || stated != 3 {
		t.Errorf("%v, of which %d stated", got, stated)
	}
}
