package main

import (
	"context"

	"guildgraph/internal/pipeline"
	"guildgraph/internal/place"
	"guildgraph/internal/place/cloud"
)

func (a *app) openPlaces(ctx context.Context, locations []string) (*pipeline.Places, error) {
	return pipeline.OpenPlaces(locations, func(location string) (place.Place, error) {
		return cloud.Open(ctx, location, a.stdin)
	})
}

// watch syncs until it is interrupted, which is how it is meant to end.
func (a *app) watch(ctx context.Context, places *pipeline.Places, request pipeline.SyncRequest, f syncFlags) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	a.note("Watching for new files. Ctrl-C stops.")
	return places.Watch(ctx, f.every, func(inputs []pipeline.Input) error {
		request.Inputs = inputs
		_, err := a.syncOnce(ctx, request, f.badRows)
		return err
	}, func(err error) { a.note("guildgraph: %v", err) })
}
