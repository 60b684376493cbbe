// Package fromgraph turns a server's nodes and relationships into the history
// that the models read. It is the reverse of what a sync writes, as far as the
// graph keeps it: a graph has no zones, no times of day and no earlier portraits.
package fromgraph

import "guildgraph/game"

// Graph is a server's graph, or a part of it. A relationship names its ends by
// their indexes in Players and Guilds. Relationships may be in any order.
type Graph struct {
	Players, Guilds []Node
	// Coverage has an entry for each Day node. If it is empty, every day was observed.
	Coverage     map[game.Day]float32
	Stints       []Stint
	Ties         []Tie
	Interactions []Interaction
	Friendships  []Friendship
	ActiveDays   []ActiveDay
}

// Node is a player or a guild.
type Node struct {
	ID string
	// Portrait and Transferred are today's values.
	Portrait    game.Portrait
	Transferred bool
}

// Stint is a MEMBER_OF relationship. Until and KnownAt are game.Never while it lasts.
type Stint struct {
	Player, Guild         int32
	Since, Until, KnownAt game.Time
	Reason                game.QuitReason
	Joined                bool
}

// Tie is a PLAYED_WITH relationship, in either direction.
type Tie struct {
	A, B    int32
	Day     game.Day
	Minutes float32
}

// Interaction is an INTERACTED relationship.
type Interaction struct {
	From, To int32
	Day      game.Day
	Count    int32
	Kind     string
	Weight   float64
}

// Friendship is a FRIEND_OF relationship, in either direction. Since may be game.Undated, and Until game.Never.
type Friendship struct {
	A, B         int32
	Since, Until game.Time
}

// ActiveDay is an ACTIVE_ON relationship.
type ActiveDay struct {
	Player int32
	Day    game.Day
	// Minutes is 0 for play that was not timed, such as an action or a rise in a number, and UnknownMinutes for time online of unknown length.
	Minutes float32
	// Blanks is as in game.Presence.
	Blanks uint8
}

// UnknownMinutes stands for an ACTIVE_ON relationship that has no minutes.
const UnknownMinutes = -1

// Size counts the relationships.
func (g *Graph) Size() int {
	return len(g.Stints) + len(g.Ties) + len(g.Interactions) + len(g.Friendships) + len(g.ActiveDays)
}

// End returns the time up to which the graph is complete: the end of its last day
// of play, or without play, of its last dated change. What is dated after now is
// ignored. It returns 0 if nothing is left.
func (g *Graph) End(calendar game.Calendar, now game.Time) game.Time {
	today, last, found := calendar.Day(now), game.Day(0), false
	see := func(day game.Day) {
		if day <= today && (!found || day > last) {
			last, found = day, true
		}
	}
	for _, a := range g.ActiveDays {
		if a.Minutes != 0 {
			see(a.Day)
		}
	}
	if !found {
		g.eachObservedDay(see)
		for _, s := range g.Stints {
			see(calendar.Day(s.Since))
			if s.KnownAt <= now {
				see(calendar.Day(s.KnownAt))
			}
		}
	}
	if !found {
		return 0
	}
	return min(calendar.Start(last+1), now)
}

// eachObservedDay visits, with repeats, the days that have a node, a tie or an interaction.
func (g *Graph) eachObservedDay(visit func(game.Day)) {
	for day := range g.Coverage {
		visit(day)
	}
	for _, t := range g.Ties {
		visit(t.Day)
	}
	for _, i := range g.Interactions {
		visit(i.Day)
	}
}
