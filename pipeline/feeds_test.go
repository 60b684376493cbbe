package pipeline

import (
	"context"
	"testing"
	"time"

	"guildgraph/internal/ingest/source"
	"guildgraph/internal/store/rowstore"
)

func TestAnUnchangedSnapshotIsReadAgainOnANewDay(t *testing.T) {
	last := time.Date(2025, 3, 1, 23, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		later time.Duration
		daily bool
		want  string
	}{
		{59 * time.Minute, true, "nothing"},
		{59 * time.Minute, false, "changes"},
		{time.Hour, true, "everything"},
		{time.Hour, false, "everything"},
	} {
		got := "nothing"
		r := &feedRead{cursor: rowstore.Cursor{Position: []byte("stored")}}
		r.Open = func(_ context.Context, position []byte) (source.Increment, error) {
			if got = "changes"; position == nil {
				got = "everything"
			}
			return nil, nil
		}
		if input, due := r.input(last.Add(c.later), last, c.daily, false); due {
			if _, err := input.Open(t.Context()); err != nil || !input.Time.Equal(last.Add(c.later)) {
				t.Errorf("%+v: the snapshot is dated %s; %v", c, input.Time, err)
			}
		}
		if got != c.want {
			t.Errorf("%+v: it reads %s", c, got)
		}
	}
}
