package incident

import (
	"maps"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/learn/internal/eval/metrics"
)

// The ways to pick guilds that a backtest compares.
const (
	byBrief = iota
	byLastWeek
)

var methodNames = [...]string{"brief", "most quits last week"}

// Backtest compares each week's guilds to watch with last week's worst, at an equal number of playing members.
type Backtest struct {
	weeks  []guildWeek
	groups []int32 // The weeks of one guild are resampled together.
	guilds map[string]int32
}

type guildWeek struct {
	members, quits int
	// picked holds the share of the guild that each method took.
	picked [len(methodNames)]float64
}

// Add adds one cutoff. Outcomes holds the quits of the whole history, of which those known before the end count.
func (b *Backtest) Add(s *Server, outcomes []game.Quit, end time.Time) {
	ranked := s.rank()
	guilds, picks := ranked.members, [...]map[string]float64{byBrief: ranked.shares(ranked.byRisk), byLastWeek: ranked.shares(ranked.byLastWeek)}
	quits, counted := map[string]int{}, map[string]bool{}
	for _, q := range outcomes {
		if q.KnownAt.Before(s.Cutoff) || !q.KnownAt.Before(end) || counted[q.Player] {
			continue
		}
		// Only the stint that a member was in at the cutoff counts, and it is the first to end.
		counted[q.Player] = true
		if p := s.player(q.Player); p != nil && p.Guild == q.Guild && s.canBeKept(p) && q.Reason == game.Left {
			quits[q.Guild]++
		}
	}
	if b.guilds == nil {
		b.guilds = map[string]int32{}
	}
	for _, guild := range slices.Sorted(maps.Keys(guilds)) {
		week := guildWeek{members: len(guilds[guild]), quits: quits[guild]}
		for method, picked := range picks {
			week.picked[method] = picked[guild]
		}
		if _, seen := b.guilds[guild]; !seen {
			b.guilds[guild] = int32(len(b.guilds))
		}
		b.weeks, b.groups = append(b.weeks, week), append(b.groups, b.guilds[guild])
	}
}

// Rows returns a row for each method, or none if there was no quit.
// A case is a member at a cutoff, and a positive is one who then quit.
func (b *Backtest) Rows(seed uint64) (rows []game.BacktestRow) {
	var members, quits int
	for _, week := range b.weeks {
		members, quits = members+week.members, quits+week.quits
	}
	if quits == 0 {
		return nil
	}
	bootstrap := metrics.Bootstrap{Rows: len(b.weeks), Groups: b.groups, Seed: seed}
	for method, name := range methodNames {
		// estimate divides the quits in the picked guilds by a sum over all guilds.
		estimate := func(metric string, whole func(guildWeek) float64) game.Estimate {
			x := bootstrap.Interval(func(drawn []int) float64 {
				var found, all float64
				for _, week := range metrics.Pick(b.weeks, drawn) {
					found, all = found+week.picked[method]*float64(week.quits), all+whole(week)
				}
				return found / max(all, 1)
			})
			return game.Estimate{Metric: metric, Value: x.Value, Low: x.Low, High: x.High}
		}
		rows = append(rows, game.BacktestRow{
			Output: "incidents", Model: name, Baseline: method != byBrief, Cases: members, Positives: quits,
			Metrics: []game.Estimate{
				estimate("share_of_quits", func(week guildWeek) float64 { return float64(week.quits) }),
				estimate("quit_rate", func(week guildWeek) float64 { return week.picked[method] * float64(week.members) }),
			},
		})
	}
	return rows
}
