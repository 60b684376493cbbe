package lease

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"guildgraph/internal/panics"
	"guildgraph/internal/store/neo"
)

var errOutOfTurn = errors.New("the write before this one has not committed")

// WriteAll is Write for transactions that need not see each other's changes. Neo4j gives each one a single
// thread, and spends about as long committing as working, so each does its work while the one before commits.
// The work must only set nodes' properties, or only create relationships. One that changes a relationship takes locks that a commit needs.
//
// They commit in order, so the lease's count of steps still tells a retry whether it had succeeded. One waits
// for another only on the lease's node, where Neo4j would notice a deadlock, and never here while it holds locks.
func (l *Lease) WriteAll(ctx context.Context, works iter.Seq[func(neo.Tx) error]) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	var previous *overlappingWrite
	for work := range works {
		if previous != nil {
			<-previous.committing
		}
		if groupCtx.Err() != nil {
			break
		}
		l.step++
		w, before := &overlappingWrite{lease: l, step: l.step, work: work, committing: make(chan struct{}), ended: make(chan struct{})}, previous
		group.Go(func() error { return w.run(groupCtx, before) })
		previous = w
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

type overlappingWrite struct {
	lease *Lease
	step  int64
	work  func(neo.Tx) error
	// committing is closed once it has locked the lease or failed, and ended once err is set.
	committing, ended chan struct{}
	err               error
}

// run takes the write before it, or nil for the first.
func (w *overlappingWrite) run(ctx context.Context, before *overlappingWrite) error {
	letNextBegin := sync.OnceFunc(func() { close(w.committing) })
	defer letNextBegin()
	defer close(w.ended)
	attempt := func() error {
		return w.lease.writeStep(ctx, w.step, w.work, func(last int64) error {
			if before != nil && last < before.step {
				return errOutOfTurn
			}
			letNextBegin()
			return nil
		})
	}
	if w.err = panics.Catch(attempt); errors.Is(w.err, errOutOfTurn) {
		// The write before is being retried, or has failed.
		if <-before.ended; before.err != nil {
			w.err = before.err
		} else {
			w.err = panics.Catch(attempt)
		}
	}
	return w.err
}

// ExecAll runs a statement for each batch of some items. It makes a batch's parameters only when it is due.
func ExecAll[T any](ctx context.Context, l *Lease, statement string, items []T, size int, paramsOf func(batch []T) neo.Params) error {
	return l.WriteAll(ctx, func(yield func(func(neo.Tx) error) bool) {
		for batch := range slices.Chunk(items, size) {
			if p := paramsOf(batch); !yield(func(t neo.Tx) error { return t.Exec(statement, p) }) {
				return
			}
		}
	})
}
