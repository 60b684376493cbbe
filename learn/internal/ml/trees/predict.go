package trees

import "math"

// Predict returns each row's prediction: its raw score through the loss's Link.
func (m *Model) Predict(x Matrix) []float64 {
	scores := m.Raw(x)
	for i, raw := range scores {
		scores[i] = m.loss.Link(raw)
	}
	return scores
}

// Raw returns each row's raw score, without any offset that training had.
func (m *Model) Raw(x Matrix) []float64 {
	m.checkShape(x)
	flatNodes := m.compiled()
	scores := make([]float64, x.Rows())
	eachSpan(len(scores), 8*batchRows, func(lo, hi int) {
		keys := make([]batch, 2*m.columns)
		for ; lo < hi; lo += batchRows {
			part := scores[lo:min(lo+batchRows, hi)]
			loadKeys(keys, x, lo, len(part))
			for i := range part {
				part[i] = m.base
			}
			for i, t := range m.trees {
				var at batch
				descend(flatNodes[i], keys, at[:len(part)])
				for row := range part {
					part[row] += t[at[row]].Value
				}
			}
		}
	})
	return scores
}

// batchRows is how many rows go down a tree together, a level at a time, so
// that the processor never waits for one row's next node.
const batchRows = 64

type batch [batchRows]int32

// loadKeys gives each column two batches of keys: NaN is least in the first and greatest in the second.
func loadKeys(keys []batch, x Matrix, first, rows int) {
	for row := range rows {
		for c, v := range x.Row(first + row) {
			keys[2*c][row], keys[2*c+1][row] = keysOf(v)
		}
	}
}

func keysOf(v float32) (low, high int32) {
	if low = keyOf(v); low == missingKey {
		return low, math.MaxInt32
	}
	return low, low
}

// flatNode is a node laid out for branch-free traversal. A leaf leads to itself.
type flatNode struct {
	keys, threshold, left int32
}

// side returns 0 if a row of the batch goes left, and 1 if it goes right.
func (f flatNode) side(keys []batch, row int) int32 {
	return int32(uint64(int64(f.threshold)-int64(keys[f.keys][row%batchRows])) >> 63)
}

// compiled returns the flatNodes of every tree.
func (m *Model) compiled() [][]flatNode {
	if flatNodes := m.flatNodes.Load(); flatNodes != nil {
		return *flatNodes
	}
	flatNodes := make([][]flatNode, len(m.trees))
	for i, t := range m.trees {
		flatNodes[i] = t.flatNodes()
	}
	m.flatNodes.Store(&flatNodes)
	return flatNodes
}

func (t tree) flatNodes() []flatNode {
	flatNodes := make([]flatNode, len(t))
	for i, n := range t {
		switch {
		case n.leaf():
			flatNodes[i] = flatNode{threshold: math.MaxInt32, left: int32(i)}
		case n.MissingLeft:
			flatNodes[i] = flatNode{int32(2 * n.Column), keyOf(n.Threshold), int32(n.Left)}
		default:
			flatNodes[i] = flatNode{int32(2*n.Column + 1), keyOf(n.Threshold), int32(n.Left)}
		}
	}
	return flatNodes
}

// descend moves each row from its node in at to its leaf.
func descend(flatNodes []flatNode, keys []batch, at []int32) {
	for moved := int32(1); moved != 0; {
		moved = 0
		for row, from := range at {
			f := flatNodes[from]
			to := f.left + f.side(keys, row)
			at[row] = to
			moved |= to ^ from
		}
	}
}
