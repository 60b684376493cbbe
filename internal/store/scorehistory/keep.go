package scorehistory

import (
	"cmp"
	"slices"

	"guildgraph/game"
)

// Runs are kept more thinly the older they are, so that an hourly schedule and a
// daily one both reach back half a year, in at most 66 runs.
const (
	keptRuns  = 10
	keptDays  = 30
	keptWeeks = 26
)

// Run names a published run.
type Run struct {
	Number int
	Cutoff game.Time
}

// Compare orders runs by cutoff, and then by number.
func Compare(a, b Run) int {
	return cmp.Or(cmp.Compare(a.Cutoff, b.Cutoff), cmp.Compare(a.Number, b.Number))
}

// Keep returns the runs that stay in the history, in order of cutoff: the current one, the
// latest keptRuns, and the last of each of the latest keptDays days and keptWeeks weeks that have any.
func Keep(runs []Run, current int, calendar game.Calendar) (kept []Run) {
	runs = slices.Clone(runs)
	slices.SortFunc(runs, func(a, b Run) int { return Compare(b, a) })
	days, weeks := map[game.Day]bool{}, map[game.Day]bool{}
	for i, run := range slices.Compact(runs) {
		day := calendar.Day(run.Cutoff - 1)
		week := (day + 3) / 7 // Day 0 was a Thursday, and weeks start on Monday.
		if run.Number == current || i < keptRuns || !days[day] && len(days) < keptDays || !weeks[week] && len(weeks) < keptWeeks {
			kept = append(kept, run)
		}
		days[day], weeks[week] = true, true
	}
	slices.Reverse(kept)
	return kept
}
