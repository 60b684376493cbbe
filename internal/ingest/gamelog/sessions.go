package gamelog

import (
	"cmp"
	"math"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

// adjustSessions lets a duration stand in for the end, or for the start if the mapping names the other two.
func adjustSessions(l *layout, _ *evidence) {
	switch {
	case !l.has(fStart) && l.names(fEnd) && l.names(fDuration) && l.has(fDuration):
		l.waive(fStart)
	case l.has(fEnd):
		l.at[fDuration] = absent
	case l.isConstant(fDuration) || l.has(fDuration) && (l.certain(fDuration) || l.certain(fStart)):
		l.waive(fEnd)
	}
}

func addSession(r *rowReader) {
	var start, end game.Time
	if !r.has(fStart) && r.has(fEnd) && r.has(fDuration) {
		end = r.times.read(fEnd)
		start = end - readDuration(r)
	} else {
		start = r.times.read(fStart)
		end = sessionEnd(r, start)
	}
	switch {
	case r.problem != nil:
	case end < start:
		r.failf("the session ends at %s, before it starts at %s", end, start)
	case end-start > game.MaxSession:
		r.failf("the session lasts %.1f days, and the limit is %.0f", (end - start).Days(), game.MaxSession.Days())
	}
	if r.problem == nil && end-start >= game.FullDay {
		r.found.hasLongSession = true
	}
	row := game.Row{
		Time: start, Player: r.player(fPlayer), Guild: game.Unstated, Zone: r.optional(fZone),
		Label: r.word(r.lowered(r.cell(fActivity, isMissing))), Value: readLook(r), Amount: float64(end-start) / float64(game.Second),
	}
	if r.has(fGuild) {
		row.Guild = r.guild()
	}
	r.emit(row)
	addExtras(r, row, 0, 1)
}

func sessionEnd(r *rowReader, start game.Time) game.Time {
	if r.has(fDuration) || !r.has(fEnd) && r.isConstant(fDuration) {
		return start + readDuration(r)
	}
	end := r.times.read(fEnd)
	if end < start && r.has(fDate) && isClock(r.raw(r.at[fEnd])) {
		return game.TimeOf(end.UTC().In(r.times.parser.Zone).AddDate(0, 0, 1)) // It ran past midnight.
	}
	return end
}

// readDuration reads 1:30:00, or a number in the unit that the column's name ends with.
func readDuration(r *rowReader) game.Time {
	cell := r.cell(fDuration, isMissing)
	if len(cell) == 0 {
		r.failf("duration is empty")
		return 0
	}
	if parts := strings.Split(string(cell), ":"); len(parts) == 3 {
		if d, err := time.ParseDuration(parts[0] + "h" + parts[1] + "m" + parts[2] + "s"); err == nil {
			return game.Time(d.Microseconds())
		}
	}
	if r.times.durationUnit == 0 && r.found.sessions == 0 {
		r.times.durationUnit = unitOf(r, cmp.Or(r.values[fDuration][unitCell], r.nameOf(fDuration)))
	}
	const bound = 1e18 // It keeps the sum from overflowing.
	length := game.Time(math.Round(min(max(r.numbers.read(fDuration, 0)*float64(cmp.Or(r.times.durationUnit, game.Second)), -bound), bound)))
	if r.times.durationUnit == 0 {
		r.found.sessions, r.found.sessionTime = r.found.sessions+1, r.found.sessionTime+min(length, game.MaxSession)
	}
	return length
}

// unitCell is the cell whose meaning is the durations' unit, as in --value duration:unit=minutes.
const unitCell = "unit"

// unitOf returns 0 if a column's name does not say.
func unitOf(r *rowReader, column string) game.Time {
	if column == "" || r.source.Types[column] == records.Seconds {
		return game.Second
	}
	for _, u := range []struct {
		endings string
		unit    game.Time
	}{
		{"ms msec millis milliseconds", game.Second / 1000}, {"min mins minutes", game.Minute},
		{"hours", game.Hour}, {"s sec seconds", game.Second},
	} {
		if hasEnding(normalize(column), u.endings) {
			return u.unit
		}
	}
	return 0
}
