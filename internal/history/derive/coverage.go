package derive

import (
	"slices"

	"guildgraph/game"
)

const (
	// longestLull is the longest gap in sessions or interactions that is not an
	// outage. In a census, any gap longer than the sampling interval is one.
	longestLull = 6 * game.Hour
	// busyDayRows is the fewest interactions in a day that make silences meaningful.
	busyDayRows = game.SlotsPerDay
	// longestRosterPeriod is the most days that one roster can stand for.
	longestRosterPeriod = 7
	// rosterGapsKept is enough to hold two weekends of a dump that runs on weekdays.
	rosterGapsKept = 12
)

// cadence records how often a server's logs have reported so far, which tells
// an outage from an ordinary silence.
type cadence struct {
	// InteractionDays counts the days with any interaction, and BusyDays those
	// with busyDayRows or more and no lull.
	InteractionDays, BusyDays int
	// LastRosterDay is 0 before the first roster. RosterGaps holds the latest
	// distances between days with a roster.
	LastRosterDay game.Day
	RosterGaps    []game.Day
}

// busy reports whether interactions normally run all day.
func (c *cadence) busy() bool { return 4*c.BusyDays > 3*c.InteractionDays }

// rosterPeriod returns how many days a roster normally stands for. It ignores
// the longest gap, which may have been an outage.
func (c *cadence) rosterPeriod() game.Day {
	if len(c.RosterGaps) == 0 {
		return longestRosterPeriod
	}
	gaps := slices.Sorted(slices.Values(c.RosterGaps))
	return min(gaps[max(0, len(gaps)-2)], longestRosterPeriod)
}

func (c *cadence) addRoster(day game.Day) {
	if c.LastRosterDay != 0 {
		c.RosterGaps = append(c.RosterGaps[max(0, len(c.RosterGaps)+1-rosterGapsKept):], day-c.LastRosterDay)
	}
	c.LastRosterDay = day
}

func (c *cadence) addInteractions(rows []game.Row, day game.Span) {
	if len(rows) == 0 {
		return
	}
	c.InteractionDays++
	last, longest := day.From, day.To-rows[len(rows)-1].Time
	for _, r := range rows {
		last, longest = r.Time, max(longest, r.Time-last)
	}
	if len(rows) >= busyDayRows && longest < longestLull {
		c.BusyDays++
	}
}

// coverageMeter measures how much of each day the logs observed.
type coverageMeter struct{ *workspace }

// cover sets the day's coverage. It uses the first of these that the server has:
// sessions, a census, interactions that normally run all day, or rosters and events.
func (cm *coverageMeter) cover(readings, sessions, interactions []game.Row, hasEvents, hasRoster bool) {
	kinds, cadence := cm.state.Kinds, &cm.state.Cadence
	if hasRoster {
		cadence.addRoster(cm.day.Day)
	}
	onSchedule := cadence.LastRosterDay != 0 && cm.day.Day-cadence.LastRosterDay < cadence.rosterPeriod()
	// A day with no events is a quiet one, unless a busier log is silent too.
	wholeDay := onSchedule || kinds.Has(game.Events)
	if cadence.busy() {
		wholeDay = len(interactions) == 0 && (hasRoster || hasEvents)
	}
	switch {
	case len(sessions) > 0:
		cm.coverRows(sessions, game.Row.End, longestLull)
	case kinds.HasPlayTime():
		cm.coverRows(readings, func(r game.Row) game.Time { return r.Time + cm.interval }, cm.interval)
	case wholeDay:
		cm.day.Coverage = cm.coverSpan(cm.day.Start, cm.day.End)
	default:
		cm.coverRows(interactions, func(r game.Row) game.Time { return r.Time + 1 }, longestLull)
	}
	cadence.addInteractions(interactions, game.Span{From: cm.day.Start, To: cm.day.End})
}

// coverRows covers the time that rows stand for, and silences shorter than lull.
func (cm *coverageMeter) coverRows(rows []game.Row, end func(game.Row) game.Time, lull game.Time) {
	if len(rows) == 0 {
		return
	}
	from, to := cm.day.Start, cm.day.Start
	for _, r := range rows {
		if r.Time-to >= lull {
			cm.day.Coverage += cm.coverSpan(from, to)
			from = r.Time
		}
		to = max(to, end(r))
	}
	if cm.day.End-to < lull {
		to = cm.day.End
	}
	cm.day.Coverage += cm.coverSpan(from, to)
}

// coverSpan marks a span as covered, and returns its share of the whole day.
func (cm *coverageMeter) coverSpan(from, to game.Time) float32 {
	if to <= from {
		return 0
	}
	cm.markSlots(&cm.day.Covered, from, to)
	return float32(float64(to-from) / float64(cm.calendar.Start(cm.day.Day+1)-cm.day.Start))
}
