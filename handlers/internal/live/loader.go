package live

import (
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// maxStandingLag is how long old players and guilds are served while a server keeps syncing.
const maxStandingLag = 3 * time.Second

// loader reads a server's next Snapshot, and reuses the parts of the old one that have not changed.
type loader struct {
	hub        *Hub
	name       string
	connection *Connection
	// laggingSince is when the standing fell behind a running sync; zero if it is not behind.
	laggingSince time.Time
	// readAt is the server's revision when the standing was last read.
	readAt int64
}

func (l *loader) load(ctx context.Context, old *Snapshot) (*Snapshot, error) {
	ctx, cancel := l.connection.WhileUp(neo.WithRetryTime(ctx, RetryTime))
	defer cancel()
	server, err := l.hub.store.Servers.Get(ctx, l.name)
	if err != nil {
		return nil, err
	}
	if next, err := l.loadChanges(ctx, old, server); next != nil || err != nil {
		return next, err
	}
	said, err := l.loadFeedback(ctx, old, server)
	if err != nil {
		return nil, err
	}
	if old != nil && sameRun(old.Server, server) && !l.standingIsDue(old, server) {
		return &Snapshot{Server: server, feedback: said, Index: old.Index}, nil
	}
	select {
	case l.hub.loads <- struct{}{}:
		defer func() { <-l.hub.loads }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	// The run comes first, since decoding it takes the most memory.
	run, err := l.loadRun(ctx, old, server)
	if err != nil {
		return nil, err
	}
	standing, revision, err := l.loadStanding(ctx, old, server)
	if err != nil {
		return nil, err
	}
	index := newIndex(run, standing, revision)
	index.prepareAdvisor()
	return &Snapshot{Server: server, feedback: said, Index: index}, nil
}

// loadChanges adds appended events to the old snapshot. It returns nil if anything else has changed.
func (l *loader) loadChanges(ctx context.Context, old *Snapshot, server game.Server) (*Snapshot, error) {
	if old == nil || old.Revision == 0 || old.Revision == server.Revision || server.Syncing || !sameRun(old.Server, server) {
		return nil, nil
	}
	changes, err := l.hub.store.Rows.ChangesBetween(ctx, l.name, old.Revision, server.Revision)
	if changes == nil {
		return nil, err
	}
	next := old.after(changes, server)
	if !outreachHolds(old.Server, server) {
		next.feedback, err = l.loadFeedback(ctx, nil, server)
	}
	return next, err
}

func (l *loader) loadFeedback(ctx context.Context, old *Snapshot, server game.Server) (said feedback, err error) {
	if old != nil && sameOutreach(old.Server, server) {
		return old.feedback, nil
	}
	if said.Outreach, err = l.hub.store.Outreach.Get(ctx, server); err == nil {
		said.Rejections, err = l.loadRejections(ctx)
	}
	return said, err
}

// standingIsDue reports whether to read the players and guilds again. During a sync it waits
// for the sync to end, but for no more than maxStandingLag, since syncs may never pause.
func (l *loader) standingIsDue(old *Snapshot, server game.Server) bool {
	if !server.Syncing {
		return old.Revision != server.Revision
	}
	if l.laggingSince.IsZero() {
		l.laggingSince = time.Now()
	}
	return server.Revision != l.readAt && time.Since(l.laggingSince) > maxStandingLag
}

func (l *loader) loadStanding(ctx context.Context, old *Snapshot, server game.Server) (*game.Standing, int64, error) {
	if old != nil && old.Revision == server.Revision {
		return old.presentStanding(), old.Revision, nil
	}
	standing, err := l.hub.store.Graph.Standing(ctx, l.name)
	l.laggingSince, l.readAt = time.Time{}, server.Revision
	if server.Syncing {
		return standing, 0, err
	}
	return standing, server.Revision, err
}

func (l *loader) loadRun(ctx context.Context, old *Snapshot, server game.Server) (*Run, error) {
	if server.CurrentRun == "" {
		return nil, nil
	}
	record, err := l.hub.store.Runs.Get(ctx, l.name, server.CurrentRun)
	if err != nil {
		return nil, err
	}
	// A server that was dropped counts its runs from 1 again, and erasing a player rewrites them.
	if old != nil && old.Run != nil && old.Run.ID == record.ID && old.Run.CreatedAt.Equal(record.CreatedAt) && old.Run.ResultsRevision == record.ResultsRevision {
		return old.Run, nil
	}
	return l.hub.loadRun(ctx, record)
}

func sameRun(a, b game.Server) bool {
	return a.CurrentRun == b.CurrentRun && a.ResultsRevision == b.ResultsRevision
}

// sameOutreach reports whether marks, campaigns and rejections are unchanged. New logs
// count as a change, since they can rename a player or end a campaign.
func sameOutreach(a, b game.Server) bool {
	return a.OutreachRevision == b.OutreachRevision && a.Revision == b.Revision && a.Syncing == b.Syncing
}

// outreachHolds is sameOutreach across appended events. They rename nobody, so only a new day can change a campaign.
func outreachHolds(a, b game.Server) bool {
	return a.OutreachRevision == b.OutreachRevision && a.LastDay() == b.LastDay()
}
