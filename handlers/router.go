package handlers

import (
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"guildgraph/config"
	"guildgraph/handlers/internal/live"
)

// maxQueries bounds concurrent graph queries, to leave room in the driver's pool for the hub and for runs.
const maxQueries = 32

// router applies what all routes share: the key check, timeouts, the limit on queries and the form of errors.
type router struct {
	engine   *gin.Engine
	huma     huma.API
	guard    *guard
	hub      *live.Hub
	settings config.Serve
	log      *slog.Logger
	queries  chan struct{}
}

func init() {
	gin.SetMode(gin.ReleaseMode)
	huma.DefaultArrayNullable = false // An empty list is [], never null.
}

func newRouter(hub *live.Hub, settings config.Serve, guard *guard, observer *observer) *router {
	engine := gin.New()
	// Ids may hold anything, so %2F must not split a path. Gin's own unescaping turns + into a space.
	engine.UseRawPath, engine.UnescapePathValues = true, false
	engine.RedirectTrailingSlash, engine.HandleMethodNotAllowed = false, true
	engine.Use(observer.observe, unescapeParams)
	engine.NoRoute(func(c *gin.Context) {
		refuse(c, http.StatusNotFound, "there is no such route; /openapi.json lists them, and a slash within an id is written %2F")
	})
	engine.NoMethod(func(c *gin.Context) {
		refuse(c, http.StatusMethodNotAllowed, "this route takes only "+c.Writer.Header().Get("Allow"))
	})
	return &router{
		engine: engine, huma: humagin.New(engine, apiConfig()), guard: guard, hub: hub, settings: settings, log: observer.log,
		queries: make(chan struct{}, maxQueries),
	}
}

func apiConfig() huma.Config {
	c := huma.DefaultConfig("guildgraph", "1")
	// No $schema links in answers, and no page that loads scripts from the internet.
	c.CreateHooks, c.SchemasPath, c.DocsPath = nil, "", ""
	c.Transformers = []huma.Transformer{redactValues}
	format := huma.Format{Marshal: writeJSON, Unmarshal: json.Unmarshal}
	c.Formats = map[string]huma.Format{"application/json": format, "json": format}
	c.Info.Description = "Who is about to quit their guild, how many will follow them out, and which guild would suit a player."
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{keyScheme: {
		Type: "http", Scheme: "bearer", Description: "A key from `guildgraph keys create`. None is needed until the first is made.",
	}}
	return c
}

func (api *router) schemas() huma.Registry { return api.huma.OpenAPI().Components.Schemas }
