package handlers

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/estimate"
	"guildgraph/pipeline"
)

const (
	// A scrape judges a server's feeds again at most this often, since that reads weeks of its rows.
	recheckInterval = 5 * time.Minute
	// recheckTimeout keeps a scrape within Prometheus's usual limit. The servers that it did not reach come first in the next.
	recheckTimeout = 5 * time.Second
)

var feedFailing = gaugeOf("feed_failing", "1 if a kind of log is late, or unlike its usual rows.", "server", "kind")

type checkRoutes struct {
	hub      *live.Hub
	pipeline *pipeline.Pipeline
}

func (h *checkRoutes) addTo(api *router) {
	register(api, route{
		id: "get-checks", path: underServer + "/checks", tag: "Servers", needs: readsGraph,
		summary: "The state of each kind of log, and the scores that the logs support",
	}, func(ctx context.Context, in *wire.ServerPath) (game.Checks, error) {
		if err := h.hub.Exists(in.Server); err != nil {
			return game.Checks{}, err
		}
		return h.pipeline.Checks(ctx, in.Server)
	})
}

// feedCollector exports the state of each server's feeds.
type feedCollector struct {
	hub      *live.Hub
	pipeline *pipeline.Pipeline
	mu       sync.Mutex
	checked  map[string]checkedFeeds
}

type checkedFeeds struct {
	feeds    []game.Feed
	revision int64
	at       time.Time
}

// Describe sends nothing, since servers come and go.
func (*feedCollector) Describe(chan<- *prometheus.Desc) {}

func (c *feedCollector) Collect(out chan<- prometheus.Metric) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), recheckTimeout)
	defer cancel()
	checked := map[string]checkedFeeds{}
	for _, status := range c.hub.Statuses() {
		last := c.checked[status.Name]
		if snap := status.Snapshot; snap != nil && status.DatabaseUp && snap.Server.Revision != last.revision && time.Since(last.at) > recheckInterval {
			if checks, err := c.pipeline.Checks(ctx, status.Name); err == nil {
				last = checkedFeeds{checks.Feeds, snap.Server.Revision, time.Now()}
			}
		}
		checked[status.Name] = last
		for _, feed := range last.feeds {
			out <- prometheus.MustNewConstMetric(feedFailing, prometheus.GaugeValue, estimate.One(feed.State == game.FeedFailing), status.Name, feed.Kind.String())
		}
	}
	c.checked = checked
}
