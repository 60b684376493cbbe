package live

import (
	"context"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/backoff"
	"guildgraph/internal/failures"
	"guildgraph/internal/garbage"
	"guildgraph/internal/panics"
	"guildgraph/internal/store/outreach"
)

var loadRetries = backoff.Delays{First: time.Second, Max: 30 * time.Second, Factor: 2}

const (
	// repairEvery is how often to check whether a sync that seems to be running was killed.
	repairEvery = 30 * time.Second
	// After a rebuild, the next waits rebuildPause times as long as it took. That bounds their share of a processor.
	rebuildPause = 30
)

// keeper replaces one server's Snapshot. One goroutine owns all of its fields, so it needs no lock.
type keeper struct {
	hub    *Hub
	cache  *serverCache
	loader loader

	// lastPoll is the server as the previous poll showed it.
	lastPoll game.Server
	// failedLoads counts those since the last that succeeded.
	failedLoads int
	// Polls start no load before retryAt, and no rebuild before rebuildAt.
	retryAt, rebuildAt time.Time
	repairedAt         time.Time

	// Repairs and rebuilds run beside the keeper, one of each at a time. They send their last step to finished.
	repairing, rebuilding bool
	finished              chan func()
}

// keep serves a cache's polls and refreshes until its life ends.
func (h *Hub) keep(s *serverCache) {
	k := &keeper{hub: h, cache: s, loader: loader{hub: h, name: s.name, connection: s.connection}, finished: make(chan func(), 2)}
	for ctx := s.life; ctx.Err() == nil; {
		h.guard(func() {
			select {
			case server := <-s.polls:
				k.follow(ctx, server)
			case first := <-s.refreshes:
				k.refresh(ctx, first)
			case finish := <-k.finished:
				finish()
			case <-ctx.Done():
			}
		})
	}
}

// inBackground calls work on another goroutine, and then finish on the keeper's, even if work panics.
func (k *keeper) inBackground(work, finish func()) {
	k.hub.work.Go(func() {
		k.hub.guard(work)
		k.finished <- finish
	})
}

// follow starts the work that a poll shows to be due.
func (k *keeper) follow(ctx context.Context, server game.Server) {
	if !k.repairing && (k.repairedAt.IsZero() || server.Syncing && time.Since(k.repairedAt) > repairEvery) {
		k.repairing, k.repairedAt = true, time.Now()
		k.inBackground(func() { k.hub.repair(ctx, server.Name) }, func() { k.repairing = false })
	}
	if !sameRun(k.lastPoll, server) {
		k.retryAt = time.Time{} // The run that failed to load has been replaced.
	}
	k.lastPoll = server
	snap := k.cache.snapshot()
	current := snap != nil && !snap.Stale && !server.Syncing && snap.Revision == server.Revision && sameRun(snap.Server, server) &&
		sameOutreach(snap.Server, server)
	if !current && time.Now().After(k.retryAt) {
		k.update(ctx)
	}
	if snap := k.cache.snapshot(); snap != nil && snap.hasChanges() && !k.rebuilding && time.Now().After(k.rebuildAt) {
		k.rebuild(snap.Index)
	}
}

// refresh answers the first request and all that are waiting, with one load at most.
func (k *keeper) refresh(ctx context.Context, first refresh) {
	requests := []refresh{first}
	for waiting := true; waiting; {
		select {
		case request := <-k.cache.refreshes:
			requests = append(requests, request)
		default:
			waiting = false
		}
	}
	defer func() {
		for _, request := range requests {
			close(request.done)
		}
	}()
	if slices.ContainsFunc(requests, func(r refresh) bool { return !k.applyMark(r.mark) && !k.applyAppended(r.revision) }) {
		k.update(ctx)
	}
}

// applyMark applies a mark that this process stored, if it is the only change that the snapshot lacks. It reports whether it did.
func (k *keeper) applyMark(change *outreach.MarkChange) bool {
	old := k.cache.snapshot()
	if change == nil || old == nil || old.Stale || old.Server.OutreachRevision != change.From {
		return false
	}
	next := *old
	next.Server.OutreachRevision, next.Outreach = change.To, old.Outreach.With(change.Mark)
	k.cache.state.Store(&cacheState{snap: &next})
	return true
}

// applyAppended applies the events that this process appended, and reports whether the snapshot then includes a revision.
func (k *keeper) applyAppended(revision int64) bool {
	if old := k.cache.snapshot(); revision != 0 && old != nil && !old.Stale && !k.cache.shows(revision) {
		if changes := k.hub.store.Writer.AppendedSince(k.cache.name, old.Revision); changes != nil {
			server := old.Server
			server.Revision, server.Rows, server.CompleteUntil = changes.Revision, server.Rows+changes.Rows, changes.CompleteUntil
			if outreachHolds(old.Server, server) {
				k.cache.state.Store(&cacheState{snap: old.after(changes, server)})
			}
		}
	}
	return k.cache.shows(revision)
}

// update loads what has changed. If it cannot, the old Snapshot goes on serving.
func (k *keeper) update(ctx context.Context) {
	old, name := k.cache.snapshot(), k.cache.name
	var next *Snapshot
	err := panics.Catch(func() (err error) {
		next, err = k.loader.load(ctx, old)
		return err
	})
	switch {
	case err == nil:
		k.cache.state.Store(&cacheState{snap: next})
		k.failedLoads = 0
		if next.Run != nil && (old == nil || old.Run != next.Run) {
			k.hub.log.Info("serving a run", "server", name, "run", next.Run.ID, "cutoff", next.Run.Cutoff)
			garbage.Release()
		}
	case ctx.Err() != nil || !k.cache.connection.Up():
		// An outage has its own log line and metric, and the first poll after it tries again.
	default:
		k.failedLoads++
		delay := loadRetries.After(k.failedLoads)
		k.retryAt = time.Now().Add(delay)
		failures.Report(k.hub.log, "load", "cannot load the server", "server", name, "retry_in", delay.String(), "error", err)
		if old != nil {
			old = &Snapshot{Server: old.Server, Stale: true, feedback: old.feedback, Index: old.Index}
		}
		k.cache.state.Store(&cacheState{snap: old, failing: true})
	}
}

// rebuild moves the appended events into the index's base, from which recommendations are ranked.
// Events that arrive meanwhile are applied to the new base at the end.
func (k *keeper) rebuild(old *Index) {
	k.rebuilding = true
	var rebuilt *Index
	var took time.Duration
	k.inBackground(func() {
		began, index := time.Now(), old.rebuilt()
		index.prepareAdvisor()
		rebuilt, took = index, time.Since(began)
	}, func() {
		k.rebuilding, k.rebuildAt = false, time.Now().Add(rebuildPause*took)
		state := *k.cache.state.Load()
		if snap := *state.snap; rebuilt != nil && snap.base == old.base {
			snap.Index = rebuilt.with(snap.changesSince(old), snap.Revision)
			state.snap = &snap
			k.cache.state.Store(&state)
		}
	})
}
