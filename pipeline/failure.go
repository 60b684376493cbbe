package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/store/publish"
)

// announceTimeout bounds the wait to queue a run's failure. If it runs out, a Dispatcher reports the run as abandoned.
const announceTimeout = 5 * time.Second

func announceFailure(ctx context.Context, lease *publish.RunLease, cause error) {
	stopped := errors.Is(ctx.Err(), context.Canceled)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), announceTimeout)
	defer cancel()
	var err error
	if stopped {
		err = lease.Cancel(ctx)
	} else {
		err = lease.Fail(ctx, failureReason(cause))
	}
	if err != nil {
		failures.Report(slog.Default(), "run_record", "cannot record how a run ended, so it will be reported as abandoned", "error", err)
	}
}

// failureReason keeps an internal error's text out of events, since it may hold addresses, paths or a stack.
func failureReason(err error) string {
	switch {
	case errors.Is(err, game.ErrInvalid) || errors.Is(err, game.ErrNotFound):
		return err.Error()
	case errors.Is(err, game.ErrUnavailable):
		return "its database was unavailable"
	case errors.Is(err, context.DeadlineExceeded):
		return "it ran out of time"
	}
	return "the output of the process that ran it has the cause"
}
