package handlers

import (
	"context"
	"net/http"

	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
)

type playerRoutes struct {
	hub *live.Hub
}

func (h *playerRoutes) addTo(api *router) {
	register(api, route{
		id: "list-players", path: underServer + "/players", tag: "Players", summary: "Players, ranked, filtered or searched",
		details: "By default, whom to look after first.", errors: []int{http.StatusConflict},
	}, h.listPlayers)

	register(api, route{
		id: "get-player", path: underServer + "/players/{id}", tag: "Players", summary: "A player",
	}, func(_ context.Context, in *wire.IDPath) (wire.Player, error) {
		snap, p, err := h.hub.Player(in.Server, in.ID)
		if err != nil {
			return wire.Player{}, err
		}
		return wire.PlayerOf(snap, p), nil
	})

	register(api, route{
		id: "get-similar", path: underServer + "/players/{id}/similar", tag: "Players", summary: "The nearest players by embedding",
	}, h.similarPlayers)
}

func (h *playerRoutes) listPlayers(_ context.Context, in *struct {
	wire.ServerPath
	wire.PlayerFilter
	Guild string `query:"guild" doc:"Only those who are in this guild now."`
}) (wire.PlayerPage, error) {
	if in.Guild != "" {
		return members(h.hub, in.Server, in.Guild, &in.PlayerFilter)
	}
	snap, err := h.hub.Snapshot(in.Server)
	if err != nil {
		return wire.PlayerPage{}, err
	}
	return in.Page(snap, nil)
}

func members(hub *live.Hub, server, id string, f *wire.PlayerFilter) (wire.PlayerPage, error) {
	snap, g, err := hub.Guild(server, id)
	if err != nil {
		return wire.PlayerPage{}, err
	}
	return f.Page(snap, g)
}
