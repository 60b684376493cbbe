package recommend

import (
	"context"
	"fmt"
	"sync"

	"guildgraph/internal/lists"
	"guildgraph/learn/internal/ml/kernel"
	"guildgraph/learn/internal/ml/pathnet"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/recommend/match"
)

// networkShare is the path network's share in the default's score. It and the trees are about as good, and err differently.
const networkShare = 0.5

var passes = sync.Pool{New: func() any { return new(pathnet.Pass) }}

func networkInput(x trees.Matrix, paths pathnet.Paths) pathnet.Input {
	return pathnet.Input{Nodes: kernel.View(x.Rows(), x.Columns, x.Values), Paths: paths}
}

// fitNetwork gives a ranker its path network, if the server has joins enough of its own.
func (c *trainingSet) fitNetwork(ctx context.Context, r *ranker, own []example) (err error) {
	if r.joins < minJoins {
		return nil
	}
	examples := lists.Map(own, func(e example) pathnet.Example {
		return pathnet.Example{Input: networkInput(e.rows, e.paths), Chosen: e.chosen, Weight: e.weight}
	})
	// The network has no prior, so it counts for less while joins are few.
	r.NetworkShare = networkShare * float64(r.joins) / float64(r.joins+2*minJoins)
	r.Network, err = pathnet.Train(ctx, examples, pathnet.Options{
		Columns: c.features.NodeColumns(), PathFeatures: match.PathFeatures, Kinds: match.PathKinds, Seed: c.Seed,
	})
	return err
}

// networkScores returns zeros without a network.
func (r *ranker) networkScores(x trees.Matrix, paths pathnet.Paths) []float64 {
	if r.Network == nil || x.Rows() == 0 {
		return make([]float64, x.Rows())
	}
	pass, _ := passes.Get().(*pathnet.Pass)
	defer passes.Put(pass)
	return lists.Map(r.Network.Scores(pass, networkInput(x, paths)), func(score float32) float64 { return float64(score) })
}

// withoutNetwork returns the rest of the ranker.
func (r *ranker) withoutNetwork() *ranker {
	rest := &ranker{Linear: r.Linear, Trees: r.Trees, Rule: r.Rule}
	if r.Trees != nil {
		rest.prepared = r.preparedTrees()
	}
	return rest
}

// noNetworkReason says why the run has no path network, if it has none.
func (a *Advisor) noNetworkReason() string {
	if a.NoRanker == "" && a.Ranker.Network == nil {
		return fmt.Sprintf("the run has no graph network, which takes %d joins to learn from", minJoins)
	}
	return a.NoRanker
}
