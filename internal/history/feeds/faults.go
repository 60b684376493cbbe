package feeds

import (
	"fmt"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// The limits lie far outside what real days do, since a false alarm costs a day's scores.
const (
	// A day is compared with the sound ones among the usualDays before it that have rows, if there are minUsualDays.
	usualDays, minUsualDays = 14, 3
	// minRows is the least that must be expected for their absence to mean anything.
	minRows = 20
	// minHours is how many hours of a stream must have rows for its volume to be judged.
	minHours = 6
	// fewRows is the share of the quietest usual day under which a day has too few rows.
	fewRows = 0.25
	// farOff is the factor by which a column's filled share or its median must leave the usual range.
	farOff = 10
)

// fault is something wrong with one day of a feed.
type fault struct {
	// column is empty if it concerns the whole feed.
	column string
	text   string
	// wrongValues says that the column's cells are there, but are not to be believed.
	wrongValues bool
	// mayLast says that it may be a real change, so that the day counts as usual for the next.
	mayLast bool
}

// judged is a day, with the days that it was compared with and what is wrong with it.
type judged struct {
	*profile
	usual  []*profile
	faults []fault
}

// judge compares each day of a feed with the days before it.
func judge(kind game.Kind, profiles []*profile) []judged {
	days := make([]judged, len(profiles))
	for i, p := range profiles {
		day := judged{profile: p}
		for _, earlier := range days[max(0, i-usualDays):i] {
			if !slices.ContainsFunc(earlier.faults, func(f fault) bool { return !f.mayLast }) {
				day.usual = append(day.usual, earlier.profile)
			}
		}
		if len(day.usual) < minUsualDays {
			day.usual = nil
		} else {
			day.faults = slices.Concat(day.volumeFaults(kind), day.repeatFaults(kind), day.columnFaults(kind))
		}
		days[i] = day
	}
	return days
}

// isStream reports whether a kind's rows come all day, and not in dumps.
func isStream(kind game.Kind) bool { return kind != game.Rosters && !kind.IsPortrait() }

// volumeFaults compares only like hours, so that neither an unfinished day nor an outage is a fault.
func (d judged) volumeFaults(kind game.Kind) []fault {
	var hours []int
	lastHour := int(d.lastRow % game.FullDay / game.Hour)
	for hour := range lastHour + 1 {
		if !isStream(kind) || d.byHour[hour] > 0 && hour < lastHour {
			hours = append(hours, hour)
		}
	}
	within := func(p *profile) (rows int) {
		for _, hour := range hours {
			rows += p.byHour[hour]
		}
		return rows
	}
	rows, least := within(d.profile), slices.Min(lists.Map(d.usual, within))
	if isStream(kind) && len(hours) < minHours || least < minRows || float64(rows) >= fewRows*float64(least) {
		return nil
	}
	return []fault{{
		text: fmt.Sprintf("%s has %d rows, where the same hours usually have %d or more", d.day, rows, least),
		// Whether the missing members have left is for the rules of rosters to say.
		mayLast: kind == game.Rosters,
	}}
}

// repeatFaults finds a dump that was sent again under a new date, which would read as a day on which nobody played.
func (d judged) repeatFaults(kind game.Kind) []fault {
	digests := lists.Map(d.usual, func(p *profile) uint64 { return p.digest })
	previous := d.usual[len(d.usual)-1]
	if kind != game.PlayerPortraits || d.rows < minRows || d.digest != previous.digest || len(slices.Compact(digests)) < len(d.usual) {
		return nil
	}
	return []fault{{text: fmt.Sprintf("%s repeats every value of %s", d.day, previous.day)}}
}

func (d judged) columnFaults(kind game.Kind) (faults []fault) {
	for _, name := range slices.Sorted(maps.Keys(d.usual[0].columns)) {
		least := slices.Min(lists.Map(d.usual, func(p *profile) float64 { return p.filled(name) }))
		if least*float64(d.rows) >= minRows && d.filled(name) < least/farOff {
			faults = append(faults, fault{column: name, text: fmt.Sprintf("%q is in %.0f%% of the rows of %s, and usually in %.0f%% or more",
				name, 100*d.filled(name), d.day, 100*least)})
		} else if f, found := d.valueFault(name); found {
			// A new season starts a portrait's counts again, but nothing changes prices tenfold.
			f.mayLast = f.mayLast && kind.IsPortrait()
			faults = append(faults, f)
		}
	}
	return faults
}

func (d judged) valueFault(name string) (fault, bool) {
	samples := lists.Map(d.usual, func(p *profile) []float64 { return p.columns[name].numbers })
	today := d.columns[name]
	if today.cells < minRows || slices.ContainsFunc(samples, func(s []float64) bool { return len(s) < minRows }) {
		return fault{}, false
	}
	f, medians := fault{column: name, wrongValues: true}, lists.Map(samples, median)
	low, high := slices.Min(medians), slices.Max(medians)
	varies := func(sample []float64) bool { return sample[len(sample)/10] != sample[len(sample)-1-len(sample)/10] }
	switch {
	case today.numbers == nil:
		f.text = fmt.Sprintf("%q holds text on %s, and usually numbers", name, d.day)
	case today.numbers[0] == today.numbers[len(today.numbers)-1] && !slices.ContainsFunc(samples, func(s []float64) bool { return !varies(s) }):
		f.text = fmt.Sprintf("%q is %g in every row of %s", name, today.numbers[0], d.day)
	case low > 0 && (median(today.numbers) < low/farOff || median(today.numbers) > high*farOff):
		f.text = fmt.Sprintf("the median of %q is %g on %s, and usually from %g to %g", name, median(today.numbers), d.day, low, high)
		f.mayLast = true
	default:
		return fault{}, false
	}
	return f, true
}

// median takes sorted values.
func median[T any](sorted []T) T { return sorted[len(sorted)/2] }
