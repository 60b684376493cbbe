package incident

import (
	"slices"

	"guildgraph/game"
)

// Scorecard says what has become of the members whom an earlier run's brief named.
func (s *Server) Scorecard(earlier *game.Results) game.Scorecard {
	then := earlier.Brief.Servers[0].Cutoff
	card, left := game.Scorecard{Since: then}, s.leftSince(then)
	for _, p := range earlier.Players {
		if p.Guild == "" {
			continue
		}
		card.Members++
		if left[[2]string{p.ID, p.Guild}] {
			card.MembersLeft++
		}
	}
	brief, counted := earlier.Brief, map[string]bool{}
	named := slices.Clone(brief.AtRisk)
	for _, in := range brief.Incidents {
		named = append(named, in.Players...)
	}
	for _, p := range named {
		if p.Guild == "" || p.QuitRisk == nil || counted[p.ID] {
			continue
		}
		counted[p.ID] = true
		card.Named++
		if left[[2]string{p.ID, p.Guild}] {
			card.Left++
		}
	}
	return card
}
