package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/progress"
	"guildgraph/internal/tlsconfig"
	"guildgraph/pipeline"
)

// defaultHeartbeat is long because Temporal Cloud bills each heartbeat.
const defaultHeartbeat = 10 * time.Second

// Client is a connection to Temporal.
type Client struct {
	temporal  client.Client
	pipeline  *pipeline.Pipeline
	queue     string
	heartbeat time.Duration
	log       *slog.Logger
	// running is held for the length of a run.
	running sync.Mutex
}

// Dial connects to the Temporal in the pipeline's settings.
func Dial(ctx context.Context, p *pipeline.Pipeline, logger *slog.Logger) (*Client, error) {
	settings := p.Config.Temporal
	options := client.Options{HostPort: settings.Address, Namespace: settings.Namespace, Logger: log.NewStructuredLogger(logger)}
	heartbeat := cmp.Or(settings.Heartbeat, defaultHeartbeat)
	if heartbeat < time.Second {
		return nil, errors.New("temporal.heartbeat must be a time with its unit, such as 10s, and at least 1s")
	}
	var err error
	if options.ConnectionOptions.TLS, err = tlsconfig.Client(tlsconfig.Settings{
		Section: "temporal", Enabled: settings.TLS || settings.APIKey != "",
		CAFile: settings.CAFile, CertFile: settings.CertFile, KeyFile: settings.KeyFile, ServerName: settings.ServerName,
	}); err != nil {
		return nil, err
	}
	if settings.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(settings.APIKey)
	}
	connection, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s; check that it is running and that temporal.address and any TLS settings are right: %w", settings.Address, err)
	}
	return &Client{temporal: connection, pipeline: p, queue: settings.TaskQueue, heartbeat: heartbeat, log: logger}, nil
}

// Close ends the connection.
func (c *Client) Close() { c.temporal.Close() }

// Work takes runs, and keeps the servers' schedules up to date, until ctx ends. A run that
// is under way then goes to another worker.
func (c *Client) Work(ctx context.Context) error {
	failed := make(chan error, 1)
	w := worker.New(c.temporal, c.queue, worker.Options{
		// One at a time, so that a busy worker leaves the next run to an idle one.
		MaxConcurrentActivityExecutionSize: 1,
		MaxHeartbeatThrottleInterval:       c.heartbeat,
		DisableEagerActivities:             true,
		OnFatalError:                       func(err error) { failed <- err },
	})
	w.RegisterWorkflowWithOptions(c.runWorkflow, workflow.RegisterOptions{Name: workflowName})
	w.RegisterActivityWithOptions(c.runServer, activity.RegisterOptions{Name: activityName})
	if err := w.Start(); err != nil {
		return err
	}
	defer func() {
		// Stop cancels a run, but does not wait for it to release its leases.
		w.Stop()
		c.running.Lock()
		defer c.running.Unlock()
	}()
	for {
		if err := c.reconcileSchedules(ctx); err != nil && ctx.Err() == nil {
			failures.Report(c.log, "schedule", "cannot bring the schedules up to date", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case err := <-failed:
			return err
		case <-time.After(time.Minute):
		}
	}
}

// Run has a worker do a run, and waits for it. If ctx ends, it cancels the run.
func (c *Client) Run(ctx context.Context, request pipeline.RunRequest) (game.Run, error) {
	// A schedule appends the time to its workflows' ids, so they do not conflict with this one.
	if id, err := c.scheduledRun(ctx, request.Server); err != nil {
		return game.Run{}, err
	} else if id != "" {
		return game.Run{}, alreadyRunning(request.Server, id)
	}
	started, err := c.temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: c.id(request.Server), TaskQueue: c.queue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_FAIL, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, workflowName, runInput{Server: request.Server, Cutoff: request.Cutoff, Force: request.Force, FromGraph: request.FromGraph})
	if temporal.IsWorkflowExecutionAlreadyStartedError(err) {
		return game.Run{}, alreadyRunning(request.Server, c.id(request.Server))
	} else if err != nil {
		return game.Run{}, err
	}
	progress.Report(ctx, "waiting for a worker to run server "+request.Server, 0, 0)
	var result runOutput
	err = started.Get(ctx, &result)
	if ctx.Err() != nil {
		last, stop := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer stop()
		return game.Run{}, errors.Join(context.Cause(ctx), c.temporal.CancelWorkflow(last, started.GetID(), started.GetRunID()))
	}
	if cause, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return game.Run{}, errors.New(cause.Message())
	} else if err != nil {
		return game.Run{}, err
	}
	return c.pipeline.Store.Run(ctx, request.Server, result.Run)
}

func alreadyRunning(server, workflowID string) error {
	return fmt.Errorf("the workers already have a run of server %q, as workflow %s", server, workflowID)
}

// id names a server's workflow and its schedule.
func (c *Client) id(server string) string { return c.queue + "/" + server }
