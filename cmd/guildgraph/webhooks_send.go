package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/internal/webhook"
	"guildgraph/pipeline"
)

// retryPatience is how long a command waits to retry a delivery, before it leaves that to a later command or a service.
const retryPatience = 10 * time.Second

// flushWebhooks sends what is due. Its error names each webhook whose last attempt failed.
func flushWebhooks(ctx context.Context, a *app, servers []string, patience time.Duration) ([]pipeline.WebhookStatus, error) {
	progress.Report(ctx, "sending webhooks", 0, 0)
	dispatcher, err := a.pipeline.NewDispatcher(servers, slog.New(slog.DiscardHandler))
	failures := []error{err, dispatcher.Flush(ctx, patience)}
	statuses := dispatcher.Status()
	for _, s := range statuses {
		if s.Error != "" {
			failures = append(failures, fmt.Errorf("webhook %s: %s (%d pending, %d failed; see `guildgraph webhooks list`)", s.Webhook, s.Error, s.Pending, s.Failed))
		}
	}
	return statuses, errors.Join(failures...)
}

// sendQueued is for a command whose own job matters more, so trouble is only a warning. With no
// patience it is silent too, since the command will call it again.
func sendQueued(ctx context.Context, a *app, servers []string, patience time.Duration) {
	if len(a.config.Webhooks) == 0 || ctx.Err() != nil {
		return
	}
	if _, err := flushWebhooks(ctx, a, servers, patience); err != nil && patience > 0 && ctx.Err() == nil {
		a.note("Warning: %v", err)
	}
}

// sendNow makes one attempt, and queues nothing.
func sendNow(ctx context.Context, w config.Webhook, event game.WebhookEvent) error {
	sender, err := webhook.NewSender(w)
	if err != nil {
		return err
	}
	if err := sender.SendEvent(ctx, event); err != nil {
		return fmt.Errorf("webhook %s: %w", w.Name, err)
	}
	return nil
}
