// Package live keeps each server's published run in memory, and polls the
// graph for new runs, logs and keys, from this process or any other.
package live

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"guildgraph/game"
	"guildgraph/internal/access"
	"guildgraph/internal/failures"
	"guildgraph/internal/lists"
	"guildgraph/internal/store"
	"guildgraph/internal/store/outreach"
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

	// life ends at Close, which then waits for work: the keepers and what they have started.
	life context.Context
	stop context.CancelFunc
	work sync.WaitGroup
}

// New returns a hub for the servers in only, or for all if that is empty. It loads
// the keys at once; Follow loads the servers. The caller must close it.
func New(ctx context.Context, parts *store.Store, only []string, prepare Prepare, log *slog.Logger) (*Hub, error) {
	h := &Hub{store: parts, log: log, only: only, prepare: prepare, loads: make(chan struct{}, maxLoads)}
	h.main = newConnection(parts.DB.Ping)
	if err := h.loadKeys(ctx); err != nil {
		return nil, err
	}
	h.life, h.stop = context.WithCancel(context.WithoutCancel(ctx))
	return h, nil
}

// Close ends the hub's background work, and waits for it. Follow must have returned.
func (h *Hub) Close() {
	h.stop()
	h.work.Wait()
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

// Serves reports whether this process answers for a server, whether or not the server exists.
func (h *Hub) Serves(server string) bool { return len(h.only) == 0 || slices.Contains(h.only, server) }

// Snapshot returns a server as it is now.
func (h *Hub) Snapshot(server string) (*Snapshot, error) {
	s := h.cached(server)
	if s == nil {
		return nil, h.whyUnknown(server)
	}
	switch state := s.state.Load(); {
	case state.snap != nil:
		return state.snap, nil
	case state.failing:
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

// Statuses returns the status of each server, in order of name.
func (h *Hub) Statuses() (all []Status) {
	for _, value := range h.caches.Range {
		s := value.(*serverCache)
		state := s.state.Load()
		all = append(all, Status{s.name, state.snap, state.failing, s.connection.Up()})
	}
	slices.SortFunc(all, func(a, b Status) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// cache returns a server's cache. If there is none, it makes one and starts its keeper.
func (h *Hub) cache(name string) *serverCache {
	if s := h.cached(name); s != nil {
		return s
	}
	s := h.newServerCache(name)
	if first, lost := h.caches.LoadOrStore(name, s); lost {
		s.stop()
		return first.(*serverCache)
	}
	h.work.Go(func() { h.keep(s) })
	return s
}

// repair finishes what an interrupted command left undone on a server.
func (h *Hub) repair(ctx context.Context, server string) {
	h.repairs.Lock()
	defer h.repairs.Unlock()
	if err := h.store.Writer.Repair(ctx, server); err != nil && ctx.Err() == nil && !errors.Is(err, game.ErrNotFound) {
		failures.Report(h.log, "repair", "cannot repair the graph after an interrupted command", "server", server, "error", err)
	}
}

// Refresh brings one server up to date now, so that a caller reads what it has
// just written. If that fails, Follow will try again.
func (h *Hub) Refresh(ctx context.Context, server string) { h.cache(server).refresh(ctx, refresh{}) }

// Marked is Refresh after a mark was stored. It seldom needs the database.
func (h *Hub) Marked(ctx context.Context, server string, mark outreach.MarkChange) {
	h.cache(server).refresh(ctx, refresh{mark: &mark})
}

// RefreshAfter is Refresh after a sync. For appended events it seldom needs the database.
func (h *Hub) RefreshAfter(ctx context.Context, sync game.SyncReport) {
	h.cache(sync.Server).refresh(ctx, refresh{revision: sync.Revision})
}

// cached returns a server's cache, or nil if the hub has none for it.
func (h *Hub) cached(name string) *serverCache {
	s, _ := h.caches.Load(name)
	cache, _ := s.(*serverCache)
	return cache
}

// Player returns a server's snapshot and one of its players, by their id or by a former one that nobody has now.
func (h *Hub) Player(server, id string) (*Snapshot, *Player, error) {
	snap, err := h.Snapshot(server)
	if err != nil {
		return nil, nil, err
	}
	player := snap.Player(id)
	if player == nil {
		player, err = formerly(snap.Index, "player", id, snap.Players, func(p *Player) (string, *game.Former) { return p.ID, p.Former })
	}
	return snap, player, err
}

// Guild returns a server's snapshot and one of its guilds.
func (h *Hub) Guild(server, id string) (*Snapshot, *Guild, error) {
	snap, err := h.Snapshot(server)
	if err != nil {
		return nil, nil, err
	}
	guild := snap.Guild(id)
	if guild == nil {
		guild, err = formerly(snap.Index, "guild", id, snap.Guilds, func(g *Guild) (string, *game.Former) { return g.ID, g.Former })
	}
	return snap, guild, err
}

// formerly returns the one player or guild that used to have an id.
func formerly[T any](r *Index, what, id string, all func() []*T, describe func(*T) (string, *game.Former)) (*T, error) {
	holders := Memo(r, "former "+what+" ids", func() map[string][]*T {
		holders := map[string][]*T{}
		for _, item := range all() {
			if _, former := describe(item); former != nil {
				for _, old := range slices.Compact(slices.Sorted(slices.Values(former.IDs))) {
					holders[old] = append(holders[old], item)
				}
			}
		}
		return holders
	})[id]
	switch len(holders) {
	case 0:
		return nil, game.Errorf(game.ErrNotFound, "this server has no %s %.200q", what, id)
	case 1:
		return holders[0], nil
	}
	present := lists.Map(holders, func(item *T) string { now, _ := describe(item); return now })
	return nil, game.Errorf(game.ErrNotFound, "no %s is %.200q now; those who have been are %.200q", what, id, present)
}
