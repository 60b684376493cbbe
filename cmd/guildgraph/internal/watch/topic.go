package watch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"guildgraph/game"
	"guildgraph/internal/backoff"
	"guildgraph/internal/ingest/source/kafka"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/rowstore"
	"guildgraph/pipeline"
)

const (
	// quietTime is how long a topic may be silent before its brokers are checked.
	quietTime = time.Minute
	// When manyMessages or more are all refused, the settings are more likely at fault than the messages.
	manyMessages = 20
)

// Topic syncs a topic's messages, each a row in JSON.
type Topic struct {
	Consumer *kafka.Consumer
	Offsets  *Offsets
	// Request says how to read the rows. Under Strict, a bad message ends the loop.
	Request pipeline.SyncRequest
	Sync    func(context.Context, pipeline.SyncRequest) (pipeline.SyncResult, error)
	// Synced is told of each call that stored rows, SetAside of each bad message, and Report of failures that are retried.
	Synced   func(pipeline.SyncResult) error
	SetAside func(pipeline.BadRow) error
	Report   func(error)
}

// Run stores offsets only once their messages are stored or set aside. Those
// that are read again after a crash change nothing, since a sync is idempotent.
func (t Topic) Run(ctx context.Context) (err error) {
	for err = t.Consumer.Join(t.Offsets.resume); err == nil && ctx.Err() == nil; {
		if err = t.syncBatch(ctx); errors.Is(err, errRewound) {
			t.Report(err)
			t.Offsets = NewOffsets(t.Offsets.rows)
			err = t.Consumer.Join(t.Offsets.resume)
		}
	}
	if ctx.Err() != nil {
		err = nil // An interruption is the normal end.
	}
	return err
}

func (t Topic) syncBatch(ctx context.Context) error {
	messages := t.poll(ctx)
	var cursors map[string]rowstore.Cursor
	err := t.untilAnswered(ctx, func() (err error) {
		cursors, err = t.Offsets.check(ctx, messages)
		return err
	})
	if err != nil || len(messages) == 0 {
		return err
	}
	var servers []string
	synced := t.Synced
	t.Synced = func(result pipeline.SyncResult) error {
		servers = append(servers, lists.Map(result.Servers, func(r game.SyncReport) string { return r.Server })...)
		return synced(result)
	}
	if err := t.store(ctx, messages); err != nil {
		return err
	}
	if err := t.untilAnswered(ctx, func() error { return t.Offsets.save(ctx, cursors, messages, servers) }); err != nil {
		return err
	}
	if err := t.Consumer.Commit(ctx); err != nil && ctx.Err() == nil {
		t.Report(err)
	}
	return nil
}

func (t Topic) poll(ctx context.Context) []kafka.Message {
	limited, cancel := context.WithTimeout(ctx, quietTime)
	defer cancel()
	messages, err := t.Consumer.Poll(limited)
	if errors.Is(err, context.DeadlineExceeded) {
		err = t.Consumer.Check(ctx)
	}
	if err != nil && ctx.Err() == nil {
		t.Report(err)
	}
	return messages
}

func (t Topic) store(ctx context.Context, messages []kafka.Message) error {
	var rows []kafka.Message
	var bad []pipeline.BadRow
	for _, m := range messages {
		var row bytes.Buffer
		switch err := json.Compact(&row, withoutSchemaID(m.Value)); {
		case len(m.Value) == 0: // A tombstone.
		case err != nil:
			bad = append(bad, badMessage(m, "it is not JSON: "+err.Error()))
		case row.Bytes()[0] != '{':
			bad = append(bad, badMessage(m, "it is not a JSON object"))
		default:
			m.Value = row.Bytes()
			rows = append(rows, m)
		}
	}
	if len(bad) == 0 || !t.Request.Strict {
		refused, err := t.syncRows(ctx, rows)
		if err != nil {
			return err
		}
		bad = append(bad, refused...)
	}
	if len(bad) > 0 && t.Request.Strict {
		return fmt.Errorf("%s, offset %d: %s", bad[0].File, bad[0].Line, bad[0].Cause)
	} else if len(bad) == len(messages) && len(bad) >= manyMessages {
		return fmt.Errorf("none of %d messages can be read, so no offset was committed; the first is in %s at offset %d: %s", len(bad), bad[0].File, bad[0].Line, bad[0].Cause)
	}
	for _, row := range bad {
		if err := t.SetAside(row); err != nil {
			return err
		}
	}
	return nil
}

// withoutSchemaID drops the zero byte and the four of an id that a schema registry's serializer puts first.
func withoutSchemaID(value []byte) []byte {
	if len(value) > 5 && value[0] == 0 {
		return value[5:]
	}
	return value
}

func badMessage(m kafka.Message, cause string) pipeline.BadRow {
	return pipeline.BadRow{File: m.Partition, Line: m.Offset, Cause: cause, Text: string(m.Value)}
}

// syncRows returns the rows that were refused. If they are refused as a whole, it halves them to find which are at fault.
func (t Topic) syncRows(ctx context.Context, rows []kafka.Message) ([]pipeline.BadRow, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	bad, err := t.syncUntilAnswered(ctx, rows)
	switch {
	case !errors.Is(err, pipeline.ErrUnreadable) && !errors.Is(err, graphwrite.ErrPruned):
		return bad, err
	case len(rows) == 1:
		return []pipeline.BadRow{badMessage(rows[0], err.Error())}, nil
	}
	if bad, err = t.syncRows(ctx, rows[:len(rows)/2]); err != nil || len(bad) > 0 && t.Request.Strict {
		return bad, err
	}
	more, err := t.syncRows(ctx, rows[len(rows)/2:])
	return append(bad, more...), err
}

func (t Topic) syncUntilAnswered(ctx context.Context, rows []kafka.Message) (bad []pipeline.BadRow, _ error) {
	var lines []byte
	for _, m := range rows {
		lines = append(append(lines, m.Value...), '\n')
	}
	atOffset := func(row pipeline.BadRow) pipeline.BadRow { return badMessage(rows[row.Line-1], row.Cause) }
	request := t.Request
	request.Paths, request.AllowEmpty, request.Partial = nil, true, true
	request.Inputs = []pipeline.Input{{Name: "kafka", Open: func(context.Context) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(lines)), nil }}}
	request.OnBadRow = func(row pipeline.BadRow) error {
		bad = append(bad, atOffset(row))
		return nil
	}
	var result pipeline.SyncResult
	err := t.untilAnswered(ctx, func() (err error) {
		bad = nil
		result, err = t.Sync(ctx, request)
		return err
	})
	if err != nil || len(result.Servers) == 0 {
		return bad, err
	}
	result.Files[0].BadRows = nil // Their lines are the batch's, and they are reported with their offsets.
	return bad, t.Synced(result)
}

// untilAnswered waits out every failure that is not the rows' or the settings' fault.
func (t Topic) untilAnswered(ctx context.Context, try func() error) error {
	for failures := 1; ; failures++ {
		err := try()
		if err == nil || isBadInput(err) || errors.Is(err, errRewound) || ctx.Err() != nil {
			return err
		}
		t.Report(err)
		if err := backoff.Sleep(ctx, retryDelay(failures, time.Second)); err != nil {
			return err
		}
	}
}
