package recommend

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

	"gonum.org/v1/gonum/floats"

	"guildgraph/game"
	"guildgraph/learn/internal/eval/metrics"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/recommend/guildnet"
	"guildgraph/learn/internal/timeline"
)

func checkWhole(t *testing.T, r *game.Results) {
	t.Helper()
	if _, err := json.Marshal(r); err != nil { // It refuses NaN.
		t.Fatal(err)
	}
	check := func(id string, embedding []float32) {
		if _, err := json.Marshal(embedding); err != nil || len(embedding) != 128 || slices.Max(embedding) == 0 {
			t.Fatalf("%s has the embedding %v", id, embedding)
		}
	}
	for _, p := range r.Players {
		check(p.ID, p.Embedding)
	}
	for _, g := range r.Guilds {
		check(g.ID, g.Embedding)
	}
}

func TestARunBeatsItsRuleOnHeldOutWeeks(t *testing.T) {
	r := simulated().results
	checkWhole(t, r)
	q := r.Summary.Models[0]
	if q.Fallback != "" || q.Cases < 30 || q.Metrics[0].Model <= q.Metrics[0].Rule || simulated().Ranker.Rule.Share > 0 || len(q.Importance) < 5 {
		t.Errorf("got %+v", q)
	}
}

func TestEveryKindOfLogReachesTheRanker(t *testing.T) {
	w := simulated()
	want := []string{"guildnet", "together", "hours_match", "zones_match", "gameplay_match", "intimacy", "level_gap", "class_match", "attr_gear_score_distance", "guild_level"}
	for _, kind := range w.history.Relations {
		want = append(want, "sent_"+kind, "received_"+kind)
	}
	v := w.Board.NewMatcher()
	values := map[string]map[float32]bool{}
	for p := range 200 {
		v.SetPlayer(&w.Seekers[p])
		for i, g := range w.Board.Popular {
			net := must(w.scorer.scores(w.embeddings[w.cutoff.players.known[w.results.Players[0].ID]], w.Board.Popular[i:i+1]))
			for _, f := range w.features {
				if x := f.Value(v.SetGuild(g, net[0])); values[f.Name] == nil {
					values[f.Name] = map[float32]bool{}
				} else if !math.IsNaN(float64(x)) && len(values[f.Name]) < 2 {
					values[f.Name][x] = true
				}
			}
		}
	}
	for _, name := range want {
		if len(values[name]) < 2 {
			t.Errorf("%s never varies", name)
		}
	}
}

func TestContributionsAddUpToTheDifferenceOfTwoScores(t *testing.T) {
	w := simulated()
	player := w.results.Players[0]
	q := must(w.newQuery(w.cutoff, game.GuildSearch{Player: player.ID}))
	v := w.Board.NewMatcher()
	v.SetPlayer(&q.player)
	var sums []float64
	for _, r := range player.Recommended[:2] {
		g := w.cutoff.find([]string{r.Guild})
		row := w.features.Rows(v, g, must(w.scorer.scores(q.embedding, g)))
		effects, network := w.Ranker.contributions(row.Values), w.Ranker.networkScores(row, v.Paths(g))[0]
		sums = append(sums, floats.Sum(effects)+(1-w.Ranker.Rule.Share)*w.Ranker.NetworkShare*network)
		if len(r.Reasons) == 0 || !slices.ContainsFunc(effects, func(x float64) bool { return math.Abs(x-r.Reasons[0].Effect) < 1e-6 }) {
			t.Errorf("the reasons %+v are not among the contributions", r.Reasons)
		}
	}
	if want := math.Log(player.Recommended[0].Score / player.Recommended[1].Score); math.Abs(sums[0]-sums[1]-want) > 1e-3 {
		t.Errorf("the contributions differ by %v, and the scores by %v", sums[0]-sums[1], want)
	}
}

func TestARunIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	want := simulated().results
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0)%4 + 1))
	if !reflect.DeepEqual(runOn(simulatedHistory(), quick()).results, want) {
		t.Error("the results differ")
	}
}

func TestABacktestSeesNothingAfterItsCutoff(t *testing.T) {
	h := simulatedHistory()
	cutoff := h.Days[42].Day
	whole := must(Backtest(t.Context(), h, cutoff, configOf(quick()), Default))
	cut := must(Backtest(t.Context(), h.Before(cutoff), cutoff, configOf(quick()), Default))
	if !reflect.DeepEqual(whole.Lists, cut.Lists) || len(whole.Lists) == 0 || len(whole.Fallbacks) > 0 || len(cut.Joiners) > 0 {
		t.Errorf("the lists differ, or are not the ranker's: %v", whole.Fallbacks)
	}
	if ours, theirs := metrics.NDCG(whole.Ranks[Default], 5), metrics.NDCG(whole.Ranks["level"], 5); ours < 2*theirs || theirs == 0 {
		t.Errorf("NDCG@5 is %v, and the level heuristic's %v", ours, theirs)
	}
}

func TestTheRankerSeesOnlyScoresOfANetThatHadNotSeenTheJoin(t *testing.T) {
	c := newTrainingSet(simulatedHistory(), configOf(quick()), 200)
	c.net = must(guildnet.NewTrainer(c.history, c.schema.Encoder, c.Options.GuildNet, 1))
	must(timeline.Sweep(t.Context(), c.history, timeline.DefaultSettings(), func(s *timeline.State) error {
		err := c.visit(t.Context(), s)
		if past := len(c.joins.between(c.first, s.Days)); c.netJoins > past {
			t.Fatalf("after %d days the net has learned from %d joins, and %d have happened", s.Days, c.netJoins, past)
		}
		return err
	}))
	if c.netJoins < minJoins {
		t.Errorf("the net learned from %d joins", c.netJoins)
	}
}

func TestTheCapHoldsInStoredListsAndAnswers(t *testing.T) {
	greatestShare := func(w world) float64 {
		lists, most := map[string]int{}, 0
		for _, p := range w.results.Players {
			for _, r := range p.Recommended {
				lists[r.Guild]++
				most = max(most, lists[r.Guild])
			}
		}
		return float64(most) / float64(len(w.results.Players))
	}
	o := quick()
	o.MaxShare = 0.4
	capped := runOn(simulatedHistory(), o)
	if free, got := greatestShare(simulated()), greatestShare(capped); free < 0.6 || got > 0.4 || got < 0.39 {
		t.Errorf("the most shown guild is in %.3f of lists, and in %.3f without the cap", got, free)
	}
	for _, p := range capped.results.Players[:100] {
		if got := capped.ask(t, game.GuildSearch{Player: p.ID}).Guilds; !slices.Equal(guildsOf(got), guildsOf(p.Recommended)) {
			t.Fatalf("%s is told %v, and has %v stored", p.ID, guildsOf(got), guildsOf(p.Recommended))
		}
	}
}

func TestThinServersStillRun(t *testing.T) {
	for name, fill := range map[string]func(*historytest.Builder){
		"no one":   func(*historytest.Builder) {},
		"no guild": func(b *historytest.Builder) { b.Play(2, "ann", "cave", 60, 20) },
		"one guild": func(b *historytest.Builder) {
			b.Found("a", "ann")
			b.Play(2, "ann", "cave", 60, 20)
			b.Play(2, "bob", "cave", 60, 20)
		},
		"rosters":  func(b *historytest.Builder) { b.Found("a", "ann"); b.Found("b", "bob"); b.List(2, "ann", "bob") },
		"all gone": func(b *historytest.Builder) { b.Found("a", "ann"); b.Found("b", "bob") },
	} {
		t.Run(name, func(t *testing.T) {
			b := historytest.New(3)
			fill(b)
			w := runOn(b.History(), quick())
			checkWhole(t, w.results)
			if q := w.results.Summary.Models[0]; q.Model != "prior" || !w.results.Summary.Borrowed[0].Prior || w.ask(t, game.GuildSearch{Lasting: true}).Model != Default {
				t.Errorf("got %+v", q)
			}
		})
	}
}

func TestARunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, simulatedHistory(), configOf(quick())); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*Options){
		"count":            func(o *Options) { o.Count = 101 },
		"max_share":        func(o *Options) { o.MaxShare = math.NaN() },
		"new_guild_share":  func(o *Options) { o.NewGuildShare = 2 },
		"weeks":            func(o *Options) { o.Weeks = 0 },
		"min_joins":        func(o *Options) { o.MinJoins = -1 },
		"must_match":       func(o *Options) { o.MustMatch = []string{""} },
		"guildnet: steps":  func(o *Options) { o.GuildNet.Steps = 0 },
		"tags, rule 2: of": func(o *Options) { o.Tags[1].Of = "clan" },
	} {
		o := DefaultOptions()
		if err := o.Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(&o)
		if err := o.Validate(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPastMaxListsThoseInNoGuildComeFirstAndTheRestAreRankedOnRequest(t *testing.T) {
	o := quick()
	o.MaxLists = 20
	w, stored := runOn(strategy(5, 300, 16), o), 0
	for _, p := range w.results.Players {
		switch {
		case len(p.Recommended) == 0 && (w.Holds(p.ID, nil, w.standing) || len(w.guilds(t, game.GuildSearch{Player: p.ID})) == 0):
			t.Fatalf("%s gets no list", p.ID)
		case len(p.Recommended) > 0 && p.Guild != "":
			t.Fatalf("%s is in a guild, and has a stored list", p.ID)
		case len(p.Recommended) > 0:
			stored++
		}
	}
	if stored != o.MaxLists {
		t.Errorf("%d lists are stored", stored)
	}
}

func TestOnALargeServerThoseOutsideTheNetsGraphHaveEmbeddingsToo(t *testing.T) {
	h, config := strategy(5, 1500, 23), configOf(quick())
	config.maxNetPlayers = len(h.Players) / 2
	f, inGraph := must(fit(t.Context(), h, config, true)), 0
	for _, p := range f.state.Active {
		if f.Net == nil || len(f.embeddings[p]) != f.Net.Shape().EmbeddingSize() {
			t.Fatalf("%s has an embedding of %d numbers; %s", f.Players[p], len(f.embeddings[p]), f.NoNet)
		} else if f.Traces[p] != nil {
			inGraph++
		}
	}
	if inGraph == 0 || 3*inGraph > 2*len(f.state.Active) {
		t.Errorf("%d of %d active players are in the graph", inGraph, len(f.state.Active))
	}
}
