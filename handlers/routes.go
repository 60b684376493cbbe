package handlers

import (
	"guildgraph/handlers/internal/intake"
	"guildgraph/internal/ingame"
	"guildgraph/internal/store"
	"guildgraph/pipeline"
)

// underServer starts the path of a route about one server.
const underServer = "/v1/servers/{server}"

// addRoutes gives each group of routes what it needs. An API route is added with register.
// One that is added to the engine directly, as the dashboard's files are, needs no key.
func addRoutes(api *router, p *pipeline.Pipeline, languages *ingame.Languages, metrics *metrics, jobs *jobRunner) {
	hub, settings, stored := api.hub, p.Config.Serve, store.Of(p.Store)
	(&statusRoutes{hub: hub, guard: api.guard, metrics: metrics}).addTo(api)
	(&serverRoutes{hub: hub}).addTo(api)
	(&checkRoutes{hub: hub, pipeline: p}).addTo(api)
	(&briefRoutes{hub: hub, pipeline: p}).addTo(api)
	(&playerRoutes{hub: hub}).addTo(api)
	(&erasureRoutes{hub: hub, pipeline: p, erasures: intake.New(erasureLimits)}).addTo(api)
	(&riskRoutes{hub: hub}).addTo(api)
	(&cascadeRoutes{hub: hub}).addTo(api)
	(&recommendationRoutes{hub: hub, languages: languages, model: p.Model, experiments: p.Config.Experiments, rejectionDays: settings.RejectionDays}).addTo(api)
	(&guildRoutes{hub: hub}).addTo(api)
	(&graphRoutes{hub: hub, store: stored}).addTo(api)
	(&scoreHistoryRoutes{hub: hub, store: stored}).addTo(api)
	(&analysisRoutes{hub: hub, pipeline: p}).addTo(api)
	(&runRoutes{hub: hub, store: stored, pipeline: p, jobs: jobs}).addTo(api)
	(&logRoutes{hub: hub, pipeline: p, settings: settings, uploads: intake.New(uploadLimits(settings))}).addTo(api)
	(&experimentRoutes{hub: hub, store: stored, configured: p.Config.Experiments, schemas: api.schemas()}).addTo(api)
	(&planRoutes{hub: hub}).addTo(api)
	(&impactRoutes{hub: hub, pipeline: p}).addTo(api)
	(&campaignRoutes{hub: hub, store: stored, pipeline: p}).addTo(api)
	(&markRoutes{hub: hub, store: stored, pipeline: p}).addTo(api)
	(&queryRoutes{hub: hub, store: stored}).addTo(api)
	addDashboard(api.engine)
}
