package risk

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/ml/trees"
)

// ensemble is a weighted sum, in log-odds, of ridge models and boosted trees over one set of columns.
type ensemble struct {
	Members   []member
	Intercept float64
	// Evidence is about how many cases it was fitted to.
	Evidence float64
}

// member is a mean of a ridge model and, unless they are nil, boosted trees.
type member struct {
	Weight     float64
	Ridge      *linear.Additive
	RidgeShare float64
	Trees      *trees.Model
	TreeBase   float64 // The log-odds that the trees start from.
	// These mark a member that was not fitted to the server itself.
	prior, peers bool
}

// hyperparameters say how to fit a member.
type hyperparameters struct {
	trees               trees.Params
	ridgeL2, ridgeShare float64
}

// treeBins is coarse, since finer thresholds would only fit noise.
const treeBins = 63

func (r hyperparameters) fit(ctx context.Context, t table) (m member, err error) {
	m = member{Weight: 1, RidgeShare: r.ridgeShare, TreeBase: t.base}
	if m.Ridge, err = linear.FitAdditive(ctx, t.x, t.labels, t.offsets, r.trees.Monotone, r.ridgeL2); err != nil {
		return m, err
	}
	task := trees.Task{Labels: t.labels, Offsets: make([]float32, len(t.offsets))}
	for i, offset := range t.offsets {
		task.Offsets[i] = offset + float32(t.base)
	}
	binned, err := trees.Bin(ctx, t.x, treeBins)
	if err != nil {
		return m, err
	}
	m.Trees, err = trees.Boost(ctx, binned, task, r.trees)
	return m, err
}

// raw returns each row's log-odds.
func (e *ensemble) raw(x trees.Matrix) []float64 {
	sums := slices.Repeat([]float64{e.Intercept}, x.Rows())
	for _, m := range e.Members {
		var fromTrees []float64
		if m.Trees != nil {
			fromTrees = m.Trees.Raw(x)
		}
		for i := range sums {
			raw := m.RidgeShare * m.Ridge.Raw(x.Row(i))
			if m.Trees != nil {
				raw += (1 - m.RidgeShare) * (m.TreeBase + fromTrees[i])
			}
			sums[i] += m.Weight * raw
		}
	}
	return sums
}

// ridgeRaw returns a row's log-odds by the ridge models alone.
func (e *ensemble) ridgeRaw(row []float32) float64 {
	sum := e.Intercept
	for _, m := range e.Members {
		sum += m.Weight * m.Ridge.Raw(row)
	}
	return sum
}

// contributions returns each column's Shapley contribution to the log-odds, row after row.
func (e *ensemble) contributions(ctx context.Context, x trees.Matrix) (sums []float64, err error) {
	for _, m := range e.Members {
		var parts []float64
		if m.Trees == nil {
			parts = make([]float64, len(x.Values))
		} else if parts, _, err = m.Trees.Contributions(ctx, x); err != nil {
			return nil, err
		}
		floats.Scale(m.Weight*(1-m.RidgeShare), parts)
		for i := range x.Rows() {
			m.Ridge.AddContributions(parts[i*x.Columns:], x.Row(i), m.Weight*m.RidgeShare)
		}
		if sums != nil {
			floats.Add(parts, sums)
		}
		sums = parts
	}
	return sums, nil
}

// scaled returns a copy whose log-odds are factor × (the ensemble's + shift).
func (e *ensemble) scaled(shift, factor float64) *ensemble {
	scaled := &ensemble{Members: slices.Clone(e.Members), Intercept: factor * (e.Intercept + shift), Evidence: e.Evidence}
	for i := range scaled.Members {
		scaled.Members[i].Weight *= factor
	}
	return scaled
}

// levelCases is the weight, in cases, of a borrowed model's own base rate against the server's.
const levelCases = 2

// levelShift returns what to add to borrowed log-odds for them to predict as many
// positives as the table has. It is the mode under a gamma prior, found by fixed-point iteration.
func levelShift(raw []float64, t table) (shift float64) {
	positives, pseudo := t.positives(), levelCases*max(t.repeats(), 3)
	for range 15 {
		expected := pseudo * math.Exp(shift)
		for i, x := range raw {
			expected += linear.Logit.Mean(x + shift + float64(t.offsets[i]))
		}
		shift += math.Log((positives + pseudo) / expected)
	}
	return shift
}
