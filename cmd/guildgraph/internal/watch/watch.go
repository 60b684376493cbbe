// Package watch runs the loops of sync --watch. Each runs until its context
// ends, and reports failures without stopping.
package watch

import (
	"errors"
	"io/fs"
	"time"

	"guildgraph/game"
	"guildgraph/internal/backoff"
	"guildgraph/internal/ingest/source"
)

// maxRetryDelay caps the wait after repeated failures, unless the polling interval is longer.
const maxRetryDelay = 5 * time.Minute

// retryDelay doubles the wait after each failure, starting from the polling interval.
func retryDelay(failures int, every time.Duration) time.Duration {
	return backoff.Delays{First: every, Max: max(every, maxRetryDelay), Factor: 2}.After(failures)
}

// isBadInput reports whether the same input would fail again. A failure to read
// or write bytes says nothing about the input's content.
func isBadInput(err error) bool {
	_, diskFailed := errors.AsType[*fs.PathError](err)
	return errors.Is(err, game.ErrInvalid) && !errors.Is(err, game.ErrUnavailable) && !errors.Is(err, source.ErrRead) && !diskFailed
}
