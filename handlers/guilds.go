package handlers

import (
	"context"
	"net/http"

	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
)

type guildRoutes struct {
	hub *live.Hub
}

func (h *guildRoutes) addTo(api *router) {
	register(api, route{
		id: "list-guilds", path: underServer + "/guilds", tag: "Guilds", summary: "Guilds, ranked, filtered or searched",
		details: "By default, those in most trouble first.", errors: []int{http.StatusConflict},
	}, h.listGuilds)

	register(api, route{
		id: "get-guild", path: underServer + "/guilds/{id}", tag: "Guilds", summary: "A guild",
	}, func(_ context.Context, in *wire.IDPath) (wire.Guild, error) {
		snap, g, err := h.hub.Guild(in.Server, in.ID)
		if err != nil {
			return wire.Guild{}, err
		}
		return wire.GuildOf(snap, g), nil
	})

	register(api, route{
		id: "list-members", path: underServer + "/guilds/{id}/members", tag: "Guilds", summary: "A guild's members now",
		errors: []int{http.StatusConflict},
	}, func(_ context.Context, in *struct {
		wire.IDPath
		wire.PlayerFilter
	}) (wire.PlayerPage, error) {
		return members(h.hub, in.Server, in.ID, &in.PlayerFilter)
	})

	register(api, route{
		id: "list-quits", path: underServer + "/guilds/{id}/quits", tag: "Guilds", summary: "A guild's quits, with their damage and where they went",
		details: "Newest first, up to the run's cutoff.", errors: []int{http.StatusConflict},
	}, h.listQuits)
}

func (h *guildRoutes) listGuilds(_ context.Context, f *wire.GuildFilter) (wire.Page[wire.Guild], error) {
	snap, err := h.hub.Snapshot(f.Server)
	if err != nil {
		return wire.Page[wire.Guild]{}, err
	}
	return f.Page(snap)
}
