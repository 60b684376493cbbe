package simulate

import (
	"math"
	"math/rand/v2"
)

// dice is a seeded source of chance.
type dice struct{ *rand.Rand }

// newDice returns one of a seed's independent streams.
func newDice(seed, stream uint64) dice {
	// Multiplying spreads small numbers over all the bits of the state.
	const golden = 0x9e3779b97f4a7c15
	return dice{rand.New(rand.NewPCG((seed+1)*golden, (stream+1)*golden))}
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

// strikes reports whether something with the given hazard happens.
func (d dice) strikes(hazard float64) bool { return d.ExpFloat64() < hazard }

// between includes both ends.
func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

// around returns a whole number near mean.
func (d dice) around(mean int, spread float64) int {
	return mean + int(math.Round(spread*d.NormFloat64()))
}

// skewed is log-normal with mean 1.
func (d dice) skewed(sigma float64) float64 {
	return math.Exp(sigma*d.NormFloat64() - sigma*sigma/2)
}

// round goes up or down by chance, so that the mean is x.
func (d dice) round(x float64) int { return int(x + d.Float64()) }

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }
