package handlers

import (
	"context"
	"net/http"

	"guildgraph/game"
	"guildgraph/handlers/internal/intake"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/pipeline"
)

// erasureLimits are apart from those of uploads, since an erasure may wait minutes for a run.
var erasureLimits = intake.Limits{Server: intake.Usage{Requests: 64}, Total: intake.Usage{Requests: 1024}, Workers: 8}

type erasure struct {
	Found bool `json:"found" doc:"Whether the graph had them. They are kept out of later syncs either way."`
}

type erasureRoutes struct {
	hub      *live.Hub
	pipeline *pipeline.Pipeline
	erasures *intake.Queue
}

func (h *erasureRoutes) addTo(api *router) {
	register(api, route{
		id: "forget-player", method: http.MethodDelete, path: underServer + "/players/{id}", tag: "Players",
		scope: game.AdminScope, needs: syncsGraph, summary: "Erase a player",
		details: "They leave the graph, the stored runs and all answers, and later logs do not bring them back. It is safe to repeat.",
	}, h.forgetPlayer)
}

func (h *erasureRoutes) forgetPlayer(ctx context.Context, in *wire.IDPath) (erasure, error) {
	if err := h.hub.Exists(in.Server); err != nil {
		return erasure{}, err
	}
	ticket, err := h.erasures.Admit(in.Server)
	if err != nil {
		return erasure{}, err
	}
	defer ticket.Release()
	var found bool
	err = ticket.Do(ctx, func() (err error) {
		found, err = h.pipeline.Forget(ctx, in.Server, in.ID)
		return err
	})
	if err == nil {
		h.hub.Refresh(ctx, in.Server)
	}
	return erasure{found}, err
}
