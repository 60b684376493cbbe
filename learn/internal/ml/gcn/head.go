package gcn

import (
	"math"

	"guildgraph/learn/internal/ml/kernel"
	"guildgraph/learn/internal/ml/parallel"
)

const (
	blockTriples = 12 // triples taken through the MLP together
	bandRows     = 48 // rows of an MLP matrix that one task transposes or differentiates
)

// head is the MLP and the loss. Triple t has row 2t, with the guild joined, and row 2t+1, with the other.
type head struct {
	pass    *pass
	dropout dropout

	triples []Triple
	step    int

	// values[0] is z_u ‖ z_g, and values[i+1] is the output of hidden layer i.
	values, gradients [3]kernel.Matrix
	dScores           kernel.Matrix
	losses            []float64
	hiddenT           [2]kernel.Matrix

	tasks struct{ transpose, block, collect task }
}

func (h *head) init(p *pass, c Config) {
	h.pass, h.dropout = p, newDropout(c.Dropout, c.Seed)
	for i, l := range p.weights.hidden {
		h.hiddenT[i] = newTransposed(l.w)
	}
	h.tasks.transpose, h.tasks.block, h.tasks.collect = h.transposeBand, h.block, h.collect
}

// differentiate returns the mean loss, and sets the MLP's gradient and the pass's dZ0 and dZ1.
func (h *head) differentiate(triples []Triple, step int) float64 {
	p := h.pass
	h.triples, h.step, h.losses = triples, step, resize(h.losses, len(triples))
	for i, width := range [3]int{2 * p.shape.EmbeddingSize(), p.shape.Hidden1, p.shape.Hidden2} {
		reshape(&h.values[i], 2*len(triples), width)
		reshape(&h.gradients[i], 2*len(triples), width)
	}
	reshape(&h.dScores, 2*len(triples), 1)

	bands := h.bands(0) + h.bands(1)
	p.pool.Run(bands, h.tasks.transpose)
	p.pool.Run(parallel.Chunks(len(triples), blockTriples), h.tasks.block)
	p.pool.Run(1+bands, h.tasks.collect)

	var sum float64
	for _, loss := range h.losses {
		sum += loss
	}
	return sum / float64(len(triples))
}

func (h *head) bands(depth int) int { return parallel.Chunks(h.values[depth].Cols, bandRows) }

// band returns the hidden layer, and the rows of its matrix, that task i covers.
func (h *head) band(i int) (depth, lo, hi int) {
	if i >= h.bands(0) {
		depth, i = 1, i-h.bands(0)
	}
	lo, hi = parallel.Chunk(h.values[depth].Cols, bandRows, i)
	return depth, lo, hi
}

func (h *head) transposeBand(_, i int) {
	depth, lo, hi := h.band(i)
	kernel.Transpose(h.hiddenT[depth].ColRange(lo, hi), h.pass.weights.hidden[depth].w.RowRange(lo, hi))
}

// nodes returns the player and the guild of a row.
func (h *head) nodes(row int) [2]int32 {
	t, first := h.triples[row/2], int32(h.pass.snapshot.first(guild))
	if row%2 == 0 {
		return [2]int32{t.Player, first + t.Joined}
	}
	return [2]int32{t.Player, first + t.Other}
}

// block runs the forward and backward passes of the MLP for some triples.
func (h *head) block(_, i int) {
	p := h.pass
	first, end := parallel.Chunk(len(h.triples), blockTriples, i)
	lo, hi := 2*first, 2*end
	for row := lo; row < hi; row++ {
		in := h.values[0].Row(row)
		for _, node := range h.nodes(row) {
			in = in[copy(in, p.z0.Row(int(p.subgraph.inOneHop[node]))):]
			in = in[copy(in, p.z1.Row(int(p.subgraph.inBatch[node]))):]
		}
	}
	for depth, l := range p.weights.hidden {
		out := h.values[depth+1]
		l.activate(out.RowRange(lo, hi), h.values[depth].RowRange(lo, hi))
		for t := first; t < end; t++ {
			h.dropout.apply(out.Row(2*t), out.Row(2*t+1), h.step, t, depth)
		}
	}
	for t := first; t < end; t++ {
		h.tripleLoss(t)
	}
	for depth := 1; depth >= 0; depth-- {
		d := h.gradients[depth+1].RowRange(lo, hi)
		kernel.Gate(d.Data, d.Data, h.values[depth+1].RowRange(lo, hi).Data)
		h.dropout.rescale(d.Data)
		kernel.Mul(h.gradients[depth].RowRange(lo, hi), d, h.hiddenT[depth])
	}
}

// tripleLoss computes triple t's loss, −ln σ(margin), whose slope is −σ(−margin).
func (h *head) tripleLoss(t int) {
	output := h.pass.weights.output
	margin := float64(kernel.Dot(h.values[2].Row(2*t), output) - kernel.Dot(h.values[2].Row(2*t+1), output))
	h.losses[t] = max(-margin, 0) + math.Log1p(math.Exp(-math.Abs(margin)))

	// Past this margin the slope could not move a weight, but its products would be denormal.
	const maxMargin = 30
	var slope float32
	if margin < maxMargin {
		slope = float32(-1 / (1 + math.Exp(margin)) / float64(len(h.triples)))
	}
	h.dScores.Data[2*t], h.dScores.Data[2*t+1] = slope, -slope
	kernel.Mul(h.gradients[2].RowRange(2*t, 2*t+2), h.dScores.RowRange(2*t, 2*t+2), kernel.View(1, len(output), output))
}

// collect sums over the rows. Task 0 does the small sums, and each of the rest a band of a matrix.
func (h *head) collect(_, i int) {
	g := h.pass.gradient
	if i > 0 {
		depth, lo, hi := h.band(i - 1)
		kernel.AddTransposedMul(g.hidden[depth].w.RowRange(lo, hi), h.values[depth].ColRange(lo, hi), h.gradients[depth+1])
		return
	}
	for depth, l := range g.hidden {
		kernel.AddRows(l.bias, h.gradients[depth+1])
	}
	kernel.AddTransposedMul(kernel.View(1, len(g.output), g.output), h.dScores, h.values[2])
	h.returnToNodes()
}

func (h *head) returnToNodes() {
	p := h.pass
	clear(p.dZ0.Data)
	clear(p.dZ1.Data)
	for row := range h.dScores.Rows {
		d := h.gradients[0].Row(row)
		for _, node := range h.nodes(row) {
			at := int(p.subgraph.inBatch[node])
			for _, sum := range [2][]float32{p.dZ0.Row(at), p.dZ1.Row(at)} {
				kernel.Add(sum, sum, d[:len(sum)])
				d = d[len(sum):]
			}
		}
	}
}
