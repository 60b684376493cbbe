package handlers

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/abtest/campaign"
	"guildgraph/internal/output/table"
	"guildgraph/internal/store"
	"guildgraph/pipeline"
)

type campaignRoutes struct {
	hub      *live.Hub
	store    *store.Store
	pipeline *pipeline.Pipeline
}

type campaignRequest struct {
	Name    string        `json:"name" maxLength:"64"`
	Size    int           `json:"size" minimum:"1" maximum:"10000" doc:"Those held out included."`
	By      game.PlanGoal `json:"by,omitempty" enum:"quit,lapse" default:"quit"`
	Holdout float64       `json:"holdout,omitempty" default:"0.3" doc:"The share of their guilds to hold out."`
	Days    int           `json:"days,omitempty" default:"28" doc:"How long outcomes count for."`
}

func (h *campaignRoutes) addTo(api *router) {
	register(api, route{id: "list-campaigns", path: "/v1/campaigns", tag: "Campaigns", needs: readsGraph,
		summary: "The campaigns"}, h.listCampaigns)
	register(api, route{id: "get-campaign", path: "/v1/campaigns/{name}", tag: "Campaigns", needs: readsGraph,
		summary: "A campaign's result, pooled over the key's servers", errors: []int{http.StatusConflict}}, h.campaignResult)
	register(api, route{
		id: "create-campaign", method: http.MethodPost, path: underServer + "/campaigns", tag: "Campaigns", scope: game.WriteScope, needs: readsGraph,
		summary: "Make a campaign of the server's plan", status: http.StatusCreated,
	}, h.createCampaign)
	registerFormats[string](api, route{
		id: "export-campaign", path: underServer + "/campaigns/{id}/players", tag: "Campaigns", needs: readsGraph,
		summary: "A campaign's players to look after, as CSV", formats: []string{"text/csv"},
	}, h.exportCampaign)
}

func (h *campaignRoutes) createCampaign(ctx context.Context, in *struct {
	wire.ServerPath
	Body campaignRequest
}) (campaign.Overview, error) {
	snap, err := h.hub.Snapshot(in.Server)
	if err != nil {
		return campaign.Overview{}, err
	}
	asked := in.Body
	parts, err := h.pipeline.CreateCampaign(ctx, pipeline.CampaignPlan{
		Name: asked.Name, Size: asked.Size, Holdout: asked.Holdout, Days: asked.Days, ByLapse: asked.By == game.PlanByLapse,
		Seed: rand.Int64N(1 << 31), FromPlan: true,
	}, []game.Server{snap.Server})
	if err != nil {
		return campaign.Overview{}, err
	}
	h.hub.Refresh(ctx, in.Server)
	return campaign.Overviews(parts)[0], nil
}

func (h *campaignRoutes) exportCampaign(ctx context.Context, in *wire.IDPath) (*formatted, error) {
	if err := h.hub.Exists(in.Server); err != nil {
		return nil, err
	}
	parts, err := h.store.Outreach.Campaigns(ctx, in.ID)
	if parts = slices.DeleteFunc(parts, func(c game.Campaign) bool { return c.Server != in.Server }); err == nil && len(parts) == 0 {
		err = game.Errorf(game.ErrNotFound, "the server has no campaign %.200q", in.ID)
	}
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	out, err := table.New(&text, table.CSV, campaign.Columns)
	if err == nil {
		err = campaign.Write(out, parts, false)
	}
	return &formatted{"text/csv; charset=utf-8", text.Bytes()}, err
}

func (h *campaignRoutes) campaigns(ctx context.Context, name string) ([]game.Campaign, error) {
	parts, err := h.store.Outreach.Campaigns(ctx, name)
	return slices.DeleteFunc(parts, func(c game.Campaign) bool { return !keyCovers(ctx, c.Server) }), err
}

func (h *campaignRoutes) listCampaigns(ctx context.Context, _ *struct{}) (list[campaign.Overview], error) {
	parts, err := h.campaigns(ctx, "")
	return list[campaign.Overview]{campaign.Overviews(parts)}, err
}

func (h *campaignRoutes) campaignResult(ctx context.Context, in *struct {
	Name       string `path:"name"`
	Server     string `query:"server" doc:"Where campaigns of this name were created separately, picks the one on this server."`
	AllServers bool   `query:"all_servers" doc:"Pools them instead."`
}) (campaign.Findings, error) {
	parts, err := h.campaigns(ctx, in.Name)
	if err == nil {
		parts, err = campaign.Selector{Name: in.Name, Server: in.Server, AllServers: in.AllServers}.Select(parts)
	}
	if errors.Is(err, campaign.ErrAmbiguous) {
		err = huma.Error409Conflict(err.Error() + "; server=NAME picks one, and all_servers=true pools them")
	}
	if err != nil {
		return campaign.Findings{}, err
	}
	return campaign.Analyse(ctx, parts, h.store.Histories.FollowUp)
}
