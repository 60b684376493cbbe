package graphwrite

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/panics"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
)

const (
	// appenderIdleTime is how long a server's tail stays in memory with no event.
	appenderIdleTime = 15 * time.Minute
	appendTimeout    = time.Minute
	recentEntries    = 16
	maxLinger        = 10 * time.Millisecond
)

// appendQueue commits together the calls that arrive while its last transaction is under way.
type appendQueue struct {
	mu       sync.Mutex
	waiting  []queuedCall
	draining bool
	// arrived is signalled when a call starts to wait.
	arrived chan struct{}
	// recent holds the latest entries that this queue has written, while each leads to the next.
	recent []rowstore.JournalEntry

	// using is held while the appender is used or replaced. That may be nil.
	using    sync.Mutex
	appender *appender
	idle     *time.Timer
}

type queuedCall struct {
	*appendCall
	done chan struct{}
}

// appendQueueOf returns nil for a server whose events this Store has never replayed.
func (s *Store) appendQueueOf(server string) *appendQueue {
	value, _ := s.appendQueues.Load(server)
	q, _ := value.(*appendQueue)
	return q
}

// keepTail lets the next events of a job's server be appended. The job must still hold its lease.
func (s *Store) keepTail(ctx context.Context, j *syncJob, totals game.Totals) error {
	state, err := catalog.Read(ctx, s.client, j.server)
	if err != nil {
		return err
	}
	value, _ := s.appendQueues.LoadOrStore(j.server, &appendQueue{arrived: make(chan struct{}, 1)})
	q := value.(*appendQueue)
	q.using.Lock()
	defer q.using.Unlock()
	q.appender = &appender{journalLimit: s.journalLimit, client: s.client, server: j.server, tail: j.replayed.Tail, state: state, totals: totals, findings: j.replayed.WithoutGraph()}
	if q.idle == nil {
		q.idle = time.AfterFunc(appenderIdleTime, func() {
			q.using.Lock()
			defer q.using.Unlock()
			q.appender = nil
		})
	}
	q.idle.Reset(appenderIdleTime)
	return nil
}

// enqueue waits for a call's commit. Without a report or an error, it needs a replay.
func (q *appendQueue) enqueue(ctx context.Context, log *game.Log, options Options) (*game.SyncReport, error) {
	// The queue may outlive the caller's wait, so it takes a copy.
	call := queuedCall{&appendCall{log: log.Clone(), options: options}, make(chan struct{})}
	q.mu.Lock()
	q.waiting = append(q.waiting, call)
	if !q.draining {
		q.draining = true
		go q.drain()
	}
	q.mu.Unlock()
	select {
	case q.arrived <- struct{}{}:
	default:
	}
	select {
	case <-call.done:
		return call.report, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// drain works for many callers, so none may cancel it. It does not retry during an outage: each caller falls back on a full sync, which does.
func (q *appendQueue) drain() {
	for queued := q.take(); len(queued) > 0; queued = q.take() {
		ctx, cancel := context.WithTimeout(neo.WithRetryTime(context.Background(), neo.BriefRetryTime), appendTimeout)
		var calls []*appendCall
		for _, c := range queued {
			calls = append(calls, c.appendCall)
		}
		began := time.Now()
		full := q.commit(ctx, calls, "")
		clients, took := len(queued)+q.length(), time.Since(began)
		for _, c := range queued {
			close(c.done)
		}
		if full != nil {
			if err := panics.Catch(func() error { return full.trimJournal(ctx) }); err != nil && !errors.Is(err, lease.ErrBusy) {
				failures.Report(slog.Default(), "journal", "cannot trim the journal; the next append tries again", "server", full.server, "error", err)
			}
		}
		cancel()
		if clients > 1 {
			q.linger(clients, min(took, maxLinger))
		}
	}
}

func (q *appendQueue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting)
}

// linger waits briefly for the clients that have just been answered to send again. Without
// that they would take turns with the others, and need twice the transactions.
func (q *appendQueue) linger(clients int, limit time.Duration) {
	for timeout := time.After(limit); q.length() < clients; {
		select {
		case <-q.arrived:
		case <-timeout:
			return
		}
	}
}

func (q *appendQueue) remember(entry *rowstore.JournalEntry) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if n := len(q.recent); n > 0 && q.recent[n-1].Changes.Revision != entry.Since {
		q.recent = nil
	}
	q.recent = append(q.recent[max(0, len(q.recent)+1-recentEntries):], rowstore.JournalEntry{Since: entry.Since, Changes: entry.Changes})
}

// AppendedSince is ChangesBetween from memory, up to this Store's latest append. It returns nil unless its own appends lead there.
func (s *Store) AppendedSince(server string, revision int64) *rowstore.Changes {
	q := s.appendQueueOf(server)
	if q == nil {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.IndexFunc(q.recent, func(e rowstore.JournalEntry) bool { return e.Since == revision }); i >= 0 {
		return rowstore.SumChanges(q.recent[i:])
	}
	return nil
}

// take returns the calls of the next transaction.
func (q *appendQueue) take() []queuedCall {
	q.mu.Lock()
	defer q.mu.Unlock()
	n, rows := 0, 0
	for n < len(q.waiting) && rows+q.waiting[n].log.Rows() <= maxAppendRows {
		rows += q.waiting[n].log.Rows()
		n++
	}
	taken := q.waiting[:n:n]
	q.waiting, q.draining = q.waiting[n:], n > 0
	return taken
}

// commit gives a report to each call that it has stored. It returns the appender if its journal is full.
// After a failure the calls have no report, and fall back on a full sync.
func (q *appendQueue) commit(ctx context.Context, calls []*appendCall, holder string) *appender {
	q.using.Lock()
	defer q.using.Unlock()
	a := q.appender
	if a == nil {
		return nil
	}
	q.idle.Reset(appenderIdleTime)
	err := panics.Catch(func() error {
		entry, err := a.commit(ctx, calls, holder)
		if entry != nil {
			q.remember(entry)
		}
		return err
	})
	if err == nil && a.entries >= a.journalLimit {
		return a
	} else if err == nil {
		return nil
	}
	for _, call := range calls {
		call.report = nil
	}
	if errors.Is(err, errLeaseHeld) {
		return nil
	}
	if q.appender = nil; !errors.Is(err, errTailStale) {
		failures.Report(slog.Default(), "append", "cannot append events, so they take a full sync", "server", a.server, "error", err)
	}
	return nil
}

func (a *appender) trimJournal(ctx context.Context) error {
	l, err := lease.Acquire(ctx, a.client, a.server, lease.Write, false)
	if err != nil {
		return err
	}
	defer l.Release()
	return rowstore.FoldJournal(ctx, l, a.journalLimit/3)
}
