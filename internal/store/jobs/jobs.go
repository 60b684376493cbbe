package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"guildgraph/game"
	"guildgraph/internal/backoff"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

// jobLease is held for as long as a job runs. Its node also stores the server's last job.
const jobLease = "job"

// Lease is the claim to a server's one running job. It expires if its process dies.
type Lease struct{ lease *lease.Lease }

// Start records a job as the server's running one, for every process to see. If another is
// running already, it returns that one and no lease. The lease is renewed until ctx ends.
func (s *Store) Start(ctx context.Context, server string, job game.Job) (*Lease, *game.Job, error) {
	for {
		l, err := lease.Acquire(ctx, s.client, server, jobLease, false)
		if err == nil {
			if err := setJob(ctx, l, job); err != nil {
				l.Release()
				return nil, nil, err
			}
			return &Lease{l}, &job, nil
		}
		if !errors.Is(err, lease.ErrBusy) {
			return nil, nil, err
		}
		running, err := s.Last(ctx, server)
		if err != nil || running != nil && running.State == game.JobRunning {
			return nil, running, err
		}
		// The holder is about to record its job, or to release the lease.
		if err := backoff.Sleep(ctx, lease.PollTime); err != nil {
			return nil, nil, err
		}
	}
}

// Finish records how the job ended, and releases the lease.
func (j *Lease) Finish(ctx context.Context, job game.Job) error {
	defer j.lease.Release()
	return setJob(ctx, j.lease, job)
}

func setJob(ctx context.Context, l *lease.Lease, job game.Job) error {
	text, err := json.Marshal(job)
	if err != nil {
		return err
	}
	return l.Exec(ctx, "serve/set_job", l.Params(neo.Params{"job": string(text)}))
}

// Last returns a server's running or most recent job, or nil if it has had none.
func (s *Store) Last(ctx context.Context, server string) (*game.Job, error) {
	stored, err := neo.First[struct {
		Job   string
		Alive bool
	}](s.client.Read(ctx, server, "serve/job", neo.Params{"name": jobLease}))
	if stored == nil {
		return nil, err
	}
	var job game.Job
	if err := json.Unmarshal([]byte(stored.Job), &job); err != nil {
		return nil, fmt.Errorf("cannot read the last job of server %q: %w", server, err)
	}
	if job.State == game.JobRunning && !stored.Alive {
		job.State, job.Reason = game.JobFailed, "the process that was running it stopped, or lost its database"
	}
	return &job, nil
}
