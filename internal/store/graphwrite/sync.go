package graphwrite

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/graphdiff"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

// Options control one call of Sync. The zero value adds the rows.
type Options struct {
	// Rules changes the settings that the user has set. On a server that has
	// pinned others, that is an error without Rebuild.
	Rules func(*game.Rules)
	// Rebuild derives the whole graph again from the stored rows.
	Rebuild bool
	// Replace names stored rows to delete before the log's are added.
	Replace *pages.Replacement
	// MaxCrowd limits the players in one zone at once; 0 is no limit.
	MaxCrowd int
	// KeepDays is how many of the last days of play to keep; 0 keeps all.
	KeepDays int
	// Strict makes it an error for any row to come from a pruned day.
	Strict bool
	// DryRun writes nothing.
	DryRun bool
	// OnlyAppend makes a call that would cost in proportion to the server fail with ErrNeedsReplay.
	OnlyAppend bool
	// DeferTies leaves the ties, which are most of the writing and which a run does not
	// read, to Repair or the next Sync. It applies only where the whole history is derived.
	DeferTies bool
	// Files are where the log came from.
	Files []rowstore.File
	// Warnings are about the files, and are stored with the report. They name no player.
	Warnings []string
}

// Sync adds a log's rows to a server and brings its graph up to date.
//
// It computes everything first, so a refusal writes nothing. One transaction
// then stores the rows. If the graph's update is cut short after that, the next
// Sync or Repair finishes it.
//
// After a call with only joins, leaves and kicks, the Store keeps the server's state in memory for a while. Further
// such calls are then appended: they cost what their own rows cost, and concurrent ones share a transaction.
func (s *Store) Sync(ctx context.Context, server string, log *game.Log, options Options) (game.SyncReport, error) {
	if err := catalog.CheckName(server); err != nil {
		return game.SyncReport{}, err
	}
	job := &syncJob{client: s.client, server: server, log: log, options: options, wantsTail: mayAppend(log, options)}
	if q := s.appendQueueOf(server); q != nil && job.wantsTail {
		if report, err := q.enqueue(ctx, log, options); err != nil {
			return game.SyncReport{}, err
		} else if report != nil {
			return *report, nil
		}
	}
	if options.OnlyAppend {
		return game.SyncReport{}, ErrNeedsReplay
	}
	if skipped, err := skipIfMerged(ctx, s.client, server, log); err != nil {
		return game.SyncReport{}, err
	} else if skipped != nil {
		return *skipped, nil
	}
	if options.DryRun {
		return job.run(ctx)
	}
	l, err := lease.Acquire(ctx, s.client, server, lease.Write, true)
	if err != nil {
		return game.SyncReport{}, err
	}
	defer l.Release()
	job.lease = l
	return s.runWithLease(ctx, job)
}

func (s *Store) runWithLease(ctx context.Context, j *syncJob) (game.SyncReport, error) {
	// Whoever had the lease may have changed no rows, or have left a tail.
	if q := s.appendQueueOf(j.server); q != nil && j.wantsTail {
		call := &appendCall{log: j.log, options: j.options}
		if q.commit(ctx, []*appendCall{call}, j.lease.Holder); call.report != nil {
			return *call.report, nil
		}
	}
	report, err := j.run(ctx)
	if err != nil {
		return report, err
	}
	if j.replayed.Tail != nil {
		if err := s.keepTail(ctx, j, report.Graph); err != nil {
			return report, err
		}
	}
	return report, RepairLocked(ctx, j.lease, nil)
}

type syncJob struct {
	client  *neo.Client
	lease   *lease.Lease // Nil in a dry run.
	server  string
	log     *game.Log
	options Options
	// wantsTail says that more calls like this one could be appended.
	wantsTail bool
	// erasing says that there are new tombstones, which stored rows may match.
	erasing bool
	// keepsOldRows lets the log have rows from pruned days.
	keepsOldRows bool
	// absorb is set if the log is that of a server being merged into this one.
	absorb *absorption

	state        catalog.State // As found.
	rules        game.Rules
	intervalSure bool
	checkpoint   derive.Checkpoint
	fingerprints *graphdiff.Fingerprints
	pages        pages.Archive
	forgotten    *erasure.Tombstones

	// changes are what the log did to the pages, and edits what erasing and pruning did.
	changes, edits []pages.Change
	// Rows that were kept out: from pruned days, and about forgotten players.
	refused, erased int
	replayed        *derive.Replayed
	plan            *graphdiff.Plan
}

func (j *syncJob) run(ctx context.Context) (game.SyncReport, error) {
	for _, step := range []func(context.Context) error{j.open, j.respell, j.followErasures, j.filterLog, j.merge, j.erase, j.prune, j.derive} {
		if err := step(ctx); err != nil {
			return game.SyncReport{}, err
		}
	}
	report := j.report()
	if !j.options.DryRun {
		if err := j.commit(ctx, report); err != nil {
			return game.SyncReport{}, err
		}
	}
	// These name players, so they are not stored, where erasing would miss them.
	report.Warnings = append(report.Warnings, derive.DoubleListingWarnings(j.replayed, j.activitySpan())...)
	if j.options.DryRun || !j.changesGraph() && !j.state.TiesDeferred {
		return report, nil
	}
	return report, j.writeGraph(ctx)
}

// open reads what earlier syncs left, and resolves the rules.
func (j *syncJob) open(ctx context.Context) (err error) {
	if err := catalog.RefuseExternal(ctx, j.client, j.server, "a sync"); err != nil {
		return err
	}
	j.state, err = catalog.Read(ctx, j.client, j.server)
	isNew := errors.Is(err, game.ErrNotFound) && j.log.Rows() > 0
	if isNew {
		j.state.Rules = game.DefaultRules()
	} else if err != nil {
		return err
	}
	if err := j.resolveRules(isNew); err != nil {
		return err
	}
	if j.absorb != nil {
		j.rules.PrunedBefore = max(j.rules.PrunedBefore, j.absorb.prunedBefore)
	}
	if j.lease != nil {
		if err := rowstore.FoldJournal(ctx, j.lease, 0); err != nil {
			return err
		}
	}
	stored, err := blob.Get(ctx, j.client, j.server, rowstore.FingerprintsBlob, rowstore.CheckpointBlob, tombstone.Blob)
	if err != nil {
		return err
	}
	if j.fingerprints, err = graphdiff.Decode(stored[rowstore.FingerprintsBlob]); err != nil {
		return err
	}
	if j.forgotten, err = erasure.Decode(j.server, stored[tombstone.Blob]); err != nil {
		return err
	}
	if j.options.Rebuild {
		j.fingerprints.Invalidate()
	} else if j.absorb == nil && j.options.Replace == nil && j.rules.IntervalMinutes == j.state.Rules.IntervalMinutes {
		j.checkpoint = derive.Checkpoint{Day: j.state.CheckpointDay, Data: stored[rowstore.CheckpointBlob]}
	}
	return nil
}

// merge joins the log with the stored pages. It reads the whole history only
// if rows reach back before the checkpoint, or the interval is still open.
func (j *syncJob) merge(ctx context.Context) (err error) {
	progress.Report(ctx, "merging rows", 0, 0)
	findInterval := !j.intervalSure && (j.options.Rebuild || j.options.Replace != nil || slices.ContainsFunc(j.log.Pages(), isCensus))
	if findInterval {
		j.checkpoint = derive.Checkpoint{}
	}
	if j.pages, err = rowstore.LoadPages(ctx, j.client, j.server, j.needs); err != nil {
		return err
	}
	if j.changes, err = j.pages.Merge(ctx, j.log, j.options.Replace); err != nil {
		return err
	}
	tooLate := func(c pages.Change) bool { return c.Changed() && !j.checkpoint.ValidAfter(c.Key) }
	if slices.ContainsFunc(j.changes, tooLate) {
		if err := j.dropCheckpoint(ctx); err != nil {
			return err
		}
	}
	if findInterval {
		found, err := derive.FindInterval(j.pages)
		j.rules.IntervalMinutes, j.intervalSure = found.Minutes, found.Sure
		return err
	}
	return nil
}

func (j *syncJob) needs(key game.PageKey) bool {
	return j.checkpoint.Needs(key) || j.log.Page(key) != nil
}

// dropCheckpoint drops the checkpoint, and loads the pages before it.
func (j *syncJob) dropCheckpoint(ctx context.Context) error {
	if j.checkpoint.Data == nil {
		return nil
	}
	rest, err := rowstore.LoadPages(ctx, j.client, j.server, func(key game.PageKey) bool { return !j.needs(key) })
	maps.Copy(j.pages, rest)
	j.checkpoint = derive.Checkpoint{}
	return err
}

func isCensus(key game.PageKey) bool { return key.Kind == game.Census }

func (j *syncJob) derive(ctx context.Context) (err error) {
	limit, replay := cmp.Or(j.options.MaxCrowd, math.MaxInt), derive.Replay
	if j.wantsTail {
		replay = derive.ReplayWithTail
	}
	j.replayed, err = replay(ctx, j.pages, j.rules, j.checkpoint, limit)
	if errors.Is(err, derive.ErrStaleCheckpoint) {
		if err = j.dropCheckpoint(ctx); err == nil {
			j.replayed, err = replay(ctx, j.pages, j.rules, j.checkpoint, limit)
		}
	}
	if _, crowded := errors.AsType[*derive.CrowdError](err); crowded {
		return game.Errorf(game.ErrInvalid, "server %q: %w", j.server, err)
	} else if err != nil {
		return err
	}
	if currencies := j.replayed.Currencies; len(currencies) > 1 && j.log.Extent(game.Purchases) != (game.Span{}) {
		return game.Errorf(game.ErrInvalid, "server %q would have purchases in several currencies (%.40q), which cannot be added up; "+
			"give a rate for all but one, as in --value currency:EUR=1.08, and --replace if they are stored already", j.server, currencies)
	}
	j.plan = j.fingerprints.Plan(j.replayed, j.checkpoint.Day)
	return nil
}
