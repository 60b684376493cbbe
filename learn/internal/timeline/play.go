package timeline

import (
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
)

// ShowsPlay reports whether the logs tell those who play from those who are only listed.
func (s *State) ShowsPlay() bool { return s.Known.Kinds.HasPlayTime() || s.stages.ShowsPlay }

// StagesUnknown says why no player's stage can be known today, or returns "" if stages can be.
func (s *State) StagesUnknown() string { return s.stages.Unknown }

// Stage returns a player's stage today.
func (s *State) Stage(p game.Player) game.Stage {
	stage, _ := s.StageOrReason(p)
	return stage
}

// StageOrReason is Stage, with the reason if the stage is unknown.
func (s *State) StageOrReason(p game.Player) (stage game.Stage, why string) {
	player := &s.Players[p]
	if player.TransferredOut != game.Undated && player.TransferredOut >= player.LastListed {
		return game.StageUnknown, "they have moved to another server"
	}
	return s.stages.Stage(player.played, player.knownSince)
}

// DaysPlayed counts the days on which a player played, among the last n. n must be at most 64.
func (s *State) DaysPlayed(p game.Player, n int) int {
	return s.Players[p].played.Since(s.Today.Day - game.Day(n) + 1)
}

// Away lists the players whose stage is away, in order. Those who last played over ActiveDays ago are not active.
func (s *State) Away() (away []game.Player) {
	for p := range game.Player(len(s.Players)) {
		if s.Stage(p) == game.StageAway {
			away = append(away, p)
		}
	}
	return away
}

// BestContact returns the playing player who is closest to another: their strongest friend, or else the
// companion, or else the guildmate who has been with them longest. ok is false if there is none.
func (s *State) BestContact(p game.Player) (best game.Player, ok bool) {
	var strongest [3]float32
	consider := func(other game.Player, closeness [3]float32) {
		if slices.Compare(closeness[:], strongest[:]) > 0 && s.Stage(other) == game.StagePlaying && !slices.Contains(s.Characters(p), other) {
			best, strongest, ok = other, closeness, true
		}
	}
	for _, link := range s.Players[p].Links {
		if pair := s.Pair(link); pair.Friends() {
			consider(link.Other, [3]float32{s.Weights(pair).SlowClose + scalar.OneIf(pair.Listed)})
		}
	}
	for _, c := range s.Players[p].Companions {
		consider(c.Other, [3]float32{1: c.Strength})
	}
	if g := s.GuildOf(p); g != game.NoGuild && !ok {
		for _, other := range s.Guilds[g].Active {
			together := s.DaysSince(max(s.Stint(p).Since, s.Stint(other).Since))
			// Among those who have been there as long, it is the one who plays most.
			consider(other, [3]float32{2: float32(math.Ceil(float64(together))) + s.Players[other].Seen[Medium]})
		}
	}
	return best, ok
}
