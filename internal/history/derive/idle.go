package derive

import (
	"slices"

	"guildgraph/game"
)

// A zone is idle if a good share of all players pass through it daily, and it holds a crowd too large to be playing together.
const (
	idleShare = 0.25
	idleCrowd = 15
)

// crowds sums the days so far. Visitors and Minutes are by zone.
type crowds struct {
	Visitors, Minutes []float64
	// Players counts each day's, and Observed the minutes in which anyone played.
	Players, Observed float64
}

// findIdleZones returns, by zone, whether standing together in it means nothing today.
// The logs decide unless the user has listed the zones, or the built-in list knows the game.
func (ar *activityReader) findIdleZones() []bool {
	if slices.Contains(ar.idle, true) || !slices.Equal(ar.rules.IdleZones, game.DefaultRules().IdleZones) {
		return ar.idle
	}
	c := &ar.state.Crowds
	c.Visitors, c.Minutes = growTo(c.Visitors, len(ar.idle)), growTo(c.Minutes, len(ar.idle))
	var played game.Slots
	for _, p := range ar.day.Presences {
		played = game.Slots{played[0] | p.Slots[0], played[1] | p.Slots[1]}
	}
	c.Players += float64(len(ar.day.Presences))
	c.Observed += float64(played.Count()) * slotLength.Minutes()
	for _, v := range ar.day.Visits {
		c.Visitors[v.Zone]++
		c.Minutes[v.Zone] += float64(v.Minutes)
	}
	idle := make([]bool, len(ar.idle))
	for z := range idle {
		if idle[z] = c.Visitors[z] > idleShare*c.Players && c.Minutes[z] > idleCrowd*c.Observed; idle[z] {
			ar.day.IdleZones = append(ar.day.IdleZones, game.Zone(z))
		}
	}
	return idle
}
