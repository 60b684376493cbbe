package handlers

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"guildgraph/game"
	"guildgraph/internal/abtest/campaign"
	"guildgraph/internal/store"
)

type campaignRoutes struct {
	store *store.Store
}

func (h *campaignRoutes) addTo(api *router) {
	register(api, route{id: "list-campaigns", path: "/v1/campaigns", tag: "Campaigns", needs: readsGraph,
		summary: "The campaigns"}, h.listCampaigns)
	register(api, route{id: "get-campaign", path: "/v1/campaigns/{name}", tag: "Campaigns", needs: readsGraph,
		summary: "A campaign's result, pooled over the key's servers", errors: []int{http.StatusConflict}}, h.campaignResult)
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
