package game

import (
	"slices"
	"strings"
)

// WithoutHoles returns the history without the quits and joins that proved to be holes in a roster. It shares the rest with h.
// A hole that is open at one of the cutoffs stays, since only a later roster showed what it was.
func (h *History) WithoutHoles(cutoffs ...Day) *History {
	type place struct{ day, move int }
	last, dropped := map[Player]place{}, map[place]bool{}
	for d := range h.Days {
		for i, m := range h.Days[d].Moves {
			exit, known := last[m.Player]
			if m.EndsHole && known && !slices.ContainsFunc(cutoffs, func(c Day) bool { return h.Days[exit.day].Day < c && c <= h.Days[d].Day }) {
				dropped[exit], dropped[place{d, i}] = true, true
			}
			last[m.Player] = place{d, i}
		}
	}
	if len(dropped) == 0 {
		return h
	}
	rest := *h
	rest.Days = slices.Clone(h.Days)
	for d := range rest.Days {
		rest.Days[d].Moves = nil
		for i, m := range h.Days[d].Moves {
			if !dropped[place{d, i}] {
				rest.Days[d].Moves = append(rest.Days[d].Moves, m)
			}
		}
	}
	return &rest
}

// IsIdle reports whether standing together in a zone meant nothing on a day.
func (d *DayRecord) IsIdle(z Zone, name string, rules Rules) bool {
	return slices.Contains(d.IdleZones, z) || slices.ContainsFunc(rules.IdleZones, func(idle string) bool { return strings.EqualFold(idle, name) })
}
