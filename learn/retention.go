package learn

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/scores"
	"guildgraph/learn/internal/eval/metrics"
	"guildgraph/learn/internal/retention"
)

// addNewcomerRetention gives each guild its score, or says why it has none.
func addNewcomerRetention(h *game.History, results *game.Results) {
	effects := retention.ByGuild(retention.Joins(h))
	byID := make(map[string]game.NewcomerRetention, len(effects))
	for g, effect := range effects {
		byID[h.Guilds[g]] = effect
	}
	why := cmp.Or(results.Summary.StagesUnknown, "nobody joined it three weeks or more before the cutoff, as far as the logs show")
	for i := range results.Guilds {
		g := &results.Guilds[i]
		if effect, known := byID[g.ID]; known {
			g.Newcomers = &effect
		} else {
			g.Unknown = scores.WithUnknown(g.Unknown, scores.NewcomerRetention, why)
		}
	}
}

// retentionRows judges the later half of a history's joins by what the earlier half said of their guilds.
func retentionRows(h *game.History, seed uint64) (rows []game.BacktestRow) {
	trial := retention.Try(retention.Joins(h))
	kept := lists.Map(trial.Later, func(j retention.Join) float64 { return j.Kept })
	positives := int(floats.Sum(kept))
	if positives == 0 || positives == len(kept) {
		return nil
	}
	bootstrap := metrics.Bootstrap{Rows: len(kept), Groups: lists.Map(trial.Later, func(j retention.Join) int32 { return int32(j.Guild) }), Seed: seed}
	ownPlay := lists.Map(trial.Later, func(j retention.Join) float64 { return j.Expected })
	for i, predicted := range [][]float64{trial.Model, ownPlay, trial.Rule} {
		x := bootstrap.Interval(func(drawn []int) float64 {
			return math.Pow(floats.Distance(metrics.Pick(predicted, drawn), metrics.Pick(kept, drawn), 2), 2) / float64(len(drawn))
		})
		rows = append(rows, game.BacktestRow{
			Output: scores.NewcomerRetention, Model: []string{"guild and own play", "own play alone", "share kept before"}[i], Baseline: i > 0,
			Cases: len(kept), Positives: positives, Metrics: []game.Estimate{{Metric: "brier", Value: x.Value, Low: x.Low, High: x.High}},
		})
	}
	return rows
}
