package handlers

import (
	"context"
	"net/http"

	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/lists"
)

type riskAnswer struct {
	wire.Provenance
	wire.PlayerRisk
}

func riskOf(snap *live.Snapshot, p *live.Player) riskAnswer {
	return riskAnswer{wire.ProvenanceOf(snap), wire.RiskOf(snap, p.ID, p)}
}

type riskRequest struct {
	IDs []string `json:"ids" minItems:"1" maxItems:"1000"`
}

type risksAnswer struct {
	wire.Provenance
	Items []wire.PlayerRisk `json:"items" doc:"In the order asked."`
}

type riskRoutes struct {
	hub *live.Hub
}

func (h *riskRoutes) addTo(api *router) {
	register(api, route{
		id: "get-risk", path: underServer + "/players/{id}/risk", tag: "Risk", summary: "A player's scores, with reasons",
		shortcut: fastRisk,
	}, func(_ context.Context, in *wire.IDPath) (*riskAnswer, error) {
		snap, p, err := h.hub.Player(in.Server, in.ID)
		if err != nil {
			return nil, err
		}
		return new(riskOf(snap, p)), nil
	})

	register(api, route{
		id: "get-risks", method: http.MethodPost, path: underServer + "/risk", tag: "Risk", summary: "The scores of up to 1,000 players",
	}, func(_ context.Context, in *struct {
		wire.ServerPath
		Body riskRequest
	}) (*risksAnswer, error) {
		snap, err := h.hub.Snapshot(in.Server)
		if err != nil {
			return nil, err
		}
		return &risksAnswer{wire.ProvenanceOf(snap), lists.Map(in.Body.IDs, func(id string) wire.PlayerRisk { return wire.RiskOf(snap, id, snap.Player(id)) })}, nil
	})
}
