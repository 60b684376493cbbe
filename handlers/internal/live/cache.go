package live

import (
	"context"
	"sync/atomic"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/outreach"
)

// serverCache is how requests and polls reach one server's keeper. It is safe for concurrent use.
type serverCache struct {
	name       string
	since      time.Time
	connection *Connection
	play       playCache

	// state is never nil, and only the keeper stores it.
	state atomic.Pointer[cacheState]
	// polls holds the newest poll that the keeper has not seen.
	polls     chan game.Server
	refreshes chan refresh
	// life ends when the server is dropped or the hub is closed.
	life context.Context
	stop context.CancelFunc
}

type cacheState struct {
	// snap is nil until the first load succeeds.
	snap *Snapshot
	// failing is true from a failed load until the next that succeeds.
	failing bool
}

// refresh asks the keeper to bring the snapshot up to date, and to close done afterwards.
type refresh struct {
	// revision, unless 0, is that of this process's own sync, which may be applied without a read.
	revision int64
	// mark, unless nil, is one that this process has stored, which may be too.
	mark *outreach.MarkChange
	done chan struct{}
}

func (h *Hub) newServerCache(name string) *serverCache {
	s := &serverCache{
		name: name, since: time.Now(), connection: h.connectionTo(name),
		polls: make(chan game.Server, 1), refreshes: make(chan refresh),
	}
	s.life, s.stop = context.WithCancel(h.life)
	s.state.Store(&cacheState{})
	return s
}

func (s *serverCache) snapshot() *Snapshot { return s.state.Load().snap }

// shows reports whether the snapshot includes a revision of the logs. It is false for 0.
func (s *serverCache) shows(revision int64) bool {
	snap := s.snapshot()
	return revision != 0 && snap != nil && snap.Revision >= revision
}

// refresh returns once the keeper has tried to load all that was written before the call.
func (s *serverCache) refresh(ctx context.Context, request refresh) {
	if s.shows(request.revision) {
		return
	}
	request.done = make(chan struct{})
	select {
	case s.refreshes <- request:
	case <-s.life.Done():
		return
	case <-ctx.Done():
		return
	}
	select {
	case <-request.done:
	case <-ctx.Done():
	}
}

// polled passes a poll's result to the keeper. It never blocks, since only one goroutine polls.
func (s *serverCache) polled(server game.Server) {
	select {
	case <-s.polls:
	default:
	}
	s.polls <- server
}
