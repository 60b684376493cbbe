package handlers

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/abtest/experiment"
	"guildgraph/internal/ingame"
	"guildgraph/internal/lists"
	"guildgraph/learn"
)

type adviceAnswer struct {
	wire.Provenance
	Player           *string     `json:"player"`
	Status           string      `json:"status" doc:"As for risk. Everyone gets guilds, whatever it is."`
	RecommendationID string      `json:"recommendation_id" doc:"Names this answer in feedback. It holds the player's id."`
	Experiment       *string     `json:"experiment"`
	Arm              *string     `json:"arm"`
	Model            *string     `json:"model" doc:"The model or rule behind the answer."`
	Fallback         *string     `json:"fallback" doc:"Why that is not the one asked for, if it is not."`
	Language         string      `json:"language,omitempty" doc:"With audience=player, the language of the reasons."`
	Recommended      []string    `json:"recommended" doc:"Guild ids, best first."`
	Guilds           []guildCard `json:"guilds" doc:"The same guilds, to show."`
}

type guildCard struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	Size int    `json:"size"`
	wire.Fit
}

type recruit struct {
	ID    string `json:"id"`
	Name  string `json:"name,omitempty"`
	Level any    `json:"level,omitempty"`
	Class string `json:"class,omitempty"`
	wire.Fit
}

type recruitsAnswer struct {
	wire.Provenance
	Guild    string    `json:"guild"`
	Language string    `json:"language,omitempty" doc:"With audience=player, the language of the reasons."`
	Items    []recruit `json:"items" doc:"Active players in no guild, best first. A guild that is dead, full or closed has none."`
}

type recruitsQuery struct {
	wire.IDPath
	wire.AudienceQuery
	Limit int `query:"limit" minimum:"1" maximum:"100" default:"10"`
}

type adviceQuery struct {
	wire.IDPath
	wire.AudienceQuery
	Limit   int    `query:"limit" minimum:"1" maximum:"100" doc:"By default, as many as the run stores."`
	Model   string `query:"model" doc:"default gives the plain order, which is not spread by room. Asking for a model takes the answer out of any experiment."`
	Lasting bool   `query:"lasting" doc:"Order by the chance of joining and then still playing."`
}

type recommendationRoutes struct {
	hub           *live.Hub
	languages     *ingame.Languages
	model         learn.Options
	experiments   config.Experiments
	rejectionDays int
}

func (h *recommendationRoutes) addTo(api *router) {
	register(api, route{
		id: "get-recommendations", path: underServer + "/players/{id}/recommendations", tag: "Recommendations",
		summary: "Guilds that would suit a player", shortcut: h.adviceShortcut,
	}, func(_ context.Context, in *adviceQuery) (*adviceAnswer, error) {
		snap, p, err := h.hub.Player(in.Server, in.ID)
		if err != nil {
			return nil, err
		}
		return h.advise(snap, game.GuildSearch{Player: p.ID, Limit: in.Limit, Model: in.Model, Lasting: in.Lasting}, in.AudienceQuery)
	})

	register(api, route{
		id: "recommend", method: http.MethodPost, path: underServer + "/recommendations", tag: "Recommendations",
		summary: "Guilds for any player, known or not",
	}, func(_ context.Context, in *struct {
		wire.ServerPath
		wire.AudienceQuery
		Body searchRequest
	}) (*adviceAnswer, error) {
		snap, err := h.hub.Snapshot(in.Server)
		if err != nil {
			return nil, err
		}
		search, err := in.Body.search(snap.Server.Rules)
		if err != nil {
			return nil, err
		}
		return h.advise(snap, search, wire.AudienceQuery{Audience: cmp.Or(in.Body.Audience, in.Audience), Language: cmp.Or(in.Body.Language, in.Language)})
	})

	register(api, route{
		id: "get-recruits", path: underServer + "/guilds/{id}/recruits", tag: "Recommendations", summary: "Players who would fit a guild",
	}, h.recruits)
}

// language returns the zero Language, which has no Wording, for the studio's own team.
func (h *recommendationRoutes) language(reader wire.AudienceQuery) (ingame.Language, error) {
	switch {
	case reader.Audience != "team":
		return h.languages.Nearest(reader.Language)
	case reader.Language != "":
		return ingame.Language{}, game.Errorf(game.ErrInvalid, "language needs audience=player: the team's reasons are in English only")
	}
	return ingame.Language{}, nil
}

// fitFor keeps the reasons' numbers from players, since they say more of other people than the sentences do.
func fitFor(language ingame.Language, r game.Recommendation) wire.Fit {
	fit := wire.FitOf(r)
	if language.Wording != nil {
		fit.ReasonValues, fit.ReasonEffects = []float64{}, []float64{}
	}
	return fit
}

func (h *recommendationRoutes) advise(snap *live.Snapshot, search game.GuildSearch, reader wire.AudienceQuery) (*adviceAnswer, error) {
	language, err := h.language(reader)
	if err != nil {
		return nil, err
	}
	search.Wording = language.Wording
	search.Exclude = append(search.Exclude, snap.Rejections.Guilds(search.Player, h.rejectionDays)...)
	server, ticket := snap.Server.Name, experiment.Ticket{Player: search.Player}
	if search.Model == "" && search.Player != "" && snap.Run != nil {
		var arm config.Arm
		ticket.Experiment, arm = experiment.Assign(h.experiments, server, search.Player)
		ticket.Arm, search.Model = arm.Name, arm.Model
	}
	advice, err := h.rankGuilds(snap, search)
	if err != nil {
		return nil, err
	}
	ticket.Model, ticket.Explored = advice.Model, advice.Explored
	ticket.List = lists.Map(advice.Guilds, func(r game.Recommendation) game.GuildHash { return game.HashGuild(r.Guild) })
	return &adviceAnswer{
		Provenance: wire.ProvenanceOf(snap), Player: wire.OrNull(search.Player), Status: wire.ScoresOf(snap, snap.Player(search.Player)).Status,
		RecommendationID: ticket.Issue(server), Experiment: wire.OrNull(ticket.Experiment), Arm: wire.OrNull(ticket.Arm),
		Model: wire.OrNull(advice.Model), Fallback: wire.OrNull(advice.Fallback), Language: language.Tag,
		Recommended: lists.Map(advice.Guilds, func(r game.Recommendation) string { return r.Guild }),
		Guilds: lists.Map(advice.Guilds, func(r game.Recommendation) guildCard {
			card := guildCard{ID: r.Guild, Fit: fitFor(language, r)}
			if g := snap.Guild(r.Guild); g != nil {
				card.Name, card.Size = g.Name, g.Size
			}
			return card
		}),
	}, nil
}

func (h *recommendationRoutes) recruits(_ context.Context, in *recruitsQuery) (*recruitsAnswer, error) {
	snap, g, err := h.hub.Guild(in.Server, in.ID)
	if err != nil {
		return nil, err
	}
	language, err := h.language(in.AudienceQuery)
	if err != nil {
		return nil, err
	}
	rejected := snap.Rejections.Players(g.ID, h.rejectionDays)
	found, err := h.rankRecruits(snap, game.RecruitSearch{Guild: g.ID, Limit: in.Limit, Exclude: rejected, Wording: language.Wording})
	return &recruitsAnswer{wire.ProvenanceOf(snap), g.ID, language.Tag, lists.Map(found, func(r game.Recruit) recruit {
		portrait := snap.Standing.Players[r.Player].Portrait
		return recruit{r.Player, portrait[game.AttrName], portrait.Typed()[game.AttrLevel], portrait[game.AttrClass], fitFor(language, r.Recommendation)}
	})}, err
}

func (h *recommendationRoutes) rankGuilds(snap *live.Snapshot, search game.GuildSearch) (game.Advice, error) {
	if snap.Run == nil {
		return snap.AdviseBeforeRun(search, h.model)
	}
	return snap.Advise(search)
}

func (h *recommendationRoutes) rankRecruits(snap *live.Snapshot, search game.RecruitSearch) ([]game.Recruit, error) {
	if snap.Run == nil {
		return snap.RecruitsBeforeRun(search, h.model)
	}
	return snap.Recruits(search)
}

// checkArms refuses at the start what would fail a share of the players later.
func checkArms(experiments config.Experiments) error {
	for _, e := range experiments {
		for _, arm := range e.Arms {
			if !e.Stopped && arm.Model != "" && !slices.Contains(learn.RecommendModels(), arm.Model) {
				return game.Errorf(game.ErrInvalid, "experiment %s, arm %s: there is no model %q; there are %s",
					e.Name, arm.Name, arm.Model, strings.Join(learn.RecommendModels(), ", "))
			}
		}
	}
	return nil
}

func (h *recommendationRoutes) adviceShortcut(snap *live.Snapshot, p *live.Player) (any, error) {
	return h.advise(snap, game.GuildSearch{Player: p.ID}, wire.AudienceQuery{})
}
