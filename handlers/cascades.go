package handlers

import (
	"cmp"
	"context"
	"net/http"

	"guildgraph/internal/scores"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/lists"
)

type cascadeAnswer struct {
	wire.Provenance
	Leaving           []wire.Person `json:"leaving" doc:"Only those count whose status is scored and who have not moved."`
	ExpectedFollowers *float64      `json:"expected_followers"`
	ExpectedLoss      *float64      `json:"expected_loss" doc:"The value of those who leave, and of those expected to follow."`
	Followers         []follower    `json:"followers" doc:"Likeliest first. The two sums cover all of them, whatever the limit."`
	wire.Unknown
}

type follower struct {
	wire.Person
	Probability float64 `json:"probability"`
	Inferred    bool    `json:"inferred" doc:"They are an inferred companion: no tie or interaction was observed."`
}

type whatIfRequest struct {
	Players []string `json:"players" minItems:"1" maxItems:"2000"`
	Limit   int      `json:"limit,omitempty" minimum:"1" maximum:"1000" default:"100" doc:"How many followers to list."`
}

type cascadeRoutes struct {
	hub *live.Hub
}

func (h *cascadeRoutes) addTo(api *router) {
	register(api, route{
		id: "get-cascade", path: underServer + "/players/{id}/cascade", tag: "Risk", summary: "Who would follow a player out",
	}, func(_ context.Context, in *struct {
		wire.IDPath
		Limit int `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	}) (*cascadeAnswer, error) {
		snap, p, err := h.hub.Player(in.Server, in.ID)
		if err != nil {
			return nil, err
		}
		return cascadeOf(snap, []string{p.ID}, in.Limit)
	})

	register(api, route{
		id: "what-if", method: http.MethodPost, path: underServer + "/what-if", tag: "Risk", summary: "The cascade if these players left",
	}, func(_ context.Context, in *struct {
		wire.ServerPath
		Body whatIfRequest
	}) (*cascadeAnswer, error) {
		snap, err := h.hub.Snapshot(in.Server)
		if err != nil {
			return nil, err
		}
		return cascadeOf(snap, in.Body.Players, in.Body.Limit)
	})
}

func cascadeOf(snap *live.Snapshot, players []string, limit int) (*cascadeAnswer, error) {
	c, err := snap.Cascade(players)
	answer := &cascadeAnswer{
		Provenance: wire.ProvenanceOf(snap), ExpectedFollowers: &c.ExpectedFollowers, ExpectedLoss: &c.ExpectedLoss, Unknown: wire.UnknownOf(nil),
		Leaving: lists.Map(players, func(id string) wire.Person { return wire.PersonOf(snap, id) }),
		Followers: lists.Map(c.Followers[:min(limit, len(c.Followers))], func(f game.Follower) follower {
			return follower{wire.PersonOf(snap, f.Player), f.Probability, f.Inferred}
		}),
	}
	if reason := whyDamageIsUnknown(snap, players); reason != "" {
		answer.ExpectedFollowers, answer.ExpectedLoss, answer.Followers = nil, nil, []follower{}
		answer.Unknown = wire.UnknownOf(map[string]string{"expected_followers": reason, "expected_loss": reason})
	}
	return answer, err
}

// whyDamageIsUnknown returns a reason if the damage of some of the players is unknown, and that of none is known.
func whyDamageIsUnknown(snap *live.Snapshot, players []string) (reason string) {
	for _, id := range players {
		p := snap.Player(id)
		if p == nil || p.Current == nil {
			continue
		}
		if scores.DamageIfQuit.Number(p.Current) != nil {
			return ""
		}
		reason = cmp.Or(reason, p.Current.Unknown[scores.DamageIfQuit.Name])
	}
	return reason
}
