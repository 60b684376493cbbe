package live

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"guildgraph/game"
)

const (
	// A database that takes longer than this to answer a ping counts as down.
	pingTimeout = 3 * time.Second
	checkEvery  = 100 * time.Millisecond
)

var errDown = game.Errorf(game.ErrUnavailable, "Neo4j cannot be reached, and this route needs it; scores are still served")

// Connection tracks whether the database behind a server, or the main one, is up.
type Connection struct {
	ping func(context.Context) error
	// checkedAt, in Unix nanoseconds, is when CheckSometimes last pinged; 0 after a failure.
	checkedAt atomic.Int64
	// probing is held while a poll pings the database, so that slow pings do not pile up.
	probing sync.Mutex

	mu sync.Mutex
	// up is cancelled when the database is found to be down, and replaced when it is back.
	up     context.Context
	cancel context.CancelFunc
}

func newConnection(ping func(context.Context) error) *Connection {
	c := &Connection{ping: ping}
	c.up, c.cancel = context.WithCancel(context.Background())
	return c
}

// set reports whether the state changed.
func (c *Connection) set(up bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if up == (c.up.Err() == nil) {
		return false
	}
	if up {
		c.up, c.cancel = context.WithCancel(context.Background())
	} else {
		c.cancel()
	}
	return true
}

func (c *Connection) current() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.up
}

// Up reports whether the database answered the last poll.
func (c *Connection) Up() bool { return c.current().Err() == nil }

func (c *Connection) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return c.ping(ctx)
}

// Check fails fast if the database is down, where a query would retry.
func (c *Connection) Check(ctx context.Context) error {
	if !c.Up() || c.probe(ctx) != nil {
		c.checkedAt.Store(0)
		return errDown
	}
	return nil
}

// CheckSometimes is Check for a stream of events, where a ping for each would cost more than storing it.
func (c *Connection) CheckSometimes(ctx context.Context) error {
	last, now := c.checkedAt.Load(), time.Now().UnixNano()
	if c.Up() && (now-last < int64(checkEvery) || !c.checkedAt.CompareAndSwap(last, now)) {
		return nil
	}
	return c.Check(ctx)
}

// WhileUp returns a context that ends as soon as the database is found to be down.
func (c *Connection) WhileUp(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(c.current(), func() { cancel(errDown) })
	return ctx, func() { stop(); cancel(nil) }
}

// MainConnection returns the connection to the main database.
func (h *Hub) MainConnection() *Connection { return h.main }

// Connection returns the connection to the database that holds a server, or that would.
func (h *Hub) Connection(server string) *Connection {
	if s := h.cached(server); s != nil {
		return s.connection
	}
	return h.connectionTo(server)
}

func (h *Hub) connectionTo(server string) *Connection {
	return newConnection(func(ctx context.Context) error { return h.store.DB.PingServer(ctx, server) })
}
