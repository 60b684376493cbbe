package handlers

import (
	"cmp"
	"context"
	"net/http"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/store"
	"guildgraph/internal/store/outreach"
	"guildgraph/pipeline"
)

type markRequest struct {
	State game.MarkState `json:"state" enum:"contacted,snoozed"`
	Note  string         `json:"note,omitempty" maxLength:"1000"`
	By    string         `json:"by,omitempty" maxLength:"100" doc:"Who makes it. By default, the key's name."`
	Days  *int           `json:"days,omitempty" minimum:"1" maximum:"366" doc:"How long it lasts. By default 7 if snoozed, and 30 if contacted."`
}

type markEdit struct {
	State game.MarkState `json:"state,omitempty" enum:"contacted,snoozed"`
	Note  *string        `json:"note,omitempty" maxLength:"1000"`
	By    string         `json:"by,omitempty" maxLength:"100" doc:"Who wrote a changed note. By default, the author stays."`
	Days  int            `json:"days,omitempty" minimum:"1" maximum:"366" doc:"How long it lasts from now. By default its end stays."`
}

type markCleared struct {
	Found bool `json:"found" doc:"Whether there was a mark."`
}

type markRoutes struct {
	hub      *live.Hub
	store    *store.Store
	pipeline *pipeline.Pipeline
}

func (h *markRoutes) addTo(api *router) {
	register(api, route{
		id: "list-marks", path: underServer + "/marks", tag: "Marks", needs: readsGraph, summary: "The marks in force, newest first",
	}, func(ctx context.Context, in *wire.ServerPath) (list[game.Mark], error) {
		if err := h.hub.Exists(in.Server); err != nil {
			return list[game.Mark]{}, err
		}
		marks, err := h.pipeline.Marks(ctx, in.Server)
		return list[game.Mark]{marks}, err
	})
	h.addSubject(api, "player", func(id string) (player, incident string) { return id, "" })
	h.addSubject(api, "incident", func(id string) (player, incident string) { return "", id })
}

// addSubject adds the routes that set and clear the marks of one kind of subject.
func (h *markRoutes) addSubject(api *router, kind string, subject func(id string) (player, incident string)) {
	path := underServer + "/" + kind + "s/{id}/mark"
	badBodies := []int{http.StatusBadRequest, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType}
	register(api, route{
		id: "edit-" + kind + "-mark", method: http.MethodPatch, path: path, tag: "Marks", scope: game.WriteScope, needs: readsGraph,
		summary: "Change a part of the " + kind + "'s mark", details: "What the body leaves out stays as it is.", errors: badBodies,
	}, func(ctx context.Context, in *struct {
		wire.IDPath
		Body markEdit
	}) (pipeline.Marked, error) {
		if err := h.hub.Exists(in.Server); err != nil {
			return pipeline.Marked{}, err
		}
		edit := pipeline.MarkEdit{Server: in.Server, State: in.Body.State, Note: in.Body.Note, By: in.Body.By, Days: in.Body.Days}
		edit.Player, edit.Incident = subject(in.ID)
		marked, err := h.pipeline.EditMark(ctx, edit)
		if err == nil {
			h.hub.Marked(ctx, in.Server, outreach.MarkChange{Mark: marked.Mark, From: marked.From, To: marked.To})
		}
		return marked, err
	})
	register(api, route{
		id: "mark-" + kind, method: http.MethodPut, path: path, tag: "Marks", scope: game.WriteScope, needs: readsGraph,
		summary: "Mark the " + kind + " as contacted or snoozed", details: "It replaces any earlier mark, and keeps that one's note.", errors: badBodies,
	}, func(ctx context.Context, in *struct {
		wire.IDPath
		Body markRequest
	}) (pipeline.Marked, error) {
		if err := h.hub.Exists(in.Server); err != nil {
			return pipeline.Marked{}, err
		}
		request := pipeline.MarkRequest{Server: in.Server, State: in.Body.State, Note: in.Body.Note, By: in.Body.By}
		request.Player, request.Incident = subject(in.ID)
		if in.Body.Days != nil {
			request.Days = *in.Body.Days
		}
		if key := callerOf(ctx).key; key != nil {
			request.By = cmp.Or(request.By, key.Name)
		}
		marked, err := h.pipeline.Mark(ctx, request)
		if err == nil {
			h.hub.Marked(ctx, in.Server, outreach.MarkChange{Mark: marked.Mark, From: marked.From, To: marked.To})
		}
		return marked, err
	})

	register(api, route{
		id: "unmark-" + kind, method: http.MethodDelete, path: path, tag: "Marks", scope: game.WriteScope, needs: readsGraph,
		summary: "Clear the " + kind + "'s mark", details: "It is safe to repeat.",
	}, func(ctx context.Context, in *wire.IDPath) (markCleared, error) {
		if err := h.hub.Exists(in.Server); err != nil {
			return markCleared{}, err
		}
		player, incident := subject(in.ID)
		found, err := h.store.Outreach.ClearMark(ctx, in.Server, player, incident)
		if err == nil {
			h.hub.Refresh(ctx, in.Server)
		}
		return markCleared{found}, err
	})
}
