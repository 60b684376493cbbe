// Package schedule runs servers at set times, within one process.
package schedule

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/panics"
	"guildgraph/internal/store"
	"guildgraph/pipeline"
)

// How often to look for servers that are due, and how soon to try a failed one again.
const (
	pollEvery  = time.Minute
	retryAfter = 10 * time.Minute
)

type scheduler struct {
	pipeline *pipeline.Pipeline
	settings config.Schedule
	log      *slog.Logger

	mu sync.Mutex
	// nextDue holds when each server is next due: never, while it is running.
	nextDue map[string]time.Time
}

var never = time.Unix(1<<40, 0)

// Keep runs each server that has anything new once in each period of the
// schedule, until ctx ends. A period that began before the process did still gets its run.
func Keep(ctx context.Context, p *pipeline.Pipeline, log *slog.Logger) {
	s := &scheduler{pipeline: p, settings: p.Config.Schedule, log: log, nextDue: map[string]time.Time{}}
	var running sync.WaitGroup
	defer running.Wait()
	for {
		// The pipeline's memory budget decides how many go at once.
		for _, server := range s.due(ctx) {
			running.Go(func() { s.setNextDue(server, s.runIfNeeded(ctx, server)) })
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(pollEvery, time.Until(s.periodStart().Add(s.settings.Every)))):
		}
	}
}

func (s *scheduler) periodStart() time.Time {
	now := time.Now()
	return now.Add(-(time.Duration(now.UnixNano()) - s.settings.Offset) % s.settings.Every)
}

func (s *scheduler) due(ctx context.Context) (due []string) {
	servers, err := s.pipeline.Store.Servers(ctx)
	if err != nil && ctx.Err() == nil {
		failures.Report(s.log, "schedule", "cannot list the main database's servers", "error", err)
		servers = store.Of(s.pipeline.Store).Servers.Assigned(ctx)
	}
	only := s.pipeline.Config.Serve.Servers
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, server := range servers {
		if (len(only) == 0 || slices.Contains(only, server.Name)) && !time.Now().Before(s.nextDue[server.Name]) {
			due, s.nextDue[server.Name] = append(due, server.Name), never
		}
	}
	return due
}

func (s *scheduler) setNextDue(server string, at time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.nextDue[server] = at
}

// runIfNeeded runs a server if it has anything new, and returns when it is next due.
func (s *scheduler) runIfNeeded(ctx context.Context, server string) time.Time {
	start := s.periodStart()
	var run game.Run
	// A panic on one server's data must not take down the others, nor the API.
	err := panics.Catch(func() (err error) {
		run, err = s.run(ctx, server, start)
		return err
	})
	switch {
	case ctx.Err() != nil || errors.Is(err, pipeline.ErrNothingNew):
	case err != nil:
		failures.Report(s.log, "run", "a scheduled run failed", "server", server, "error", err)
		return time.Now().Add(min(retryAfter, s.settings.Every))
	case run.State == game.Held:
		s.log.Warn("a scheduled run is held", "server", server, "run", run.ID, "reason", run.Reason)
	default:
		s.log.Info("a scheduled run is published", "server", server, "run", run.ID, "cutoff", run.Cutoff)
	}
	return start.Add(s.settings.Every)
}

func (s *scheduler) run(ctx context.Context, server string, periodStart time.Time) (game.Run, error) {
	runs, err := s.pipeline.Store.Runs(ctx, server)
	if err != nil {
		return game.Run{}, err
	}
	if len(runs) > 0 && !runs[0].CreatedAt.Before(periodStart) {
		return game.Run{}, pipeline.ErrNothingNew
	}
	return s.pipeline.Run(ctx, pipeline.RunRequest{Server: server, OnlyIfNew: true})
}
