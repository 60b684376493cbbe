package derive

import (
	"cmp"
	"math"
	"slices"

	"guildgraph/game"
)

const slotLength = game.FullDay / game.SlotsPerDay

// activityReader turns readings, sessions and interactions into play time, visits and ties.
type activityReader struct {
	*workspace
	sightings *sightings
	maxCrowd  int

	// Buffers that each day reuses.
	ties           tieFinder
	asRead, sorted []zoneSpan
}

// countPlay sums each player's minutes, hours, zones and activities.
func (ar *activityReader) countPlay(spans []zoneSpan, sessions []game.Row) {
	for len(spans) > 0 {
		var own []zoneSpan
		own, spans = splitPlayer(spans, spans[0].player)
		ar.countPresence(own)
		ar.countVisits(own)
	}
	ar.countGameplay(sessions)
}

func (ar *activityReader) countPresence(own []zoneSpan) {
	presence := ar.sightings.presence(own[0].player)
	var total game.Time
	for i, s := range own {
		total += s.to - s.from
		ar.markSlots(&presence.Slots, s.from, s.to)
		// A slow sweep leaves a gap between readings without the player logging out.
		if (i == 0 || s.from-own[i-1].to >= ar.interval) && presence.Sessions < math.MaxUint8 {
			presence.Sessions++
		}
	}
	presence.Minutes = float32(total.Minutes())
	ar.state.Players[own[0].player].LastOnline = presence.Last
}

func (ar *activityReader) countVisits(own []zoneSpan) {
	start := len(ar.day.Visits)
	for _, s := range own {
		if s.zone == noZone {
			continue
		}
		i := len(ar.day.Visits) - 1
		for i >= start && ar.day.Visits[i].Zone != s.zone {
			i--
		}
		if i < start {
			i = len(ar.day.Visits)
			ar.day.Visits = append(ar.day.Visits, game.Visit{Player: s.player, Zone: s.zone})
		}
		ar.day.Visits[i].Minutes += float32((s.to - s.from).Minutes())
	}
}

func (ar *activityReader) countGameplay(sessions []game.Row) {
	var plays []game.Gameplay
	for _, r := range sessions {
		if r.Label != game.Blank {
			length := min(r.End(), ar.day.End) - max(r.Time, ar.day.Start)
			plays = append(plays, game.Gameplay{
				Player: ar.player(r.Player, r.Time), Activity: ar.activities.of(r.Label), Minutes: float32(length.Minutes()),
			})
		}
	}
	ar.day.Gameplay = sumEqual(plays,
		func(a, b game.Gameplay) int {
			return cmp.Or(cmp.Compare(a.Player, b.Player), cmp.Compare(a.Activity, b.Activity))
		},
		func(sum *game.Gameplay, g game.Gameplay) { sum.Minutes += g.Minutes })
}

// sumInteractions totals the day's interactions by pair and kind. Only the
// sender counts as seen, since a player can be attacked while offline.
func (ar *activityReader) sumInteractions(rows []game.Row) {
	var all []game.Interaction
	for _, r := range rows {
		from, to := ar.player(r.Player, r.Time), ar.player(r.Other, r.Time)
		ar.sightings.see(from, r.Time, false)
		ar.markSlots(&ar.sightings.presence(from).Slots, r.Time, r.Time+1)
		if from != to {
			all = append(all, game.Interaction{From: from, To: to, Relation: ar.relations.of(r.Label), Count: 1, Weight: r.Amount})
		}
	}
	ar.day.Interactions = sumEqual(all,
		func(a, b game.Interaction) int {
			return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Relation, b.Relation))
		},
		func(sum *game.Interaction, i game.Interaction) { sum.Count++; sum.Weight += i.Weight })
}

// sumEqual sorts items and adds up those that compare equal, in their given order.
func sumEqual[T any](items []T, compare func(a, b T) int, add func(sum *T, item T)) []T {
	slices.SortStableFunc(items, compare)
	sums := items[:0]
	for _, item := range items {
		if n := len(sums); n > 0 && compare(sums[n-1], item) == 0 {
			add(&sums[n-1], item)
		} else {
			sums = append(sums, item)
		}
	}
	return slices.Clone(sums)
}

// markSlots sets the quarter hours of the day that a stretch of time touches.
func (ws *workspace) markSlots(slots *game.Slots, from, to game.Time) {
	last := min((to-1-ws.day.Start)/slotLength, game.SlotsPerDay-1)
	for i := (from - ws.day.Start) / slotLength; i <= last; i++ {
		slots[i/64] |= 1 << (i % 64)
	}
}
