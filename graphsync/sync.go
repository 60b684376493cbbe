package graphsync

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"guildgraph/internal/archive"
	"guildgraph/internal/derive"
	"guildgraph/internal/game"
	"guildgraph/internal/mirror"
	"guildgraph/internal/progress"
)

// SyncOptions steer one call of Sync. The zero value adds the rows.
type SyncOptions struct {
	// Rules changes the settings that the user has set. On a server that has
	// pinned others, that is an error without Rebuild.
	Rules func(*game.Rules)
	// Rebuild derives the whole graph again from the stored rows.
	Rebuild bool
	// Replace names stored rows that give way to the log's.
	Replace *archive.Replacement
	// MaxCrowd limits the players in one zone at once; 0 is no limit.
	MaxCrowd int
	// DryRun writes nothing.
	DryRun bool
	// Files are where the log came from.
	Files []File
}

// Sync adds a log's rows to a server and brings its graph up to date.
//
// It works everything out first, so a refusal writes nothing. One transaction
// then stores the rows. If the graph's update is cut short after that, the next
// Sync or Repair finishes it.
func (s *Store) Sync(ctx context.Context, server string, log *game.Log, options SyncOptions) (game.SyncReport, error) {
	if err := checkServerName(server); err != nil {
		return game.SyncReport{}, err
	}
	job := &syncJob{store: s, server: server, log: log, options: options}
	if options.DryRun {
		return job.run(ctx)
	}
	l, err := s.acquire(ctx, server, writeLease, true)
	if err != nil {
		return game.SyncReport{}, err
	}
	defer l.release()
	job.lease = l
	report, err := job.run(ctx)
	if err != nil {
		return report, err
	}
	return report, l.repair(ctx, nil)
}

type syncJob struct {
	store   *Store
	lease   *lease // Nil in a dry run.
	server  string
	log     *game.Log
	options SyncOptions

	state      serverState // As found.
	rules      game.Rules
	sure       bool // Of the interval.
	checkpoint derive.Checkpoint
	mirror     *mirror.Mirror
	pages      archive.Archive
	changes    []archive.Change
	replayed   *derive.Replayed
	plan       *mirror.Plan
}

func (j *syncJob) run(ctx context.Context) (game.SyncReport, error) {
	for _, step := range []func(context.Context) error{j.open, j.merge, j.derive} {
		if err := step(ctx); err != nil {
			return game.SyncReport{}, err
		}
	}
	report := j.report()
	if j.options.DryRun {
		return report, nil
	}
	if err := j.commit(ctx, report); err != nil {
		return game.SyncReport{}, err
	}
	if !j.changesGraph() {
		return report, nil
	}
	return report, j.project(ctx)
}

// open reads what earlier syncs left, and settles the rules.
func (j *syncJob) open(ctx context.Context) (err error) {
	j.state, err = j.store.state(ctx, j.server)
	isNew := errors.Is(err, game.ErrNotFound) && j.log.Rows() > 0
	if isNew {
		j.state.Rules = game.DefaultRules()
	} else if err != nil {
		return err
	}
	if err := j.settleRules(isNew); err != nil {
		return err
	}
	stored, err := j.store.getBlobs(ctx, j.server, mirrorBlob, checkpointBlob)
	if err != nil {
		return err
	}
	if j.mirror, err = mirror.Decode(stored[mirrorBlob]); err != nil {
		return err
	}
	if j.options.Rebuild {
		j.mirror.Doubt()
	} else if j.options.Replace == nil && j.rules.IntervalMinutes == j.state.Rules.IntervalMinutes {
		j.checkpoint = derive.Checkpoint{Day: j.state.checkpointDay, Data: stored[checkpointBlob]}
	}
	return nil
}

// merge joins the log with the stored pages. It reads the whole history only
// if rows reach back before the checkpoint, or the interval is still open.
func (j *syncJob) merge(ctx context.Context) (err error) {
	progress.Report(ctx, "merging rows", 0, 0)
	findInterval := !j.sure && (j.options.Rebuild || j.options.Replace != nil || slices.ContainsFunc(j.log.Pages(), isCensus))
	if findInterval {
		j.checkpoint = derive.Checkpoint{}
	}
	needed := func(key game.PageKey) bool { return j.checkpoint.Needs(key) || j.log.Page(key) != nil }
	if j.pages, err = j.store.loadPages(ctx, j.server, needed); err != nil {
		return err
	}
	if j.changes, err = j.pages.Merge(ctx, j.log, j.options.Replace); err != nil {
		return err
	}
	tooLate := func(c archive.Change) bool { return c.Changed() && !j.checkpoint.Holds(c.Key) }
	if j.checkpoint.Data != nil && slices.ContainsFunc(j.changes, tooLate) {
		rest, err := j.store.loadPages(ctx, j.server, func(key game.PageKey) bool { return !needed(key) })
		if err != nil {
			return err
		}
		maps.Copy(j.pages, rest)
		j.checkpoint = derive.Checkpoint{}
	}
	if findInterval {
		found, err := derive.FindInterval(j.pages)
		j.rules.IntervalMinutes, j.sure = found.Minutes, found.Sure
		return err
	}
	return nil
}

func isCensus(key game.PageKey) bool { return key.Kind == game.Census }

func (j *syncJob) derive(ctx context.Context) (err error) {
	limit := cmp.Or(j.options.MaxCrowd, math.MaxInt)
	j.replayed, err = derive.Replay(ctx, j.pages, j.rules, j.checkpoint, limit)
	if _, crowded := errors.AsType[*derive.CrowdError](err); crowded {
		return game.Errorf(game.ErrInvalid, "server %q: %w", j.server, err)
	} else if err != nil {
		return err
	}
	j.plan = j.mirror.Plan(j.replayed, j.checkpoint.Day)
	return nil
}

func (j *syncJob) changesGraph() bool {
	return j.state.Syncing || j.options.Rebuild || j.sure != j.state.intervalSure ||
		j.rules.IntervalMinutes != j.state.Rules.IntervalMinutes || slices.ContainsFunc(j.changes, archive.Change.Changed)
}

// commit stores the call, whole or not at all.
func (j *syncJob) commit(ctx context.Context, report game.SyncReport) error {
	progress.Report(ctx, "storing rows", 0, 0)
	write, err := j.blobsToCommit(report)
	if err != nil {
		return err
	}
	return j.lease.write(ctx, func(t tx) error {
		if j.changesGraph() {
			settings := settingsOf(j.rules)
			settings["complete_until"] = instant(j.replayed.CompleteUntil)
			if err := t.exec("sync/begin", params{"settings": settings, "state": params{"interval_sure": j.sure}}); err != nil {
				return err
			}
		}
		if err := t.putBlobs(write); err != nil {
			return err
		}
		return t.recordFiles(j.options.Files, j.options.Replace)
	})
}

func (j *syncJob) blobsToCommit(report game.SyncReport) (write blobs, err error) {
	write = blobs{}
	if len(report.Kinds) > 0 || j.options.Rebuild {
		if err := write.addReport(report); err != nil {
			return nil, err
		}
	}
	if !j.changesGraph() {
		return write, nil
	}
	for _, change := range j.changes {
		if change.Changed() {
			write[pageName(change.Key)] = j.pages[change.Key]
		}
	}
	if !j.replayed.Resumed {
		write[checkpointBlob] = nil
	}
	write[mirrorBlob], err = j.mirror.Encode()
	return write, err
}

// project writes the plan to the graph, and then says that it is whole again.
func (j *syncJob) project(ctx context.Context) error {
	calendar, err := j.rules.Calendar()
	if err != nil {
		return err
	}
	if err := (&graphWriter{lease: j.lease, plan: j.plan, calendar: calendar}).write(ctx); err != nil {
		return err
	}
	j.plan.Done()
	write, next := blobs{}, j.replayed.Next
	if write[mirrorBlob], err = j.mirror.Encode(); err != nil {
		return err
	}
	if !j.replayed.Resumed || next.Day != j.checkpoint.Day {
		write[checkpointBlob] = next.Data
	}
	state := params{"syncing": false, "checkpoint_day": int(next.Day)}
	if j.options.Rebuild {
		state["copied_run"] = nil // It may have made nodes again, without their scores.
	}
	return j.lease.write(ctx, func(t tx) error {
		if err := t.putBlobs(write); err != nil {
			return err
		}
		return t.exec("sync/set_state", params{"state": state})
	})
}
