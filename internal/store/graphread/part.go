package graphread

import (
	"cmp"
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/fromgraph"
	"guildgraph/internal/store/neo"
)

// part gathers a part of a server's graph, whose players and guilds are named by id and may come more than once.
type part struct {
	fromgraph.Graph
	players, guilds map[string]int32
	hasStints       map[int32]bool
	// tieAt holds the index of each pair's tie on each day.
	tieAt map[fromgraph.Tie]int
}

func newPart(last game.Day) *part {
	return &part{
		Graph:   fromgraph.Graph{Coverage: map[game.Day]float32{last: 1}},
		players: map[string]int32{}, guilds: map[string]int32{}, hasStints: map[int32]bool{}, tieAt: map[fromgraph.Tie]int{},
	}
}

func indexOf(indexes map[string]int32, nodes *[]fromgraph.Node, id string) int32 {
	if _, known := indexes[id]; !known {
		indexes[id], *nodes = int32(len(*nodes)), append(*nodes, fromgraph.Node{ID: id})
	}
	return indexes[id]
}

func (g *part) player(id string) int32 { return indexOf(g.players, &g.Players, id) }

// stintsRow is a player's account and stints.
type stintsRow struct {
	ID      string
	Account any
	Stints  []struct {
		Guild                 string
		Joined                *bool
		Since, Until, KnownAt time.Time
		Reason                game.QuitReason
	}
}

// addStints ignores a player whose stints have been added, and any stint with no start.
func (g *part) addStints(row stintsRow) {
	p := g.player(row.ID)
	if g.hasStints[p] {
		return
	}
	g.hasStints[p], g.Players[p].Portrait = true, game.Portrait{game.AttrAccount: neo.CellText(row.Account)}
	for _, s := range row.Stints {
		stint := fromgraph.Stint{
			Player: p, Guild: indexOf(g.guilds, &g.Guilds, s.Guild), Joined: s.Joined == nil || *s.Joined,
			Since: game.TimeOf(s.Since), Until: game.Never, KnownAt: game.Never,
		}
		if !s.Until.IsZero() {
			stint.Until, stint.Reason = game.TimeOf(s.Until), cmp.Or(s.Reason, game.Left)
			stint.KnownAt = max(stint.Until, game.TimeOf(s.KnownAt))
		}
		if !s.Since.IsZero() {
			g.Stints = append(g.Stints, stint)
		}
	}
}

// addContact adds a tie if kind is nil, and otherwise an interaction. An amount of 0 says only that the two met.
func (g *part) addContact(id, other string, kind *string, day game.Day, amount float64) {
	p, q := g.player(id), g.player(other)
	if kind != nil {
		g.Interactions = append(g.Interactions, fromgraph.Interaction{From: p, To: q, Day: day, Count: 1, Kind: *kind, Weight: amount})
		return
	}
	tie := fromgraph.Tie{A: min(p, q), B: max(p, q), Day: day}
	if _, known := g.tieAt[tie]; !known {
		g.tieAt[tie], g.Ties = len(g.Ties), append(g.Ties, tie)
	}
	g.Ties[g.tieAt[tie]].Minutes += float32(amount)
}

func (g *part) addFriendship(id, other string, since game.Time) {
	g.Friendships = append(g.Friendships, fromgraph.Friendship{A: g.player(id), B: g.player(other), Since: since, Until: game.Never})
}

func (g *part) history(ctx context.Context, rules game.Rules, cutoff game.Time) (*game.History, error) {
	return g.History(ctx, fromgraph.Options{Rules: rules, Cutoff: cutoff, Part: true}, &fromgraph.Problems{})
}
