package recommend

import (
	"maps"
	"slices"
	"sync"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend/match"
)

// serverState holds a server's memberships and join rules at one moment. It is safe for concurrent use.
type serverState struct {
	board     *match.Board
	joinRules []joinRules
	mustMatch []string
	facts     func(game.Player) facts
	// newGuilds lists the living guilds that are new.
	newGuilds []game.Guild
	matchers  sync.Pool

	// standing is nil at the cutoff. players and guilds include the names that it adds.
	standing        *game.Standing
	players, guilds nameIndex
	// newlyGuildless lists those who have left their guild, or first been seen, since the cutoff, and are in none.
	newlyGuildless []game.Player
}

// newServerState returns the state at a board's cutoff.
func newServerState(schema match.Schema, o Options, b *match.Board, players func(game.Player) facts) *serverState {
	now := &serverState{board: b, mustMatch: o.MustMatch, facts: players}
	now.readJoinRules(func(g game.Guild) facts { return factsOf(schema.Columns, b.Guilds[g].Portrait) })
	return now
}

// readJoinRules reads the guilds' join rules from their portraits.
func (now *serverState) readJoinRules(guilds func(game.Guild) facts) {
	now.matchers.New = func() any { return now.board.NewMatcher() }
	now.joinRules = make([]joinRules, len(now.board.Guilds))
	for _, g := range now.board.Popular {
		now.joinRules[g] = newJoinRules(guilds(g), int(now.board.Guilds[g].Size), now.mustMatch)
		if guild := &now.board.Guilds[g]; guild.Age < match.NewGuildDays && !guild.Predates {
			now.newGuilds = append(now.newGuilds, g)
		}
	}
	for i, name := range now.mustMatch {
		for g, value := range now.commonestValue(name) {
			if d := &now.joinRules[g]; d.accepts != nil && d.accepts[i+1] == nil {
				d.accepts[i+1] = value
			}
		}
	}
}

// commonestValue finds each guild's members' commonest value of a column, which
// is used where the guild has none: few games list a guild's faction, but all list a player's.
func (now *serverState) commonestValue(name string) map[game.Guild][]string {
	counts := map[game.Guild]map[string]int{}
	for p, member := range now.board.Seats {
		if member.Guild == game.NoGuild {
			continue
		}
		for _, value := range list(now.facts(game.Player(p)).named(name)) {
			if counts[member.Guild] == nil {
				counts[member.Guild] = map[string]int{}
			}
			counts[member.Guild][value]++
		}
	}
	best := map[game.Guild][]string{}
	for g, values := range counts {
		most := slices.Max(slices.Collect(maps.Values(values)))
		maps.DeleteFunc(values, func(_ string, n int) bool { return n < most })
		best[g] = slices.Collect(maps.Keys(values))
	}
	return best
}

// allowed returns the test of whether a guild may be recommended to a player.
func (now *serverState) allowed(k *match.PlayerProfile, player facts, includePast bool) func(game.Guild) bool {
	a := newApplicant(player, now.mustMatch)
	return func(g game.Guild) bool {
		return g != k.Guild && now.board.Guilds[g].Active > 0 && now.joinRules[g].admits(&a) && (includePast || !slices.Contains(k.Past, g))
	}
}

// nameIndex numbers the players or guilds of a run, and then any that came later.
type nameIndex struct {
	list          []string
	known, latest map[string]int32
}

func newNameIndex(list []string) nameIndex {
	n := nameIndex{list: slices.Clip(list), known: make(map[string]int32, len(list))}
	for i, name := range list {
		n.known[name] = int32(i)
	}
	return n
}

func (n *nameIndex) find(name string) (int32, bool) {
	if i, ok := n.known[name]; ok {
		return i, true
	}
	i, ok := n.latest[name]
	return i, ok
}

// extend returns the names with those of a map added, in order.
func extend[T any](n nameIndex, present map[string]T) nameIndex {
	n.list, n.latest = slices.Clip(n.list), map[string]int32{}
	var added []string
	for name := range present {
		if _, ok := n.find(name); !ok {
			added = append(added, name)
		}
	}
	slices.Sort(added)
	for _, name := range added {
		n.latest[name] = int32(len(n.list))
		n.list = append(n.list, name)
	}
	return n
}
