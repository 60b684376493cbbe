package recommend

import (
	"context"
	"math"
	"slices"

	"guildgraph/internal/game"
	"guildgraph/learn/internal/trees"
)

const (
	mostReasons = 3
	// leastEffect is the smallest part of a score that is worth a sentence.
	leastEffect = 0.02
)

// explain gives picks their reasons.
func (a *Advisor) explain(ctx context.Context, picks []pick) ([]game.Recommendation, error) {
	x := trees.Matrix{Columns: len(a.features)}
	for i := range picks {
		if picks[i].by == nil {
			x.Values = append(x.Values, picks[i].row...)
		}
	}
	var effects []float64
	if x.Rows() > 0 {
		var err error
		if effects, err = a.Ranker.contributions(ctx, x); err != nil {
			return nil, err
		}
	}
	done := make([]game.Recommendation, len(picks))
	for i, p := range picks {
		if p.by == nil {
			p.Reasons, effects = a.reasons(p.values, effects[:x.Columns]), effects[x.Columns:]
		} else if text := p.by.Sentence(p.value); text != "" {
			p.Reasons = []game.Reason{{Code: p.by.Name, Value: brief(float64(p.value)), Text: text, Effect: p.Score}}
		}
		if p.trial {
			p.Reasons = append(p.Reasons, game.Reason{Code: "new_guild", Value: 1, Text: "It is a new guild"})
		}
		done[i] = p.Recommendation
	}
	return done, nil
}

// reasons returns the features that raised a score most, one on each topic.
func (a *Advisor) reasons(values []float32, effects []float64) (reasons []game.Reason) {
	var topics []string
	for _, i := range bestFirst(effects) {
		f := &a.features[i]
		if len(reasons) == mostReasons || effects[i] < leastEffect && len(reasons) > 0 || effects[i] <= 0 {
			break
		}
		if slices.Contains(topics, f.Topic) {
			continue
		}
		if text := f.Sentence(values[i]); text != "" {
			topics = append(topics, f.Topic)
			reasons = append(reasons, game.Reason{Code: f.Name, Value: brief(float64(values[i])), Text: text, Effect: brief(effects[i])})
		}
	}
	return reasons
}

// brief rounds to six decimals, since a run stores millions of these as text.
func brief(x float64) float64 { return math.Round(x*1e6) / 1e6 }
