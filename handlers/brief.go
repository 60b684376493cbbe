package handlers

import (
	"context"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/output/briefing"
	"guildgraph/pipeline"
)

var briefFormats = []string{"text/plain", "text/markdown"}

type briefRoutes struct {
	hub      *live.Hub
	pipeline *pipeline.Pipeline
}

func (h *briefRoutes) addTo(api *router) {
	registerFormats[game.Brief](api, route{
		id: "get-brief", path: underServer + "/brief", tag: "Brief", needs: readsGraph, formats: briefFormats, summary: "A server's morning brief",
		details: "Incidents by expected loss, what has changed since the run before, and a scorecard.",
	}, func(ctx context.Context, in *struct {
		wire.ServerPath
		wire.BriefFormat
	}) (*formatted, error) {
		if err := h.hub.Exists(in.Server); err != nil {
			return nil, err
		}
		brief, err := h.pipeline.Brief(ctx, in.Server)
		return briefReply(brief, in.BriefFormat, err)
	})

	registerFormats[game.Brief](api, route{
		id: "get-game-brief", path: "/v1/brief", tag: "Brief", needs: readsGraph, formats: briefFormats,
		summary: "One brief for all servers that the key is valid for",
	}, func(ctx context.Context, in *wire.BriefFormat) (*formatted, error) {
		brief, err := h.pipeline.GameBrief(ctx, func(server string) bool { return h.hub.Serves(server) && keyCovers(ctx, server) })
		return briefReply(brief, *in, err)
	})
}

func briefReply(brief *game.Brief, f wire.BriefFormat, err error) (*formatted, error) {
	switch {
	case err != nil:
		return nil, err
	case f.Format == "text":
		return &formatted{"text/plain; charset=utf-8", []byte(briefing.Text(brief, f.Limit))}, nil
	case f.Format == "markdown":
		return &formatted{"text/markdown; charset=utf-8", []byte(briefing.Markdown(brief, f.Limit))}, nil
	}
	return &formatted{"application/json", brief}, nil
}
