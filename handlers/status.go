package handlers

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
)

type health struct {
	Status string `json:"status" enum:"ok"`
	Neo4j  string `json:"neo4j" enum:"up,down"`
	// The dashboard reads this to decide whether to ask for a key.
	KeyRequired bool `json:"key_required"`
}

type statusRoutes struct {
	hub     *live.Hub
	guard   *guard
	metrics *metrics
}

func (h *statusRoutes) addTo(api *router) {
	h.healthRoute(api, huma.Operation{OperationID: "health", Path: "/healthz", Summary: "Whether the process is alive"}, func() error { return nil })
	h.healthRoute(api, huma.Operation{
		OperationID: "readiness", Path: "/readyz", Summary: "Whether scores can be served",
		Description: "Ready once the published runs are in memory. It stays so while Neo4j is down, since scores keep coming.",
		Errors:      []int{http.StatusServiceUnavailable},
	}, func() error {
		if !h.hub.Ready() {
			return huma.Error503ServiceUnavailable("the published runs are still being loaded")
		}
		return nil
	})

	scrape := promhttp.HandlerFor(h.metrics.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
	api.engine.GET("/metrics", func(c *gin.Context) {
		if key, ok := h.guard.authorize(c, game.ReadScope); ok && key != nil && len(key.Servers) > 0 {
			refuse(c, http.StatusForbidden, "/metrics needs a key that is valid for all servers")
		} else if ok {
			scrape.ServeHTTP(c.Writer, c.Request)
		}
	})
}

// healthRoute adds a route that needs no key. It also answers HEAD, which uptime monitors send.
func (h *statusRoutes) healthRoute(api *router, op huma.Operation, check func() error) {
	type answer struct{ Body health }
	handle := func(context.Context, *struct{}) (*answer, error) { return &answer{h.health()}, check() }
	op.Method, op.Tags = http.MethodGet, []string{"Service"}
	huma.Register(api.huma, op, handle)
	op.Method, op.Hidden = http.MethodHead, true
	huma.Register(api.huma, op, handle)
}

func (h *statusRoutes) health() health {
	answer := health{Status: "ok", Neo4j: "down", KeyRequired: !h.guard.open()}
	if h.hub.MainConnection().Up() {
		answer.Neo4j = "up"
	}
	return answer
}
