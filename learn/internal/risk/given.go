package risk

import (
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/eval"
	"guildgraph/learn/internal/timeline"
)

// Given is another model's predictions at one cutoff. A map is nil if it has none of that output.
type Given struct{ Quit, Damage, Lapse map[game.Player]float64 }

// EvaluateGiven scores another model's predictions, one Given for each forecast, on the cases that
// Evaluate uses. It names the outputs that it left out, since some of their cases have no number.
func (l *Learner) EvaluateGiven(s *timeline.State, forecasts []*Forecast, given []Given) (all []*eval.Evaluation, incomplete []string) {
	ev := l.newEvaluator(s)
	for _, out := range ev.reported() {
		predicted := lists.Map(given, func(g Given) map[game.Player]float64 {
			return map[string]map[game.Player]float64{quitOutput: g.Quit, damageOutput: g.Damage, lapseOutput: g.Lapse}[out.score()]
		})
		if !slices.ContainsFunc(predicted, func(m map[game.Player]float64) bool { return len(m) > 0 }) {
			continue
		}
		if result := ev.evaluateGiven(out, forecasts, predicted); result != nil {
			all = append(all, result)
		} else {
			incomplete = append(incomplete, out.name)
		}
	}
	return all, incomplete
}

func (ev *evaluator) evaluateGiven(out output, forecasts []*Forecast, predicted []map[game.Player]float64) *eval.Evaluation {
	result := eval.New(out.name, out.metrics, game.GivenModel)
	for n, f := range forecasts {
		if !ev.canJudge(f, out.days) {
			continue
		}
		o := out.outcomes(f)
		for i, p := range o.groups {
			x, ok := predicted[n][game.Player(p)]
			if !ok {
				return nil
			}
			result.Add(p, o.truth[i], x)
		}
		result.EndCutoff()
	}
	return result
}
