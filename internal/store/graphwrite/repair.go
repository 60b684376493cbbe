package graphwrite

import (
	"context"
	"errors"

	"guildgraph/game"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/nodescores"
	"guildgraph/internal/store/runstore"
)

// Repair finishes whatever a killed sync or run left half done on a server, and writes any deferred ties.
// It does not wait: a command that holds the lease will repair the graph itself.
func (s *Store) Repair(ctx context.Context, server string) error {
	return repair(ctx, s.client, server, false)
}

// RepairAndWait is Repair that waits for the lease, for a caller who knows that the command before it died.
func (s *Store) RepairAndWait(ctx context.Context, server string) error {
	return repair(ctx, s.client, server, true)
}

func repair(ctx context.Context, client *neo.Client, server string, wait bool) error {
	state, err := catalog.Read(ctx, client, server)
	if err != nil {
		return err
	}

	if !state.Syncing && !state.TiesDeferred && state.CopiedRun == state.CurrentRun {
		return nil
	}
	l, err := lease.Acquire(ctx, client, server, lease.Write, wait)
	if errors.Is(err, lease.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer l.Release()
	return RepairLockedWithTies(ctx, l)
}

// RepairLockedWithTies also writes the ties that a sync has deferred, which publishing a run does not wait for.
func RepairLockedWithTies(ctx context.Context, l *lease.Lease) error {
	return finishWrites(ctx, l, nil, true)
}

// RepairLocked brings the graph and its scores up to date. results are the current run's, or nil to load them.
func RepairLocked(ctx context.Context, l *lease.Lease, results *game.Results) error {
	return finishWrites(ctx, l, results, false)
}

func finishWrites(ctx context.Context, l *lease.Lease, results *game.Results, withTies bool) error {
	state, err := catalog.Read(ctx, l.Client, l.Server)
	if err != nil {
		return err
	}
	if state.Syncing || withTies && state.TiesDeferred {
		if _, err := (&syncJob{client: l.Client, lease: l, server: l.Server, log: &game.Log{}}).run(ctx); err != nil {
			return err
		}
		// A sync that rewrites nodes can ask for their scores to be copied again.
		if state, err = catalog.Read(ctx, l.Client, l.Server); err != nil {
			return err
		}
	}
	if state.CopiedRun == state.CurrentRun {
		return nil
	}
	if runs := runstore.New(l.Client); results == nil {
		results, err = runs.Results(ctx, l.Server, state.CurrentRun)
	} else {
		err = runs.ToPresent(ctx, l.Server, results)
	}
	if err != nil {
		return err
	}
	return nodescores.Copy(ctx, l, state.CurrentRun, results)
}
