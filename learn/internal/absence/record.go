// Package absence models how long players stay away. A life table of the gaps between days of play
// gives the chance of playing on the next day, and from that follows the chance of no play in any span.
// It learns from gaps that are still open, so a log of a few days already says something of weeks.
package absence

import (
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/learn/internal/timeline"
)

const (
	// maxGap is the length, in days, from which all gaps count as one.
	maxGap = 60
	// habits is the number of classes into which players fall by how often they play.
	habits = 12
	// keep is what a day leaves of the earlier days' weight in a habit.
	keep = 0.9
)

// Standing is where a player stands in the life table.
type Standing struct {
	// Gap is the observed days since they played.
	Gap float32
	// Habit is the share of recent days on which they played, as of the last of those days.
	Habit float32
}

// Record follows a server's days of play. It is not safe for concurrent use.
type Record struct {
	players []player
	// observed[n] sums the exposure of the first n days, and days counts those that have any, with decay.
	observed []float64
	days     float64
	// step is the days between two dumps, or 1.
	step int
	// cells counts the days on which players might have played, and those on which they did.
	cells map[cell]outcomes
}

type player struct {
	// days are those on which they played, counted from 0.
	days []int32
	// count is their number, with decay, as of the last.
	count, habit float64
}

type cell struct {
	gap, habit int
	// exposure is in tenths of a day.
	exposure int
	// hidden counts the days of the gap that outages hid. Players go on leaving in them.
	hidden int
}

type outcomes struct{ trials, plays float64 }

// NewRecord returns the record before the first day.
func NewRecord() *Record {
	return &Record{observed: []float64{0}, step: 1, cells: map[cell]outcomes{}}
}

// exposure says how many days of play a day shows. A part of a day shows more than its share, since sessions are long.
func exposure(day *game.DayRecord) float64 {
	if day.Known.Kinds.HasPlayTime() {
		return float64(day.PlayDays) * math.Cbrt(float64(day.Coverage))
	}
	return float64(day.PlayDays)
}

// Observe must be called at the end of every day.
func (r *Record) Observe(s *timeline.State) {
	today, shown := s.Days-1, exposure(s.Today)
	r.players = append(r.players, make([]player, len(s.Players)-len(r.players))...)
	if shown > 0 {
		r.count(s, shown)
		r.step = s.Today.PlayDays
	}
	r.observed = append(r.observed, r.observed[today]+shown)
	r.days = r.days*math.Pow(keep, shown) + shown/float64(r.step)
	for _, id := range s.PlayedToday {
		p := &r.players[id]
		if len(p.days) > 0 {
			p.count *= math.Pow(keep, r.Observed(p.last()+1, s.Days))
		}

		p.days, p.count = append(p.days, int32(today)), p.count+1
		// Half a day more, half of it played, keeps a young log from making a regular of everyone.
		p.habit = min((p.count+0.25)/(r.days+0.5), 1)
	}
}

// count adds a day's outcomes to the life table, before the day is recorded.
func (r *Record) count(s *timeline.State, shown float64) {
	const lookBack = 2 * maxGap
	var table [lookBack + 1][habits]outcomes // By the calendar days since they played.
	today := s.Days - 1
	for id := range r.players {
		p, now := &r.players[id], &s.Players[id]
		if len(p.days) == 0 || now.TransferredOut >= now.LastPlayed {
			continue
		}
		o := &table[min(today-1-p.last(), lookBack)][habitClass(p.habit)]
		o.trials++
		o.plays += estimate.One(now.LastPlayed >= s.Today.Start)
	}
	for days := range min(len(table), today) {
		gap := r.Observed(today-days, today)
		for habit, o := range table[days] {
			if o.trials == 0 {
				continue
			}
			key := cell{gapClass(gap), habit, max(1, int(math.Round(10*shown))), gapClass(max(0, float64(days+1-s.Today.PlayDays)-gap))}
			sum := r.cells[key]
			r.cells[key] = outcomes{sum.trials + o.trials, sum.plays + o.plays}
		}
	}
}

func (p *player) last() int { return int(p.days[len(p.days)-1]) }

func gapClass(gap float64) int     { return min(int(math.Round(gap)), maxGap) }
func habitClass(habit float64) int { return min(int(habit*habits), habits-1) }

// Observed sums the exposure of the days in [from, to), counted from 0, as far as they have passed.
func (r *Record) Observed(from, to int) float64 {
	last := len(r.observed) - 1
	return r.observed[min(to, last)] - r.observed[min(from, last)]
}

// Played reports whether any character of a player's account played on a day in [from, to).
func (r *Record) Played(s *timeline.State, p game.Player, from, to int) bool {
	return slices.ContainsFunc(s.Characters(p), func(character game.Player) bool {
		days := r.players[character].days
		next, _ := slices.BinarySearch(days, int32(from))
		return next < len(days) && int(days[next]) < to
	})
}

// Standing returns that of the character of a player's account who played last.
// If none has played, the gap starts when the logs first named the player.
func (r *Record) Standing(s *timeline.State, p game.Player) Standing {
	last, habit := -1, 0.0
	for _, character := range s.Characters(p) {
		if own := &r.players[character]; len(own.days) > 0 && own.last() > last {
			last, habit = own.last(), own.habit
		}
	}
	if last < 0 {
		return Standing{Gap: max(1, s.ObservedSince(min(s.Players[p].FirstSeen, s.Now)))}
	}
	return Standing{Gap: float32(r.Observed(last+1, s.Days)), Habit: float32(habit)}
}
