// Package linear fits ridge-penalised generalised linear models. With few
// positives they are as good as trees and make different errors, so the two average well.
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

// Loss is the negative log-likelihood, less what does not depend on raw.
func (l Link) Loss(raw, y float64) float64 {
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
	// Signs is nil, or keeps each weight from falling below 0 (1) or rising above it (−1).
	Signs []int8

	x, y, offsets, counts []float64 // Each row of x ends in a 1.
}

// Add adds a row. Its offset is added to its raw score and is not fitted.
func (p *Problem) Add(y, offset float64, x ...float64) { p.AddMany(1, y, offset, x...) }

// AddMany adds a row that stands for count rows, whose mean label is y.
func (p *Problem) AddMany(count, y, offset float64, x ...float64) {
	p.x = append(append(p.x, x...), 1)
	p.y, p.offsets, p.counts = append(p.y, y), append(p.offsets, offset), append(p.counts, count)
}

// Weights has one for each column, and then the intercept.
type Weights []float64

// Raw returns a row's score.
func (w Weights) Raw(x ...float64) float64 { return floats.Dot(w[:len(x)], x) + w[len(x)] }

// interceptL2 only keeps the intercept finite when every label is the same.
const interceptL2 = 1e-2

// Fit minimises the loss plus L2/2 × |weights − Prior|² by Newton's method.
func (p *Problem) Fit(ctx context.Context) (Weights, error) {
	const (
		maxSteps = 25
		minGain  = 0.05 // In log-likelihood: far less than one more row would change it.
	)
	w := Weights(append(slices.Clone(p.Prior), 0))
	if len(p.y) == 0 {
		return w, nil
	}
	w[len(w)-1] = p.initialIntercept(w)
	loss := p.loss(w)
	for range maxSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		next, nextLoss := p.descend(w, loss)
		gain := loss - nextLoss
		w, loss = next, nextLoss
		if gain < minGain {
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

func (p *Problem) initialIntercept(w Weights) float64 {
	expected := 0.0
	for i := range p.y {
		expected += p.counts[i] * Log.Mean(p.raw(w, i))
	}
	return math.Log((floats.Dot(p.counts, p.y) + 0.5) / (expected + 0.5))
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
		loss += p.counts[i] * p.Link.Loss(p.raw(w, i), y)
	}
	for j := range w {
		l2, distance := p.penalty(w, j)
		loss += l2 * distance * distance / 2
	}
	return loss
}

// descend takes a Newton step, halved until it helps. If none does, it returns w.
func (p *Problem) descend(w Weights, loss float64) (Weights, float64) {
	step, next := p.step(w), make(Weights, len(w))
	for size := 1.0; size > 1e-3; size /= 2 {
		floats.AddScaledTo(next, w, size, step)
		if nextLoss := p.loss(next); nextLoss < loss {
			return next, nextLoss
		}
	}
	return w, loss
}

// step minimises the loss's quadratic approximation by coordinate descent,
// which unlike a direct solve can enforce the sign constraints.
func (p *Problem) step(w Weights) []float64 {
	gradient, hessian := p.gradient(w), p.hessian(w)
	step := make([]float64, len(w))
	for sweep, moved := 0, 1.0; sweep < 300 && moved > 1e-6; sweep++ {
		moved = 0
		for j := range w {
			to := step[j] - gradient[j]/hessian.At(j, j)
			if j < len(p.Signs) && (w[j]+to)*float64(p.Signs[j]) < 0 {
				to = -w[j]
			}
			floats.AddScaled(gradient, to-step[j], hessian.RawRowView(j))
			step[j], moved = to, max(moved, math.Abs(to-step[j]))
		}
	}
	return step
}

func (p *Problem) gradient(w Weights) []float64 {
	gradient := make([]float64, len(w))
	for i, y := range p.y {
		floats.AddScaled(gradient, p.counts[i]*(p.Link.Mean(p.raw(w, i))-y), p.row(i))
	}
	for j := range w {
		l2, distance := p.penalty(w, j)
		gradient[j] += l2 * distance
	}
	return gradient
}

// hessian is most of a step's cost, so it is estimated from a few thousand rows.
// That changes the path to the minimum, not the minimum itself.
func (p *Problem) hessian(w Weights) *mat.Dense {
	const (
		sampleRows = 3000
		block      = 128 // Rows at a time, transposed so that the products run along memory.
	)
	n, stride := len(w), 1+len(p.y)/sampleRows
	hessian := mat.NewSymDense(n, nil)
	scaled := blas64.General{Rows: n, Stride: block, Data: make([]float64, n*block)}
	for i := 0; i < len(p.y); {
		for scaled.Cols = 0; scaled.Cols < block && i < len(p.y); scaled.Cols, i = scaled.Cols+1, i+stride {
			root := math.Sqrt(p.counts[i] * p.Link.variance(p.Link.Mean(p.raw(w, i))))
			for j, x := range p.row(i) {
				scaled.Data[j*block+scaled.Cols] = root * x
			}
		}
		blas64.Syrk(blas.NoTrans, float64(stride), scaled, 1, hessian.RawSymmetric())
	}
	for j := range w {
		l2, _ := p.penalty(w, j)
		hessian.SetSym(j, j, hessian.At(j, j)+l2)
	}
	return mat.DenseCopyOf(hessian)
}
