package handlers

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/panics"
	"guildgraph/internal/store"
	"guildgraph/internal/store/jobs"
)

// recordTimeout bounds the wait to record how a job ended when the service is stopping.
const recordTimeout = 5 * time.Second

// jobRunner does the runs that are requested over HTTP, one at a time, since each may take
// all the memory there is. Their state is in the graph, where every replica can read it.
type jobRunner struct {
	// ctx outlives the request that starts a job.
	ctx   context.Context
	work  *sync.WaitGroup
	store *store.Store
	log   *slog.Logger
	slot  chan struct{}
}

// start returns the server's running job, which is a new one unless the same run is under way.
func (r *jobRunner) start(request context.Context, server string, asked runRequest, run func(context.Context) (game.Run, error)) (*game.Job, error) {
	ctx, cancel := context.WithCancelCause(r.ctx)
	detach := context.AfterFunc(request, func() { cancel(context.Cause(request)) })
	lease, job, err := r.store.Jobs.Start(ctx, server, game.Job{
		State: game.JobRunning, StartedAt: time.Now().UTC(), Cutoff: asked.Cutoff, Force: asked.Force,
	})
	detach()
	if lease == nil {
		cancel(nil)
		if err == nil && asked != (runRequest{job.Cutoff, job.Force}) {
			return nil, huma.Error409Conflict("a different run of this server is under way; ask again when it has ended")
		}
		return job, err
	}
	r.work.Go(func() {
		defer cancel(nil)
		r.record(server, lease, r.perform(ctx, server, *job, run))
	})
	return job, nil
}

// perform returns the job as it ended.
func (r *jobRunner) perform(ctx context.Context, server string, job game.Job, run func(context.Context) (game.Run, error)) game.Job {
	err := panics.Catch(func() error {
		return withSemaphore(ctx, r.slot, func(ctx context.Context) error {
			made, err := run(ctx)
			job.State, job.Run, job.Reason = string(made.State), made.ID, made.Reason
			return err
		})
	})
	job.FinishedAt = time.Now().UTC()
	if err == nil {
		return job
	}
	failures.Report(r.log, "run", "a run failed", "server", server, "error", err)
	job.State = game.JobFailed
	switch {
	case errors.Is(err, game.ErrInvalid):
		job.Reason = err.Error()
	case ctx.Err() != nil:
		job.Reason = "the service was stopped"
	default:
		job.Reason = "the service's log has the cause"
	}
	return job
}

func (r *jobRunner) record(server string, lease *jobs.Lease, job game.Job) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.ctx))
	defer cancel()
	defer context.AfterFunc(r.ctx, func() { time.AfterFunc(recordTimeout, cancel) })()
	if err := panics.Catch(func() error { return lease.Finish(ctx, job) }); err != nil {
		failures.Report(r.log, "job_record", "cannot record how a run ended", "server", server, "state", job.State, "error", err)
	}
}
