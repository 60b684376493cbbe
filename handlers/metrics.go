package handlers

import (
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"guildgraph/handlers/internal/live"
	"guildgraph/internal/estimate"
	"guildgraph/internal/failures"
	"guildgraph/pipeline"
)

type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	series   sync.Map // seriesKey to routeSeries: cached because labels are slow to look up.
}

type seriesKey struct {
	method, route string
	status        int
}

type routeSeries struct {
	requests prometheus.Counter
	seconds  prometheus.Observer
}

// liveHeap shows a leak, which the process's size may hide, and whether a replaced run has been collected yet.
var liveHeap = collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/(heap/live:bytes|cycles/forced:gc-cycles)$`)}

func newMetrics(hub *live.Hub, p *pipeline.Pipeline, dispatcher *pipeline.Dispatcher) *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "guildgraph_http_requests_total", Help: "Requests answered.",
		}, []string{"method", "route", "status"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "guildgraph_http_request_duration_seconds", Help: "Time taken to answer.",
			Buckets: []float64{.0001, .0005, .001, .005, .025, .1, .5, 2.5, 10, 60},
		}, []string{"method", "route"}),
	}
	m.registry.MustRegister(m.requests, m.seconds, hubCollector{hub}, webhookCollector{dispatcher}, failureCollector{}, &feedCollector{hub: hub, pipeline: p},
		collectors.NewGoCollector(collectors.WithGoCollectorRuntimeMetrics(liveHeap)),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

func (m *metrics) count(method, route string, status int, took time.Duration) {
	if route == "" {
		method, route = "other", "none" // Callers must not be able to create label values.
	}
	key := seriesKey{method, route, status}
	t, ok := m.series.Load(key)
	if !ok {
		t, _ = m.series.LoadOrStore(key, routeSeries{
			m.requests.WithLabelValues(method, route, strconv.Itoa(status)), m.seconds.WithLabelValues(method, route),
		})
	}
	t.(routeSeries).requests.Inc()
	t.(routeSeries).seconds.Observe(took.Seconds())
}

func gaugeOf(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("guildgraph_"+name, help, labels, nil)
}

var (
	neo4jUp      = gaugeOf("neo4j_up", "1 if the main Neo4j answers.")
	databaseUp   = gaugeOf("database_up", "1 if the database that holds a server answers.", "server")
	loaded       = gaugeOf("server_loaded", "1 once a server is in memory, and its scores can be served.", "server")
	loadFailing  = gaugeOf("load_failing", "1 if a server's newest state cannot be loaded. An older one is served, if there is one.", "server")
	dataAge      = gaugeOf("data_age_seconds", "Time since the end of a server's complete logs.", "server")
	runAge       = gaugeOf("run_age_seconds", "Time since the run being served was made.", "server")
	cutoffAge    = gaugeOf("run_cutoff_age_seconds", "Time since the cutoff of the run being served.", "server")
	scored       = gaugeOf("scored_players", "Players whom the run scored.", "server")
	modelQuality = gaugeOf("model_quality", "A metric on held-out weeks, of the model or of its simple rule.", "server", "output", "metric", "of")
	fallback     = gaugeOf("model_fallback", "1 if a rule stands in for the model.", "server", "output")
)

// hubCollector reads the gauges off the hub at each scrape.
type hubCollector struct{ hub *live.Hub }

// Describe sends nothing, since servers come and go.
func (hubCollector) Describe(chan<- *prometheus.Desc) {}

func (f hubCollector) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	gauge(neo4jUp, estimate.One(f.hub.MainConnection().Up()))
	for _, status := range f.hub.Statuses() {
		name, snap := status.Name, status.Snapshot
		gauge(databaseUp, estimate.One(status.DatabaseUp), name)
		gauge(loaded, estimate.One(snap != nil), name)
		gauge(loadFailing, estimate.One(status.LoadFailing), name)
		if snap == nil {
			continue
		}
		if until := snap.Server.CompleteUntil; !until.IsZero() {
			gauge(dataAge, time.Since(until).Seconds(), name)
		}
		if snap.Run == nil {
			continue
		}
		gauge(runAge, time.Since(snap.Run.CreatedAt).Seconds(), name)
		gauge(cutoffAge, time.Since(snap.Run.Cutoff).Seconds(), name)
		gauge(scored, float64(len(snap.Run.Results.Players)), name)
		for _, model := range snap.Run.Quality.Models {
			gauge(fallback, estimate.One(model.Fallback != ""), name, model.Output)
			for _, c := range model.Metrics {
				gauge(modelQuality, c.Model, name, model.Output, c.Metric, "model")
				gauge(modelQuality, c.Rule, name, model.Output, c.Metric, "rule")
			}
		}
	}
}

var failuresTotal = prometheus.NewDesc("guildgraph_failures_total", "Failures of background work, and fallbacks. The log has each one's cause.", []string{"kind"}, nil)

// failureCollector exports the process's counts of failures.
type failureCollector struct{}

func (failureCollector) Describe(out chan<- *prometheus.Desc) { out <- failuresTotal }

func (failureCollector) Collect(out chan<- prometheus.Metric) {
	for kind, count := range failures.Counts() {
		out <- prometheus.MustNewConstMetric(failuresTotal, prometheus.CounterValue, float64(count), kind)
	}
}
