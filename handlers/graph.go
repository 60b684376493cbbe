package handlers

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/lists"
	"guildgraph/internal/store"
)

type network struct {
	wire.Provenance
	From       game.Day      `json:"from" format:"date" doc:"Edges sum the days from this one on."`
	Nodes      []wire.Person `json:"nodes"`
	Edges      []game.Bond   `json:"edges"`
	TiesLogged bool          `json:"ties_logged" doc:"Whether the logs of these days show anybody playing together. If not, edges are only interactions and friend lists."`
}

type playerStint struct {
	game.Stint
	GuildName string `json:"guild_name,omitempty"`
}

type stintsAnswer struct {
	Items []playerStint `json:"items" doc:"Oldest first."`
}

type timeline struct {
	Days []game.Turnover `json:"days" doc:"Every day of the server's logs. One with little coverage is an outage, not a quiet day."`
}

// graphRoutes read one player's or guild's part of the graph.
type graphRoutes struct {
	hub   *live.Hub
	store *store.Store
}

func (h *graphRoutes) addTo(api *router) {
	const players, guilds = underServer + "/players/{id}", underServer + "/guilds/{id}"
	register(api, route{id: "get-player-network", path: players + "/network", tag: "Players", needs: readsGraph,
		summary: "A player's ego network", details: "The player comes first, and then their closest contacts."}, h.egoNetwork)
	register(api, route{id: "list-stints", path: players + "/stints", tag: "Players", needs: readsGraph,
		summary: "A player's guilds, past and present"}, h.stints)
	register(api, route{id: "get-player-habits", path: players + "/habits", tag: "Players", needs: readsGraph,
		summary: "When and what a player played in the last 28 days"}, h.playerHabits)
	register(api, route{id: "get-guild-network", path: guilds + "/network", tag: "Guilds", needs: readsGraph,
		summary: "A guild's members, with their scores and ties"}, h.guildNetwork)
	register(api, route{id: "get-guild-timeline", path: guilds + "/timeline", tag: "Guilds", needs: readsGraph,
		summary: "A guild's members, joins and quits by day"}, h.guildTimeline)
	register(api, route{id: "get-guild-habits", path: guilds + "/habits", tag: "Guilds", needs: readsGraph,
		summary: "When and what a guild's members played in the last 28 days"}, h.guildHabits)
	register(api, route{id: "get-server-timeline", path: underServer + "/timeline", tag: "Servers", needs: readsGraph,
		summary: "A server's members, joins and quits by day"}, h.serverTimeline)
}

func (h *graphRoutes) egoNetwork(ctx context.Context, in *struct {
	wire.NetworkQuery
	Limit int `query:"limit" minimum:"1" maximum:"500" default:"40" doc:"How many others to include."`
}) (*network, error) {
	snap, p, err := h.hub.Player(in.Server, in.ID)
	if err != nil {
		return nil, err
	}
	own, err := h.store.Graph.BondsOf(ctx, in.Server, p.ID, in.From(snap), in.Limit)
	if err != nil {
		return nil, err
	}
	others := lists.Map(own, func(b game.Bond) string {
		if b.From == p.ID {
			return b.To
		}
		return b.From
	})
	among, err := h.store.Graph.BondsAmong(ctx, in.Server, others, in.From(snap), in.EdgesPerNode)
	if err != nil {
		return nil, err
	}
	return h.networkOf(ctx, snap, in.From(snap), append([]string{p.ID}, others...), append(own, among...))
}

func (h *graphRoutes) guildNetwork(ctx context.Context, in *wire.NetworkQuery) (*network, error) {
	snap, g, err := h.hub.Guild(in.Server, in.ID)
	if err != nil {
		return nil, err
	}
	ids := lists.Map(g.Members, func(p *live.Player) string { return p.ID })
	edges, err := h.store.Graph.BondsAmong(ctx, in.Server, ids, in.From(snap), in.EdgesPerNode)
	if err != nil {
		return nil, err
	}
	return h.networkOf(ctx, snap, in.From(snap), ids, edges)
}

func (h *graphRoutes) networkOf(ctx context.Context, snap *live.Snapshot, from game.Day, ids []string, edges []game.Bond) (n *network, err error) {
	n = &network{
		Provenance: wire.ProvenanceOf(snap), From: from, Edges: edges,
		Nodes:      lists.Map(ids, func(id string) wire.Person { return wire.PersonOf(snap, id) }),
		TiesLogged: slices.ContainsFunc(edges, func(b game.Bond) bool { return b.Minutes > 0 }),
	}
	if !n.TiesLogged {
		n.TiesLogged, err = h.store.Graph.HasTies(ctx, snap.Server.Name, from)
	}
	return n, err
}

func (h *graphRoutes) stints(ctx context.Context, in *wire.IDPath) (*stintsAnswer, error) {
	snap, p, err := h.hub.Player(in.Server, in.ID)
	if err != nil {
		return nil, err
	}
	stints, err := h.store.Graph.Stints(ctx, in.Server, []string{p.ID})
	return &stintsAnswer{lists.Map(stints[p.ID], func(t game.Stint) playerStint { return playerStint{t, wire.GuildName(snap, t.Guild)} })}, err
}

func (h *graphRoutes) playerHabits(ctx context.Context, in *wire.IDPath) (live.Habits, error) {
	snap, p, err := h.hub.Player(in.Server, in.ID)
	if err != nil {
		return live.Habits{}, err
	}
	return h.hub.Habits(ctx, snap.Server, func(id string) bool { return id == p.ID })
}

func (h *graphRoutes) guildHabits(ctx context.Context, in *wire.IDPath) (live.Habits, error) {
	snap, g, err := h.hub.Guild(in.Server, in.ID)
	if err != nil {
		return live.Habits{}, err
	}
	return h.hub.Habits(ctx, snap.Server, func(id string) bool {
		p := snap.Player(id)
		return p != nil && p.Guild == g.ID
	})
}

func (h *graphRoutes) guildTimeline(ctx context.Context, in *wire.IDPath) (timeline, error) {
	if _, _, err := h.hub.Guild(in.Server, in.ID); err != nil {
		return timeline{}, err
	}
	days, err := h.store.Graph.Turnover(ctx, in.Server, in.ID)
	return timeline{days}, err
}

func (h *graphRoutes) serverTimeline(ctx context.Context, in *wire.ServerPath) (timeline, error) {
	if err := h.hub.Exists(in.Server); err != nil {
		return timeline{}, err
	}
	days, err := h.store.Graph.Turnover(ctx, in.Server, "")
	return timeline{days}, err
}
