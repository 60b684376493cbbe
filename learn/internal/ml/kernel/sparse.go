package kernel

// Sparse is a matrix in compressed rows: row i has Values[Start[i]:Start[i+1]] in the same span of Cols.
type Sparse struct {
	Start  []int32
	Cols   []int32
	Values []float32
}

// Row returns the columns and values of row i.
func (s *Sparse) Row(i int) (cols []int32, values []float32) {
	lo, hi := s.Start[i], s.Start[i+1]
	return s.Cols[lo:hi], s.Values[lo:hi]
}

// MulRow sets dst to row i of s·b. Callers choose the rows, since a batch needs few of them.
func (s *Sparse) MulRow(dst []float32, i int, b Matrix) {
	cols, values := s.Row(i)
	active.blend(dst, b, cols, values)
}

// blendWidth is the number of columns that every path's blendBlock covers.
const blendWidth = 32

// blend sets dst to the sum of weights[k] times row rows[k] of b.
func (p *path) blend(dst []float32, b Matrix, rows []int32, weights []float32) {
	if len(dst) != b.Cols || len(rows) != len(weights) || !b.inBounds() {
		panic(errShape)
	}
	j := 0
	if p.blendBlock != nil && len(rows) > 0 {
		for ; j+blendWidth <= len(dst); j += blendWidth {
			if !p.blendBlock(&dst[j], &b.Data[j], b.Stride, b.Rows, &rows[0], &weights[0], len(rows)) {
				panic(errShape)
			}
		}
	}
	if j < len(dst) {
		blendGo(dst[j:], b.ColRange(j, b.Cols), rows, weights)
	}
}

func blendGo(dst []float32, b Matrix, rows []int32, weights []float32) {
	row := func(k int) []float32 {
		if rows[k] < 0 || int(rows[k]) >= b.Rows {
			panic(errShape)
		}
		return b.Data[int(rows[k])*b.Stride:]
	}
	clear(dst)
	k := 0
	for ; k+4 <= len(rows); k += 4 {
		addFour(dst, (*[4]float32)(weights[k:]), row(k), row(k+1), row(k+2), row(k+3))
	}
	for ; k < len(rows); k++ {
		AddScaled(dst, weights[k], row(k))
	}
}
