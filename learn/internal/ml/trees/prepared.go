package trees

import (
	"math"
	"slices"
)

// MaxPreparedLeaves is the size of the largest tree that can be prepared.
const MaxPreparedLeaves = maxSplits + 1

const maxSplits = 7

// Prepared is a model of small trees, laid out for a few rows at a time. A row is tested against all of
// a tree's splits without a branch, and the pattern of outcomes indexes a table. It is safe for concurrent use.
type Prepared struct {
	model *Model
	trees []preparedTree
}

type preparedTree struct {
	// splits has bit j of a pattern at j. Those that the tree lacks send every row left.
	splits [maxSplits]struct{ keys, threshold int32 }
	values [1 << maxSplits]float64
	// contributions has a row for each pattern, and a column for each of columns.
	columns       []int
	contributions []float64
}

// Prepare panics if a tree has more than MaxPreparedLeaves leaves.
func (m *Model) Prepare() *Prepared {
	p := &Prepared{model: m, trees: make([]preparedTree, len(m.trees))}
	for i, flatNodes := range m.compiled() {
		p.trees[i].fill(m.trees[i], flatNodes)
	}
	return p
}

func (p *preparedTree) fill(t tree, flatNodes []flatNode) {
	var splits []int
	for j := range p.splits {
		p.splits[j].threshold = math.MaxInt32
	}
	for at := range t {
		if n := &t[at]; !n.leaf() {
			p.splits[len(splits)].keys, p.splits[len(splits)].threshold = flatNodes[at].keys, flatNodes[at].threshold
			if splits = append(splits, at); !slices.Contains(p.columns, int(n.Column)) {
				p.columns = append(p.columns, int(n.Column))
			}
		}
	}
	e, offPath := newExplainer(t, flatNodes), make([]uint64, len(t))
	p.contributions = make([]float64, len(p.columns)<<len(splits))
	for pattern := range 1 << len(splits) {
		for j, at := range splits {
			right := uint32(pattern >> j & 1)
			offPath[t[at].Left+right], offPath[t[at].Left+1-right] = offPath[at], offPath[at]|1<<e.slots[at]
		}
		for at := range t {
			if t[at].leaf() && offPath[at] == 0 {
				p.values[pattern] = t[at].Value
			}
		}
		for _, path := range e.paths {
			parts := make([]float64, len(path.columns))
			path.shapley(parts, offPath[path.node])
			for j, c := range path.columns {
				p.contributions[pattern*len(p.columns)+slices.Index(p.columns, int(c))] += parts[j]
			}
		}
	}
}

func (p *preparedTree) pattern(keys []int32) (pattern uint64) {
	for j := maxSplits - 1; j >= 0; j-- {
		pattern = pattern<<1 | uint64(int64(p.splits[j].threshold)-int64(keys[p.splits[j].keys]))>>63
	}
	return pattern % (1 << maxSplits)
}

// setKeys is loadKeys for one row.
func setKeys(keys []int32, row []float32) {
	for c, v := range row {
		keys[2*c], keys[2*c+1] = keysOf(v)
	}
}

// Raw returns what Model.Raw does, on the calling goroutine.
func (p *Prepared) Raw(x Matrix) []float64 {
	p.model.checkShape(x)
	scores, keys := make([]float64, x.Rows()), make([]int32, 2*p.model.columns)
	for row := range scores {
		setKeys(keys, x.Row(row))
		sum := p.model.base
		for i := range p.trees {
			sum += p.trees[i].values[p.trees[i].pattern(keys)]
		}
		scores[row] = sum
	}
	return scores
}

// Contributions returns what Model.Contributions does for one row.
func (p *Prepared) Contributions(row []float32) []float64 {
	values, keys := make([]float64, p.model.columns), make([]int32, 2*p.model.columns)
	setKeys(keys, row)
	for i := range p.trees {
		t := &p.trees[i]
		parts := t.contributions[int(t.pattern(keys))*len(t.columns):]
		for j, c := range t.columns {
			values[c] += parts[j]
		}
	}
	return values
}
