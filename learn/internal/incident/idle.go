package incident

import (
	"cmp"
	"fmt"
	"slices"

	"guildgraph/game"
)

// idleMembers finds, by guild, the members at risk who no longer play. Most are accounts that the game or an officer is about to remove.
func (s *Server) idleMembers(threshold float64) []game.IdleMembers {
	found := []game.IdleMembers{}
	for guild, members := range s.guilds() {
		idle := members.where(func(p *Player) bool { return p.Stage.IsIdle() && quitRisk(p) >= threshold })
		if n := len(idle); n > 0 {
			summary := fmt.Sprintf("%s has %d %s who %s not played for a week or more, and may soon be off its roster.",
				s.guildSubject(guild), n, plural(n, "member", "members"), plural(n, "has", "have"))
			found = append(found, game.IdleMembers{Server: s.Name, Guild: guild, Members: n, ExpectedQuits: idle.sum(quitRisk), Summary: summary})
		}
	}
	slices.SortFunc(found, func(a, b game.IdleMembers) int {
		return cmp.Or(cmp.Compare(b.ExpectedQuits, a.ExpectedQuits), cmp.Compare(a.Guild, b.Guild))
	})
	return found
}
