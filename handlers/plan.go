package handlers

import (
	"context"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/plan"
)

type planAnswer struct {
	wire.Provenance
	game.Plan
}

type planRoutes struct {
	hub *live.Hub
}

func (h *planRoutes) addTo(api *router) {
	register(api, route{
		id: "get-plan", path: underServer + "/plan", tag: "Risk", summary: "Whom to contact, chosen together",
	}, func(_ context.Context, in *struct {
		wire.ServerPath
		wire.PlanQuery
	}) (planAnswer, error) {
		snap, err := h.hub.Snapshot(in.Server)
		if err != nil {
			return planAnswer{}, err
		}
		chosen, err := snap.Plan(in.By, in.Size)
		return planAnswer{wire.ProvenanceOf(snap), chosen}, err
	})
	register(api, route{id: "get-game-plan", path: "/v1/plan", tag: "Risk", summary: "Whom to contact, among the players of the key's servers"}, h.gamePlan)
}

func (h *planRoutes) gamePlan(ctx context.Context, in *wire.PlanQuery) (game.Plan, error) {
	if !h.hub.Ready() {
		return game.Plan{}, live.ErrNotLoaded
	}
	var plans []game.Plan
	for _, status := range h.hub.Statuses() {
		if status.Snapshot == nil || !keyCovers(ctx, status.Name) {
			continue
		}
		chosen, err := status.Snapshot.Plan(in.By, in.Size)
		if err != nil {
			return game.Plan{}, err
		}
		plans = append(plans, chosen)
	}
	return plan.Join(in.Size, plans...), nil
}
