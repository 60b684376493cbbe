// Package linear fits ridge-penalised generalised linear models. With few
// positives they are as good as trees and err differently, so the two average well.
package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Link turns a raw score into a mean.
type Link int

const (
	// Logit is for probabilities.
	Logit Link = iota
	// Log is for amounts of 0 or more, as in Poisson regression.
	Log
)

// Mean returns the prediction for a raw score.
func (l Link) Mean(raw float64) float64 {
	if l == Logit {
		return 1 / (1 + math.Exp(-raw))
	}
	return math.Exp(min(raw, 50))
}

// loss is the negative log-likelihood, less what does not depend on raw.
func (l Link) loss(raw, y float64) float64 {
	if l == Logit {
		return max(raw, 0) + math.Log1p(math.Exp(-math.Abs(raw))) - y*raw
	}
	return l.Mean(raw) - y*raw
}

func (l Link) variance(mean float64) float64 {
	if l == Logit {
		return mean * (1 - mean)
	}
	return mean
}

// Problem is a table to fit. Add its rows with Add.
type Problem struct {
	Link Link
	// Prior has a weight for each column, towards which L2 pulls it.
	Prior []float64
	L2    float64

	x, y, offsets []float64 // Each row of x ends in a 1.
}

// Add adds a row. Its offset is added to its raw score and is not fitted.
func (p *Problem) Add(y, offset float64, x ...float64) {
	p.x = append(append(p.x, x...), 1)
	p.y, p.offsets = append(p.y, y), append(p.offsets, offset)
}

// Weights has one for each column, and then the intercept.
type Weights []float64

// Raw returns a row's score.
func (w Weights) Raw(x ...float64) float64 { return floats.Dot(w[:len(x)], x) + w[len(x)] }

// interceptL2 only keeps the intercept finite when every label is the same.
const interceptL2 = 1e-2

// Fit minimises the loss plus L2/2 × |weights − Prior|² by Newton's method.
func (p *Problem) Fit(ctx context.Context) (Weights, error) {
	w := Weights(append(slices.Clone(p.Prior), 0))
	if len(p.y) == 0 {
		return w, nil
	}
	w[len(w)-1] = p.firstIntercept(w)
	loss := p.loss(w)
	for range 25 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		next, nextLoss := p.descend(w, loss)
		gain := loss - nextLoss
		if w, loss = next, nextLoss; gain < 0.01 {
			break
		}
	}
	return w, nil
}

func (p *Problem) row(i int) []float64 {
	n := len(p.Prior) + 1
	return p.x[i*n : (i+1)*n]
}

func (p *Problem) raw(w Weights, i int) float64 { return floats.Dot(w, p.row(i)) + p.offsets[i] }

func (p *Problem) firstIntercept(w Weights) float64 {
	expected := 0.0
	for i := range p.y {
		expected += Log.Mean(p.raw(w, i))
	}
	return math.Log((floats.Sum(p.y) + 0.5) / (expected + 0.5))
}

// penalty returns a weight's L2 and its distance from its prior.
func (p *Problem) penalty(w Weights, j int) (l2, distance float64) {
	if j == len(p.Prior) {
		return interceptL2, w[j]
	}
	return p.L2, w[j] - p.Prior[j]
}

func (p *Problem) loss(w Weights) (loss float64) {
	for i, y := range p.y {
		loss += p.Link.loss(p.raw(w, i), y)
	}
	for j := range w {
		l2, distance := p.penalty(w, j)
		loss += l2 * distance * distance / 2
	}
	return loss
}

// descend takes a Newton step, halved until it helps. If none does, it stays.
func (p *Problem) descend(w Weights, loss float64) (Weights, float64) {
	gradient, hessian := p.derivatives(w)
	var factor mat.Cholesky
	var step mat.VecDense
	if !factor.Factorize(hessian) || factor.SolveVecTo(&step, mat.NewVecDense(len(w), gradient)) != nil {
		return w, loss
	}
	next := make(Weights, len(w))
	for size := 1.0; size > 1e-3; size /= 2 {
		floats.AddScaledTo(next, w, -size, step.RawVector().Data)
		if nextLoss := p.loss(next); nextLoss < loss {
			return next, nextLoss
		}
	}
	return w, loss
}

func (p *Problem) derivatives(w Weights) ([]float64, *mat.SymDense) {
	const block = 128 // Rows at a time, transposed so that the products run along memory.
	n := len(w)
	gradient, hessian := make([]float64, n), mat.NewSymDense(n, nil)
	scaled := blas64.General{Rows: n, Stride: block, Data: make([]float64, n*block)}
	for start := 0; start < len(p.y); start += block {
		scaled.Cols = min(block, len(p.y)-start)
		for k := range scaled.Cols {
			row, mean := p.row(start+k), p.Link.Mean(p.raw(w, start+k))
			floats.AddScaled(gradient, mean-p.y[start+k], row)
			root := math.Sqrt(p.Link.variance(mean))
			for j, x := range row {
				scaled.Data[j*block+k] = root * x
			}
		}
		blas64.Syrk(blas.NoTrans, 1, scaled, 1, hessian.RawSymmetric())
	}
	for j := range w {
		l2, distance := p.penalty(w, j)
		gradient[j] += l2 * distance
		hessian.SetSym(j, j, hessian.At(j, j)+l2)
	}
	return gradient, hessian
}
