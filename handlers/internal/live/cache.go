package live

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"guildgraph/game"
	"guildgraph/internal/panics"
	"guildgraph/internal/store/neo"
)

const (
	// maxStandingLag is how long a server that is syncing at every poll keeps an old standing.
	maxStandingLag = 3 * time.Second
	// A failed load is retried after minBackoff, which doubles up to maxBackoff.
	minBackoff, maxBackoff = time.Second, 30 * time.Second
	// repairEvery is how often to check whether a sync that seems to be running was killed.
	repairEvery = 30 * time.Second
)

// serverCache holds one server's Snapshot, and replaces it.
type serverCache struct {
	hub        *Hub
	name       string
	since      time.Time
	connection *Connection
	snap       atomic.Pointer[Snapshot]
	// failing is set from a failed load until the next that succeeds.
	failing atomic.Bool
	// retryAt, in Unix nanoseconds, is when polls may next start an update.
	retryAt atomic.Int64
	// rebuildAt is the same for a rebuild.
	rebuildAt atomic.Int64
	// begun counts the updates that have started.
	begun atomic.Int64
	// Each of these is set while that work runs, so that polls do not pile it up.
	updating, rebuilding, repairing, probing atomic.Bool
	// repairedAt and polled belong to the polling goroutine.
	repairedAt time.Time
	polled     game.Server

	// mu makes updates take turns, and guards the fields below.
	mu      sync.Mutex
	backoff time.Duration
	// succeeded is the number of the last update that did.
	succeeded int64
	// lagging is since when the standing has been behind a sync; zero if it is not.
	lagging time.Time
	// readAt is the revision during which the standing was last read.
	readAt int64

	play playCache
}

func sameRun(a, b game.Server) bool {
	return a.CurrentRun == b.CurrentRun && a.ResultsRevision == b.ResultsRevision
}

// sameOutreach also looks at the logs, which rename players and end campaigns.
func sameOutreach(a, b game.Server) bool {
	return a.OutreachRevision == b.OutreachRevision && a.Revision == b.Revision && a.Syncing == b.Syncing
}

// schedule starts the background work that a poll shows to be due.
func (s *serverCache) schedule(ctx context.Context, server game.Server, work *sync.WaitGroup) {
	start := func(running *atomic.Bool, task func(context.Context)) {
		if running.CompareAndSwap(false, true) {
			work.Go(func() {
				defer running.Store(false)
				s.hub.guard(func() { task(ctx) })
			})
		}
	}
	if server.Unreachable != "" {
		start(&s.probing, s.probe)
		return
	}
	s.connection.set(true)
	if s.repairedAt.IsZero() || server.Syncing && time.Since(s.repairedAt) > repairEvery {
		s.repairedAt = time.Now()
		start(&s.repairing, s.repair)
	}
	if !sameRun(s.polled, server) {
		s.retryAt.Store(0) // The run that failed to load has been replaced.
	}
	s.polled = server
	snap := s.snap.Load()
	current := snap != nil && !snap.Stale && !server.Syncing && snap.Revision == server.Revision && sameRun(snap.Server, server) &&
		sameOutreach(snap.Server, server)
	if !current && time.Now().UnixNano() > s.retryAt.Load() {
		start(&s.updating, s.update)
	}
	if snap != nil && snap.hasChanges() && time.Now().UnixNano() > s.rebuildAt.Load() {
		start(&s.rebuilding, s.rebuild)
	}
}

// probe finds out whether a database that missed a poll is down or only slow.
func (s *serverCache) probe(ctx context.Context) {
	err := s.connection.probe(ctx)
	if ctx.Err() == nil && s.connection.set(err == nil) && err != nil {
		s.hub.log.Error("a server's database is down; its scores are still served", "server", s.name, "error", err)
	}
}

func (s *serverCache) repair(ctx context.Context) {
	s.hub.repairs.Lock()
	defer s.hub.repairs.Unlock()
	if err := s.hub.store.Writer.Repair(ctx, s.name); err != nil && ctx.Err() == nil && !errors.Is(err, game.ErrNotFound) {
		s.hub.log.Error("cannot repair the graph after an interrupted command", "server", s.name, "error", err)
	}
}

// update loads what has changed. If it cannot, the old Snapshot goes on serving.
func (s *serverCache) update(ctx context.Context) {
	asked := s.begun.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.succeeded > asked {
		return // That one began after this call, so it has seen all that this would.
	}
	number, old := s.begun.Add(1), s.snap.Load()
	var next *Snapshot
	err := panics.Catch(func() (err error) {
		next, err = s.load(ctx, old)
		return err
	})
	switch {
	case err == nil:
		s.snap.Store(next)
		s.failing.Store(false)
		s.backoff, s.succeeded = 0, number
		if next.Run != nil && (old == nil || old.Run != next.Run) {
			s.hub.log.Info("serving a run", "server", s.name, "run", next.Run.ID, "cutoff", next.Run.Cutoff)
			s.hub.freeMemorySoon()
		}
	case ctx.Err() != nil || !s.connection.Up():
		// An outage has its own log line and metric, and the next poll after it tries again.
	default:
		s.backoff = min(max(2*s.backoff, minBackoff), maxBackoff)
		s.retryAt.Store(time.Now().Add(s.backoff).UnixNano())
		s.failing.Store(true)
		s.hub.log.Error("cannot load the server", "server", s.name, "retry_in", s.backoff.String(), "error", err)
		if old != nil {
			s.snap.Store(&Snapshot{Server: old.Server, Stale: true, feedback: old.feedback, Index: old.Index})
		}
	}
}

func (s *serverCache) load(ctx context.Context, old *Snapshot) (*Snapshot, error) {
	ctx, cancel := s.connection.WhileUp(neo.WithRetryTime(ctx, RetryTime))
	defer cancel()
	server, err := s.hub.store.Servers.Get(ctx, s.name)
	if err != nil {
		return nil, err
	}
	if next, err := s.loadChanges(ctx, old, server); next != nil || err != nil {
		return next, err
	}
	said, err := s.loadFeedback(ctx, old, server)
	if err != nil {
		return nil, err
	}
	if old != nil && sameRun(old.Server, server) && !s.standingIsDue(old, server) {
		return &Snapshot{Server: server, feedback: said, Index: old.Index}, nil
	}
	select {
	case s.hub.loads <- struct{}{}:
		defer func() { <-s.hub.loads }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	// The run comes first, since decoding it takes the most memory.
	run, err := s.loadRun(ctx, old, server)
	if err != nil {
		return nil, err
	}
	standing, revision, err := s.loadStanding(ctx, old, server)
	if err != nil {
		return nil, err
	}
	index := newIndex(run, standing, revision)
	index.prepareAdvisor()
	return &Snapshot{Server: server, feedback: said, Index: index}, nil
}

func (s *serverCache) loadFeedback(ctx context.Context, old *Snapshot, server game.Server) (said feedback, err error) {
	if old != nil && sameOutreach(old.Server, server) {
		return old.feedback, nil
	}
	if said.Outreach, err = s.hub.store.Outreach.Get(ctx, server); err == nil {
		said.Rejections, err = s.loadRejections(ctx)
	}
	return said, err
}

// standingIsDue waits for a sync to end, but not for a stream of them.
func (s *serverCache) standingIsDue(old *Snapshot, server game.Server) bool {
	if !server.Syncing {
		return old.Revision != server.Revision
	}
	if s.lagging.IsZero() {
		s.lagging = time.Now()
	}
	return server.Revision != s.readAt && time.Since(s.lagging) > maxStandingLag
}

func (s *serverCache) loadStanding(ctx context.Context, old *Snapshot, server game.Server) (*game.Standing, int64, error) {
	if old != nil && old.Revision == server.Revision {
		return old.presentStanding(), old.Revision, nil
	}
	standing, err := s.hub.store.Graph.Standing(ctx, s.name)
	s.lagging, s.readAt = time.Time{}, server.Revision
	if server.Syncing {
		return standing, 0, err
	}
	return standing, server.Revision, err
}

func (s *serverCache) loadRun(ctx context.Context, old *Snapshot, server game.Server) (*Run, error) {
	if server.CurrentRun == "" {
		return nil, nil
	}
	record, err := s.hub.store.Runs.Get(ctx, s.name, server.CurrentRun)
	if err != nil {
		return nil, err
	}
	// A server that was dropped counts its runs from 1 again, and erasing a player rewrites them.
	if old != nil && old.Run != nil && old.Run.ID == record.ID && old.Run.CreatedAt.Equal(record.CreatedAt) && old.Run.ResultsRevision == record.ResultsRevision {
		return old.Run, nil
	}
	return s.hub.loadRun(ctx, record)
}
