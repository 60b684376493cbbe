package handlers

import (
	"context"
	"time"

	"guildgraph/internal/scores"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
)

type serverOverview struct {
	Server           string     `json:"server"`
	CompleteUntil    *time.Time `json:"complete_until" doc:"Where its logs are complete."`
	Revision         int64      `json:"revision" doc:"Goes up with each sync that changes anything."`
	OutreachRevision int64      `json:"outreach_revision" doc:"Changes with each mark and campaign."`
	Syncing          bool       `json:"syncing"`
	Trouble          string     `json:"trouble,omitempty" doc:"Present if its newest state cannot be loaded, and an older one is served."`
	Players          int        `json:"players"`
	Guilds           int        `json:"guilds" doc:"Those with a member."`
	wire.Provenance
	RunCreatedAt  *time.Time         `json:"run_created_at"`
	ActivePlayers *int               `json:"active_players"`
	ActiveMembers *int               `json:"active_members"`
	ExpectedQuits *float64           `json:"expected_quits" doc:"In the 7 days after the cutoff."`
	Stages        map[game.Stage]int `json:"stages" doc:"How many players are in each stage. Null if the run cannot tell."`
	LapseFromDay  *int               `json:"lapse_from_day" doc:"The first of the 14 days that the run's lapse_risk is about: 8, or 1 in a run of release 1 or 2."`
	Warnings      []string           `json:"warnings" doc:"The run's, but for those about other servers."`
	Settings      game.Rules         `json:"settings"`
}

func overviewOf(snap *live.Snapshot) serverOverview {
	server := snap.Server
	o := serverOverview{
		Server: server.Name, CompleteUntil: wire.TimeOrNull(server.CompleteUntil), Revision: server.Revision, Syncing: server.Syncing,
		OutreachRevision: server.OutreachRevision,
		Players:          len(snap.Players()), Provenance: wire.ProvenanceOf(snap), Warnings: []string{}, Settings: server.Rules,
	}
	if snap.Stale {
		o.Trouble = "its newest state cannot be loaded; the service's log says why"
	}
	var quits float64
	quitsKnown := true
	for _, g := range snap.Guilds() {
		o.Guilds += min(g.Size, 1)
		if g.Score != nil {
			quits += g.Score.ExpectedQuits
			quitsKnown = quitsKnown && scores.ExpectedQuits.Number(g.Score) != nil
		}
	}
	if run := snap.Run; run != nil {
		o.RunCreatedAt, o.Warnings = &run.CreatedAt, wire.OrEmpty(run.Quality.WithoutOtherServers().Warnings)
		o.ActivePlayers, o.ActiveMembers = &run.Quality.ActivePlayers, &run.Quality.ActiveMembers
		o.Stages, o.LapseFromDay = run.Quality.Stages, new(max(1, run.Quality.LapseFromDay))
		if quitsKnown {
			o.ExpectedQuits = &quits
		}
	}
	return o
}

// list is a list that is short enough to have no pages.
type list[T any] struct {
	Items []T `json:"items"`
}

type serverRoutes struct {
	hub *live.Hub
}

func (h *serverRoutes) addTo(api *router) {
	register(api, route{
		id: "list-servers", path: "/v1/servers", tag: "Servers", summary: "The servers that the key is valid for",
	}, func(ctx context.Context, _ *struct{}) (list[serverOverview], error) {
		servers := list[serverOverview]{Items: []serverOverview{}}
		if !h.hub.Ready() {
			return servers, live.ErrNotLoaded
		}
		for _, status := range h.hub.Statuses() {
			if status.Snapshot != nil && keyCovers(ctx, status.Name) {
				servers.Items = append(servers.Items, overviewOf(status.Snapshot))
			}
		}
		return servers, nil
	})

	register(api, route{
		id: "get-server", path: underServer, tag: "Servers", summary: "A server: how fresh its data is, and its run",
	}, func(_ context.Context, in *wire.ServerPath) (serverOverview, error) {
		snap, err := h.hub.Snapshot(in.Server)
		if err != nil {
			return serverOverview{}, err
		}
		return overviewOf(snap), nil
	})
}
