package live

import (
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/rowstore"
)

const (
	// smallServer is the most players whose index is rebuilt with every change, since that costs less than a commit.
	smallServer = 5000
	// rebuildPause is how many times its own duration a rebuild waits for the next, which bounds its share of a processor.
	rebuildPause = 30
)

// loadChanges returns nil unless appended events are all that has happened.
func (s *serverCache) loadChanges(ctx context.Context, old *Snapshot, server game.Server) (*Snapshot, error) {
	if old == nil || old.Revision == 0 || old.Revision == server.Revision || server.Syncing || !sameRun(old.Server, server) {
		return nil, nil
	}
	changes, err := s.hub.store.Rows.ChangesBetween(ctx, s.name, old.Revision, server.Revision)
	if changes == nil {
		return nil, err
	}
	next := old.after(changes, server)
	if !outreachHolds(old.Server, server) {
		next.feedback, err = s.loadFeedback(ctx, nil, server)
	}
	return next, err
}

// outreachHolds is sameOutreach across appended events. They rename nobody, so only a new day can change a campaign.
func outreachHolds(a, b game.Server) bool {
	return a.OutreachRevision == b.OutreachRevision && a.LastDay() == b.LastDay()
}

// applyAppended takes in this process's own appends, and reports whether the snapshot then shows a revision.
func (s *serverCache) applyAppended(revision int64) bool {
	shown := func() bool {
		snap := s.snap.Load()
		return snap != nil && snap.Revision >= revision
	}
	if shown() {
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.snap.Load(); old != nil && !old.Stale && !shown() {
		if changes := s.hub.store.Writer.AppendedSince(s.name, old.Revision); changes != nil {
			server := old.Server
			server.Revision, server.Rows, server.CompleteUntil = changes.Revision, server.Rows+changes.Rows, changes.CompleteUntil
			if outreachHolds(old.Server, server) {
				s.snap.Store(old.after(changes, server))
			}
		}
	}
	return shown()
}

func (snap *Snapshot) after(changes *rowstore.Changes, server game.Server) *Snapshot {
	index := snap.with(changes, server.Revision)
	if len(index.players) <= smallServer {
		index = index.rebuilt()
	}
	return &Snapshot{Server: server, feedback: snap.feedback, Index: index}
}

// rebuild takes the appended events into the index's base, from which recommendations are ranked.
// Updates go on meanwhile, so it ends by applying theirs.
func (s *serverCache) rebuild(context.Context) {
	began, old := time.Now(), s.snap.Load().Index
	index := old.rebuilt()
	index.prepareAdvisor()
	s.rebuildAt.Store(time.Now().Add(rebuildPause * time.Since(began)).UnixNano())

	s.mu.Lock()
	defer s.mu.Unlock()
	if snap := *s.snap.Load(); snap.base == old.base {
		snap.Index = index.with(snap.changesSince(old), snap.Revision)
		s.snap.Store(&snap)
	}
}
