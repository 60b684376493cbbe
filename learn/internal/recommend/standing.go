package recommend

import (
	"guildgraph/game"
	"guildgraph/learn/internal/recommend/match"
	"guildgraph/learn/internal/timeline"
)

// stateAt returns the state that a standing describes. The first call with a new
// standing reads all of it; the calls after that share the result.
func (a *Advisor) stateAt(standing *game.Standing) *serverState {
	if standing == nil {
		return a.cutoff
	}
	if now := a.latest.Load(); now != nil && now.standing == standing {
		return now
	}
	a.reading.Lock()
	defer a.reading.Unlock()
	// Calls that began before a new standing came must not evict it.
	for _, now := range []*serverState{a.latest.Load(), a.previous} {
		if now != nil && now.standing == standing {
			return now
		}
	}
	now := a.read(standing)
	a.previous = a.latest.Swap(now)
	return now
}

func (a *Advisor) read(standing *game.Standing) *serverState {
	now := &serverState{
		standing: standing, mustMatch: a.Options.MustMatch,
		players: extend(a.cutoff.players, standing.Players),
		guilds:  extend(a.cutoff.guilds, standing.Guilds),
	}
	now.facts = func(p game.Player) facts {
		return a.playerFacts(p).with(standing.Players[now.players.list[p]].Portrait)
	}
	updates := make([]match.PlayerUpdate, len(now.players.list))
	for p, name := range now.players.list {
		player, present := standing.Players[name]
		updates[p] = match.PlayerUpdate{Guild: game.NoGuild, Seen: !player.LastSeen.Before(a.Cutoff.UTC())}
		if g, ok := now.guilds.find(player.Guild); ok && player.Guild != "" {
			updates[p].Guild = game.Guild(g)
		} else if present && (p >= len(a.Seekers) && updates[p].Seen || p < len(a.Seekers) && a.Seekers[p].Guild != game.NoGuild) {
			now.newlyGuildless = append(now.newlyGuildless, game.Player(p))
		}
	}
	now.board = a.Board.After(updates, len(now.guilds.list), func(p game.Player) float32 { return a.Schema.Level(a.portrait(now.facts(p))) })
	guildFacts := func(g game.Guild) facts {
		return factsOf(a.Schema.Columns, now.board.Guilds[g].Portrait).with(standing.Guilds[now.guilds.list[g]].Portrait)
	}
	for g := range now.board.Guilds {
		now.board.Guilds[g].Traits = match.Traits(a.Schema.GuildColumns, a.portrait(guildFacts(game.Guild(g))))
		// The standing may list only some of the members, so its own count wins.
		if guild, ok := standing.Guilds[now.guilds.list[g]]; ok {
			now.board.Guilds[g].Size = float32(guild.Size)
		}
		if now.board.Guilds[g].Size == 0 {
			now.board.Guilds[g].Active = 0
		}
	}
	now.board.Rank()
	now.readJoinRules(guildFacts)
	return now
}

func (a *Advisor) playerFacts(p game.Player) facts {
	if int(p) >= len(a.Seekers) {
		return noFacts
	}
	return factsOf(a.Schema.Columns, a.Seekers[p].Portrait)
}

// portrait converts facts to the run's columns.
func (a *Advisor) portrait(f facts) timeline.Portrait {
	p := make(timeline.Portrait, len(a.Schema.Columns))
	for i, column := range a.Schema.Columns {
		p[i] = f(column)
	}
	return p
}
