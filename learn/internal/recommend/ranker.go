package recommend

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/ml/pathnet"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/recommend/match"
)

// minJoins is the fewest joins that trees or GuildNet are trained on.
const minJoins = 30

// ridge is how strongly the logit's weights are drawn to the prior's. It counts for about as many joins.
const ridge = 20

// slowFeatures change so little that they nearly identify a guild. A server has far fewer
// guilds than joins, so a linear weight on them fits noise. The trees may still use them.
var slowFeatures = []string{"retention", "guild_age", "growth", "quit_rate"}

// ridges draws the features with no known sign more strongly to the prior.
func ridges(features match.Set) []float64 {
	return lists.Map(features, func(f match.Feature) float64 {
		switch {
		case slices.Contains(slowFeatures, f.Name):
			return 1000 * ridge
		case f.Monotone == 0:
			return 4 * ridge
		}
		return ridge
	})
}

// ranker is the default model: a conditional logit, corrected by boosted trees.
// The softmax of a player's scores is the chance of each guild, should they join one.
type ranker struct {
	Linear linear
	// Trees is nil if there were too few joins for them.
	Trees *trees.Model
	// Network is nil if Trees is, and in a run of release 1 or 2. NetworkShare is its share in the score.
	Network      *pathnet.Net
	NetworkShare float64
	Rule         ruleBlend

	// joins counts those of the server's own that it was trained on.
	joins    int
	once     sync.Once
	prepared *trees.Prepared
}

// ruleBlend gives a rule's feature a share in the score.
type ruleBlend struct {
	Column int
	Share  float64
}

// part returns the rule's part in a row's score. The rules' features are logarithms, so
// with the whole share a guild's chance would go with the square of the rule's value.
func (b ruleBlend) part(row []float32) float64 {
	if b.Share == 0 {
		return 0
	}
	return 2 * b.Share * float64(row[b.Column])
}

// name says what sort of model it is, for a run's summary.
func (r *ranker) name() string {
	switch {
	case r == nil || r.Trees != nil:
		return "boosted_ranker"
	case r.joins == 0:
		return "prior"
	}
	return "conditional_logit"
}

func (r *ranker) scores(x trees.Matrix, paths pathnet.Paths) []float64 {
	scores := make([]float64, x.Rows())
	if r.Trees != nil {
		scores = r.preparedTrees().Raw(x)
	}
	network := r.networkScores(x, paths)
	for i := range scores {
		own := (1-r.NetworkShare)*(scores[i]+r.Linear.score(x.Row(i))) + r.NetworkShare*network[i]
		scores[i] = (1-r.Rule.Share)*own + r.Rule.part(x.Row(i))
	}
	return scores
}

func (r *ranker) preparedTrees() *trees.Prepared {
	r.once.Do(func() {
		if r.prepared == nil {
			r.prepared = r.Trees.Prepare()
		}
	})
	return r.prepared
}

// rank returns the joined guild's rank among an example's candidates, from 1, or 0 if it is not among them.
func (r *ranker) rank(e example) int {
	return slices.Index(bestFirst(r.scores(e.rows, e.paths)), e.chosen) + 1
}

// contributions returns each feature's exact part in a row's score.
func (r *ranker) contributions(row []float32) []float64 {
	var parts []float64
	if r.Trees == nil {
		parts = make([]float64, len(row))
	} else {
		parts = r.preparedTrees().Contributions(row)
	}
	for column := range parts {
		parts[column] = (1 - r.Rule.Share) * (1 - r.NetworkShare) * (parts[column] + r.Linear.part(row, column))
	}
	parts[r.Rule.Column] += r.Rule.part(row)
	return parts
}

// priorScale is how much of the prior's weights remains beside a server's own joins.
func priorScale(joins int) float64 {
	return max(0, min(1, 2-2*float64(joins)/borrow.Enough))
}

// fitRanker trains on the joins before the given time, and on what was borrowed.
// An earlier ranker, if it is not nil, only saves steps.
func (c *trainingSet) fitRanker(ctx context.Context, before game.Time, earlier *ranker) (*ranker, error) {
	own := c.trainable(before)
	r := &ranker{joins: distinct(own)}
	f := logit{
		columns: len(c.features), monotone: c.features.Monotones(), ridges: ridges(c.features),
		centre: c.prior().linear(c.schema, c.features, float32(priorScale(r.joins))),
	}
	for _, e := range append(own, c.borrowed.weighted(r.joins)...) {
		f.choices = append(f.choices, e.choice)
	}
	if len(f.choices) == 0 {
		r.Linear = *f.centre
		return r, nil
	}
	if earlier != nil {
		f.start = &earlier.Linear
	}
	var err error
	if r.Linear, err = f.fit(ctx); err != nil || r.joins+c.borrowed.worth(r.joins) < minJoins {
		return r, err
	}
	if err := c.fitNetwork(ctx, r, own); err != nil {
		return nil, err
	}
	x, task := sampleNegatives(f.choices, &r.Linear, c.Seed)
	data, err := trees.Bin(ctx, x, 63)
	if err != nil {
		return nil, err
	}
	r.Trees, err = trees.Boost(ctx, data, task, trees.Params{
		Loss: trees.Softmax, Trees: 100, Rate: 0.07, Leaves: trees.MaxPreparedLeaves, Depth: 4, MinLeaf: 1, MinHessian: 2, L2: 20,
		ColumnShare: 0.5, RandomThresholds: true, Monotone: f.monotone, Seed: c.Seed,
	})
	return r, err
}

// sampleNegatives returns the rows that the trees learn from: each choice's
// highest-scoring candidates, and one in five of the rest with log 5 added to their
// offset. That is McFadden's sampling correction, so it applies to the chosen row too.
func sampleNegatives(choices []choice, l *linear, seed uint64) (trees.Matrix, trees.Task) {
	const hardest, oneIn = 20, 5
	random := rand.New(rand.NewPCG(seed, 2))
	var task trees.Task
	var kept [][]float32
	for group, ch := range choices {
		scores := make([]float64, ch.rows.Rows())
		for i := range scores {
			scores[i] = l.score(ch.rows.Row(i))
		}
		for place, i := range bestFirst(scores) {
			if place >= hardest {
				if scores[i] += math.Log(oneIn); random.IntN(oneIn) > 0 && i != ch.chosen {
					continue
				}
			}
			kept, task.Groups = append(kept, ch.rows.Row(i)), append(task.Groups, int32(group))
			task.Labels, task.Weights = append(task.Labels, scalar.OneIf(i == ch.chosen)), append(task.Weights, float32(ch.weight))
			task.Offsets = append(task.Offsets, float32(scores[i]))
		}
	}
	return trees.Matrix{Values: slices.Concat(kept...), Columns: len(l.Weights)}, task
}

// bestFirst returns the positions of scores from the highest down. Ties keep their order.
func bestFirst(scores []float64) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(scores[j], scores[i]), i-j) })
	return order
}
