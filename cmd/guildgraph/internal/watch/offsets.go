package watch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"guildgraph/game"
	"guildgraph/internal/ingest/source/kafka"
	"guildgraph/internal/store/rowstore"
)

// errRewound says that stored rows are gone, with their offsets, as after a restore.
var errRewound = errors.New("a server was dropped or restored, so the topic is read again from where its rows end")

// Offsets keeps each partition's offset on the servers that have its rows, so that a backup or a drop takes both or neither.
type Offsets struct {
	rows *rowstore.Store
	mu   sync.Mutex
	// reached holds, by stream, the last stored offset that this process has known.
	reached map[string]int64
}

// NewOffsets returns the offsets that are kept beside some rows.
func NewOffsets(rows *rowstore.Store) *Offsets {
	return &Offsets{rows: rows, reached: map[string]int64{}}
}

// read returns -1 if no offset is stored.
func (o *Offsets) read(ctx context.Context, stream string) (c rowstore.Cursor, next int64, err error) {
	if c, err = o.rows.Cursor(ctx, fmt.Sprintf("%.16x", sha256.Sum256([]byte(stream)))); err != nil || c.Position == nil {
		return c, -1, err
	}
	next, err = strconv.ParseInt(string(c.Position), 10, 64)
	return c, next, err
}

// resume returns where to start reading.
func (o *Offsets) resume(ctx context.Context, stream string) (int64, error) {
	_, next, err := o.read(ctx, stream)
	if err == nil {
		o.reach(stream, next)
	}
	return next, err
}

func (o *Offsets) reach(stream string, next int64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.reached[stream] = next
}

// check makes sure that messages follow on from what is stored, and returns their streams' cursors. With none, it checks every stream.
func (o *Offsets) check(ctx context.Context, messages []kafka.Message) (map[string]rowstore.Cursor, error) {
	o.mu.Lock()
	reached := maps.Clone(o.reached)
	o.mu.Unlock()
	first := map[string]kafka.Message{}
	for _, m := range slices.Backward(messages) {
		first[m.Stream] = m
	}
	cursors := map[string]rowstore.Cursor{}
	for stream, known := range reached {
		m, polled := first[stream]
		if !polled && len(messages) > 0 {
			continue
		}
		c, next, err := o.read(ctx, stream)
		switch cursors[stream] = c; {
		case err != nil:
			return nil, err
		case next < known:
			return nil, errRewound
		case next >= 0 && m.Oldest > next:
			return nil, game.Errorf(game.ErrInvalid, "%s: the topic no longer has offsets %d to %d, which are not stored; "+
				"sync those rows from another source if you can, and set a new kafka.group to go on", m.Partition, next, m.Oldest-1)
		}
	}
	return cursors, nil
}

// save moves the cursors past messages whose rows are now stored on some servers.
func (o *Offsets) save(ctx context.Context, cursors map[string]rowstore.Cursor, messages []kafka.Message, servers []string) error {
	ends := map[string]int64{}
	for _, m := range messages {
		ends[m.Stream] = m.Offset + 1
	}
	for stream, c := range cursors {
		on := servers
		if len(on) == 0 {
			on = slices.Collect(maps.Keys(c.Servers))
		}
		if err := o.rows.SaveCursor(ctx, c.Next(strconv.AppendInt(nil, ends[stream], 10), on)); err != nil {
			return err
		}
		if len(on) > 0 {
			o.reach(stream, ends[stream])
		}
	}
	return nil
}
