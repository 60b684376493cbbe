package pipeline

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"guildgraph/config"
	"guildgraph/internal/backoff"
	"guildgraph/internal/failures"
	"guildgraph/internal/lists"
	"guildgraph/internal/panics"
	"guildgraph/internal/store"
	"guildgraph/internal/webhook"
)

const (
	// dispatchInterval is the time between two looks at the outbox.
	dispatchInterval = time.Second
	// abandonedInterval is the time between two looks for runs whose process died.
	abandonedInterval = 15 * time.Second
	// pollTimeout keeps a database that does not answer from holding up the servers of the others.
	pollTimeout = 10 * time.Second
)

// Dispatcher sends the events that runs have queued for the webhooks. Any number of processes
// may each have one: a lease lets only one of them send a server's events to a webhook.
// Call Run or Flush from one goroutine at a time, and Status from any.
type Dispatcher struct {
	store    *store.Store
	webhooks config.Webhooks
	servers  []string
	workers  []*webhookWorker
	log      *slog.Logger
}

// WebhookStatus is what a Dispatcher knows of one webhook.
type WebhookStatus struct {
	Webhook string `json:"webhook"`
	// Delivered and FailedAttempts count this Dispatcher's own requests.
	Delivered      int `json:"delivered"`
	FailedAttempts int `json:"failed_attempts"`
	// Pending and Failed count the deliveries that were in the outbox at the last look.
	Pending int `json:"pending"`
	Failed  int `json:"failed"`
	// Error says why the last attempt failed, unless one has succeeded since.
	Error string `json:"error,omitempty"`
}

// NewDispatcher returns a Dispatcher for some servers, or with none for all. If a webhook's URL or
// secret is missing it returns an error, and beside it a Dispatcher for the other webhooks.
func (p *Pipeline) NewDispatcher(servers []string, log *slog.Logger) (*Dispatcher, error) {
	d := &Dispatcher{store: store.Of(p.Store), webhooks: p.Config.Webhooks, servers: servers, log: log}
	var errs []error
	for _, settings := range d.webhooks {
		sender, err := webhook.NewSender(settings)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		d.workers = append(d.workers, &webhookWorker{
			store: store.Of(p.Store), name: settings.Name, sender: sender, log: log.With("webhook", settings.Name),
			servers: servers, covers: settings.Covers,
			status: WebhookStatus{Webhook: settings.Name},
		})
	}
	return d, errors.Join(errs...)
}

// Status describes each webhook. It does not read the database.
func (d *Dispatcher) Status() []WebhookStatus {
	return lists.Map(d.workers, (*webhookWorker).currentStatus)
}

// Run sends deliveries as they fall due, until ctx ends. A slow webhook holds up no other.
func (d *Dispatcher) Run(ctx context.Context) {
	if len(d.workers) == 0 {
		return
	}
	var group sync.WaitGroup
	for _, w := range d.workers {
		group.Go(func() {
			repeat(ctx, dispatchInterval, w.log, func() error {
				_, err := w.sendDue(ctx)
				return err
			})
		})
	}
	repeat(ctx, abandonedInterval, d.log, func() error { return d.announceAbandonedRuns(ctx) })
	group.Wait()
}

// repeat logs only the first of a series of errors, so that an outage does not fill the log.
func repeat(ctx context.Context, interval time.Duration, log *slog.Logger, work func() error) {
	for failing := false; ctx.Err() == nil; sleepUntil(ctx, time.Now().Add(interval)) {
		err := panics.Catch(work)
		if err != nil && !failing && ctx.Err() == nil {
			failures.Report(log, "outbox", "cannot use the webhooks' outbox", "error", err)
		}
		failing = err != nil
	}
}

// Flush sends the deliveries that are due, and returns. It also waits for the retries that fall due within
// patience of its last success. A delivery that is left is no error: Status counts it, and says why.
func (d *Dispatcher) Flush(ctx context.Context, patience time.Duration) error {
	if len(d.workers) == 0 {
		return nil
	}
	errs := make([]error, len(d.workers))
	abandonedErr := d.announceAbandonedRuns(ctx)
	var group sync.WaitGroup
	for i, w := range d.workers {
		group.Go(func() { errs[i] = panics.Catch(func() error { return w.flush(ctx, patience) }) })
	}
	group.Wait()
	// They share their databases, so the first error speaks for all.
	return cmp.Or(cmp.Or(errs...), abandonedErr)
}

func (d *Dispatcher) announceAbandonedRuns(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	return d.store.Publisher.AnnounceAbandonedRuns(ctx, d.servers, d.webhooks.Subscriptions)
}

// sleepUntil returns early if ctx ends.
func sleepUntil(ctx context.Context, t time.Time) { _ = backoff.Sleep(ctx, time.Until(t)) }
