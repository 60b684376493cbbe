package recommend

import (
	"math"
	"testing"

	"guildgraph/learn/internal/ml/pathnet"
	"guildgraph/learn/internal/ml/trees"
)

// A row with a 1 is chosen three times in four over one with a 0, so its log odds are ln 3.
func TestTheLogitFindsTheOddsWithinItsSigns(t *testing.T) {
	x := trees.Matrix{Values: []float32{0, float32(math.NaN()), 1, float32(math.NaN())}, Columns: 2}
	for sign, want := range map[int8]float64{0: math.Log(3), 1: math.Log(3), -1: 0} {
		f := logit{
			columns: 2, choices: []choice{{x, 1, 3000}, {x, 0, 1000}}, monotone: []int8{sign, 0}, ridges: []float64{1e-3, 1e-3},
		}
		if got := must(f.fit(t.Context())).Weights; math.Abs(float64(got[0])-want) > 0.005 || got[1] != 0 {
			t.Errorf("with the trend %d, the weights are %v, want %v and 0", sign, got, want)
		}
	}
}

func TestABlendedScoreIsTheSumOfItsContributions(t *testing.T) {
	r := &ranker{Linear: linear{Weights: []float32{4, -2}, Means: []float32{1, 0}}, Rule: ruleBlend{Column: 1, Share: 0.25}}
	row := []float32{3, 5}
	// Three quarters of the logit's 8 and −10, and a quarter of twice the rule's 5.
	if parts, score := r.contributions(row), r.scores(trees.Matrix{Values: row, Columns: 2}, pathnet.Paths{})[0]; parts[0] != 6 || parts[1] != -5 || score != 1 {
		t.Errorf("the contributions are %v, and the score %v", parts, score)
	}
}
