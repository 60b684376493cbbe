package recommend

import (
	"context"
	"fmt"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/eval"
	"guildgraph/learn/internal/eval/metrics"
)

const (
	// wantedHeldOut is how many joins the held-out weeks should have. With fewer
	// than minHeldOut, a comparison with a rule is chance, and decides nothing.
	wantedHeldOut = 100
	minHeldOut    = 30
)

// ruleShares are the blends of a model with its rule that are tried, the model alone first.
var ruleShares = []float64{0, 0.25, 0.5, 0.75, 0.9}

// holdOut returns the latest weeks' examples that pass a filter, and the time before which a
// model must be trained to be judged on them. It takes least days, if that is no
// more than half of the log, and more while the examples are few.
func (c *trainingSet) holdOut(least int, usable func(example) bool) (heldOut []example, before game.Time) {
	before = game.Never
	all := len(c.history.Days)
	for days := horizon; days <= (all+1)/2 && days < all-c.first; days += horizon {
		// A model trained on much less than the one that is published would lose to a rule that the other beats.
		if days > least && (len(heldOut) >= wantedHeldOut || 4*days > all-c.first) {
			break
		}
		before = c.history.Days[all-days].Start
		heldOut = slices.DeleteFunc(slices.Clone(c.examples), func(e example) bool { return e.daysLeft > days || !e.weekly() || !usable(e) })
	}
	return heldOut, before
}

// chooseRanker trains the default ranker, and blends it with the best rule as
// far as it takes to match that rule on the held-out weeks.
func (f *fitted) chooseRanker(ctx context.Context) (err error) {
	c := f.trainingSet
	heldOut, before := c.holdOut(2*horizon, func(example) bool { return true })
	best := slices.Index(baselines, defaultRule(f.Schema))
	var earlier *ranker
	if len(heldOut) > 0 {
		if earlier, err = c.fitRanker(ctx, before, nil); err != nil {
			return err
		}
	}
	ndcg := func(rank func(example) int) float64 { return metrics.NDCG(lists.Map(heldOut, rank), 5) }
	ruleNDCG := func(i int) float64 { return ndcg(func(e example) int { return e.ruleRanks[i] }) }
	var blend ruleBlend
	if len(heldOut) >= minHeldOut {
		if earlier, err = c.dropHarmfulPeers(ctx, earlier, before, heldOut); err != nil {
			return err
		}
		for i := range baselines {
			if ruleNDCG(i) > ruleNDCG(best) {
				best = i
			}
		}
		alone := ndcg(earlier.rank)
		enough := slices.IndexFunc(ruleShares, func(share float64) bool {
			earlier.Rule = ruleBlend{c.features.Index(baselines[best].feature.Name), share}
			return ndcg(earlier.rank) >= ruleNDCG(best)
		})
		if blend = earlier.Rule; enough < 0 {
			f.NoRanker = fmt.Sprintf("on held-out weeks the model did worse (ndcg5 %.3f against %.3f)", alone, ruleNDCG(best))
			earlier.Rule = ruleBlend{}
		}
	}
	f.Rule = baselines[best].name
	if f.NoRanker == "" {
		if f.Ranker, err = c.fitRanker(ctx, game.Never, earlier); err != nil {
			return err
		}
		f.Ranker.Rule = blend
	}
	f.ranking = eval.New(Recommended, eval.Ranking, f.Ranker.name(), f.Rule)
	f.ranking.Fallback = f.NoRanker
	for _, e := range heldOut {
		f.ranking.AddRanks(int32(e.player), earlier.rank(e), e.ruleRanks[best])
	}
	f.ranking.EndCutoff()
	return nil
}
