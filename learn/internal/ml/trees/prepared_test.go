package trees

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPreparedContributionsAreThoseOfTheBatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	x, labels := Matrix{Columns: 12}, make([]float32, 600)
	for row := range labels {
		for range x.Columns {
			v := float32(random.IntN(9) - 4)
			if labels[row] += v * v; random.IntN(6) == 0 {
				v = float32(math.NaN())
			}
			x.Values = append(x.Values, v)
		}
	}
	data, err := Bin(t.Context(), x, 0)
	if err != nil {
		t.Fatal(err)
	}

	m, err := Boost(t.Context(), data, Task{Labels: labels}, Params{Trees: 30, Leaves: MaxPreparedLeaves, MinLeaf: 60})
	if err != nil {
		t.Fatal(err)
	}
	want, _, err := m.Contributions(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	prepared := m.Prepare()
	if !slices.Equal(prepared.Raw(x), m.Raw(x)) {
		t.Error("the raw scores differ")
	}
	for row := range labels {
		for c, got := range prepared.Contributions(x.Row(row)) {
			if math.Abs(got-want[row*x.Columns+c]) > 1e-9 {
				t.Fatalf("row %d, column %d: %g, want %g", row, c, got, want[row*x.Columns+c])
			}
		}
	}
}
