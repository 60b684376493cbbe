package pathnet

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"guildgraph/learn/internal/ml/kernel"
)

// choices makes examples in which the chosen candidate is the one that paths of the second kind lead to.
// Paths of the first kind, which are more, and the nodes' own features say nothing.
func choices(random *rand.Rand, n int) []Example {
	const candidates = 8
	examples := make([]Example, n)
	for i := range examples {
		e := Example{Input: Input{Nodes: kernel.NewMatrix(candidates, 2)}, Chosen: random.IntN(candidates), Weight: 1}
		for j := range e.Nodes.Data {
			e.Nodes.Data[j] = random.Float32()
		}
		e.Paths.Features = kernel.NewMatrix(12, 3)
		for path := range 12 {
			kind, end := 0, random.IntN(candidates+1)-1
			if path == 0 {
				kind, end = 1, e.Chosen
			}
			e.Paths.Features.Row(path)[kind], e.Paths.Features.Row(path)[2] = 1, random.Float32()
			e.Paths.Weights, e.Paths.Ends = append(e.Paths.Weights, 1+random.Float32()), append(e.Paths.Ends, int32(end))
		}
		examples[i] = e
	}
	return examples
}

func trained(t *testing.T, random *rand.Rand) *Net {
	t.Helper()
	n, err := Train(t.Context(), choices(random, 300), Options{Columns: []int{0, 1}, PathFeatures: 3, Kinds: 2, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestItLearnsWhichPathsMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	n, right := trained(t, random), 0
	for _, e := range choices(random, 100) {
		if scores := n.Scores(new(Pass), e.Input); scores[e.Chosen] == slices.Max(scores) {
			right++
		}
	}
	if right < 95 {
		t.Errorf("it ranks the chosen candidate first in %d of 100 new examples", right)
	}
}

func TestTheGradientIsTheSlopeOfTheLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	n, e := trained(t, random), &choices(random, 1)[0]
	e.Chosen = (e.Chosen + 1) % e.Nodes.Rows // A surprise has a gradient that is far from 0.
	gradient, direction := make([]float32, n.size()), make([]float32, n.size())
	n.addGradient(new(Pass), gradient, e, 1)
	lossAt := func(step float32) float64 {
		moved := *n
		moved.Weights = slices.Clone(n.Weights)
		kernel.AddScaled(moved.Weights, step, direction)
		return moved.addGradient(new(Pass), make([]float32, n.size()), e, 1)
	}
	for range 5 {
		for i := range direction {
			direction[i] = float32(random.NormFloat64())
		}
		const step = 1e-4
		if got, want := float64(kernel.Dot(gradient, direction)), (lossAt(step)-lossAt(-step))/(2*step); math.Abs(got-want) > 0.05*(1+math.Abs(want)) {
			t.Errorf("the gradient gives a slope of %g, and the loss has %g", got, want)
		}
	}
}
