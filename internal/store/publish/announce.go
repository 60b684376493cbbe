package publish

import (
	"context"
	"errors"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/outbox"
	"guildgraph/internal/store/outreach"
	"guildgraph/internal/store/tombstone"
	"guildgraph/internal/webhook"
)

const (
	abandonedReason = "the process that was running it was killed, crashed or lost its database"
	// abandonedAfter is how long a run's lease must have lapsed, so that a process that only stalled is not reported.
	abandonedAfter = time.Minute
)

// Subscribe has the run's outcome queued for webhooks: by Publish, by Fail or, if
// the process dies first, by the next Subscribe or AnnounceAbandonedRuns.
func (r *RunLease) Subscribe(ctx context.Context, subscriptions []game.Subscription) error {
	if r.subscriptions = subscriptions; len(subscriptions) == 0 {
		return nil
	}
	return r.lease.Write(ctx, func(t neo.Tx) error {
		if _, err := tombstone.Lock(t); err != nil {
			return err
		}
		unannounced, err := neo.Value[string](t.Query("webhooks/begin_run", neo.Params{"holder": r.lease.Holder}))
		if err != nil || unannounced == "" {
			return err
		}
		return announceFailure(t, subscriptions, abandonedReason)
	})
}

// Fail queues the event of a failed run, unless Publish has stored the run.
func (r *RunLease) Fail(ctx context.Context, reason string) error {
	if len(r.subscriptions) == 0 {
		return nil
	}
	return failRun(ctx, r.lease.Client, r.lease.Server, r.lease.Holder, r.subscriptions, reason)
}

// Cancel records that the run was stopped on purpose, which is no event.
func (r *RunLease) Cancel(ctx context.Context) error {
	if len(r.subscriptions) == 0 {
		return nil
	}
	return failRun(ctx, r.lease.Client, r.lease.Server, r.lease.Holder, nil, "")
}

// AnnounceAbandonedRuns queues the failure of each run whose process died, on some servers or with none on all.
// It leaves alone a server that has no subscriptions.
func (s *Store) AnnounceAbandonedRuns(ctx context.Context, servers []string, subscriptions func(server string) []game.Subscription) error {
	runs, err := neo.ReadByServer[struct {
		Server, Holder string
		Abandoned      bool
	}](ctx, s.client, servers, "webhooks/unannounced_runs", neo.Params{"grace": abandonedAfter.Milliseconds()})
	for _, run := range runs {
		if subscribed := subscriptions(run.Server); len(subscribed) > 0 && (run.Abandoned || lease.HasDied(run.Holder)) {
			err = errors.Join(err, failRun(ctx, s.client, run.Server, run.Holder, subscribed, abandonedReason))
		}
	}
	return err
}

func failRun(ctx context.Context, client *neo.Client, server, holder string, subscriptions []game.Subscription, reason string) error {
	return client.Transact(ctx, neo.Write, server, func(t neo.Tx) error {
		if _, err := tombstone.Lock(t); err != nil {
			return err
		}
		if owed, err := endRun(t, holder); err != nil || !owed {
			return err
		}
		return announceFailure(t, subscriptions, reason)
	})
}

// endRun reports whether the outcome of a holder's run had yet to be announced.
func endRun(t neo.Tx, holder string) (owed bool, err error) {
	records, err := t.Query("webhooks/end_run", neo.Params{"holder": holder})
	return len(records) > 0, err
}

func announceFailure(t neo.Tx, subscriptions []game.Subscription, reason string) error {
	// A graph that another program wrote has no outbox until a run has read it.
	if _, err := catalog.ReadIn(t); errors.Is(err, game.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return outbox.Enqueue(t, subscriptions, func(l *webhook.Ledger, s game.Subscription, now time.Time) []game.Delivery {
		return l.Failure(s, t.Server, reason, now)
	})
}

// announcement returns the work that queues a run's events, for the transaction that stores or publishes it.
func announcement(ctx context.Context, client *neo.Client, server game.Server, subscriptions []game.Subscription, run game.Run, brief *game.Brief) (_ func(neo.Tx) error, err error) {
	var marks game.Outreach
	if len(subscriptions) > 0 {
		if marks, err = outreach.New(client).Get(ctx, server); err != nil {
			return nil, err
		}
	}
	return func(t neo.Tx) error {
		if _, err := tombstone.Lock(t); err != nil {
			return err
		}
		return outbox.Enqueue(t, subscriptions, func(l *webhook.Ledger, s game.Subscription, now time.Time) []game.Delivery {
			return l.Run(s, run, brief, marks, now)
		})
	}, nil
}
