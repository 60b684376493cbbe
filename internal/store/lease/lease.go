// Package lease locks a game server across processes, and fences the writes of whoever holds the lock.
package lease

import (
	"context"
	"errors"
	"math"
	"time"

	"guildgraph/game"
	"guildgraph/internal/panics"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/neo"
)

// The names of a server's leases. Whoever needs both takes runLease first.
const (
	// Write is for changing its graph: syncing, or copying scores.
	Write = "write"
	// Run is for computing a run.
	Run = "run"
)

const (
	leaseTime = 15 * time.Second
	PollTime  = 250 * time.Millisecond
	// After claimAfter, a waiter claims the next turn, so that a process which takes the lease again and again cannot starve it.
	// It is not at once because each handover leaves the lease idle for up to pollTime. A claim lapses after claimTime unless renewed.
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
	stop                 func()
}

var (
	ErrBusy      = errors.New("another command has the lease")
	errCommitted = errors.New("an earlier attempt has committed")
)

// Acquire waits for a lease, or with wait false returns errBusy.
func Acquire(ctx context.Context, client *neo.Client, server, name string, wait bool) (*Lease, error) {
	if wait {
		return AcquireWithin(ctx, client, server, name, math.MaxInt64)
	}
	return AcquireWithin(ctx, client, server, name, 0)
}

// AcquireWithin returns errBusy once it has waited for a lease for longer than patience.
func AcquireWithin(ctx context.Context, client *neo.Client, server, name string, patience time.Duration) (*Lease, error) {
	l := &Lease{Client: client, Server: server, name: name, Holder: newHolder()}
	for start, dead := time.Now(), ""; ; {
		request := neo.Params{"dead": dead, "waited": nil, "claim_millis": claimTime.Milliseconds()}
		if waited := time.Since(start); waited >= claimAfter && waited < patience {
			request["waited"] = waited.Milliseconds()
		}
		records, err := client.Write(ctx, server, "store/take_lease", l.Params(request))
		if err != nil {
			return nil, err
		}
		holder := neo.As[string](records[0].Values[0])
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
		if err := neo.Sleep(ctx, PollTime); err != nil {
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
				// If renewing fails for long enough to matter, the next write says so.
				_ = panics.Catch(func() error {
					_, err := l.Client.Write(ctx, l.Server, "store/renew_lease", l.Params(neo.Params{"step": nil}))
					return err
				})
			}
		}
	}()
}

// Release gives the lease up. If that fails it expires by itself.
func (l *Lease) Release() {
	l.stop()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _ = l.Client.Write(ctx, l.Server, "store/release_lease", l.Params(neo.Params{}))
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
	return neo.As[int64](records[0].Values[0]), nil
}

// Exec is write for one statement.
func (l *Lease) Exec(ctx context.Context, statement string, p neo.Params) error {
	return l.Write(ctx, func(t neo.Tx) error { return t.Exec(statement, p) })
}

// DeleteAll repeats a statement that deletes up to $limit nodes or relationships, until it deletes fewer.
func (l *Lease) DeleteAll(ctx context.Context, statement string, p neo.Params) error {
	limit := neo.As[int](p["limit"])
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
	limit := neo.As[int](p["limit"])
	for changed, last := limit, ""; changed >= limit; {
		p["from"] = last // Outside the transaction, so that a retry starts at the same node.
		err := l.Write(ctx, func(t neo.Tx) error {
			records, err := t.Query(statement, p)
			if err == nil {
				changed, last = neo.AsInt(records[0].Values[0]), neo.As[string](records[0].Values[1])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
