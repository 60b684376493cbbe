package handlers

import (
	"context"
	"sync"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/pipeline"
)

type impactRoutes struct {
	hub      *live.Hub
	pipeline *pipeline.Pipeline
	// busy lets one request at a time hold a server's history in memory.
	busy sync.Mutex
}

func (h *impactRoutes) addTo(api *router) {
	register(api, route{
		id: "get-impact", path: underServer + "/impact", tag: "Servers", needs: readsGraph,
		summary: "Quits, lapses and joins after a day, against what was expected",
	}, func(ctx context.Context, in *struct {
		wire.ServerPath
		Date string `query:"date" format:"date" required:"true"`
		Days int    `query:"days" minimum:"1" maximum:"28" default:"7"`
		By   string `query:"by" maxLength:"200" doc:"A portrait column by which to group the players."`
	}) (game.Impact, error) {
		if err := h.hub.Exists(in.Server); err != nil {
			return game.Impact{}, err
		}
		date, err := game.ParseDay(in.Date)
		if err != nil {
			return game.Impact{}, game.Errorf(game.ErrInvalid, "date: %w", err)
		}
		h.busy.Lock()
		defer h.busy.Unlock()
		return h.pipeline.Impact(ctx, pipeline.ImpactRequest{Server: in.Server, Date: date, Days: in.Days, By: in.By})
	})
}
