// Package pathnet is a graph network that scores a source node's candidates by the paths that lead to each.
//
// A network that embeds two nodes apart cannot tell which neighbours they share. This one passes a
// message along each path from the source, as neural common neighbours do (Wang, Yang and Zhang, 2024).
// For a candidate c with node features x, and paths p with weights w and features e:
//
//	m_p   = w_p · ReLU(e_p·M)                        a path's message
//	a_c   = Σ m_p over the paths that end at c
//	z_c   = ln(1 + a_c) ‖ a_c / (1 + Σ m_p) ‖ x_c    the second part is c's share of all messages
//	score = z_c·u + ReLU(z_c·W + b)·v
//	loss  = −ln softmax(scores)[chosen]
//
// A candidate's score does not depend on which others are scored with it.
package pathnet

import (
	"math"
	"slices"

	"guildgraph/learn/internal/ml/kernel"
	"guildgraph/learn/internal/ml/scalar"
)

const (
	channels = 16 // The length of a message.
	hidden   = 32
	// shareScale brings a typical share to the scale of the other inputs.
	shareScale = 3
)

// Elsewhere is the end of a path that leads to no candidate. Such a path still counts in the shares.
const Elsewhere = -1

// Paths are the paths that start at one source.
type Paths struct {
	// Features has a row for each path, on a scale of about 1.
	Features kernel.Matrix
	// Weights are 0 or more.
	Weights []float32
	// Ends holds each path's candidate, or Elsewhere.
	Ends []int32
}

// Clone returns a copy that shares no memory.
func (p Paths) Clone() Paths {
	p.Features.Data, p.Weights, p.Ends = slices.Clone(p.Features.Data), slices.Clone(p.Weights), slices.Clone(p.Ends)
	return p
}

// Input is one source's candidates.
type Input struct {
	// Nodes has a row for each candidate. The net reads only its Columns, in which NaN is unknown.
	Nodes kernel.Matrix
	Paths Paths
}

// Net is a trained network. It is safe for concurrent use. It is stored as gob, so field names must not change.
type Net struct {
	// Columns are those of Input.Nodes that it reads, which Means and Scales standardise.
	Columns       []int
	Means, Scales []float32
	PathFeatures  int
	// Weights holds M, W, b, u and v, in that order.
	Weights []float32
}

// layers names the parts of a net's weights, or of their gradient.
type layers struct {
	message, hidden      kernel.Matrix
	bias, direct, output []float32
}

func (n *Net) width() int { return 2*channels + len(n.Columns) }

func (n *Net) size() int { return n.PathFeatures*channels + (n.width()+2)*hidden + n.width() }

func (n *Net) layers(flat []float32) layers {
	take := func(rows, cols int) kernel.Matrix {
		m := kernel.View(rows, cols, flat)
		flat = flat[rows*cols:]
		return m
	}
	return layers{
		message: take(n.PathFeatures, channels), hidden: take(n.width(), hidden),
		bias: take(1, hidden).Data, direct: take(1, n.width()).Data, output: take(1, hidden).Data,
	}
}

// Pass holds the memory of one forward and backward pass, for reuse. Each goroutine needs its own.
type Pass struct {
	gates  kernel.Matrix // ReLU(e·M), by path
	sums   kernel.Matrix // a, by candidate
	totals [channels]float32
	z, h   kernel.Matrix
	scores []float32

	dH, dSums, hiddenT kernel.Matrix
}

// Scores returns each candidate's score, which is valid until the pass is used again.
func (n *Net) Scores(p *Pass, in Input) []float32 {
	w, candidates := n.layers(n.Weights), in.Nodes.Rows
	p.sumMessages(w, in)
	reshape(&p.z, candidates, n.width())
	for c := range candidates {
		z, node := p.z.Row(c), in.Nodes.Row(c)
		for k, a := range p.sums.Row(c) {
			if a > 0 {
				z[k], z[channels+k] = float32(math.Log(float64(1+a))), shareScale*a/p.totals[k]
			}
		}
		for k, column := range n.Columns {
			if x := node[column]; !scalar.IsMissing(x) {
				z[2*channels+k] = (x - n.Means[k]) * n.Scales[k]
			}
		}
	}
	reshape(&p.h, candidates, hidden)
	kernel.Affine(p.h, p.z, w.hidden, w.bias)
	kernel.ReLU(p.h.Data)
	p.scores = p.scores[:0]
	for c := range candidates {
		p.scores = append(p.scores, kernel.Dot(p.z.Row(c), w.direct)+kernel.Dot(p.h.Row(c), w.output))
	}
	return p.scores
}

func (p *Pass) sumMessages(w layers, in Input) {
	reshape(&p.gates, len(in.Paths.Ends), channels)
	reshape(&p.sums, in.Nodes.Rows, channels)
	for k := range p.totals {
		p.totals[k] = 1
	}
	if p.gates.Rows == 0 {
		return
	}
	kernel.Mul(p.gates, in.Paths.Features, w.message)
	kernel.ReLU(p.gates.Data)
	for i, end := range in.Paths.Ends {
		kernel.AddScaled(p.totals[:], in.Paths.Weights[i], p.gates.Row(i))
		if end != Elsewhere {
			kernel.AddScaled(p.sums.Row(int(end)), in.Paths.Weights[i], p.gates.Row(i))
		}
	}
}

// backward adds to g the gradient that follows from that of the scores, after Scores on the same input.
func (p *Pass) backward(w, g layers, in Input, dScores []float32) {
	row := func(x []float32) kernel.Matrix { return kernel.View(1, len(x), x) }
	column := kernel.View(len(dScores), 1, dScores)
	kernel.AddTransposedMul(row(g.direct), column, p.z)
	kernel.AddTransposedMul(row(g.output), column, p.h)
	reshape(&p.dH, p.h.Rows, hidden)
	kernel.Mul(p.dH, column, row(w.output))
	kernel.Gate(p.dH.Data, p.dH.Data, p.h.Data)
	kernel.AddTransposedMul(g.hidden, p.z, p.dH)
	kernel.AddRows(g.bias, p.dH)
	if p.gates.Rows == 0 {
		return
	}

	// Each row of dSums first holds the gradient of the two parts of z that come from paths.
	reshape(&p.hiddenT, hidden, 2*channels)
	kernel.Transpose(p.hiddenT, w.hidden.RowRange(0, 2*channels))
	reshape(&p.dSums, p.h.Rows, 2*channels)
	kernel.Mul(p.dSums, p.dH, p.hiddenT)
	var dTotals [channels]float32
	for c, dScore := range dScores {
		d := p.dSums.Row(c)
		kernel.AddScaled(d, dScore, w.direct[:2*channels])
		for k, a := range p.sums.Row(c) {
			dShare := shareScale * d[channels+k] / p.totals[k]
			d[k] = d[k]/(1+a) + dShare
			dTotals[k] -= dShare * a / p.totals[k]
		}
	}
	// The gates are not needed again, so their gradient takes their place.
	for i, end := range in.Paths.Ends {
		var d [channels]float32
		kernel.AddScaled(d[:], in.Paths.Weights[i], dTotals[:])
		if end != Elsewhere {
			kernel.AddScaled(d[:], in.Paths.Weights[i], p.dSums.Row(int(end))[:channels])
		}
		kernel.Gate(p.gates.Row(i), d[:], p.gates.Row(i))
	}
	kernel.AddTransposedMul(g.message, in.Paths.Features, p.gates)
}

// reshape makes m a matrix of zeros, in its own memory if there is room.
func reshape(m *kernel.Matrix, rows, cols int) {
	*m = kernel.View(rows, cols, append(m.Data[:0], make([]float32, rows*cols)...))
}
