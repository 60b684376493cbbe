package timeline

import "guildgraph/game"

// minEvidenceShare is the share of players of whom the logs must show something
// for its absence to say anything about the others.
const minEvidenceShare = 0.2

// ShowsTies reports whether the logs can show who plays with whom: they have time together, or at least one friendship.
func (s *State) ShowsTies() bool { return s.Known.TimeTogether() || s.anyFriends }

// LastSign returns a player's latest sign of life, or game.Undated. Being on a roster is not one.
func (s *State) LastSign(p game.Player) game.Time {
	return max(s.Players[p].LastPlayed, s.Players[p].LastChanged)
}

// DaysAway returns the observed days since any character of a player's account
// played. If none ever did, it counts from when the logs first named the player.
func (s *State) DaysAway(p game.Player) float32 {
	last := min(s.Players[p].FirstSeen, s.Now)
	for _, character := range s.Characters(p) {
		last = max(last, s.Players[character].LastPlayed)
	}
	return s.ObservedSince(last)
}

func (s *State) measureEvidence() {
	var members, withFriends float64
	for _, id := range s.Active {
		p := &s.Players[id]
		if p.Guild != game.NoGuild {
			members++
			if p.hasFriend {
				withFriends++
			}
		}
	}
	s.infersCompanions = !s.Known.TimeTogether() && (members == 0 || withFriends < minEvidenceShare*members)
}
