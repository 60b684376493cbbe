package watch

import (
	"context"
	"time"

	"guildgraph/internal/backoff"
)

// idleFactor is how many times as long as an empty poll took that the next one waits,
// so that a query with no index to use does not keep its database busy.
const idleFactor = 9

// Feeds calls sync at every interval; it says whether it found new rows. Only
// bad input in the first call ends the loop, since that is a wrong query or login.
func Feeds(ctx context.Context, every time.Duration, sync func() (found bool, err error), report func(error)) error {
	failures := 0
	for first := true; ; first = false {
		start := time.Now()
		found, err := sync()
		wait := every
		switch {
		case ctx.Err() != nil: // The sleep ends the loop.
		case err != nil && first && isBadInput(err):
			return err
		case err != nil:
			report(err)
			failures++
			wait = retryDelay(failures, every)
		case found:
			failures = 0
		default:
			failures, wait = 0, max(every, min(idleFactor*time.Since(start), maxRetryDelay))
		}
		if stoppedWithin(ctx, wait) {
			return nil
		}
	}
}

// stoppedWithin waits, and reports whether the user ended the watch, which is no failure.
func stoppedWithin(ctx context.Context, d time.Duration) bool { return backoff.Sleep(ctx, d) != nil }
