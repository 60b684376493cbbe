package graphsync

import (
	"context"
	"time"

	"guildgraph/internal/archive"
	"guildgraph/internal/game"
)

// File is a file that a sync call read.
type File struct {
	Name string
	// Key changes with the file or with how it is read. It is empty for a
	// stream, which cannot be known again.
	Key         string
	Kind        game.Kind
	First, Last time.Time
	// Servers is how many servers it holds rows for.
	Servers int
}

// SyncedFiles returns those of the keys that have been synced, each with
// whether some of its rows may since have been replaced.
func (s *Store) SyncedFiles(ctx context.Context, keys []string) (replaced map[string]bool, err error) {
	records, err := s.read(ctx, "", "sync/find_files", params{"keys": append([]string{}, keys...)})
	replaced = make(map[string]bool, len(records))
	for _, r := range records {
		replaced[as[string](r.Values[0])] = as[bool](r.Values[1])
	}
	return replaced, err
}

func (t tx) recordFiles(files []File, replace *archive.Replacement) error {
	if replace != nil {
		span := params{"kind": replace.Kind.String(), "from": replace.Span.From.UTC().In(offsetZero), "to": instant(replace.Span.To)}
		if err := t.exec("sync/mark_replaced", span); err != nil {
			return err
		}
	}
	var rows []params
	for _, f := range files {
		if f.Key != "" {
			rows = append(rows, params{
				"key": f.Key, "kind": f.Kind.String(), "first": datetime(f.First), "last": datetime(f.Last), "servers": f.Servers,
			})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return t.exec("sync/record_files", params{"files": rows})
}
