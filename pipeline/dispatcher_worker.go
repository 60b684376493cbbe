package pipeline

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/store"
	"guildgraph/internal/store/outbox"
	"guildgraph/internal/webhook"
)

// shutdownGrace lets a request in flight be answered and recorded at shutdown, so that a restart does not repeat it.
const shutdownGrace = 3 * time.Second

// webhookWorker sends one webhook's deliveries, one at a time.
type webhookWorker struct {
	store  *store.Store
	name   string
	sender *webhook.Sender
	log    *slog.Logger
	// servers are the Dispatcher's, and covers is the webhook's own choice among them.
	servers []string
	covers  func(server string) bool

	// pausedUntil follows a receiver that did not answer, or asked for a pause.
	pausedUntil time.Time
	lastRequest time.Time
	// gone says that the receiver has answered a delivery of the present queue with 410.
	gone bool

	mu     sync.Mutex
	status WebhookStatus
}

func (w *webhookWorker) currentStatus() WebhookStatus {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.status
}

func (w *webhookWorker) updateStatus(change func(*WebhookStatus)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.status)
}

// pendingQueues returns the webhook's queues that have anything pending, and updates its status.
func (w *webhookWorker) pendingQueues(ctx context.Context) ([]game.DeliveryQueue, error) {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	queues, err := w.store.Outbox.Queues(ctx, w.servers)
	queues = slices.DeleteFunc(queues, func(q game.DeliveryQueue) bool { return q.Webhook != w.name || !w.covers(q.Server) })
	// In an outage the last counts are nearer the truth than zeros.
	if err == nil || len(queues) > 0 {
		w.updateStatus(func(s *WebhookStatus) {
			s.Pending, s.Failed = 0, 0
			for _, q := range queues {
				s.Pending, s.Failed = s.Pending+q.Pending, s.Failed+q.Failed
			}
		})
	}
	return slices.DeleteFunc(queues, func(q game.DeliveryQueue) bool { return q.Pending == 0 }), err
}

// sendDue goes once through the queues that are due. It returns the servers whose queue another process is sending.
func (w *webhookWorker) sendDue(ctx context.Context) (busy []string, err error) {
	queues, err := w.pendingQueues(ctx)
	for _, q := range queues {
		if now := time.Now(); q.Due.After(now) || w.pausedUntil.After(now) || ctx.Err() != nil {
			continue
		}
		lease, leaseErr := w.store.Outbox.AcquireLease(ctx, q.Server, w.name)
		switch {
		case leaseErr != nil:
			err = cmp.Or(err, leaseErr)
		case lease == nil:
			busy = append(busy, q.Server)
		default:
			err = cmp.Or(err, w.sendQueue(ctx, lease, q))
		}
	}
	return busy, err
}

// sendQueue stops at the first attempt that will be retried, so that a receiver in trouble gets few requests.
func (w *webhookWorker) sendQueue(ctx context.Context, lease *outbox.Lease, q game.DeliveryQueue) error {
	defer lease.Release()
	if w.gone = false; q.Failed > 0 {
		all, err := w.store.Outbox.List(ctx, q.Server)
		if err != nil {
			return err
		}
		w.gone = slices.ContainsFunc(all, func(d game.Delivery) bool {
			return d.Webhook == w.name && d.State == game.DeliveryFailed && d.Error == webhook.ErrGone.Error()
		})
	}
	for lease.HasNext() {
		sleepUntil(ctx, w.lastRequest.Add(w.sender.Interval()))
		delivery, err := lease.Next(ctx)
		if err != nil || delivery == nil {
			return err
		}
		if settled, err := w.attempt(ctx, lease, *delivery); err != nil || !settled {
			return err
		}
	}
	return nil
}

// attempt sends a delivery and records the outcome. It reports whether the delivery is no longer pending.
func (w *webhookWorker) attempt(parent context.Context, lease *outbox.Lease, d game.Delivery) (settled bool, _ error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	defer cancel()
	defer context.AfterFunc(parent, func() { time.AfterFunc(shutdownGrace, cancel) })()

	err := webhook.CheckAge(d, time.Now())
	if w.gone {
		err = webhook.ErrGone
	} else if err == nil {
		err = w.sender.Send(ctx, d)
		w.lastRequest, w.gone = time.Now(), errors.Is(err, webhook.ErrGone)
	}
	failure, failed := errors.AsType[*webhook.SendError](err)
	if !failed {
		w.updateStatus(func(s *WebhookStatus) { s.Delivered, s.Error = s.Delivered+1, "" })
		return true, lease.Delivered(ctx)
	}
	now := time.Now().UTC()
	w.sender.RecordFailure(&d, failure, now)
	w.pausedUntil = now.Add(failure.Pause)
	w.updateStatus(func(s *WebhookStatus) { s.FailedAttempts, s.Error = s.FailedAttempts+1, d.Error })
	log := w.log.With("server", d.Server, "delivery", d.ID, "attempts", d.Attempts, "error", d.Error)
	if d.State == game.DeliveryFailed {
		failures.Report(log, "delivery", "a webhook delivery has failed, and will not be retried")
	} else {
		log.Warn("a webhook delivery will be retried", "at", d.At)
	}
	return d.State == game.DeliveryFailed, lease.Update(ctx, d)
}

func (w *webhookWorker) flush(ctx context.Context, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for {
		delivered := w.currentStatus().Delivered
		busy, sendErr := w.sendDue(ctx)
		if w.currentStatus().Delivered > delivered {
			deadline = time.Now().Add(patience)
		}
		queues, err := w.pendingQueues(ctx)
		queues = slices.DeleteFunc(queues, func(q game.DeliveryQueue) bool { return slices.Contains(busy, q.Server) })
		if err = cmp.Or(ctx.Err(), sendErr, err); len(queues) == 0 || ctx.Err() != nil {
			return err
		}
		due := slices.MinFunc(queues, func(a, b game.DeliveryQueue) int { return a.Due.Compare(b.Due) }).Due
		next := slices.MaxFunc([]time.Time{due, w.pausedUntil, time.Now().Add(dispatchInterval)}, time.Time.Compare)
		if next.After(deadline) {
			return err
		}
		sleepUntil(ctx, next)
	}
}
