package handlers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/abtest/experiment"
	"guildgraph/internal/lists"
	"guildgraph/internal/store"
)

type feedbackEvent struct {
	RecommendationID string        `json:"recommendation_id" maxLength:"8192"`
	Event            game.Response `json:"event" enum:"shown,clicked,dismissed,applied,accepted,rejected" doc:"accepted and rejected imply applied. All imply shown."`
	Guild            string        `json:"guild,omitempty" maxLength:"4096" doc:"The guild that it is about. Needed for every event but shown."`
	At               time.Time     `json:"at,omitzero" doc:"When it happened; by default, now."`
}

const maxFeedbackEvents = 1000

// feedbackRequest is one event, or a list of them.
type feedbackRequest []json.RawMessage

// Schema documents the two shapes as an extension, which huma does not validate: of
// a oneOf it can only say that nothing matched. readEvent validates each event instead.
func (feedbackRequest) Schema(r huma.Registry) *huma.Schema {
	one := eventSchema(r)
	return &huma.Schema{Extensions: map[string]any{
		"oneOf": []*huma.Schema{one, {Type: huma.TypeArray, Items: one, MinItems: new(1), MaxItems: new(maxFeedbackEvents)}},
	}}
}

func eventSchema(r huma.Registry) *huma.Schema {
	return r.Schema(reflect.TypeFor[feedbackEvent](), true, "")
}

func (f *feedbackRequest) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("[")) {
		*f = feedbackRequest{bytes.Clone(text)}
		return nil
	}
	return json.Unmarshal(text, (*[]json.RawMessage)(f))
}

// readEvent names the field in its error.
func (h *experimentRoutes) readEvent(text json.RawMessage) (event feedbackEvent, err error) {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return event, err
	}
	registry, result := h.schemas, &huma.ValidateResult{}
	huma.Validate(registry, eventSchema(registry), huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, result)
	if len(result.Errors) > 0 {
		first, _ := errors.AsType[*huma.ErrorDetail](result.Errors[0]) // Validate adds no other type.
		return event, errors.New(strings.TrimPrefix(fmt.Sprintf("%.100s: %s", first.Location, first.Message), ": "))
	}
	err = json.Unmarshal(text, &event)
	return event, err
}

type feedbackAnswer struct {
	New      int `json:"new"`
	Repeated int `json:"repeated" doc:"Events that were stored already, or are about an erased player."`
}

type experimentOverview struct {
	Name    string        `json:"name"`
	Servers []string      `json:"servers" doc:"Empty for all."`
	Stopped bool          `json:"stopped"`
	Arms    []armOverview `json:"arms"`
}

type armOverview struct {
	Name   string  `json:"name"`
	Model  string  `json:"model"`
	Weight float64 `json:"weight"`
}

type namePath struct {
	Name string `path:"name"`
}

type experimentRoutes struct {
	hub        *live.Hub
	store      *store.Store
	configured config.Experiments
	schemas    huma.Registry
}

func (h *experimentRoutes) addTo(api *router) {
	register(api, route{
		id: "send-feedback", method: http.MethodPost, path: underServer + "/feedback", tag: "Experiments", scope: game.WriteScope, needs: readsGraph,
		summary: "Report the outcome of recommendations", details: "One event, or a list of up to 1,000. It is safe to repeat, and to send in any order.",
	}, h.takeFeedback)
	register(api, route{id: "list-experiments", path: "/v1/experiments", tag: "Experiments",
		summary: "The experiments in the settings"}, h.listExperiments)
	register(api, route{id: "get-experiment", path: "/v1/experiments/{name}", tag: "Experiments", needs: readsGraph,
		summary: "An experiment's result, pooled over the key's servers"}, h.experimentResult)
}

func (h *experimentRoutes) takeFeedback(ctx context.Context, in *struct {
	wire.ServerPath
	Body feedbackRequest
}) (feedbackAnswer, error) {
	if err := h.hub.Exists(in.Server); err != nil {
		return feedbackAnswer{}, err
	}
	if n := len(in.Body); n == 0 || n > maxFeedbackEvents {
		return feedbackAnswer{}, game.Errorf(game.ErrInvalid, "the body must be an event, or a list of 1 to %d events; it has %d", maxFeedbackEvents, n)
	}
	feedback, now := make([]game.Feedback, len(in.Body)), time.Now()
	for i, text := range in.Body {
		event, err := h.readEvent(text)
		if err == nil {
			feedback[i], err = event.read(in.Server, now)
		}
		if err != nil {
			return feedbackAnswer{}, game.Errorf(game.ErrInvalid, "event %d: %w; none of the events was stored", i+1, err)
		}
	}
	added, err := h.store.Outreach.AddFeedback(ctx, in.Server, feedback)
	if err == nil && slices.ContainsFunc(feedback, func(f game.Feedback) bool { return f.Event.Excludes() }) {
		h.hub.Refresh(ctx, in.Server)
	}
	return feedbackAnswer{New: added, Repeated: len(feedback) - added}, err
}

func (e feedbackEvent) read(server string, now time.Time) (game.Feedback, error) {
	ticket, ok := experiment.ReadTicket(server, e.RecommendationID)
	f := game.Feedback{
		Recommendation: e.RecommendationID, Event: e.Event, Guild: e.Guild, At: cmp.Or(e.At, now),
		Player: ticket.Player, Experiment: ticket.Experiment, Arm: ticket.Arm, Model: ticket.Model,
	}
	switch {
	case !ok:
		return f, errors.New("recommendation_id: it is not one that this server gave")
	case f.At.Year() < 1970 || f.At.After(now.Add(24*time.Hour)):
		return f, errors.New("at: the time is before 1970, or in the future")
	case e.Event == game.Shown:
		f.Guild = "" // An answer is shown as a whole.
	case e.Guild == "":
		return f, fmt.Errorf("guild: %s needs a guild", e.Event)
	}
	return f, nil
}

// experiments returns those that touch the caller's servers, and names no others.
func (h *experimentRoutes) experiments(ctx context.Context) (seen config.Experiments) {
	for _, e := range h.configured {
		everywhere := len(e.Servers) == 0
		e.Servers = slices.DeleteFunc(slices.Clone(e.Servers), func(server string) bool { return !keyCovers(ctx, server) })
		if everywhere || len(e.Servers) > 0 {
			seen = append(seen, e)
		}
	}
	return seen
}

func (h *experimentRoutes) listExperiments(ctx context.Context, _ *struct{}) (list[experimentOverview], error) {
	return list[experimentOverview]{lists.Map(h.experiments(ctx), func(e config.Experiment) experimentOverview {
		return experimentOverview{e.Name, wire.OrEmpty(e.Servers), e.Stopped, lists.Map(e.Arms, func(a config.Arm) armOverview {
			return armOverview{a.Name, cmp.Or(a.Model, game.DefaultModel), cmp.Or(a.Weight, 1)}
		})}
	})}, nil
}

func (h *experimentRoutes) experimentResult(ctx context.Context, in *namePath) (experiment.Outcome, error) {
	all := h.experiments(ctx)
	i := slices.IndexFunc(all, func(e config.Experiment) bool { return e.Name == in.Name })
	if i < 0 {
		return experiment.Outcome{}, game.Errorf(game.ErrNotFound, "the settings have no experiment %.200q", in.Name)
	}
	feedback, err := h.store.Outreach.Feedback(ctx, in.Name)
	if err != nil {
		return experiment.Outcome{}, err
	}
	maps.DeleteFunc(feedback, func(server string, _ []game.Feedback) bool { return !keyCovers(ctx, server) })
	return experiment.Analyse(ctx, all[i], feedback, h.store.Histories.FollowUp)
}
