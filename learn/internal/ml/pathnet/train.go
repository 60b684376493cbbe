package pathnet

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"guildgraph/learn/internal/ml/kernel"
	"guildgraph/learn/internal/ml/scalar"
)

// Example is a source's choice of one candidate.
type Example struct {
	Input
	Chosen int
	Weight float64
}

// Options say how a net is shaped and trained.
type Options struct {
	// Columns are those of Input.Nodes that the net may read.
	Columns []int
	// PathFeatures is the number of a path's features. The first Kinds of them say which kind it is, with a single 1.
	PathFeatures, Kinds int
	Seed                uint64
}

const (
	steps, batch, rate = 300, 16, 0.01
	// Each of these draws some weights towards their first values, as strongly as so many examples would.
	directRidge, hiddenRidge, messageRidge = 20, 5, 2
)

// Train fits a net to one or more examples, by Adam.
func Train(ctx context.Context, examples []Example, o Options) (*Net, error) {
	random := rand.New(rand.NewPCG(o.Seed, 3))
	n := &Net{Columns: o.Columns, PathFeatures: o.PathFeatures}
	n.standardise(examples)
	n.initialise(o.Kinds, random)
	first := slices.Clone(n.Weights)
	gradient, mean, square := make([]float32, n.size()), make([]float32, n.size()), make([]float32, n.size())
	cumulative, total := make([]float64, len(examples)), 0.0
	for i := range examples {
		total += examples[i].Weight
		cumulative[i] = total
	}
	ridges := n.ridges(total)
	var p Pass
	at := random.Float64()
	for step := 1; step <= steps; step++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for range batch {
			// Steps of the golden ratio draw examples in proportion to their weights, and more evenly than chance would.
			_, at = math.Modf(at + math.Phi)
			i, _ := slices.BinarySearch(cumulative, at*total)
			n.addGradient(&p, gradient, &examples[i], 1/float32(batch))
		}
		for i, w := range n.Weights {
			gradient[i] += ridges[i] * (w - first[i])
		}
		// The rate falls to nothing, so that the last batches do not decide the weights.
		adam := kernel.NewAdamStep(step, rate*float64(steps-step+1)/float64(steps), 0)
		adam.Apply(n.Weights, gradient, mean, square)
	}
	return n, nil
}

// ridges returns each weight's penalty, beside a mean loss over examples of some total weight.
func (n *Net) ridges(total float64) []float32 {
	all := slices.Repeat([]float32{float32(hiddenRidge / total)}, n.size())
	parts := n.layers(all)
	for i := range parts.direct {
		parts.direct[i] = float32(directRidge / total)
	}
	for i := range parts.message.Data {
		parts.message.Data[i] = float32(messageRidge / total)
	}
	return all
}

// addGradient adds a multiple of an example's gradient, and returns its loss.
func (n *Net) addGradient(p *Pass, gradient []float32, e *Example, scale float32) float64 {
	d := n.Scores(p, e.Input)
	top, chosen, sum := slices.Max(d), d[e.Chosen], float32(0)
	for c, score := range d {
		d[c] = float32(math.Exp(float64(max(score-top, -30))))
		sum += d[c]
	}
	for c := range d {
		d[c] *= scale / sum
	}
	d[e.Chosen] -= scale
	p.backward(n.layers(n.Weights), n.layers(gradient), e.Input, d)
	return math.Log(float64(sum)) + float64(top-chosen)
}

// standardise sets Means and Scales from an even sample of the examples.
func (n *Net) standardise(examples []Example) {
	const sampled = 256
	sums := make([]struct{ count, x, squares float64 }, len(n.Columns))
	for i := 0; i < len(examples); i += len(examples)/sampled + 1 {
		for c := range examples[i].Nodes.Rows {
			node := examples[i].Nodes.Row(c)
			for k, column := range n.Columns {
				if x, s := float64(node[column]), &sums[k]; !scalar.IsMissing(node[column]) {
					s.count, s.x, s.squares = s.count+1, s.x+x, s.squares+x*x
				}
			}
		}
	}
	for _, s := range sums {
		mean := s.x / max(s.count, 1)
		spread := math.Sqrt(max(0, s.squares/max(s.count, 1)-mean*mean))
		n.Means, n.Scales = append(n.Means, float32(mean)), append(n.Scales, float32(1/(spread+0.05)))
	}
}

// initialise starts the net as a weighted count of paths, which is a fair ranking before any training.
// Each channel starts with one kind of path.
func (n *Net) initialise(kinds int, random *rand.Rand) {
	n.Weights = make([]float32, n.size())
	w := n.layers(n.Weights)
	for k := range channels {
		w.message.Row(k % kinds)[k], w.direct[k] = 1, 0.3
		for feature := kinds; feature < n.PathFeatures; feature++ {
			w.message.Row(feature)[k] = float32(0.1 * random.NormFloat64())
		}
	}
	for i := range w.hidden.Data {
		w.hidden.Data[i] = float32(random.NormFloat64() / math.Sqrt(float64(n.width())))
	}
}
