package linear

import (
	"context"
	"math"

	"guildgraph/learn/internal/ml/trees"
)

// Additive is a logistic model over raw features. Each is squashed, so that
// heavy tails and values never seen in training do no harm, and standardised.
// Being missing is a term of its own.
type Additive struct {
	Terms   []term
	Weights Weights
}

type term struct {
	Column int
	// Missing marks the term that says whether the value is NaN.
	Missing             bool
	Scale, Mean, Factor float64
}

// value is 0 at the training mean, and for a missing feature.
func (t *term) value(row []float32) float64 {
	x, ok := t.squash(row)
	if !ok {
		return 0
	}
	return (x - t.Mean) * t.Factor
}

func (t *term) squash(row []float32) (float64, bool) {
	x := float64(row[t.Column])
	switch isNaN := math.IsNaN(x); {
	case t.Missing && isNaN:
		return 1, true
	case t.Missing:
		return 0, true
	case isNaN:
		return 0, false
	}
	return x / (math.Abs(x) + t.Scale), true
}

// standardise fits the term to a table, and reports whether it varies there.
func (t *term) standardise(x trees.Matrix) bool {
	var n, size, sum, squares float64
	for i := range x.Rows() {
		if v := float64(x.Row(i)[t.Column]); !math.IsNaN(v) {
			n, size = n+1, size+math.Abs(v)
		}
	}
	t.Scale, n = 2*size/max(n, 1)+1e-12, 0
	for i := range x.Rows() {
		if v, ok := t.squash(x.Row(i)); ok {
			n, sum, squares = n+1, sum+v, squares+v*v
		}
	}
	t.Mean = sum / max(n, 1)
	variance := (squares - n*t.Mean*t.Mean) / float64(x.Rows())
	t.Factor = 1 / math.Sqrt(variance)
	return variance > 1e-10
}

// FitAdditive fits labels from 0 to 1. The offsets and signs are as in Problem.
func FitAdditive(ctx context.Context, x trees.Matrix, labels, offsets []float32, signs []int8, l2 float64) (*Additive, error) {
	a := &Additive{}
	for column := range x.Columns {
		for _, t := range []term{{Column: column}, {Column: column, Missing: true}} {
			if t.standardise(x) {
				a.Terms = append(a.Terms, t)
			}
		}
	}
	p := Problem{Link: Logit, Prior: make([]float64, len(a.Terms)), L2: l2, x: make([]float64, 0, x.Rows()*(len(a.Terms)+1))}
	p.Signs = make([]int8, len(a.Terms))
	for j, t := range a.Terms {
		if signs != nil && !t.Missing {
			p.Signs[j] = signs[t.Column]
		}
	}
	row := make([]float64, len(a.Terms))
	for i := range x.Rows() {
		for j := range a.Terms {
			row[j] = a.Terms[j].value(x.Row(i))
		}
		p.Add(float64(labels[i]), float64(offsets[i]), row...)
	}
	var err error
	a.Weights, err = p.Fit(ctx)
	return a, err
}

// Raw returns a row's log-odds, without any offset.
func (a *Additive) Raw(row []float32) float64 {
	raw := a.Expected()
	for j := range a.Terms {
		raw += a.Weights[j] * a.Terms[j].value(row)
	}
	return raw
}

// Expected returns the mean raw score of the training rows.
func (a *Additive) Expected() float64 { return a.Weights[len(a.Terms)] }

// AddContributions adds share × each column's part in a row's raw score to
// into. The parts are exact Shapley values: they sum to Raw less Expected.
func (a *Additive) AddContributions(into []float64, row []float32, share float64) {
	for j := range a.Terms {
		into[a.Terms[j].Column] += share * a.Weights[j] * a.Terms[j].value(row)
	}
}
