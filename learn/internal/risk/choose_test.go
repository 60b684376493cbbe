package risk

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// randomCascades has guilds of 40, in which each member has ten followers.
func randomCascades(players int, seed uint64) (*Cascades, map[string]float64) {
	r, c, risks := rand.New(rand.NewPCG(seed, 1)), &Cascades{members: map[string]int32{}}, map[string]float64{}
	c.Starts = []int32{0}
	for i := range players {
		id := strconv.Itoa(i)
		c.Players, c.Values, c.members[id], risks[id] = append(c.Players, id), append(c.Values, r.Float64()), int32(i), r.Float64()
		for k := range 10 {
			c.Followers, c.Chances = append(c.Followers, int32(i/40*40+(i+k+1)%40)), append(c.Chances, r.Float32()/2)
		}
		c.Starts = append(c.Starts, int32(len(c.Followers)))
	}
	return c, risks
}

func TestEachPickAddsTheMostThatAnyCould(t *testing.T) {
	for seed := range uint64(5) {
		c, risks := randomCascades(80, seed)
		worth := func(picked []string) (sum float64) {
			stay := slices.Repeat([]float64{1}, len(c.Players))
			for _, id := range picked {
				i := c.members[id]
				stay[i] *= 1 - risks[id]
				for k := c.Starts[i]; k < c.Starts[i+1]; k++ {
					stay[c.Followers[k]] *= 1 - risks[id]*float64(c.Chances[k])
				}
			}
			for i, chance := range stay {
				sum += c.Values[i] * (1 - chance)
			}
			return sum
		}
		picked, gains := c.Choose(risks, 12, nil)
		for n := range picked {
			best := 0.0
			for id := range risks {
				if !slices.Contains(picked[:n], id) {
					best = max(best, worth(append(picked[:n:n], id))-worth(picked[:n]))
				}
			}
			if math.Abs(gains[n]-best) > 1e-9 {
				t.Fatalf("pick %d gains %v, and the best %v", n, gains[n], best)
			}
		}
	}
}

// BenchmarkPlan chooses 500 of 85,000, beside sorting them by their own risk.
func BenchmarkPlan(b *testing.B) {
	c, risks := randomCascades(85_000, 1)
	b.Run("greedy", func(b *testing.B) {
		for b.Loop() {
			c.Choose(risks, 500, nil)
		}
	})
	b.Run("sort", func(b *testing.B) {
		for b.Loop() {
			_ = slices.SortedFunc(maps.Keys(risks), func(x, y string) int { return cmp.Compare(risks[y], risks[x]) })
		}
	})
}
