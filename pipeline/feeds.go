package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/store"
	"guildgraph/internal/store/rowstore"
)

// feedRead is one sync's read of a database query.
type feedRead struct {
	source.Feed
	cursor rowstore.Cursor
	// at is the time of a snapshot. It is zero for a query with a cursor column.
	at        time.Time
	increment source.Increment
	// skipped says why a preset's query could not run.
	skipped error
}

type feedReads []*feedRead

// queries returns the user's query, or else the preset's.
func (p *Pipeline) queries(settings config.Source) ([]source.Query, error) {
	if settings.Query != "" {
		return []source.Query{{Text: settings.Query, Cursor: settings.Cursor, Overlap: settings.Overlap}}, nil
	}
	preset, err := loadPreset(settings, p.Config.DataDir)
	if preset == nil {
		return nil, err
	}
	var queries []source.Query
	for _, q := range preset.Queries {
		queries = append(queries, source.Query{Name: q.Name, Kind: q.Kind, Text: q.Query, Cursor: q.Cursor, Overlap: max(q.Overlap, settings.Overlap)})
	}
	return queries, nil
}

// openFeeds adds the queries on the databases at urls to request.Inputs, each from its stored cursor.
func (p *Pipeline) openFeeds(ctx context.Context, urls []string, request *SyncRequest) (reads feedReads, err error) {
	if len(urls) == 0 {
		return nil, nil
	}
	queries, err := p.queries(request.Source)
	if err != nil {
		return nil, game.Errorf(game.ErrInvalid, "%w", err)
	}
	for i := range queries {
		queries[i].SkipRecount = request.SkipRecount
	}
	for _, url := range urls {
		feeds, err := source.Feeds(url, queries)
		if err != nil {
			return nil, game.Errorf(game.ErrInvalid, "%w", err)
		}
		for _, feed := range feeds {
			if reads.named(feed.Name) != nil {
				return nil, game.Errorf(game.ErrInvalid, "%s is given twice", feed.Name)
			}
			r := &feedRead{Feed: feed, cursor: rowstore.Cursor{Key: fileKey(Input{Version: feed.ID + feed.Query.Kind}, *request)}}
			if !request.Reread && request.Replace == nil {
				if r.cursor, err = store.Of(p.Store).Rows.Cursor(ctx, r.cursor.Key); err != nil {
					return nil, err
				}
			}
			reads = append(reads, r)
		}
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	for _, r := range reads {
		if input, due := r.input(now, reads.lastSnapshot(r.Query), request.DailySnapshots, len(urls) > 1); due {
			request.Inputs = append(request.Inputs, input)
		}
	}
	return reads, nil
}

// input decides where the read starts. A snapshot is stored each day even if it has not changed, as
// evidence that nobody left. Shards are read together, since a roster that lacks one shows false quits.
func (r *feedRead) input(now, lastSnapshot time.Time, daily, sharded bool) (_ Input, due bool) {
	position := r.cursor.Position
	if r.Query.Cursor == "" {
		r.at = now
	}
	if !lastSnapshot.IsZero() {
		today := game.DayOf(lastSnapshot) == game.DayOf(now)
		if today && daily {
			return Input{}, false
		} else if !today || sharded {
			position = nil
		}
	}
	return Input{Name: r.Name, Kind: r.Query.Kind, Time: r.at, Open: func(ctx context.Context) (_ io.ReadCloser, err error) {
		r.increment, err = r.Open(ctx, position)
		switch {
		case err == nil:
			return r.increment, nil
		case errors.Is(err, source.ErrNoTable) && r.Query.Name != "" && r.Query.Kind != game.Rosters.String():
			// A preset's tables are optional, but for the members.
			r.skipped = err
			return io.NopCloser(strings.NewReader("")), nil
		}
		return nil, fmt.Errorf("%s: %w", r.Name, err)
	}}, true
}

func (reads feedReads) named(name string) *feedRead {
	if i := slices.IndexFunc(reads, func(r *feedRead) bool { return r.Name == name }); i >= 0 {
		return reads[i]
	}
	return nil
}

// lastSnapshot returns when a query last gave a snapshot, on any of the databases.
func (reads feedReads) lastSnapshot(q source.Query) (last time.Time) {
	for _, r := range reads {
		if r.Query == q && r.cursor.SnapshotAt.After(last) {
			last = r.cursor.SnapshotAt
		}
	}
	return last
}

// resumed reports whether any query has been synced before.
func (reads feedReads) resumed() bool {
	return slices.ContainsFunc(reads, func(r *feedRead) bool { return r.cursor.Position != nil })
}

// finish completes the queries' reports, and moves their cursors past the rows that were read.
func (reads feedReads) finish(result *SyncResult) {
	for i := range result.Files {
		report := &result.Files[i]
		r := reads.named(report.File)
		if r == nil {
			continue
		}
		report.Format = r.Format
		if r.skipped != nil {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s was skipped: %v", r.Name, r.skipped))
		}
		if report.Rows == 0 {
			continue
		}
		r.cursor = r.cursor.Next(r.increment.Position(), slices.Concat(slices.Collect(maps.Keys(report.Servers)), report.TransfersTo))
		kind, _ := gamelog.StoredKind(report.Kind) // A report with rows has a kind.
		if describesState := kind == game.Rosters || kind == game.Friends || kind.IsPortrait(); describesState && report.From.Equal(report.To) {
			r.cursor.SnapshotAt = r.at
		}
		r.annotate(report, kind)
	}
}

// annotate says where a snapshot's time came from, and warns of a cursor that can split rows that belong together.
func (r *feedRead) annotate(report *FileReport, kind game.Kind) {
	switch {
	case r.Query.Cursor == "":
		if report.From.Equal(r.at) {
			report.Columns["time"] = "(when read)"
		}
	case strings.EqualFold(r.Query.Cursor, report.Columns["time"]):
	case kind == game.Rosters:
		report.Notes = append(report.Notes, "A roster must list every member, and a cursor reads only new rows. If this is a table of present members, leave out --cursor.")
	case kind.HasRowIDs() && report.Columns["id"] == "":
		report.Notes = append(report.Notes, "Identical rows that come in separate syncs count once. To keep them apart, select a unique column AS id.")
	}
}

// attach has each query's cursor stored with its rows.
func (reads feedReads) attach(files []rowstore.File) []rowstore.File {
	for i, f := range files {
		if r := reads.named(f.Name); r != nil {
			files[i].Cursor = &r.cursor
		}
	}
	return files
}

// hideUnchanged removes the reports of the queries that had nothing new.
func (reads feedReads) hideUnchanged(result *SyncResult) {
	result.Files = slices.DeleteFunc(result.Files, func(r FileReport) bool { return r.Rows+r.Bad+r.Skipped == 0 && reads.named(r.File) != nil })
}
