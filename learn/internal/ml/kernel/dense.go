package kernel

// Mul sets c = a·b. In every product, c must not overlap a or b.
func Mul(c, a, b Matrix) {
	for i := range c.Rows {
		clear(c.Row(i))
	}
	active.product(c, c, plain(a), b)
}

// Affine sets c = a·b and adds bias to each row.
func Affine(c, a, b Matrix, bias []float32) {
	active.product(c, Matrix{Rows: c.Rows, Cols: len(bias), Data: bias}, plain(a), b)
}

// AddTransposedMul adds aᵀ·b to c.
func AddTransposedMul(c, a, b Matrix) { active.product(c, c, transposed(a), b) }

// Prefetch starts to bring x into the cache. A transposed factor is read down its columns, which
// the processor does not foresee, so one that is not in the cache should be asked for early.
func Prefetch(x []float32) {
	if active.prefetch != nil && len(x) > 0 {
		active.prefetch(&x[0], len(x))
	}
}

// AddRows adds every row of m to sum.
func AddRows(sum []float32, m Matrix) {
	c := View(1, len(sum), sum)
	active.product(c, c, factor{rows: 1, depth: m.Rows, data: one}, m)
}

var one = []float32{1}

// A factor is the left side of a product, whose element (i, k) is data[i*rowStep+k*depthStep].
// Its elements are broadcast one by one, so a transpose costs nothing.
type factor struct {
	rows, depth        int
	rowStep, depthStep int
	data               []float32
}

func plain(m Matrix) factor {
	if !m.inBounds() {
		panic(errShape)
	}
	return factor{rows: m.Rows, depth: m.Cols, rowStep: m.Stride, depthStep: 1, data: m.Data}
}

func transposed(m Matrix) factor {
	f := plain(m)
	f.rows, f.depth, f.rowStep, f.depthStep = f.depth, f.rows, f.depthStep, f.rowStep
	return f
}

// A tile computes a block of c = base + a·b, of a fixed number of rows by the path's width, in registers.
// Steps are in elements, and depth is at least 1.
type tile struct {
	rows int
	run  func(c *float32, cStep int, base *float32, baseStep int,
		a *float32, rowStep, depthStep int, b *float32, bStep, depth int)
}

// product sets c = base + a·b. Each element is summed in the order of depth whatever tile it falls
// in, so its bits do not depend on how the caller cuts the rows.
func (p *path) product(c, base Matrix, a factor, b Matrix) {
	if c.Rows != a.rows || a.depth != b.Rows || c.Cols != b.Cols || base.Cols != c.Cols ||
		!c.inBounds() || !base.inBounds() || !b.inBounds() {
		panic(errShape)
	}
	wide := 0
	if p.tileWidth > 0 && a.depth > 0 {
		wide = c.Cols - c.Cols%p.tileWidth
	}
	i := 0
	for _, t := range p.tiles {
		for ; i+t.rows <= c.Rows; i += t.rows {
			for j := 0; j < wide; j += p.tileWidth {
				t.run(&c.Data[i*c.Stride+j], c.Stride, &base.Data[i*base.Stride+j], base.Stride,
					&a.data[i*a.rowStep], a.rowStep, a.depthStep, &b.Data[j], b.Stride, a.depth)
			}
		}
	}
	if wide < c.Cols {
		productGo(c.ColRange(wide, c.Cols), base.ColRange(wide, c.Cols), a, b.ColRange(wide, c.Cols))
	}
}

func productGo(c, base Matrix, a factor, b Matrix) {
	for i := range c.Rows {
		out := c.Row(i)
		copy(out, base.Row(i))
		k, at, step := 0, i*a.rowStep, a.depthStep
		for ; k+4 <= a.depth; k, at = k+4, at+4*step {
			scales := [4]float32{a.data[at], a.data[at+step], a.data[at+2*step], a.data[at+3*step]}
			rows := b.Data[k*b.Stride:]
			addFour(out, &scales, rows, rows[b.Stride:], rows[2*b.Stride:], rows[3*b.Stride:])
		}
		for ; k < a.depth; k, at = k+1, at+step {
			AddScaled(out, a.data[at], b.Row(k))
		}
	}
}

// addFour adds four scaled rows in order, loading and storing the sum once.
func addFour(sum []float32, scales *[4]float32, w, x, y, z []float32) {
	a, b, c, d := scales[0], scales[1], scales[2], scales[3]
	w, x, y, z = w[:len(sum)], x[:len(sum)], y[:len(sum)], z[:len(sum)]
	for j := range sum {
		sum[j] = sum[j] + a*w[j] + b*x[j] + c*y[j] + d*z[j]
	}
}

// AddScaled adds scale·x to sum.
func AddScaled(sum []float32, scale float32, x []float32) {
	for j, v := range x[:len(sum)] {
		sum[j] += scale * v
	}
}

// Dot returns x·y. It keeps four sums, so that an addition need not wait for the one before.
func Dot(x, y []float32) float32 {
	var a, b, c, d float32
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		a, b, c, d = a+x[0]*y[0], b+x[1]*y[1], c+x[2]*y[2], d+x[3]*y[3]
	}
	for i, v := range x {
		a += v * y[i]
	}
	return (a + b) + (c + d)
}
