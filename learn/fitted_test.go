package learn_test

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/progress"
	"guildgraph/internal/simulate"
	"guildgraph/learn"
)

// runWith also reports whether anything was trained, but for the recommender of the role-playing game, whose joins are few.
func runWith(t *testing.T, h *game.History, o learn.Options, earlier *game.Results) (results *game.Results, trained bool) {
	t.Helper()
	if earlier != nil {
		o.Fitted = earlier.Models[learn.FittedModels]
	}
	var studied atomic.Bool
	ctx := progress.With(t.Context(), func(step string, _, _ int64) {
		studied.CompareAndSwap(false, step == "training the models" || step == "studying joins" && h.Kinds().Has(game.Rosters) && !h.Kinds().HasPlayTime())
	})
	results = must(learn.Run(ctx, h, o))
	return results, studied.Load()
}

func TestASettledServerIsFittedWeeklyAndGivesTheSameEitherWay(t *testing.T) {
	for genre, players := range map[simulate.Genre]int{simulate.RolePlaying: 150, simulate.Strategy: 700} {
		t.Run(string(genre), func(t *testing.T) {
			log := must(simulate.Log(t.Context(), simulate.Options{Seed: 3, Genre: genre, Players: players, Days: 68}))
			h, o := must(derive.FromLog(t.Context(), log, game.DefaultRules())), learn.DefaultOptions()
			o.Recommend.GuildNet.Steps = 10
			fitDay := h.Days[0].Day + 56
			first, _ := runWith(t, h.Before(fitDay), o, nil)
			later, trained := runWith(t, h.Before(fitDay+4), o, nil)
			if !trained {
				t.Fatal("a first run trained nothing")
			}
			for day, want := range map[game.Day]*game.Results{fitDay: first, fitDay + 4: later} {
				got, trained := runWith(t, h.Before(day), o, first)
				sameModels := cmp.FilterPath(func(p cmp.Path) bool { return p.String() == "Models" }, cmp.Ignore())
				if diff := cmp.Diff(want, got, sameModels); diff != "" || trained {
					t.Errorf("on %s, with the week's models, it trained: %v, and differs in\n%.2000s", day, trained, diff)
				}
			}

			b := must(learn.Backtest(t.Context(), h, learn.BacktestPlan{From: fitDay + 4}, o))
			for _, r := range b.Cutoffs[0].Risks {
				if want := later.Player(r.Player); r.QuitRisk != *want.QuitRisk {
					t.Fatalf("the backtest gives %s %v, and the run %v", r.Player, r.QuitRisk, *want.QuitRisk)
				}
			}

			corrected := *h.Before(fitDay + 1)
			corrected.Days = slices.Clone(corrected.Days)
			corrected.Days[30].Coverage /= 2
			reseeded := o
			reseeded.Seed++
			for what, other := range map[string]struct {
				*game.History
				learn.Options
			}{"a corrected day": {&corrected, o}, "another seed": {h.Before(fitDay + 1), reseeded}, "the next week": {h.Before(fitDay + 7), o}} {
				if _, trained := runWith(t, other.History, other.Options, first); !trained {
					t.Errorf("after %s, it kept the old models", what)
				}
			}
		})
	}
}
