package timeline

import "guildgraph/game"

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
