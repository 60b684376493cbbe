package live

import (
	"context"
	"sync"
	"time"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/panics"
	"guildgraph/internal/store/neo"
)

const (
	pollEvery = 500 * time.Millisecond
	// RetryTime is how long the service retries a transaction for a request or a poll.
	RetryTime = 2 * time.Second
)

// Follow keeps the hub up to date until ctx ends. It calls ready once, when Ready turns true.
func (h *Hub) Follow(ctx context.Context, ready func()) {
	var work sync.WaitGroup
	defer work.Wait()
	for started := false; ; {
		listed := false
		h.guard(func() { listed = h.poll(ctx, &work) })
		if listed && !started {
			started = true
			work.Go(func() {
				for _, s := range h.caches.Range {
					s.(*serverCache).refresh(ctx, refresh{})
				}
				if ctx.Err() == nil {
					h.ready.Store(true)
					ready()
				}
			})
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollEvery):
		}
	}
}

// guard logs a panic in background work, which would otherwise end the service.
func (h *Hub) guard(work func()) {
	if err := panics.Catch(func() error { work(); return nil }); err != nil {
		failures.Report(h.log, "panic", "background work panicked", "error", err)
	}
}

// poll starts whatever loading is due, and reports whether the main database answered.
func (h *Hub) poll(ctx context.Context, work *sync.WaitGroup) bool {
	began := time.Now()
	servers, err := h.listServers(ctx)
	if ctx.Err() != nil {
		return false
	}
	if h.main.set(err == nil) {
		if err != nil {
			failures.Report(h.log, "database", "Neo4j is down; scores are still served", "error", err)
		} else {
			h.log.Info("Neo4j is back")
		}
	}
	listed := map[string]bool{}
	for _, server := range servers {
		if h.Serves(server.Name) {
			listed[server.Name] = true
			h.pass(ctx, server, work)
		}
	}
	for name, value := range h.caches.Range {
		switch s := value.(*serverCache); {
		case listed[s.name]:
		case err != nil:
			s.connection.set(false)
		case s.since.Before(began):
			h.caches.Delete(name)
			s.stop()
		}
	}
	return err == nil
}

// pass gives a polled server to its keeper. If the server's database missed the poll, it checks whether
// that is down or only slow. The keeper cannot do so, since its load may be waiting on that database.
func (h *Hub) pass(ctx context.Context, server game.Server, work *sync.WaitGroup) {
	s := h.cache(server.Name)
	if server.Unreachable == "" {
		s.connection.set(true)
		s.polled(server)
	} else if s.connection.probing.TryLock() {
		work.Go(func() {
			defer s.connection.probing.Unlock()
			err := panics.Catch(func() error { return s.connection.probe(ctx) })
			if ctx.Err() == nil && s.connection.set(err == nil) && err != nil {
				failures.Report(h.log, "database", "a server's database is down; its scores are still served", "server", s.name, "error", err)
			}
		})
	}
}

// listServers also reloads the keys. If the main database fails, it returns the other databases' servers with the error.
func (h *Hub) listServers(ctx context.Context) (servers []game.Server, err error) {
	ctx = neo.WithRetryTime(ctx, RetryTime)
	if err = h.main.probe(ctx); err == nil {
		ctx, cancel := context.WithTimeout(ctx, 2*pingTimeout)
		defer cancel()
		if err = h.loadKeys(ctx); err == nil {
			servers, err = h.store.Servers.List(ctx)
		}
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(ctx, pingTimeout)
		defer cancel()
		servers = h.store.Servers.Assigned(ctx)
	}
	return servers, err
}
