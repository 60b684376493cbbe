// Package live keeps each server's published run in memory, and polls the
// graph for new runs, logs and keys, from this process or any other.
package live

import (
	"cmp"
	"context"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"guildgraph/game"
	"guildgraph/internal/access"
	"guildgraph/internal/store"
)

// maxLoads bounds concurrent loads, and so the memory that new runs take beside the old.
const maxLoads = 2

// ErrNotLoaded is for a server that is not in memory, though it may exist.
var ErrNotLoaded = game.Errorf(game.ErrUnavailable, "this server is not loaded yet")

var errLoadFailed = game.Errorf(ErrNotLoaded, "this server could not be loaded, and is being retried; the service's log has the cause. "+
	"If its run is damaged, POST /runs makes a new one")

// Hub holds the current Snapshot of each server. It is safe for concurrent use.
type Hub struct {
	store   *store.Store
	log     *slog.Logger
	only    []string
	prepare Prepare

	caches sync.Map // Server name to *serverCache.
	keys   atomic.Pointer[access.Keyring]
	ready  atomic.Bool
	main   *Connection
	loads  chan struct{}
	// repairs lets one server be repaired at a time.
	repairs sync.Mutex
	// freePending is set while a call of debug.FreeOSMemory is scheduled.
	freePending atomic.Bool
}

// New returns a hub for the servers in only, or for all if that is empty. It loads
// the keys at once; Follow loads the servers.
func New(ctx context.Context, parts *store.Store, only []string, prepare Prepare, log *slog.Logger) (*Hub, error) {
	h := &Hub{store: parts, log: log, only: only, prepare: prepare, loads: make(chan struct{}, maxLoads)}
	h.main = newConnection(parts.DB.Ping)
	return h, h.loadKeys(ctx)
}

func (h *Hub) loadKeys(ctx context.Context) error {
	keys, err := h.store.Keys.List(ctx)
	if err == nil {
		h.keys.Store(access.NewKeyring(keys))
	}
	return err
}

// Keys returns the API keys as they were last read.
func (h *Hub) Keys() *access.Keyring { return h.keys.Load() }

// Ready reports whether every server that was there at the start has been tried.
func (h *Hub) Ready() bool { return h.ready.Load() }

// Serves reports whether a server is one that the hub would hold.
func (h *Hub) Serves(server string) bool { return len(h.only) == 0 || slices.Contains(h.only, server) }

// Snapshot returns a server as it is now.
func (h *Hub) Snapshot(server string) (*Snapshot, error) {
	s := h.cached(server)
	if s == nil {
		return nil, h.whyUnknown(server)
	}
	if snap := s.snap.Load(); snap != nil {
		return snap, nil
	}
	if s.failing.Load() {
		return nil, errLoadFailed
	}
	return nil, ErrNotLoaded
}

// Exists is Snapshot for routes that work from the graph alone. It also accepts a server that is not loaded.
func (h *Hub) Exists(server string) error {
	if h.cached(server) == nil {
		return h.whyUnknown(server)
	}
	return nil
}

func (h *Hub) whyUnknown(server string) error {
	if !h.Ready() {
		return ErrNotLoaded
	}
	return game.Errorf(game.ErrNotFound, "there is no server %.200q; GET /v1/servers lists them", server)
}

// Status is how the hub is doing with one server.
type Status struct {
	Name string
	// Snapshot is nil until the server has been loaded.
	Snapshot *Snapshot
	// LoadFailing says that its newest state could not be loaded.
	LoadFailing, DatabaseUp bool
}

// Statuses returns every server's, by name.
func (h *Hub) Statuses() (all []Status) {
	for _, value := range h.caches.Range {
		s := value.(*serverCache)
		all = append(all, Status{s.name, s.snap.Load(), s.failing.Load(), s.connection.Up()})
	}
	slices.SortFunc(all, func(a, b Status) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// cache returns a server's cache, and makes one if there is none.
func (h *Hub) cache(name string) *serverCache {
	s, ok := h.caches.Load(name)
	if !ok {
		s, _ = h.caches.LoadOrStore(name, &serverCache{hub: h, name: name, since: time.Now(), connection: h.connectionTo(name)})
	}
	return s.(*serverCache)
}

// freeMemorySoon gives back the memory of a run that was replaced, and of reading its
// successor. Left alone, a quiet process would hold on to it for minutes.
func (h *Hub) freeMemorySoon() {
	if h.freePending.CompareAndSwap(false, true) {
		time.AfterFunc(2*time.Second, func() {
			h.freePending.Store(false)
			debug.FreeOSMemory()
		})
	}
}

// Refresh brings one server up to date now, so that a caller reads what it has
// just written. If that fails, Follow will try again.
func (h *Hub) Refresh(ctx context.Context, server string) { h.cache(server).update(ctx) }

// RefreshAfter is Refresh after a sync. For appended events it seldom needs the database.
func (h *Hub) RefreshAfter(ctx context.Context, sync game.SyncReport) {
	if s := h.cache(sync.Server); sync.Revision == 0 || !s.applyAppended(sync.Revision) {
		s.update(ctx)
	}
}

// cached returns a server's cache, or nil if the hub has none for it.
func (h *Hub) cached(name string) *serverCache {
	s, _ := h.caches.Load(name)
	cache, _ := s.(*serverCache)
	return cache
}

// Player returns a server's snapshot and one of its players.
func (h *Hub) Player(server, id string) (*Snapshot, *Player, error) {
	snap, err := h.Snapshot(server)
	if err != nil {
		return nil, nil, err
	}
	if player := snap.Player(id); player != nil {
		return snap, player, nil
	}
	return nil, nil, noSuch("player", id)
}

// Guild returns a server's snapshot and one of its guilds.
func (h *Hub) Guild(server, id string) (*Snapshot, *Guild, error) {
	snap, err := h.Snapshot(server)
	if err != nil {
		return nil, nil, err
	}
	if guild := snap.Guild(id); guild != nil {
		return snap, guild, nil
	}
	return nil, nil, noSuch("guild", id)
}

func noSuch(what, id string) error {
	return game.Errorf(game.ErrNotFound, "this server has no %s %.200q", what, id)
}
