package derive

import (
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// Diagnose adds to a report what a person should know about the replayed days
// within a span: outages, ignored blanks, zones that look idle, doubtful
// rosters, renames and stray dates. It names no player.
func Diagnose(report *game.SyncReport, r *Replayed, span game.Span) {
	days := r.daysIn(span)
	for _, day := range days {
		report.BlanksIgnored += day.BlanksIgnored
	}
	if n := len(days); n > 0 {
		// Days that were stored already are not replayed, and are no outage.
		report.Gaps = gaps(days, game.Span{From: max(span.From, days[0].Start), To: span.To})
		report.IdleLooking = slices.Sorted(slices.Values(lists.Map(days[n-1].IdleZones, func(z game.Zone) string { return r.Names.Zones[z] })))
	}
	report.Rosters = slices.DeleteFunc(slices.Clone(r.Doubts), func(d game.RosterDoubt) bool {
		return d.Outcome != game.DoubtOpen && !span.Contains(game.TimeOf(d.Time)) && !span.Contains(game.TimeOf(d.Settled))
	})
	report.Warnings = slices.Concat(report.Warnings, doubtWarnings(report.Rosters), renameWarnings(days), strayWarnings(r.Strays))
}

func (r *Replayed) daysIn(span game.Span) []Day {
	return slices.DeleteFunc(slices.Clone(r.Days), func(d Day) bool { return d.End <= span.From || d.Start >= span.To })
}

func gaps(days []Day, span game.Span) []game.Gap {
	var found []game.Gap
	seen := span.From // The log is known to have been running up to here.
	for _, day := range days {
		if !day.Known.Kinds.Has(game.Census, game.Sessions, game.Interactions) {
			seen = day.End
		}
		for slot := range game.SlotsPerDay {
			from := day.Start + game.Time(slot)*slotLength
			if !day.Covered.Has(slot) || from >= span.To {
				continue
			}
			// A day may have 25 hours, when clocks go back.
			if from-seen > game.Hour || from-seen == game.Hour && slot > 0 {
				found = append(found, game.Gap{From: seen.UTC(), To: from.UTC()})
			}
			seen = max(seen, from+slotLength)
		}
	}
	return found
}

func isIdle(idle []string, zone string) bool {
	return slices.ContainsFunc(idle, func(name string) bool { return strings.EqualFold(name, zone) })
}
