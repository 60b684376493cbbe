package publish

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/graphread"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/outreach"
	"guildgraph/internal/store/runstore"
)

// LoadGraph is Store.LoadGraph for a run that will be published. Once the graph has passed
// its checks, it records a new server as external, and fills in the properties that
// queries and the API need and that follow from the stints.
func (r *RunLease) LoadGraph(ctx context.Context, options graphread.GraphOptions) (graphread.GraphHistory, error) {
	return graphread.LoadToPublish(ctx, r.lease, options)
}

// RunLease is the right to compute and publish a server's next run. One process
// has it at a time. It is not safe for concurrent use.
type RunLease struct {
	lease *lease.Lease
	// subscriptions are told how the run ends.
	subscriptions []game.Subscription
}

// AcquireRunLease waits until no other run of the server is under way. The
// lease is renewed until Release is called or ctx ends.
func (s *Store) AcquireRunLease(ctx context.Context, server string) (*RunLease, error) {
	if external, err := catalog.IsExternal(ctx, s.client, server); err != nil {
		return nil, err
	} else if !external {
		if _, err := catalog.Read(ctx, s.client, server); err != nil {
			return nil, err
		}
	}
	l, err := lease.Acquire(ctx, s.client, server, lease.Run, true)
	if err != nil {
		return nil, err
	}
	return &RunLease{lease: l}, nil
}

// Release lets the next run begin.
func (r *RunLease) Release() { r.lease.Release() }

// Publish stores a run and makes it current, unless it has a Reason to be held.
// It fills in ID, Server, State, CreatedAt and ResultsRevision. Only the newest
// keep runs stay; with 0, all do.
//
// One transaction adds the run, moves the pointer and queues its events, and only if the
// lease has not been lost. The scores on the nodes follow; after a crash Repair finishes them.
func (r *RunLease) Publish(ctx context.Context, run game.Run, results *game.Results, keep int) (game.Run, error) {
	l, err := lease.Acquire(ctx, r.lease.Client, r.lease.Server, lease.Write, true)
	if err != nil {
		return game.Run{}, err
	}
	defer l.Release()
	if run, err = storeRun(ctx, l, r, run, results); err != nil {
		return game.Run{}, err
	}
	if run.State == game.Held {
		results = nil
	}
	if err := graphwrite.RepairLocked(ctx, l, results); err != nil {
		return run, err
	}
	if err := l.Write(ctx, outreach.DeleteExpiredMarks); err != nil {
		failures.Report(slog.Default(), "marks", "cannot delete the marks that have expired", "server", l.Server, "error", err)
	}
	return run, runstore.Prune(ctx, l, keep)
}

func storeRun(ctx context.Context, l *lease.Lease, running *RunLease, run game.Run, results *game.Results) (game.Run, error) {
	progress.Report(ctx, "storing the run", 0, 0)
	state, err := catalog.Read(ctx, l.Client, l.Server)
	if err != nil {
		return run, err
	}
	number := state.RunCount + 1
	run.ID, run.Server, run.CreatedAt = strconv.Itoa(number), l.Server, time.Now().UTC().Truncate(time.Millisecond)
	run.ResultsRevision = catalog.NextRevision(0)
	run.State = game.Published
	if run.Reason != "" {
		run.State = game.Held
	}
	parts, err := runstore.EncodeResults(run.ID, results)
	if err != nil {
		return run, err
	}
	properties, err := runstore.RunProperties(run)
	if err != nil {
		return run, err
	}
	announce, err := announcement(ctx, l.Client, state.Server, running.subscriptions, run, results.Brief)
	if err != nil {
		return run, err
	}
	return run, blob.Commit(ctx, l, parts, func(t neo.Tx) error {
		// First, to take its lock before the server's state, as marks do.
		err := announce(t)
		if err == nil {
			err = t.Exec("publish/store_run", neo.Params{"run": properties, "number": number})
		}
		if err == nil && run.State == game.Published {
			err = point(t, run.ID)
		}
		if err == nil {
			_, err = endRun(t, running.lease.Holder)
		}
		if err == nil {
			_, err = running.lease.Check(t, nil)
		}
		return err
	})
}

// point makes a run current. Until its scores are copied, the nodes hold no whole run.
func point(t neo.Tx, id string) error {
	if err := t.Exec("publish/point", neo.Params{"run": id}); err != nil {
		return err
	}
	return t.Exec("sync/set_state", neo.Params{"state": neo.Params{"copied_run": nil}})
}

// Republish makes a stored run current again, or publishes one that was held. It queues the run's events, unless the run is current already.
func (s *Store) Republish(ctx context.Context, server, id string, subscriptions []game.Subscription) (game.Run, error) {
	state, err := catalog.Read(ctx, s.client, server)
	if err != nil {
		return game.Run{}, err
	}
	l, err := lease.Acquire(ctx, s.client, server, lease.Write, true)
	if err != nil {
		return game.Run{}, err
	}
	defer l.Release()
	run, err := runstore.New(s.client).Get(ctx, server, id)
	if err != nil {
		return game.Run{}, err
	}
	results, err := runstore.New(s.client).Results(ctx, server, run.ID)
	if err != nil {
		return game.Run{}, err
	}
	if run.State == game.Published {
		subscriptions = nil
	}
	run.State = game.Published
	announce, err := announcement(ctx, s.client, state.Server, subscriptions, run, results.Brief)
	if err != nil {
		return game.Run{}, err
	}
	err = l.Write(ctx, func(t neo.Tx) error {
		if err := announce(t); err != nil {
			return err
		}
		return point(t, run.ID)
	})
	if err != nil {
		return game.Run{}, err
	}
	if err := graphwrite.RepairLocked(ctx, l, results); err != nil {
		return game.Run{}, err
	}
	return run, nil
}
