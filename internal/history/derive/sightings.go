package derive

import "guildgraph/game"

// sightings builds the day's list of who was seen.
type sightings struct {
	*workspace
	presenceOf []int32         // By player: the index in day.Presences plus 1, or 0.
	unsorted   []game.Presence // A buffer that each day reuses.
}

func (sg *sightings) seenToday(p game.Player) bool {
	return uint(p) < uint(len(sg.presenceOf)) && sg.presenceOf[p] != 0
}

// see records a sighting. Any sighting is play, unless it is a listing by a roster.
func (sg *sightings) see(p game.Player, t game.Time, listing bool) {
	player := &sg.state.Players[p]
	player.LastSeen = max(player.LastSeen, t)
	if !listing {
		player.LastPlayed = max(player.LastPlayed, t)
	}
	if player.FirstSeen == 0 || t < player.FirstSeen {
		player.FirstSeen = t
	}
	if t < sg.day.Start {
		return // A stray event from before the first day.
	}
	if !sg.seenToday(p) {
		sg.presenceOf = growTo(sg.presenceOf, len(sg.state.Players))
		if sg.day.Presences == nil {
			sg.day.Presences = sg.unsorted[:0]
		}
		sg.day.Presences = append(sg.day.Presences, game.Presence{Player: p, Listed: true})
		sg.presenceOf[p] = int32(len(sg.day.Presences))
	}
	presence := sg.presence(p)
	presence.Last = max(presence.Last, min(t, sg.day.End-1))
	presence.Listed = presence.Listed && listing
}

func (sg *sightings) presence(p game.Player) *game.Presence {
	return &sg.day.Presences[sg.presenceOf[p]-1]
}

// closePresences puts the day's presences in order of player.
func (sg *sightings) closePresences() {
	if len(sg.day.Presences) == 0 {
		return
	}
	sorted := make([]game.Presence, 0, len(sg.day.Presences))
	for p, index := range sg.presenceOf {
		if index > 0 {
			sorted = append(sorted, sg.day.Presences[index-1])
			if !sg.lookAhead {
				sorted[len(sorted)-1].Blanks = uint8(sg.state.Players[p].Blanks)
			}
		}
	}
	clear(sg.presenceOf)
	sg.unsorted, sg.day.Presences = sg.day.Presences, sorted
}
