// Package lease locks a game server across processes, and fences the writes of whoever holds the lock.
//
// # The order of locks
//
// Whoever needs several of these takes them in this order, so that none can deadlock:
//
//  1. A server's job lease, or the lease of one of its webhooks.
//  2. The process's memory budget for runs.
//  3. The server's Run lease, then its Write lease. For two servers, both of the one whose name sorts first.
//  4. The mutex of the server's appender.
//  5. Within a transaction: the tombstones' lock, the server's state, and last the node of the lease that fences it.
//     An append locks the Write lease's node first instead, and goes on only if no one else holds that lease.
package lease

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"time"

	"guildgraph/game"
	"guildgraph/internal/backoff"
	"guildgraph/internal/failures"
	"guildgraph/internal/panics"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/neo"
)

// The names of a server's leases.
const (
	// Write is for changing its graph: syncing, or copying scores.
	Write = "write"
	// Run is for computing a run.
	Run = "run"
)

const (
	leaseTime = 15 * time.Second
	// PollTime is the time between two tries for a lease.
	PollTime = 250 * time.Millisecond
	// After claimAfter, a waiter claims the next turn, so that a process which takes the lease again and again cannot starve it.
	// It is not at once because each handover leaves the lease idle for up to PollTime. A claim lapses after claimTime unless renewed.
	claimAfter = time.Second
	claimTime  = 2 * time.Second
)

// Lease is a lock across processes. It expires unless renewed, so a dead holder
// blocks nobody for long. Each write is fenced: it checks the lease before
// committing, so a stalled holder that resumes can do no harm.
type Lease struct {
	Client               *neo.Client
	Server, name, Holder string
	step                 int64 // Writes committed.
	// ctx is the context that it was acquired with.
	ctx  context.Context
	stop func()
}

var (
	// ErrBusy says that a lease was not free in time.
	ErrBusy      = errors.New("another command has the lease")
	errCommitted = errors.New("an earlier attempt has committed")
)

// Acquire waits for a lease, or with wait false returns ErrBusy.
func Acquire(ctx context.Context, client *neo.Client, server, name string, wait bool) (*Lease, error) {
	if wait {
		return AcquireWithin(ctx, client, server, name, math.MaxInt64)
	}
	return AcquireWithin(ctx, client, server, name, 0)
}

// AcquireWithin returns ErrBusy once it has waited for a lease for longer than patience.
func AcquireWithin(ctx context.Context, client *neo.Client, server, name string, patience time.Duration) (*Lease, error) {
	l := &Lease{ctx: ctx, Client: client, Server: server, name: name, Holder: newHolder()}
	for start, dead := time.Now(), ""; ; {
		request := neo.Params{"dead": dead, "waited": nil, "claim_millis": claimTime.Milliseconds()}
		if waited := time.Since(start); waited >= claimAfter && waited < patience {
			request["waited"] = waited.Milliseconds()
		}
		holder, err := neo.Value[string](client.Write(ctx, server, "store/take_lease", l.Params(request)))
		if err != nil {
			return nil, err
		}
		switch {
		case holder == l.Holder:
			l.keepAlive(ctx)
			return l, nil
		case holder != dead && HasDied(holder):
			dead = holder
			continue
		case time.Since(start) >= patience:
			return nil, ErrBusy
		}
		progress.Report(ctx, "waiting for another command on server "+server, 0, 0)
		if err := backoff.Sleep(ctx, PollTime); err != nil {
			return nil, err
		}
	}
}

// LockServer takes both leases, so that no run or sync can work on the server. It returns the write lease.
func LockServer(ctx context.Context, client *neo.Client, server string) (l *Lease, unlock func(), err error) {
	running, err := Acquire(ctx, client, server, Run, true)
	if err != nil {
		return nil, nil, err
	}
	if l, err = Acquire(ctx, client, server, Write, true); err != nil {
		running.Release()
		return nil, nil, err
	}
	return l, func() { l.Release(); running.Release() }, nil
}

// WithServerLocked calls work while the server is locked.
func WithServerLocked(ctx context.Context, client *neo.Client, server string, work func(*Lease) error) error {
	l, unlock, err := LockServer(ctx, client, server)
	if err != nil {
		return err
	}
	defer unlock()
	return work(l)
}

// Params adds the lease's name, holder and length to a statement's parameters.
func (l *Lease) Params(p neo.Params) neo.Params {
	p["name"], p["holder"], p["millis"] = l.name, l.Holder, leaseTime.Milliseconds()
	return p
}

func (l *Lease) keepAlive(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	l.stop = func() { cancel(); <-stopped }
	go func() {
		defer close(stopped)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(leaseTime / 5):
				err := panics.Catch(func() error {
					_, err := l.Client.Write(ctx, l.Server, "store/renew_lease", l.Params(neo.Params{"step": nil}))
					return err
				})
				if err != nil && ctx.Err() == nil {
					failures.Report(slog.Default(), "lease", "cannot renew a lease", "server", l.Server, "lease", l.name, "error", err)
				}
			}
		}
	}()
}

// Release gives the lease up. If that fails it expires by itself.
func (l *Lease) Release() {
	l.stop()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(l.ctx), time.Second)
	defer cancel()
	if _, err := l.Client.Write(ctx, l.Server, "store/release_lease", l.Params(neo.Params{})); err != nil {
		failures.Report(slog.Default(), "lease", "cannot release a lease, so it will expire", "server", l.Server, "lease", l.name, "error", err)
	}
}

// Write commits work exactly once, and only while the lease is held. A commit
// whose outcome was never heard is retried; the lease's count of steps shows
// whether it had succeeded.
func (l *Lease) Write(ctx context.Context, work func(neo.Tx) error) error {
	err := l.writeStep(ctx, l.step+1, work, func(int64) error { return nil })
	if err == nil {
		l.step++
	}
	return err
}

// writeStep commits work as one of the lease's steps. Just before, with the lease locked, it
// calls locked with the last step that has been committed, and an error from that rolls back.
func (l *Lease) writeStep(ctx context.Context, step int64, work func(neo.Tx) error, locked func(last int64) error) error {
	fence := func(t neo.Tx, record any) (int64, error) {
		last, err := l.Check(t, record)
		if err == nil && last >= step {
			err = errCommitted
		}
		return last, err
	}
	retried := false
	err := l.Client.Transact(ctx, neo.Write, l.Server, func(t neo.Tx) error {
		// Work that has been committed could fail if it ran again.
		if retried {
			if _, err := fence(t, nil); err != nil {
				return err
			}
		}
		retried = true
		if err := work(t); err != nil {
			return err
		}
		// Last, so that the lease's node is locked only while committing.
		last, err := fence(t, step)
		if err != nil {
			return err
		}
		return locked(last)
	})
	if errors.Is(err, errCommitted) {
		return nil
	}
	return err
}

// Check locks the lease until t ends, and fails unless it is still held. It
// records step, unless that is nil, and returns the step that was there before.
func (l *Lease) Check(t neo.Tx, step any) (before int64, err error) {
	records, err := t.Query("store/renew_lease", l.Params(neo.Params{"step": step}))
	if err != nil {
		return 0, err
	}
	if len(records) == 0 {
		return 0, game.Errorf(game.ErrUnavailable, "this command stalled for so long that another took over server %q; run it again", l.Server)
	}
	return neo.Value[int64](records, nil)
}

// Exec is Write for one statement.
func (l *Lease) Exec(ctx context.Context, statement string, p neo.Params) error {
	return l.Write(ctx, func(t neo.Tx) error { return t.Exec(statement, p) })
}

// DeleteAll repeats a statement that deletes up to $limit nodes or relationships, until it deletes fewer.
func (l *Lease) DeleteAll(ctx context.Context, statement string, p neo.Params) error {
	limit := p["limit"].(int)
	for deleted := limit; deleted >= limit; {
		err := l.Write(ctx, func(t neo.Tx) error {
			changed, err := t.Count(statement, p)
			if err == nil {
				deleted = max(changed.NodesDeleted(), changed.RelationshipsDeleted())
			}
			return err
		})
		if err != nil {
			return err
		}
		if deleted >= limit {
			progress.Report(ctx, "deleting", 0, 0)
		}
	}
	return nil
}

// InBatches repeats a statement that makes up to $limit changes, in the order of the nodes' ids and starting at $from,
// until it makes fewer. The statement returns their count and the last id, so that the next batch skips the nodes before it.
func (l *Lease) InBatches(ctx context.Context, statement string, p neo.Params) error {
	limit := p["limit"].(int)
	for changed, last := limit, ""; changed >= limit; {
		p["from"] = last // Outside the transaction, so that a retry starts at the same node.
		err := l.Write(ctx, func(t neo.Tx) error {
			batch, err := neo.Value[struct {
				Changed int
				Last    string
			}](t.Query(statement, p))
			changed, last = batch.Changed, batch.Last
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
