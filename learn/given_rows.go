package learn

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/eval"
	"guildgraph/learn/internal/recommend"
	"guildgraph/learn/internal/risk"
)

func (g *given) scoreRisks(ctx context.Context, b *game.Backtest, r *replay, scored []*risk.Forecast, seed uint64) error {
	all, incomplete := r.learner.EvaluateGiven(r.state, scored, g.risks)
	for _, output := range incomplete {
		b.Warnings = append(b.Warnings, "your predictions: "+output+" is not scored, since it is blank or missing for some of its cases")
	}
	for _, ev := range all {
		if err := insertRow(ctx, b, ev, seed); err != nil {
			return err
		}
	}
	return nil
}

func (g *given) scoreLists(ctx context.Context, b *game.Backtest, weeks []*recommend.Week, seed uint64) error {
	if g.ranks == nil {
		return nil
	}
	for _, group := range joinerGroups {
		ranks := eval.New(group.output, eval.Ranking, game.GivenModel)
		// Few can list players whom the logs have not named yet, so that row is only for those who try.
		attempted := false
		for n, w := range weeks {
			for _, j := range w.Joiners {
				if rank, listed := g.ranks[n][j.Player]; group.has(j) {
					ranks.AddRanks(int32(j.Player), rank)
					attempted = attempted || listed || !j.Newcomer
				}
			}
			ranks.EndCutoff()
		}
		if !attempted {
			continue
		}
		if err := insertRow(ctx, b, ranks, seed); err != nil {
			return err
		}
	}
	return nil
}

// insertRow puts the caller's row right under that of the model in use. With the
// same cases and seed, its intervals come from the same resamples.
func insertRow(ctx context.Context, b *game.Backtest, ev *eval.Evaluation, seed uint64) error {
	rows, err := ev.Rows(ctx, seed)
	ours := slices.IndexFunc(b.Table, func(row game.BacktestRow) bool { return row.Output == ev.Output })
	if len(rows) > 0 && ours >= 0 {
		rows[0].Baseline = true
		b.Table = slices.Insert(b.Table, ours+1, rows[0])
	}
	return err
}
