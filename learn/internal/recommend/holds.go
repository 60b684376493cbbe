package recommend

import (
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend/match"
)

// Holds reports whether a player's stored list is still valid: nothing that
// directly affects it has changed since the cutoff.
func (a *Advisor) Holds(player string, stored []game.Recommendation, standing *game.Standing) bool {
	then, now := a.cutoff, a.stateAt(standing)
	p, ok := now.player(player)
	if !ok || len(stored) == 0 || int(p) >= len(a.Seekers) || now.board.Seats[p].Guild != then.board.Seats[p].Guild {
		return false
	}
	k, search := &a.Seekers[p], game.GuildSearch{Player: player}
	before := &query{GuildSearch: search, now: then, allowed: then.allowed(k, then.facts(p), false)}
	after := &query{GuildSearch: search, now: now, allowed: now.allowed(k, now.facts(p), false)}
	opened := func(g game.Guild) bool {
		return g != game.NoGuild && after.allowed(g) && (int(g) >= len(then.board.Guilds) || !before.allowed(g))
	}
	closed := func(r game.Recommendation) bool {
		g, ok := now.guilds.find(r.Guild)
		return !ok || !after.allowed(game.Guild(g))
	}
	friendMoved := func(f match.Friend) bool {
		g := now.board.Seats[f.Player].Guild
		return g != then.board.Seats[f.Player].Guild || opened(g)
	}
	canGrow := len(stored) < a.Options.Count && slices.ContainsFunc(now.board.Popular, opened)
	return !canGrow && !slices.ContainsFunc(stored, closed) && !slices.ContainsFunc(k.Friends, friendMoved) && a.promoted(before) == a.promoted(after)
}
