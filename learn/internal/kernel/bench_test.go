package kernel

import (
	"math/rand/v2"
	"testing"
	"time"
)

// peak measures the GFLOPS of bare multiply-adds on one core: the best of many short tries.
func peak() (best float64) {
	const rounds = 200_000
	p := supported()[0]
	if p.spin == nil {
		return 0
	}
	// A round of spin has the multiply-adds of a round of the tallest tile.
	flops := float64(2 * p.tiles[0].rows * p.tileWidth * rounds)
	for range 50 {
		start := time.Now()
		p.spin(rounds)
		best = max(best, flops/float64(time.Since(start).Nanoseconds()))
	}
	return best
}

// measure reports, for each path on one core, GFLOPS and their share of the processor's limit.
func measure(b *testing.B, flops int, run func()) {
	for _, p := range supported() {
		b.Run(p.name, func(b *testing.B) {
			force(b, p)
			for b.Loop() {
				run()
			}
			gflops := float64(flops) * float64(b.N) / float64(b.Elapsed().Nanoseconds())
			b.ReportMetric(gflops, "GFLOPS")
			if limit := peak(); limit > 0 {
				b.ReportMetric(limit, "peak-GFLOPS")
				b.ReportMetric(100*gflops/limit, "%peak")
			}
		})
	}
}

func random(rows, cols int) Matrix {
	m, rng := NewMatrix(rows, cols), rand.New(rand.NewPCG(3, 4))
	for i := range m.Data {
		m.Data[i] = rng.Float32()
	}
	return m
}

// The shapes are the blocks of a GuildNet step.
func BenchmarkDense(b *testing.B) {
	for _, s := range []struct {
		name              string
		rows, depth, cols int
	}{{"features", 48, 170, 32}, {"propagation", 48, 32, 64}, {"mlp", 24, 256, 256}} {
		in, w, out, bias := random(s.rows, s.depth), random(s.depth, s.cols), random(s.rows, s.cols), random(1, s.cols)
		flops := 2 * s.rows * s.depth * s.cols
		b.Run(s.name, func(b *testing.B) { measure(b, flops, func() { Affine(out, in, w, bias.Data) }) })
		sum := NewMatrix(s.depth, s.cols)
		b.Run(s.name+"-gradient", func(b *testing.B) { measure(b, flops, func() { AddTransposedMul(sum, in, out) }) })
	}
}

func BenchmarkSparse(b *testing.B) {
	const nodes, degree, width = 27_326, 39, 32
	s := Sparse{Start: []int32{0}, Values: random(nodes, degree).Data}
	rng := rand.New(rand.NewPCG(5, 6))
	for range nodes {
		for range degree {
			s.Cols = append(s.Cols, rng.Int32N(nodes))
		}
		s.Start = append(s.Start, int32(len(s.Cols)))
	}
	in, out := random(nodes, width), NewMatrix(nodes, width)
	measure(b, 2*nodes*degree*width, func() {
		for i := range nodes {
			s.MulRow(out.Row(i), i, in)
		}
	})
}

func BenchmarkAdam(b *testing.B) {
	const weights, flopsEach = 1 << 20, 14
	m, step := random(4, weights), NewAdamStep(10, 1e-3, 2e-5)
	measure(b, flopsEach*weights, func() { step.Apply(m.Row(0), m.Row(1), m.Row(2), m.Row(3)) })
}
