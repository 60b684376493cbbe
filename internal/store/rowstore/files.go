package rowstore

import (
	"context"
	"errors"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/store/neo"
)

// File is a file that a sync call read.
type File struct {
	Name string
	// Key changes with the file or with how it is read. It is empty for a
	// stream, which is never skipped.
	Key         string
	Kind        game.Kind
	First, Last time.Time
	// Servers is how many servers it holds rows for.
	Servers int
	// Cursor, if set, is stored with the rows. It is for a database query.
	Cursor *Cursor
}

// SyncedFiles returns the keys of the files whose rows are stored on all their
// servers. A value is true if some of the file's rows may have been replaced since.
func (s *Store) SyncedFiles(ctx context.Context, keys []string) (replaced map[string]bool, err error) {
	records, err := neo.ReadEverywhere[struct {
		Key      string
		Servers  int
		Replaced bool
	}](ctx, s.client, "sync/find_files", neo.Params{"keys": append([]string{}, keys...)})
	// If another database is down, its files are read again.
	if errors.Is(err, neo.ErrPartial) {
		err = nil
	}
	replaced = map[string]bool{}
	reached, marked := map[string]int{}, map[string]bool{}
	for _, r := range records {
		reached[r.Key]++
		if marked[r.Key] = marked[r.Key] || r.Replaced; reached[r.Key] >= r.Servers {
			replaced[r.Key] = marked[r.Key]
		}
	}
	return replaced, err
}

// RecordFiles stores which files a sync has read, with their cursors, and marks those whose rows it replaces.
func RecordFiles(t neo.Tx, files []File, replace *pages.Replacement) error {
	if replace != nil {
		span := neo.Params{"kind": replace.Kind.String(), "from": replace.Span.From.UTC().In(neo.OffsetZero), "to": neo.Instant(replace.Span.To)}
		if err := t.Exec("sync/mark_replaced", span); err != nil {
			return err
		}
	}
	if err := recordCursors(t, files); err != nil {
		return err
	}
	var rows []neo.Params
	for _, f := range files {
		if f.Key != "" {
			rows = append(rows, neo.Params{
				"key": f.Key, "kind": f.Kind.String(), "first": neo.Datetime(f.First), "last": neo.Datetime(f.Last), "servers": f.Servers,
			})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return t.Exec("sync/record_files", neo.Params{"files": rows})
}
