package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/lists"
	"guildgraph/pipeline"
)

// Files syncs each new or changed file once it has stayed the same for one
// interval, and the whole lines of one that keeps growing. A bad file is skipped until it changes. Any other failure is
// retried, and does not hold up the other files.
func Files(ctx context.Context, sources source.Set, every time.Duration, sync func([]pipeline.Input) error, report func(error)) error {
	w := &fileWatcher{sources: sources, every: every, sync: sync, report: report, files: map[string]*watchedFile{}}
	// A file that was last written an interval before the start need not wait.
	for stableBefore := time.Now().Add(-every); ; stableBefore = (time.Time{}) {
		stable, err := w.poll(ctx, stableBefore)
		if err != nil {
			return err
		}
		var fresh, retries []*watchedFile
		for _, f := range stable {
			switch {
			case f.done:
			case f.failures == 0:
				fresh = append(fresh, f)
			case !time.Now().Before(f.retryAt):
				retries = append(retries, f)
			}
		}
		w.syncBatch(ctx, fresh)
		w.syncBatch(ctx, retries)
		if stoppedWithin(ctx, every) {
			return nil
		}
	}
}

type fileWatcher struct {
	sources source.Set
	every   time.Duration
	sync    func([]pipeline.Input) error
	report  func(error)
	files   map[string]*watchedFile // By name.
}

// watchedFile is the state of one version of a file.
type watchedFile struct {
	source.File
	// done is set once it is synced or found to be bad.
	done bool
	// After failures tries have failed, the next is due at retryAt.
	failures int
	retryAt  time.Time
}

// poll lists the sources, and returns the files that have stopped changing.
func (w *fileWatcher) poll(ctx context.Context, stableBefore time.Time) (stable []*watchedFile, err error) {
	listed, complete := map[string]bool{}, true
	for _, s := range w.sources {
		files, err := s.List(ctx)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && ctx.Err() == nil { // The location may appear later.
			w.report(err)
			complete = false
		}
		for _, f := range files {
			if f.Version == "" {
				return nil, fmt.Errorf("%s: a stream cannot be watched", f.Name)
			} else if listed[f.Name] {
				continue
			}
			listed[f.Name] = true
			f = wholeLines(f)
			before := w.files[f.Name]
			unchanged := before != nil && before.Version == f.Version
			if !unchanged {
				w.files[f.Name] = &watchedFile{File: f}
			}
			growing := before != nil && !before.done && f.Size > before.Size && hasLines(f)
			if unchanged || growing || f.Modified.Before(stableBefore) {
				stable = append(stable, w.files[f.Name])
			}
		}
	}
	if complete {
		maps.DeleteFunc(w.files, func(name string, _ *watchedFile) bool { return !listed[name] })
	}
	return stable, nil
}

func (w *fileWatcher) syncBatch(ctx context.Context, batch []*watchedFile) {
	if len(batch) == 0 || ctx.Err() != nil {
		return
	}
	err := w.sync(lists.Map(batch, func(f *watchedFile) pipeline.Input {
		return pipeline.Input{Name: f.Name, Version: f.ID(), Named: f.Named, Open: f.Open}
	}))
	switch {
	case err == nil:
		for _, f := range batch {
			f.done = true
		}
	case ctx.Err() != nil:
	case errors.Is(err, game.ErrUnavailable) && !errors.Is(err, source.ErrRead):
		w.report(err) // Neo4j is down, which is no file's fault. The next poll tries again.
	case len(batch) > 1:
		// Halving finds the failing file, and keeps the others in few calls.
		for half := range slices.Chunk(batch, (len(batch)+1)/2) {
			w.syncBatch(ctx, half)
		}
	default:
		w.report(err)
		f := batch[0]
		f.done, f.failures = isBadInput(err), f.failures+1
		f.retryAt = time.Now().Add(retryDelay(f.failures, w.every))
	}
}
