package rowstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"guildgraph/game"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/neo"
)

const (
	// CursorPrefix starts the name of each cursor's blob.
	CursorPrefix = "cursor/"
	cursorFormat = 1
)

// Cursor is where the next sync of a database query resumes. It is stored, as
// gob, in the transaction that stores the rows.
//
// One query may give rows to several servers, which commit one by one. Each gets
// a copy, and a copy counts only if every server that it lists has caught up with
// it. So rows are read again after a failed commit, a dropped server or a restore.
type Cursor struct {
	// Key identifies the query and how its rows are read.
	Key string
	// Position is opaque. It is nil before the first sync.
	Position []byte
	// SnapshotAt is when the rows were read, if they described a single moment.
	SnapshotAt time.Time
	// Sequence grows with each sync.
	Sequence int64
	// Servers holds the Sequence at which each server last got rows.
	Servers map[string]int64
}

// Next returns the cursor to store with new rows for some servers.
func (c Cursor) Next(position []byte, servers []string) Cursor {
	next := Cursor{Key: c.Key, Position: position, Sequence: max(c.Sequence+1, time.Now().UnixNano()), Servers: map[string]int64{}}
	maps.Copy(next.Servers, c.Servers)
	for _, server := range servers {
		next.Servers[server] = next.Sequence
	}
	return next
}

// Cursor returns the latest cursor under a key whose rows are all stored.
func (s *Store) Cursor(ctx context.Context, key string) (Cursor, error) {
	records, err := neo.ReadEverywhere[struct {
		Server string
		Data   []byte
	}](ctx, s.client, "sync/find_cursors", neo.Params{"name": CursorPrefix + key})
	if err != nil && !errors.Is(err, neo.ErrPartial) { // If another database is down, its rows are read again.
		return Cursor{}, err
	}
	copies := map[string]Cursor{}
	for _, r := range records {
		var c Cursor
		if err := packed.Unmarshal(cursorFormat, r.Data, &c); err != nil {
			return Cursor{}, fmt.Errorf("cannot read the stored cursor (--reread starts again): %w", err)
		}
		copies[r.Server] = c
	}
	latest := Cursor{Key: key}
	for _, c := range copies {
		complete := true
		for server, sequence := range c.Servers {
			complete = complete && copies[server].Sequence >= sequence
		}
		if complete && c.Sequence > latest.Sequence {
			latest = c
		}
	}
	return latest, nil
}

func recordCursors(t neo.Tx, files []File) (err error) {
	write := blob.Set{}
	for _, f := range files {
		if f.Cursor != nil {
			if write[CursorPrefix+f.Cursor.Key], err = packed.Marshal(cursorFormat, f.Cursor); err != nil {
				return err
			}
		}
	}
	return blob.Put(t, write)
}

// SaveCursor stores a cursor once its rows are stored. It passes over a server that has been dropped since, so the cursor does not count.
func (s *Store) SaveCursor(ctx context.Context, c Cursor) error {
	for server, sequence := range c.Servers {
		if sequence != c.Sequence {
			continue
		}
		err := s.client.Transact(ctx, neo.Write, server, func(t neo.Tx) error {
			if _, err := catalog.ReadIn(t); err != nil {
				return err
			}
			return recordCursors(t, []File{{Cursor: &c}})
		})
		if err != nil && !errors.Is(err, game.ErrNotFound) {
			return err
		}
	}
	return nil
}
