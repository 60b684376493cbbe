package derive

import (
	"slices"

	"guildgraph/game"
)

// staleAfter is how far one source may lag behind another. One that is further behind is ignored.
const staleAfter = 3 * game.FullDay

var activityKinds = slices.DeleteFunc(game.Kinds(), func(k game.Kind) bool { return !k.IsActivity() })

// extentFinder finds the first and last days of a server's logs.
type extentFinder struct {
	*workspace
	// strays are the rows that it ignored for being dated far outside the rest.
	strays []Strays
}

// completeUntil returns the time up to which a server's logs are complete. That is the end of
// the census or of the sessions, whichever is earlier. Without either, it is the end of the
// rosters, else of the events, else of the interactions, and 0 if there are none.
// This order keeps a live event from moving the time past a nightly census. But rosters
// that the events have left far behind only say where those started.
func (ef *extentFinder) completeUntil() game.Time {
	keys := ef.withoutLateStrays(lateSteadyRows, game.Census, game.Sessions, game.Rosters)
	if ef.followsEvents() {
		keys = append(keys, ef.withoutLateStrays(sparseRows, game.Events)...)
	}
	for _, kind := range []game.Kind{game.Events, game.Interactions} {
		if len(keys) == 0 {
			keys = ef.withoutLateStrays(sparseRows, kind)
		}
	}
	lastOf, newest := map[game.Kind]game.Time{}, game.Undated
	for _, key := range slices.Backward(keys) {
		if _, done := lastOf[key.Kind]; done {
			continue
		}
		if rows := ef.rows.Page(key); len(rows) > 0 {
			lastOf[key.Kind] = rows[len(rows)-1].Time
			newest = max(newest, lastOf[key.Kind])
		}
	}
	if len(lastOf) == 0 {
		return 0
	}
	end := game.Never
	for kind, last := range lastOf {
		if game.KindSet(0).With(kind).HasPlayTime() && last+staleAfter >= newest {
			end = min(end, last)
		}
	}
	if end == game.Never {
		end = newest
	}
	return ef.endOfLog(end)
}

// followsEvents reports whether the only snapshots are rosters, and the events go on for long after the last.
func (ef *extentFinder) followsEvents() bool {
	_, lastRoster, hasRosters := ef.rows.Extent(game.Rosters)
	_, lastEvent, hasEvents := ef.rows.Extent(game.Events)
	return hasRosters && hasEvents && len(ef.rows.DatedPages(game.Census, game.Sessions)) == 0 &&
		ef.calendar.Day(lastEvent)-ef.calendar.Day(lastRoster) > game.Day(staleAfter/game.FullDay)
}

// endOfLog returns the time up to which a log is complete, if its last row is at t.
func (ef *extentFinder) endOfLog(t game.Time) game.Time {
	return min(t+ef.interval, ef.calendar.Start(ef.calendar.Day(t)+1))
}

// firstDay is the day of the first activity, not counting strays. Portraits,
// friendships, purchases and stray events from before it are read as part of that day.
func (ef *extentFinder) firstDay() (game.Day, bool) {
	keys := ef.rows.DatedPages(activityKinds...)
	if len(keys) == 0 {
		keys = ef.rows.DatedPages(game.Kinds()...)
	} else if n, found := sparseRows.count(ef.rows, keys); n > 0 && ef.rules.PrunedBefore == 0 {
		found.Early = true
		keys, ef.strays = keys[n:], append(ef.strays, found)
	}
	first := game.Never
	for _, key := range keys {
		if key.Day == keys[0].Day {
			first = min(first, nextTime(ef.rows.Page(key)))
		}
	}
	if first == game.Never {
		return 0, false
	}
	return ef.calendar.Day(first), true
}

// lastDay is the day of the last row, or the last that a session runs into.
func (ef *extentFinder) lastDay() game.Day {
	_, end, _ := ef.rows.Extent(game.Kinds()...)
	for _, r := range ef.rows.Rows(game.Sessions, game.Span{From: end - game.MaxSession, To: end + 1}) {
		end = max(end, r.End()-1)
	}
	return ef.calendar.Day(end)
}
