package learn_test

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/internal/simulate"
	"guildgraph/learn"
)

// tinyLog is too small for good models, and quick to run.
var tinyLog = sync.OnceValue(func() *game.Log {
	return must(simulate.Log(context.Background(), simulate.Options{Seed: 4, Players: 200, Days: 35}))
})

func TestABacktestScoresTheCallersPredictions(t *testing.T) {
	h := derived(tinyLog())
	from := h.Days[5].Day
	ours := must(learn.Backtest(t.Context(), h, learn.BacktestPlan{From: from}, quick()))
	copied := func() learn.BacktestPlan {
		plan := learn.BacktestPlan{From: from}
		plan.Predictions = &game.Predictions{Risks: map[game.Day][]game.PredictedRisk{}, Guilds: map[game.Day][]game.PredictedGuilds{}}
		for _, c := range ours.Cutoffs {
			plan.Predictions.Risks[c.Day], plan.Predictions.Guilds[c.Day] = slices.Clone(c.Risks), slices.Clone(c.Guilds)
		}
		return plan
	}

	t.Run("a copy of ours gets our figures and intervals", func(t *testing.T) {
		plan := copied()
		plan.Predictions.Risks[from] = append(plan.Predictions.Risks[from], game.PredictedRisk{Player: "stranger"})
		plan.Predictions.Risks[from+1] = plan.Predictions.Risks[from]
		b := must(learn.Backtest(t.Context(), h, plan, quick()))
		var outputs []string
		for i, row := range b.Table {
			if row.Model == game.GivenModel {
				outputs = append(outputs, row.Output)
				row.Model, row.Baseline = "default", false
				if diff := cmp.Diff(b.Table[i-1], row); diff != "" {
					t.Error(diff)
				}
			}
		}
		if want := []string{"quit_risk_playing", "quit_risk", "damage_if_quit", "recommended", "recommended_no_guild"}; !slices.Equal(outputs, want) {
			t.Errorf("scored %q", outputs)
		}
		if text := strings.Join(b.Warnings, "\n"); !strings.Contains(text, `1 in all, such as "stranger"`) || !strings.Contains(text, (from+1).String()) {
			t.Errorf("the warnings are %s", text)
		}
	})

	t.Run("the training table's labels get a perfect score", func(t *testing.T) {
		plan := learn.BacktestPlan{From: from, Predictions: labelsAsRisks(t, h, from)}
		if b := must(learn.Backtest(t.Context(), h, plan, quick())); metric(t, b, "quit_risk", game.GivenModel, "brier_skill") != 1 {
			t.Error(b.Table[1])
		}
	})

	for want, spoil := range map[string]func(*game.Predictions){
		"have no rows for " + (from + 7).String():                     func(p *game.Predictions) { delete(p.Guilds, from+7) },
		`1 in all, such as "` + ours.Cutoffs[0].Risks[0].Player + `"`: func(p *game.Predictions) { p.Risks[from] = p.Risks[from][1:] },
		"were the ids read as numbers":                                func(p *game.Predictions) { p.Risks[from][0].Player += ".0" },
		"Give ids, not names": func(p *game.Predictions) {
			for day := range maps.Keys(p.Guilds) {
				p.Guilds[day] = []game.PredictedGuilds{{Player: h.Players[0], Guilds: []string{"The Red Hand"}}}
			}
		},
	} {
		plan := copied()
		spoil(plan.Predictions)
		ctx := progress.With(t.Context(), func(step string, _, _ int64) {
			if step != "checking your predictions" {
				t.Errorf("began %s before refusing", step)
			}
		})
		if _, err := learn.Backtest(ctx, h, plan, quick()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func labelsAsRisks(t *testing.T, h *game.History, from game.Day) *game.Predictions {
	t.Helper()
	risks := map[game.Day][]game.PredictedRisk{}
	err := must(learn.NewFeatureTable(h, &from, 7, quick())).Each(t.Context(), func(r game.FeatureRow) error {
		risk := game.PredictedRisk{Player: r.Player, DamageIfQuit: math.NaN()}
		if r.Quit != nil && *r.Quit {
			risk.QuitRisk = 1
		}
		risks[r.Cutoff] = append(risks[r.Cutoff], risk)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return &game.Predictions{Risks: risks}
}
