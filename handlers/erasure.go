package handlers

import (
	"context"
	"net/http"

	"guildgraph/game"
	"guildgraph/graphsync"
	"guildgraph/handlers/internal/intake"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/pipeline"
)

// erasureLimits are apart from those of uploads, since an erasure may wait minutes for a run.
var erasureLimits = intake.Limits{Server: intake.Usage{Requests: 64}, Total: intake.Usage{Requests: 1024}, Workers: 8}

type erasure struct {
	Found    bool              `json:"found" doc:"Whether the graph had them. They are kept out of later syncs either way."`
	Erased   []pipeline.Erased `json:"erased" doc:"Their ids on this server, and on those that they transferred to or from."`
	Complete bool              `json:"complete" doc:"False if they transferred to or from a server on which they may still be stored."`
	Warning  string            `json:"warning,omitempty" doc:"Says what to do if it is not complete."`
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
		details: "They leave the graph, the stored runs and all answers, here and on the servers that they transferred to or from, as far as the key reaches. Later logs do not bring them back. It is safe to repeat.",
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
	request := pipeline.ForgetRequest{Server: in.Server, Subject: graphsync.Subject{Player: in.ID}}
	request.May = func(server string) bool { return h.hub.Serves(server) && keyCovers(ctx, server) }
	var done pipeline.Erasure
	err = ticket.Do(ctx, func() (err error) {
		done, err = h.pipeline.Erase(ctx, request)
		return err
	})
	if err != nil {
		return erasure{}, err
	}
	for _, erased := range done.Erased {
		h.hub.Refresh(ctx, erased.Server)
	}
	answer := erasure{Found: done.Erased[0].Found, Erased: done.Erased, Complete: len(done.Remaining) == 0}
	if !answer.Complete {
		answer.Warning = "They transferred to or from another server, where they may still be stored. Erase them there too, with a key for that server."
	}
	return answer, nil
}
