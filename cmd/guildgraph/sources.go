package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"guildgraph/cmd/guildgraph/internal/watch"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/ingest/source/kafka"
	"guildgraph/pipeline"
	_ "guildgraph/pipeline/buckets"
	_ "guildgraph/pipeline/databases"
)

// watchFiles syncs until it is interrupted, which is its normal end.
func (c *syncer) watchFiles(ctx context.Context, sources source.Set, request pipeline.SyncRequest) error {
	if _, err := c.connect(ctx); err != nil {
		return err
	}
	c.note("Watching for new files. Ctrl-C stops.")
	request.Paths, request.AllowEmpty = nil, true
	return watch.Files(ctx, sources, c.every, func(inputs []pipeline.Input) error {
		request.Inputs = inputs
		_, err := c.syncOnce(ctx, request)
		return err
	}, c.reportFailure)
}

// recountInterval is how often a poll also counts the rows before its cursor, which may read a whole table.
const recountInterval = 15 * time.Minute

// watchDatabases is watchFiles for queries. A poll that finds nothing prints nothing.
func (c *syncer) watchDatabases(ctx context.Context, request pipeline.SyncRequest) error {
	if _, err := c.connect(ctx); err != nil {
		return err
	}
	c.note("Watching for new rows. Ctrl-C stops.")
	request.AllowEmpty, request.DailySnapshots = true, !c.everyGiven
	var recounted time.Time
	return watch.Feeds(ctx, c.every, func() (bool, error) {
		request.SkipRecount = time.Since(recounted) < recountInterval
		result, err := c.syncQuietly(ctx, request)
		if err == nil && !request.SkipRecount {
			recounted = time.Now()
		}
		if err == nil {
			request.Reread = false // Only the first poll starts from the beginning.
		}
		if len(result.Servers) == 0 {
			c.noteBadRows(result)
			return false, err
		}
		return true, errors.Join(err, c.printSync(result))
	}, c.reportFailure)
}

// watchTopic is watchFiles for a Kafka topic.
func (c *syncer) watchTopic(ctx context.Context, locations []string, request pipeline.SyncRequest) error {
	if !c.watch || len(locations) > 1 || request.DryRun || request.Reread || request.Source.Query != "" {
		return usagef("a kafka:// URL needs --watch, and goes with no other source, --dry-run, --reread or --query; to read a topic again, set a new kafka.group")
	}
	settings := c.config.Kafka
	settings.Group = cmp.Or(settings.Group, "guildgraph."+request.Server)
	consumer, err := kafka.New(locations[0], settings)
	if err != nil {
		return usageError{err}
	}
	defer consumer.Close()
	if err := consumer.Check(ctx); err != nil {
		return err
	}
	p, err := c.connect(ctx)
	if err != nil {
		return err
	}
	c.note("Watching for new messages, as group %s. Ctrl-C stops.", settings.Group)
	request.Strict = request.Strict || c.config.Sync.Strict
	badRows := pipeline.NewBadRows(c.badRows, c.config.DataDir)
	err = watch.Topic{
		Consumer: consumer, Offsets: watch.NewOffsets(c.store.Rows), Request: request, Sync: p.Sync, Synced: c.printSync, Report: c.reportFailure,
		SetAside: func(row pipeline.BadRow) error {
			err := badRows.Add(row)
			if err == nil {
				c.note("Set aside in %s: %s, offset %d: %s", badRows.Path(), row.File, row.Line, row.Cause)
			}
			return err
		},
	}.Run(ctx)
	_, notSaved := badRows.Close()
	return errors.Join(err, notSaved)
}
