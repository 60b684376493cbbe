package risk

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/eval/metrics"
	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/timeline"
)

// The most reasons that a score carries.
const (
	quitReasonCount  = 4
	lapseReasonCount = 3
	guildReasonCount = 4
)

// minEffectShare is the smallest effect that is given as a reason, as a share of the strongest.
const minEffectShare = 0.1

// explainer gives each feature's part in each row's log-odds.
type explainer struct {
	set           features.Set
	contributions func(context.Context, trees.Matrix) ([]float64, error)
}

// effects holds each feature's part in the published log-odds of some rows. It has no features where a rule stood in.
type effects struct {
	set   features.Set
	parts []float64
	// ranks holds each feature's values among those who are explained.
	ranks []features.Distribution
}

// effects scales the contributions by the model's share in what is published. The explainer may be nil.
func (e *explainer) effects(ctx context.Context, x trees.Matrix, modelShare float64) (effects, error) {
	if e == nil {
		return effects{}, nil
	}
	parts, err := e.contributions(ctx, x)
	floats.Scale(modelShare, parts)
	return effects{set: e.set, parts: parts}, err
}

func (e effects) row(i int) []float64 { return e.parts[i*len(e.set) : (i+1)*len(e.set)] }

// Explain adds the reasons to what Scores and GuildScores returned, and gives each
// feature's share in the quit risks. The forecast must be the latest.
func (l *Learner) Explain(ctx context.Context, s *timeline.State, f *Forecast, players []game.PlayerScore, guilds []game.GuildScore) ([]game.Importance, error) {
	if err := l.explainLapses(ctx, s, f, players); err != nil {
		return nil, err
	}
	var rows []int32
	var members []game.Player
	for _, o := range f.Outlooks {
		for _, row := range o.rows {
			rows, members = append(rows, row), append(members, f.now.players[row])
		}
	}
	modelShare := 0.0
	if f.explainer != nil {
		modelShare = (1 - f.youngShare) * (1 - f.RuleShares[quitOutput])
	}
	quits, err := f.explainer.effects(ctx, f.now.x.Select(rows), modelShare)
	if err != nil {
		return nil, err
	}
	if quits.ranks, err = l.rankFeatures(ctx, s, quits.set, members); err != nil {
		return nil, err
	}
	usualRisk := median(metrics.Pick(f.quit, rows))
	hazards, server := l.guildHazards(s)
	ruleEffect := func(g game.Guild) float64 { return math.Log(hazards[g] / server) }
	traits := make([]features.Traits, len(members))
	err = l.eachPlayer(ctx, s, members, func(i int, v *features.View) {
		rule := l.quitRuleReason(f.rules.quit[rows[i]], (1-modelShare)*ruleEffect(s.GuildOf(members[i])))
		claim := features.Claim{Raises: f.quit[rows[i]] > usualRisk}
		players[rows[i]].Reasons, traits[i] = quits.reasons(i, v, claim, rule, quitReasonCount), v.Traits()
	})
	if err != nil {
		return nil, err
	}
	f.explainGuilds(l.Scene(s), guilds, quits, traits, modelShare, ruleEffect)
	return importance(quits), nil
}

func (l *Learner) quitRuleReason(risk, effect float64) game.Reason {
	text := fmt.Sprintf("Going by recent quits in their guild and on the server, about %.1f%% of its members quit in %d days", 100*risk, l.settings.HorizonDays)
	return game.Reason{Code: "quit_rate_rule", Value: risk, Text: text, Effect: effect}
}

// explainLapses counts the whole of the rule's log-odds, since the model only corrects them.
func (l *Learner) explainLapses(ctx context.Context, s *timeline.State, f *Forecast, players []game.PlayerScore) error {
	if !s.ShowsPlay() {
		return nil
	}
	lapses, err := f.lapseExplainer.effects(ctx, f.now.x, 1-f.RuleShares[lapseOutput])
	if err != nil {
		return err
	}
	odds := lists.Map(f.rules.lapse, logit)
	usualOdds, usualRisk := stat.Mean(odds, nil), median(f.lapse)
	if lapses.ranks, err = l.rankFeatures(ctx, s, lapses.set, f.now.players); err != nil {
		return err
	}
	return l.eachPlayer(ctx, s, f.now.players, func(row int, v *features.View) {
		claim := features.Claim{Lapse: true, Raises: f.lapse[row] > usualRisk}
		away := game.Reason{Code: "days_away", Value: float64(f.now.away[row]), Text: v.AwayReason(claim), Effect: odds[row] - usualOdds}
		// Every feature of an absence tells the same story as the rule, so they make one reason.
		parts := lapses.row(row)
		for j, feature := range lapses.set {
			if feature.Topic == features.Absence {
				away.Effect, parts[j] = away.Effect+parts[j], 0
			}
		}
		if len(lapses.set) == 0 {
			away.Text = v.DescribeAway()
		}
		players[row].LapseReasons = lapses.reasons(row, v, claim, away, lapseReasonCount)
	})
}

// rankFeatures returns, for each feature, its sorted values among some players.
func (l *Learner) rankFeatures(ctx context.Context, s *timeline.State, set features.Set, players []game.Player) ([]features.Distribution, error) {
	// An even sample is enough to tell low from high.
	const sampleSize = 2000
	var sample []game.Player
	for i := 0; i < len(players) && len(set) > 0; i += len(players)/sampleSize + 1 {
		sample = append(sample, players[i])
	}
	rows := make([][]float32, len(sample))
	if err := l.eachPlayer(ctx, s, sample, func(i int, v *features.View) { rows[i] = set.Append(nil, v) }); err != nil {
		return nil, err
	}
	ranks := make([]features.Distribution, len(set))
	for j := range ranks {
		ranks[j] = features.NewDistribution(rows, func(row []float32) float32 { return row[j] })
	}
	return ranks, nil
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// reasons says why a row's risk is above the median, or why it is not: the strongest features
// that push it that way and can be put in words, each on a topic of its own.
// The rule is one of them where it has a share in the risk, and the only one where it stood in.
func (e effects) reasons(row int, v *features.View, claim features.Claim, rule game.Reason, count int) (list []game.Reason) {
	if len(e.set) == 0 {
		return []game.Reason{rule}
	}
	parts, order, direction := e.row(row), make([]int, len(e.set)), -1.0
	if claim.Raises {
		direction = 1
	}
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(direction*parts[b], direction*parts[a]) })
	least := minEffectShare * max(direction*parts[order[0]], direction*rule.Effect, 0)
	if direction*rule.Effect > least && rule.Text != "" {
		list = append(list, rule)
	}
	used := map[string]bool{}
	for _, j := range order {
		feature := e.set[j]
		topic := cmp.Or(feature.Topic, feature.Name)
		if direction*parts[j] <= least || len(list) > count {
			break
		} else if used[topic] {
			continue
		}
		value := feature.Value(v)
		claim.Rank = e.ranks[j].Rank(value)
		if text := feature.Reason(v, claim); text != "" && !used[text] {
			used[topic], used[text] = true, true
			list = append(list, game.Reason{Code: feature.Name, Value: float64(value), Text: text, Effect: parts[j]})
		}
	}
	return strongest(list, count)
}

// strongest sorts reasons by the size of their effects, and keeps the first few. With none, it says so.
func strongest(list []game.Reason, count int) []game.Reason {
	if len(list) == 0 {
		return []game.Reason{{Code: "none_stands_out", Text: "No single sign stands out"}}
	}
	slices.SortStableFunc(list, func(a, b game.Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return list[:min(len(list), count)]
}

// importance returns each feature's share of the summed absolute contributions.
func importance(e effects) (list []game.Importance) {
	sizes, total := make([]float64, len(e.set)), 0.0
	for i, part := range e.parts {
		sizes[i%len(e.set)] += math.Abs(part)
		total += math.Abs(part)
	}
	for j, size := range sizes {
		if size > 0 {
			list = append(list, game.Importance{Feature: e.set[j].Name, Share: size / total})
		}
	}
	slices.SortStableFunc(list, func(a, b game.Importance) int { return cmp.Compare(b.Share, a.Share) })
	return list
}
