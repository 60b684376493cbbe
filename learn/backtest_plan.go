package learn

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/internal/identity"
	"guildgraph/learn/internal/eval/metrics"
	"guildgraph/learn/internal/incident"
	"guildgraph/learn/internal/risk"
	"guildgraph/learn/internal/timeline"
)

// planSize is how many players the backtest's plans have.
const planSize = 50

// planTrial compares each week's plan with as many players of the highest value at risk.
type planTrial struct {
	// reached holds, for each quit of the weeks, the share of it that each of the two accounts for.
	reached [2][]float64
	members int
}

// add counts a quit in full if its player was picked, and otherwise by the blame that falls on those who were.
func (t *planTrial) add(s *timeline.State, f *risk.Forecast, server *incident.Server, outcomes []game.Quit, end time.Time) error {
	data, err := f.MarshalCascades(s)
	if err != nil {
		return err
	}
	cascades, err := risk.UnmarshalCascades(data, identity.Moves{})
	if err != nil {
		return err
	}
	risks, alone := map[string]float64{}, map[string]float64{}
	for _, p := range server.Players {
		if p.QuitRisk != nil && (server.NoStages != "" || p.Stage == game.StagePlaying) {
			risks[p.ID], alone[p.ID] = *p.QuitRisk, *p.QuitRisk*cascades.Of([]string{p.ID}, nil).ExpectedLoss
		}
	}
	together, _ := cascades.Choose(risks, planSize, nil)
	top := slices.SortedFunc(maps.Keys(alone), func(a, b string) int { return cmp.Or(cmp.Compare(alone[b], alone[a]), cmp.Compare(a, b)) })
	t.members += len(risks)
	for _, q := range outcomes {
		if _, playing := risks[q.Player]; !playing || q.Reason != game.Left || q.KnownAt.Before(server.Cutoff) || !q.KnownAt.Before(end) {
			continue
		}
		for i, picked := range [][]string{together, top[:len(together)]} {
			share := estimate.One(slices.Contains(picked, q.Player))
			for _, blame := range q.Followed {
				share += blame.Share * estimate.One(slices.Contains(picked, blame.Player))
			}
			t.reached[i] = append(t.reached[i], min(1, share))
		}
	}
	return nil
}

func (t *planTrial) rows(seed uint64) (rows []game.BacktestRow) {
	for i, reached := range t.reached {
		if len(reached) == 0 {
			return nil
		}
		x := metrics.Bootstrap{Rows: len(reached), Seed: seed}.Interval(func(drawn []int) float64 { return stat.Mean(metrics.Pick(reached, drawn), nil) })
		rows = append(rows, game.BacktestRow{
			Output: "plan", Model: []string{"chosen together", "highest value at risk"}[i], Baseline: i > 0, Cases: t.members, Positives: len(reached),
			Metrics: []game.Estimate{{Metric: "share_of_quits", Value: x.Value, Low: x.Low, High: x.High}},
		})
	}
	return rows
}
