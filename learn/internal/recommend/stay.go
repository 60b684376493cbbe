package recommend

import (
	"context"
	"fmt"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/eval"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/recommend/match"
)

// stayFeatures names the features of the stay chance, each with its sign
// constraint. Too few joins end early to select them from the data.
var stayFeatures = map[string]int8{
	"retention": 1, "quit_rate": -1, "guild_age": 1, "size": 1, "fullness": 1, "net_joins": 0,
	"past_guilds": -1, "settled": 1, "in_guild": 0, "days_away": 1, "player_minutes": -1, "player_ties": -1,
	"best_friend": 1, "hours_match": 1, "level_gap": -1, "flow": 1,
	"strength": 0, "stronger_than_members": -1, "similar_members": 1, "recruit_strength_gap": -1,
}

const (
	// minOutcomes is the fewest joins of each outcome that move the stay model's weights from the prior's.
	minOutcomes = 10
	// stayRidge is how strongly they are drawn to it. An outcome holds less
	// information than a choice among guilds, so it counts for about stayPriorJoins joins.
	stayRidge      = 20
	stayPriorJoins = 100
)

// stayRuleShares are the blends with the rule that are tried. The signal is weak, and
// an even blend was steadier than either part on every log.
var stayRuleShares = []float64{0.5, 0.75}

// stayModel gives the chance that a join lasts, by logistic regression on some of a row's columns.
type stayModel struct {
	Columns []int
	Linear  linear
	Bias    float64
	// RuleShare is the rule's share in the chance.
	RuleShare float64

	// learned is false if its weights are the prior's.
	learned bool
}

// chance takes a row of features and the rule's chance. A nil model returns the rule's.
func (s *stayModel) chance(row []float32, rule float64) float64 {
	if s == nil {
		return rule
	}
	odds := s.Bias + s.Linear.score(reorder(trees.Matrix{Values: row, Columns: len(row)}, s.Columns).Values)
	return (1-s.RuleShare)/(1+math.Exp(-max(-5, min(5, odds)))) + s.RuleShare*rule
}

// fitStayModel trains on what was known of the joins at the given time, and on
// what was borrowed. It returns nil if they are too few even to set its intercept.
func (c *trainingSet) fitStayModel(ctx context.Context, by game.Time) (*stayModel, error) {
	var outcomes [2][]example
	own := c.trainable(by)
	weights := baseRatePrior(own, by)
	for _, e := range append(own, c.borrowed.weighted(distinct(own))...) {
		lasted, weight := match.Outcome(e.at, e.ended, e.observedUntil(by))
		if i := int(scalar.OneIf(lasted)); weight > 0 {
			e.weight *= float64(weight)
			outcomes[i], weights[i] = append(outcomes[i], e), weights[i]+e.weight
		}
	}
	ended, lasted := distinct(outcomes[0]), distinct(outcomes[1])
	if ended+lasted < minOutcomes {
		return nil, nil
	}
	s := &stayModel{Bias: math.Log(weights[1] / weights[0]), RuleShare: stayRuleShares[0], learned: min(ended, lasted) >= minOutcomes}
	f := logit{centre: &linear{}}
	precision := float64(stayRidge)
	if !s.learned {
		precision = 1e9 // Only the columns' means are taken from the joins.
	}
	for column, feature := range c.features {
		if sign, ok := stayFeatures[feature.Name]; ok {
			s.Columns, f.monotone, f.ridges = append(s.Columns, column), append(f.monotone, sign), append(f.ridges, precision)
			f.centre.Weights = append(f.centre.Weights, c.prior().Stay[feature.Name].Weight)
		}
	}
	// Staying is a choice between the join's row and one that scores 0, since all its values are missing.
	f.columns, f.lastBonus = len(s.Columns), s.Bias
	unknown := slices.Repeat([]float32{scalar.Missing}, len(s.Columns))
	for lasted, examples := range outcomes {
		for _, e := range examples {
			pair := s.joinedRow(e)
			pair.Values = slices.Concat(unknown, pair.Values)
			f.choices = append(f.choices, choice{pair, lasted, e.weight})
		}
	}
	var err error
	s.Linear, err = f.fit(ctx)
	s.recentre(own, by)
	return s, err
}

// baseRatePrior returns the joins that ended and that lasted which the intercept starts from.
// They are more until a server's joins are old enough to show its rate, and not just extrapolate it.
func baseRatePrior(examples []example, by game.Time) [2]float64 {
	old := slices.DeleteFunc(slices.Clone(examples), func(e example) bool {
		_, known := e.outcome(by)
		return !known
	})
	if distinct(old) < minJoins {
		return [2]float64{10, 30}
	}
	return [2]float64{1, 3}
}

// recentre takes the columns' means from the last week's joins, if they are enough.
// Features such as past_guilds drift as a log grows, which would pass for a change in the base rate.
func (s *stayModel) recentre(examples []example, by game.Time) {
	recent := slices.DeleteFunc(examples, func(e example) bool { return e.at < by-horizon*game.FullDay })
	if distinct(recent) < minJoins {
		return
	}
	f := logit{columns: len(s.Columns)}
	for _, e := range recent {
		f.choices = append(f.choices, choice{rows: s.joinedRow(e)})
	}
	f.standardise()
	s.Linear.Means = f.means
}

// joinedRow returns the model's columns for the guild that was joined.
func (s *stayModel) joinedRow(e example) trees.Matrix {
	return reorder(e.rows.Select([]int32{int32(e.chosen)}), s.Columns)
}

// chooseStayModel trains the stay model, and blends it with its rule as far as it
// takes to match the rule on the latest joins whose outcome is known.
func (f *fitted) chooseStayModel(ctx context.Context) (err error) {
	c := f.trainingSet
	f.staying = eval.New(StayChance, eval.Probability, "logistic", StayRule)
	if f.Stayer, err = c.fitStayModel(ctx, c.history.Cutoff); f.Stayer == nil {
		f.staying.Fallback = fmt.Sprintf("it takes %d joins to learn from", minOutcomes)
		return err
	}
	heldOut, before := c.holdOut(4*horizon, func(e example) bool {
		_, known := e.outcome(c.history.Cutoff)
		return known && e.chosen >= 0
	})
	earlier, err := c.fitStayModel(ctx, min(before, c.history.Cutoff))
	if err != nil {
		return err
	}
	if earlier == nil || len(heldOut) < minHeldOut {
		return nil
	}
	evaluate := func(share float64) *eval.Evaluation {
		result := eval.New(StayChance, eval.Probability, "logistic", StayRule)
		earlier.RuleShare = share
		for _, e := range heldOut {
			lasted, _ := e.outcome(c.history.Cutoff)
			result.Add(int32(e.player), float64(scalar.OneIf(lasted)), earlier.chance(e.rows.Row(e.chosen), e.ruleStay), e.ruleStay)
		}
		result.EndCutoff()
		return result
	}
	for _, share := range stayRuleShares {
		if f.staying = evaluate(share); f.staying.MatchesRule() {
			f.Stayer.RuleShare = share
			return nil
		}
	}
	f.Stayer, f.staying = nil, evaluate(stayRuleShares[0])
	f.staying.Fallback = "on held-out weeks the model did worse"
	return nil
}
