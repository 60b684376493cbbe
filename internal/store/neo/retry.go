package neo

import (
	"context"
	"errors"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/internal/backoff"
)

const (
	// RetryTime outlasts a restart, or a cluster's election of a leader, which takes over 20 s.
	RetryTime = time.Minute
	// BriefRetryTime covers a deadlock or a stale connection, but no outage.
	BriefRetryTime = 300 * time.Millisecond
)

var retryDelays = backoff.Delays{First: 20 * time.Millisecond, Max: 2 * time.Second, Factor: 2}

type retryTimeKey struct{}

// WithRetryTime returns a context in which calls retry a failed transaction for
// at most d, and not the usual minute. It suits a caller that someone is waiting on.
func WithRetryTime(ctx context.Context, d time.Duration) context.Context {
	return context.WithValue(ctx, retryTimeKey{}, d)
}

// retry repeats a transaction while its failure may be temporary.
//
// The driver's own retries do not serve: their limit is the same for all calls,
// their backoff has no ceiling, and they give up on a commit whose outcome is
// unknown. Every write in this package is safe to repeat.
func retry(ctx context.Context, attempt func() error) error {
	limit, ok := ctx.Value(retryTimeKey{}).(time.Duration)
	if !ok {
		limit = RetryTime
	}
	err := attempt()
	deadline := time.Now().Add(limit)
	for failures := 1; isTemporary(err) && time.Now().Before(deadline); failures++ {
		delay := retryDelays.After(failures)
		if err := backoff.Sleep(ctx, min(delay, time.Until(deadline))); err != nil {
			return err
		}
		// Other transactions may have held the memory, but more likely the heap is too small.
		if isOutOfMemory(err) && delay == retryDelays.Max {
			break
		}
		err = attempt()
	}
	return err
}

func isTemporary(err error) bool {
	_, broken := errors.AsType[*neo4j.ConnectivityError](err)
	return broken || neo4j.IsRetryable(err)
}
