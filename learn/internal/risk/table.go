package risk

import (
	"fmt"
	"math"

	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/ml/trees"
)

// example is a row of a snapshot, with its label.
type example struct {
	from  *snapshot
	row   int32
	label bool
	// offset is a known term of its log-odds, such as the length of its window.
	offset float32
}

// table is a training set.
type table struct {
	x               trees.Matrix
	labels, offsets []float32
	base            float64 // As logOdds gives it.
	// cases counts the independent positives: quits, or players who lapsed. Each labels several rows.
	cases int
}

// subsample keeps a share of the positives and of the negatives, and corrects the offsets for it.
func subsample(examples []example, c columns, seed uint64, positives, negatives float64) table {
	positives, negatives = min(positives, 1), min(negatives, 1)
	if len(examples) == 0 {
		return table{x: trees.Matrix{Columns: len(c.at)}}
	}
	t, shift := table{x: trees.Matrix{Columns: len(c.at)}, base: logOdds(examples)}, float32(math.Log(positives/negatives))
	// Growing the matrix by appending would allocate several times its size. The margin is for chance.
	allPositives, allNegatives := countLabels(examples)
	expected := int(1.05*(allPositives*positives+allNegatives*negatives)) + 100
	t.x.Values = make([]float32, 0, min(expected, len(examples))*len(c.at))
	for _, e := range examples {
		label, share := float32(0), negatives
		if e.label {
			label, share = 1, positives
		}
		if uniform(seed, e.from.days, int(e.from.players[e.row])) < share {
			t.x.Values = c.append(t.x.Values, e.from.x.Row(int(e.row)))
			t.labels, t.offsets = append(t.labels, label), append(t.offsets, e.offset+shift)
		}
	}
	return t
}

// poolTables joins the tables of several servers. Each server's own base rate goes into
// its offsets, so that a model learns what holds within servers, not between them.
func poolTables(tables []table) (all table) {
	for _, t := range tables {
		all.cases += t.cases
	}
	for _, t := range tables {
		all.base += t.base * float64(t.cases) / float64(max(all.cases, 1))
	}
	for _, t := range tables {
		all.x = trees.Matrix{Values: append(all.x.Values, t.x.Values...), Columns: t.x.Columns}
		all.labels = append(all.labels, t.labels...)
		for _, offset := range t.offsets {
			all.offsets = append(all.offsets, offset+float32(t.base-all.base))
		}
	}
	return all
}

// split cuts a table, whose rows are in order of time, before a row. The cases go with the positives.
func (t table) split(at int) (earlier, later table) {
	part := func(from, to int) table {
		x := trees.Matrix{Values: t.x.Values[from*t.x.Columns : to*t.x.Columns], Columns: t.x.Columns}
		p := table{x: x, labels: t.labels[from:to], offsets: t.offsets[from:to], base: t.base}
		p.cases = int(p.positives() / t.repeats())
		return p
	}
	return part(0, at), part(at, len(t.labels))
}

// loss is a model's negative log-likelihood on the table, once its base rate has been put right.
func (t table) loss(model *ensemble) (sum float64) {
	raw := model.raw(t.x)
	shift := levelShift(raw, t)
	for i, label := range t.labels {
		sum += linear.Logit.Loss(raw[i]+shift+float64(t.offsets[i]), float64(label))
	}
	return sum
}

func (t table) positives() (n float64) {
	for _, label := range t.labels {
		n += float64(label)
	}
	return n
}

// repeats returns the number of positive rows for each independent case.
func (t table) repeats() float64 { return max(1, t.positives()/float64(max(t.cases, 1))) }

// check says why the table is too small to train on, if it is.
func (t table) check(positives, negatives string) error {
	if t.cases < minCases {
		return tooFew(positives, t.cases)
	}
	if n := len(t.labels) - int(t.positives()); n < minCases {
		return tooFew(negatives, n)
	}
	return nil
}

func countLabels(examples []example) (positives, negatives float64) {
	for _, e := range examples {
		if e.label {
			positives++
		}
	}
	return positives, float64(len(examples)) - positives
}

// logOdds returns the base rate as log-odds, net of the offsets.
func logOdds(examples []example) float64 {
	positives, against := 0.5, 0.5
	for _, e := range examples {
		if e.label {
			positives++
		} else {
			against += math.Exp(float64(e.offset))
		}
	}
	return math.Log(positives / against)
}

// minCases is how many quits, or lapses, a model needs to learn from.
const minCases = 30

// thinDataError says why a model could not be trained.
type thinDataError string

func (t thinDataError) Error() string { return string(t) }

func tooFew(what string, n int) error {
	return thinDataError(fmt.Sprintf("the logs show %d %s to learn from, and the model needs %d", n, what, minCases))
}
