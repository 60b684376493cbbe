package pipeline

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphread"
)

// graphLoader is a store, or the lease of a run that will be published.
type graphLoader func(context.Context, graphread.GraphOptions) (graphread.GraphHistory, error)

// load returns a server's history from its stored logs, or from its graph if that
// is asked for or it has no logs.  first is the earliest cutoff, if there are several.
func (p *Pipeline) load(ctx context.Context, server string, before, first *game.Day, fromGraph bool, loadGraph graphLoader) (loaded graphread.GraphHistory, err error) {
	if !fromGraph {
		known, err := p.Store.Server(ctx, server)
		if err != nil {
			return loaded, err
		}
		fromGraph = known.External
	}
	if fromGraph {
		return loadGraph(ctx, graphread.GraphOptions{Before: before, Rules: func(rules *game.Rules) { setRules(rules, p.Config.Graph) }})
	}
	loaded, err = store.Of(p.Store).Histories.LoadChecked(ctx, server, before, first)
	loaded.Warnings = append(loaded.Warnings, loaded.FeedNotes...)
	return loaded, err
}

// loadForReading is load for a job that publishes nothing.
func (p *Pipeline) loadForReading(ctx context.Context, server string, before, first *game.Day, fromGraph bool) (graphread.GraphHistory, error) {
	return p.load(ctx, server, before, first, fromGraph, func(ctx context.Context, options graphread.GraphOptions) (graphread.GraphHistory, error) {
		return store.Of(p.Store).Histories.LoadGraph(ctx, server, options)
	})
}
