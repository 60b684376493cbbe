// Package worker spreads runs over many hosts through Temporal: a schedule and
// a workflow for each server, and workers that do them with the same pipeline
// as the run command.
package worker

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/progress"
	"guildgraph/internal/store"
	"guildgraph/pipeline"
)

// Temporal stores these names, and the JSON of runInput and runOutput.
const (
	workflowName = "guildgraph.run"
	activityName = "guildgraph.run-server"
)

const (
	// heartbeatsPerTimeout is how many heartbeats in a row a worker must miss to lose its run.
	heartbeatsPerTimeout = 3
	longestRun           = 6 * time.Hour
	attempts             = 10
)

// runInput asks for a run.
type runInput struct {
	Server    string    `json:"server"`
	Cutoff    *game.Day `json:"cutoff,omitempty"`
	Force     bool      `json:"force,omitempty"`
	OnlyIfNew bool      `json:"only_if_new,omitempty"`
	FromGraph bool      `json:"from_graph,omitempty"`
	// Since is when the workflow began.
	Since time.Time `json:"since,omitzero"`
}

// runOutput names the run that was made, if anything was new.
type runOutput struct {
	Run   string        `json:"run,omitempty"`
	State game.RunState `json:"state,omitempty"`
}

// runWorkflow is one activity, since a run's state lives in one process's memory.
func (c *Client) runWorkflow(ctx workflow.Context, in runInput) (result runOutput, err error) {
	in.Since = workflow.GetInfo(ctx).WorkflowStartTime
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: longestRun,
		HeartbeatTimeout:    heartbeatsPerTimeout * c.heartbeat,
		WaitForCancellation: true,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 2 * time.Second, MaximumInterval: 5 * time.Minute, MaximumAttempts: attempts},
	})
	err = workflow.ExecuteActivity(ctx, activityName, in).Get(ctx, &result)
	return result, err
}

func (c *Client) runServer(ctx context.Context, in runInput) (runOutput, error) {
	c.running.Lock()
	defer c.running.Unlock()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	attempt := activity.GetInfo(ctx).Attempt
	c.log.Info("a run begins", "server", in.Server, "attempt", attempt)

	run, err := c.attempt(withHeartbeat(ctx), in, attempt)
	switch {
	case errors.Is(err, pipeline.ErrNothingNew):
		c.log.Info("nothing is new", "server", in.Server)
		return runOutput{}, nil
	case err == nil:
		c.log.Info("a run has ended", "server", in.Server, "run", run.ID, "state", run.State, "reason", run.Reason)
		return runOutput{Run: run.ID, State: run.State}, nil
	case ctx.Err() != nil:
		c.log.Info("a run was stopped", "server", in.Server)
		return runOutput{}, ctx.Err()
	}
	failures.Report(c.log, "run", "a run failed", "server", in.Server, "attempt", attempt, "error", err)
	if errors.Is(err, game.ErrInvalid) || errors.Is(err, game.ErrNotFound) {
		return runOutput{}, temporal.NewNonRetryableApplicationError(err.Error(), "", nil)
	}
	return runOutput{}, err
}

// attempt does the run, unless an earlier attempt died after storing one.
func (c *Client) attempt(ctx context.Context, in runInput, attempt int32) (game.Run, error) {
	if attempt > 1 {
		runs, err := c.pipeline.Store.Runs(ctx, in.Server)
		if err != nil {
			return game.Run{}, err
		}
		if len(runs) > 0 && runs[0].CreatedAt.After(in.Since) && in.Cutoff == nil && (runs[0].State != game.Held || !in.Force) {
			return runs[0], store.Of(c.pipeline.Store).Writer.RepairAndWait(ctx, in.Server)
		}
	}
	return c.pipeline.Run(ctx, pipeline.RunRequest{Server: in.Server, Cutoff: in.Cutoff, Force: in.Force, OnlyIfNew: in.OnlyIfNew, FromGraph: in.FromGraph})
}

// withHeartbeat reports the run's step to Temporal until ctx ends. A cancellation arrives in the reply.
func withHeartbeat(ctx context.Context) context.Context {
	var step atomic.Value
	step.Store("waiting")
	go func() {
		ticker := time.NewTicker(activity.GetInfo(ctx).HeartbeatTimeout / heartbeatsPerTimeout)
		defer ticker.Stop()
		for {
			activity.RecordHeartbeat(ctx, step.Load())
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
		}
	}()
	return progress.With(ctx, func(name string, _, _ int64) { step.Store(name) })
}
