package absence

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"guildgraph/learn/internal/ml/linear"
)

// Span is the days from From up to To, counted from a cutoff.
type Span struct{ From, To int }

// Model holds the chance of playing before the next dump, or on the next day, by gap and habit.
type Model struct {
	step    int
	chances [maxGap + 1][habits]float64
}

// usual is a rough description of players in general, which serves until a server's own days outweigh it.
var usual = linear.Weights{-1.2, 0.7, -0.2, -0.2, 1.5, -0.2, 0, 0.6}

// terms makes the chance fall by a power of the gap, as it does among players who each have their own rate.
func (c cell) terms() []float64 {
	share := middle(c.habit)
	length, odds := math.Log1p(float64(c.gap)), math.Log(share/(1-share))
	cliff := float64(min(max(c.gap-1, 0), 5)) // Regulars who miss several days in a row have mostly stopped.
	return []float64{length, odds, length * odds, float64(c.gap) / 10, math.Log(float64(c.exposure) / 10), math.Log1p(float64(c.hidden)), cliff}
}

// Fit smooths the life table by logistic regression.
func (r *Record) Fit(ctx context.Context) (*Model, error) {
	const pseudoDays = 5
	p := linear.Problem{Link: linear.Logit, Prior: usual[:len(usual)-1], L2: 10, Signs: []int8{-1, 1, 0, -1, 1, -1, -1}}
	for _, gap := range []int{0, 1, 3, 7, 14, 28} {
		for habit := 0; habit < habits; habit += 3 {
			terms := cell{gap: gap, habit: habit, exposure: 10}.terms()
			p.AddMany(pseudoDays, linear.Logit.Mean(usual.Raw(terms...)), 0, terms...)
		}
	}
	for _, c := range slices.SortedFunc(maps.Keys(r.cells), func(a, b cell) int {
		return cmp.Or(a.gap-b.gap, a.habit-b.habit, a.exposure-b.exposure, a.hidden-b.hidden)
	}) {
		o := r.cells[c]
		p.AddMany(o.trials, o.plays/o.trials, 0, c.terms()...)
	}
	weights, err := p.Fit(ctx)
	if err != nil {
		return nil, err
	}
	m := &Model{step: r.step}
	for gap := range m.chances {
		for habit := range habits {
			m.chances[gap][habit] = linear.Logit.Mean(weights.Raw(cell{gap: gap, habit: habit, exposure: 10 * r.step}.terms()...))
		}
	}
	return m, nil
}

// Chances holds the chance of no play in one span, by gap and habit.
type Chances [maxGap + 1][habits]float64

// Of returns one player's chance.
func (c *Chances) Of(at Standing) float64 {
	return interpolate(&c[gapClass(float64(at.Gap))], float64(at.Habit))
}

// Silent returns the chances of no play in a span. It follows the days backwards, as a Markov chain in which play resets the gap.
func (m *Model) Silent(span Span) *Chances {
	var c Chances
	for gap := range c {
		for habit := range habits {
			c[gap][habit] = 1
		}
	}
	steps := func(days int) int { return (days + m.step/2) / m.step }
	for n := steps(span.To); n > 0; n-- {
		later := c
		for gap := range c {
			for habit, plays := range m.chances[gap] {
				c[gap][habit] = (1 - plays) * later[min(gap+m.step, maxGap)][habit]
				if n <= steps(span.From) {
					c[gap][habit] += plays * interpolate(&later[0], m.habitAfter(gap, habit))
				}
			}
		}
	}
	return &c
}

func middle(habit int) float64 { return (float64(habit) + 0.5) / habits }

// habitAfter returns the habit of a player who ends a gap.
func (m *Model) habitAfter(gap, habit int) float64 {
	kept := math.Pow(keep, float64(m.step))
	return middle(habit)*kept*math.Pow(keep, float64(gap)) + 1 - kept
}

func interpolate(byHabit *[habits]float64, habit float64) float64 {
	whole, part := math.Modf(min(max(habit*habits-0.5, 0), habits-1))
	return (1-part)*byHabit[int(whole)] + part*byHabit[min(int(whole)+1, habits-1)]
}
