package handlers

import (
	"context"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/pipeline"
)

// optional is a query parameter whose default comes from the settings.
type optional[T any] struct {
	value T
	given bool
}

type analysisCall struct {
	wire.IDPath
	Day        string            `query:"day" format:"date" doc:"The last day that counts. By default, the last of the logs."`
	Theta      optional[float64] `query:"theta" doc:"The share of a summarised weight that one day replaces. By default, model.theta."`
	Alpha      optional[float64] `query:"alpha" doc:"How quickly, per day, an earlier quit's share of blame falls. By default, model.blame.alpha."`
	WindowDays optional[int]     `query:"window_days" doc:"How long after a quit another may follow it. By default, model.blame.window_days."`
}

type analysisRoutes struct {
	hub      *live.Hub
	pipeline *pipeline.Pipeline
}

func (h *analysisRoutes) addTo(api *router) {
	register(api, route{
		id: "analyze-guild", path: underServer + "/guilds/{id}/analysis", tag: "Guilds", needs: readsGraph,
		summary: "A guild's clustering, weighted degrees, blame, cliques and bridges", details: "It is computed from the graph on request, and needs no run.",
	}, h.analyzeGuild)
}

func (h *analysisRoutes) analyzeGuild(ctx context.Context, in *analysisCall) (*game.Analysis, error) {
	_, g, err := h.hub.Guild(in.Server, in.ID)
	if err != nil {
		return nil, err
	}
	request := pipeline.AnalyzeRequest{Server: in.Server, Guild: g.ID, Theta: in.Theta.orNil(), Alpha: in.Alpha.orNil(), WindowDays: in.WindowDays.orNil()}
	if in.Day != "" {
		day, err := game.ParseDay(in.Day)
		if err != nil {
			return nil, game.Errorf(game.ErrInvalid, "day: %w", err)
		}
		request.Day = &day
	}
	return h.pipeline.Analyze(ctx, request)
}

func (o *optional[T]) orNil() *T {
	if !o.given {
		return nil
	}
	return &o.value
}

// Schema, Receiver and OnParamSet make it a parameter of type T to huma.
func (optional[T]) Schema(r huma.Registry) *huma.Schema {
	return huma.SchemaFromType(r, reflect.TypeFor[T]())
}

func (o *optional[T]) Receiver() reflect.Value { return reflect.ValueOf(&o.value).Elem() }

func (o *optional[T]) OnParamSet(given bool, _ any) { o.given = given }
