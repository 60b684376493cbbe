// Package object registers s3:// and gs:// with package target.
package object

import (
	"context"
	"fmt"
	"strings"

	"gocloud.dev/blob"

	"guildgraph/game"
	"guildgraph/internal/bucket"
	"guildgraph/internal/output/target"
)

func init() { target.Register(target.Kind{Replace: replace}, "s3", "gs") }

func replace(ctx context.Context, location string, t target.Table) error {
	place, err := bucket.Open(ctx, location)
	if err != nil {
		return err
	}
	defer place.Close()
	if place.Key == "" || strings.HasSuffix(place.Key, "/") {
		return game.Errorf(game.ErrInvalid, "%s%s is a folder; name an object in it, such as %s.parquet", place.Root, place.Key, t.Name)
	}
	if err := upload(ctx, place, t); err != nil {
		return fmt.Errorf("%s%s: %w", place.Root, place.Key, err)
	}
	return nil
}

// upload relies on the object appearing when its writer is closed, and only if its context is still alive.
func upload(ctx context.Context, place *bucket.Place, t target.Table) error {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	w, err := place.NewWriter(ctx, place.Key, &blob.WriterOptions{})
	if err != nil {
		return err
	}
	if err := target.Buffered(w, t.Encode); err != nil {
		abort()
		_ = w.Close() // It can only say that it was cancelled.
		return err
	}
	return w.Close()
}
