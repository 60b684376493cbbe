package handlers

import (
	"context"
	"net/http"
	"strconv"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/store"
	"guildgraph/pipeline"
)

type runsAnswer struct {
	wire.Page[game.Run]
	Job *game.Job `json:"job,omitempty" doc:"The last run that was requested over HTTP, from any replica."`
}

type runRequest struct {
	Cutoff string `json:"cutoff,omitempty" format:"date" doc:"The first day that the run may not see. By default it sees all that is complete."`
	Force  bool   `json:"force,omitempty" doc:"Publish even if the last day looks wrong."`
}

var newestRuns = wire.Order[game.Run]{Name: "runs", Key: func(r game.Run) wire.SortKey {
	number, _ := strconv.ParseFloat(r.ID, 64) // Ids count up from 1.
	return wire.SortKey{Value: number, ID: r.ID}
}}

func runForJSON(ctx context.Context, run game.Run) game.Run {
	if keyIsLimited(ctx) {
		run.Quality = run.Quality.WithoutOtherServers()
	}
	run.Quality.Models = wire.OrEmpty(run.Quality.Models)
	if len(run.Settings) == 0 {
		run.Settings = []byte("{}")
	}
	return run
}

type runRoutes struct {
	hub      *live.Hub
	store    *store.Store
	pipeline *pipeline.Pipeline
	jobs     *jobRunner
}

func (h *runRoutes) addTo(api *router) {
	register(api, route{
		id: "list-runs", path: underServer + "/runs", tag: "Runs", needs: readsGraph,
		summary: "The stored runs with their quality, newest first", errors: []int{http.StatusConflict},
	}, h.listRuns)

	register(api, route{
		id: "get-run", path: underServer + "/runs/{id}", tag: "Runs", needs: readsGraph, summary: "A run and its quality",
	}, func(ctx context.Context, in *wire.IDPath) (game.Run, error) {
		if err := h.hub.Exists(in.Server); err != nil {
			return game.Run{}, err
		}
		run, err := h.store.Runs.Get(ctx, in.Server, in.ID)
		return runForJSON(ctx, run), err
	})

	register(api, route{
		id: "start-run", method: http.MethodPost, path: underServer + "/runs", tag: "Runs", scope: game.AdminScope, needs: readsGraph,
		summary: "Start a run", details: "It goes on after the answer; `job` in the list of runs tells how it ends. " +
			"Asking again for the run that is under way starts no second one.",
		status: http.StatusAccepted, errors: []int{http.StatusConflict},
	}, h.startRun)
}

func (h *runRoutes) listRuns(ctx context.Context, in *struct {
	wire.ServerPath
	wire.Paged
}) (*runsAnswer, error) {
	if err := h.hub.Exists(in.Server); err != nil {
		return nil, err
	}
	// The job is read first, so that if it is done, the list has its run.
	job, err := h.store.Jobs.Last(ctx, in.Server)
	if err != nil {
		return nil, err
	}
	snap, err := h.hub.Snapshot(in.Server)
	if err != nil {
		snap = &live.Snapshot{Index: &live.Index{}} // The runs are listed even if none can be loaded.
	}
	runs, err := h.store.Runs.List(ctx, in.Server)
	if err != nil {
		return nil, err
	}
	shown, err := wire.PageOf(snap, in.Paged, newestRuns, runs, nil, func(run game.Run) game.Run { return runForJSON(ctx, run) })
	return &runsAnswer{shown, job}, err
}

func (h *runRoutes) startRun(ctx context.Context, in *struct {
	wire.ServerPath
	Body *runRequest
}) (*game.Job, error) {
	if err := h.hub.Exists(in.Server); err != nil {
		return nil, err
	}
	var asked runRequest
	if in.Body != nil {
		asked = *in.Body
	}
	request := pipeline.RunRequest{Server: in.Server, Force: asked.Force}
	if asked.Cutoff != "" {
		day, err := game.ParseDay(asked.Cutoff)
		if err != nil {
			return nil, game.Errorf(game.ErrInvalid, "cutoff: %w", err)
		}
		request.Cutoff = &day
	}
	return h.jobs.start(ctx, in.Server, asked, func(ctx context.Context) (game.Run, error) {
		defer h.hub.Refresh(ctx, request.Server)
		return h.pipeline.Run(ctx, request)
	})
}
