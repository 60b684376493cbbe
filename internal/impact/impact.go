// Package impact compares the quits, lapses and joins after a day with what the weeks before it predicted.
package impact

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/internal/lists"
)

const (
	// baselineDays is how far back the prediction looks, and minBaseline the fewest of those days that must count.
	baselineDays, minBaseline = 28, 10
	// weekdayShrinkage is how many ordinary days each weekday's own are mixed with.
	weekdayShrinkage = 3
	// drift is how much a game's level wanders from one month to the next week for no cause that a log shows, as a share.
	drift = 0.2
	// DefaultDays is how many days from the date on are compared.
	DefaultDays = 7
	// MaxDays is the most days that may be compared.
	MaxDays = 28
)

// Of compares the days from a date on, for all players and, unless column is empty, for each of its commonest values.
func Of(h *game.History, date game.Day, days int, column string) (game.Impact, error) {
	first, last := h.Days[0].Day, h.Days[len(h.Days)-1].Day
	if date <= first || date > last {
		return game.Impact{}, game.Errorf(game.ErrInvalid, "the date must be from %s to %s, to have logs before and after it", first+1, last)
	} else if days < 1 || days > MaxDays {
		return game.Impact{}, game.Errorf(game.ErrInvalid, "the number of days must be from 1 to %d, not %d", MaxDays, days)
	}
	h = h.WithoutHoles()
	w, result := window{first: first, at: int(date - first), days: days}, game.Impact{Date: date, Days: days}
	var values, commonest []string
	if column != "" {
		var err error
		if values, commonest, err = groups(h, column, w.at); err != nil {
			return game.Impact{}, err
		}
	}
	for _, group := range append([]string{""}, commonest...) {
		quits, lapses, joins := outcomes(h, func(p game.Player) bool { return group == "" || values[p] == group })
		for i, s := range []series{quits, lapses, joins} {
			effect := w.compare(s, []string{"quits", "lapses", "joins"}[i])
			effect.Group = group
			result.Effects = append(result.Effects, effect)
		}
	}
	return result, nil
}

// window is the days that are compared: so many from the one with the index at.
type window struct {
	first    game.Day
	at, days int
}

func (s series) counted(from, to int) (days []int) {
	for d := max(from, 0); d < min(to, len(s)); d++ {
		if !math.IsNaN(s[d]) {
			days = append(days, d)
		}
	}
	return days
}

func (w window) compare(s series, outcome string) game.Effect {
	effect := game.Effect{Outcome: outcome, Verdict: "unknown", Series: []game.EffectDay{}}
	before, after := s.counted(w.at-baselineDays, w.at), s.counted(w.at, w.at+w.days)
	if len(before) < minBaseline || len(after) == 0 {
		effect.Summary = fmt.Sprintf("The %s cannot be compared: the logs show them on %d whole days before the date and %d from it on, and that takes %d and 1.",
			outcome, len(before), len(after), minBaseline)
		return effect
	}
	var mean, observed, expected float64
	var sums, counts [7]float64
	for _, d := range before {
		mean, sums[d%7], counts[d%7] = mean+s[d]/float64(len(before)), sums[d%7]+s[d], counts[d%7]+1
	}
	predict := func(d int) float64 { return (sums[d%7] + weekdayShrinkage*mean) / (counts[d%7] + weekdayShrinkage) }
	for _, d := range slices.Concat(before, after) {
		effect.Series = append(effect.Series, game.EffectDay{Date: w.first + game.Day(d), Observed: s[d], Expected: predict(d)})
		if d >= w.at {
			observed, expected = observed+s[d], expected+predict(d)
		}
	}
	low, high := usualRange(lists.Map(before, func(d int) float64 { return s[d] }), expected, len(after))
	effect.Observed, effect.Expected, effect.Low, effect.High, effect.Verdict = &observed, &expected, &low, &high, "usual"
	verdict := "That is within the usual range"
	if observed > high {
		effect.Verdict, verdict = "higher", "That is above the usual range"
	} else if observed < low {
		effect.Verdict, verdict = "lower", "That is below the usual range"
	}
	effect.Summary = fmt.Sprintf("There were %.0f %s on %d of the %d days, and %.0f were expected. %s, %.0f to %.0f.",
		observed, outcome, len(after), w.days, expected, verdict, math.Ceil(low), math.Floor(high))
	return effect
}

// usualRange is a prediction interval for a sum of days, on the scale of square roots, where counts vary about equally.
// Its variance has the days' own, which is a Poisson count's at least, that of the baseline's mean, and the drift.
func usualRange(baseline []float64, expected float64, days int) (low, high float64) {
	mean, variance := stat.MeanVariance(baseline, nil)
	dispersion, n := max(1, variance/max(mean, 1e-9)), float64(len(baseline))
	spread := math.Sqrt(dispersion*(1+float64(days)/n)+drift*drift*expected) / 2
	margin, centre := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-estimate.Alpha/2)*spread, math.Sqrt(expected+0.375)
	low, high = max(0, centre-margin), centre+margin
	return max(0, low*low-0.375), high*high - 0.375
}
