package runstore

import (
	"context"
	"encoding/json"
	"fmt"

	"guildgraph/game"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

// List lists a server's stored runs, newest first.
func (s *Store) List(ctx context.Context, server string) ([]game.Run, error) {
	if _, err := catalog.Read(ctx, s.client, server); err != nil {
		return nil, err
	}
	return Find(ctx, s.client, server, nil)
}

// Get returns one run, or with an empty id the current one.
func (s *Store) Get(ctx context.Context, server, id string) (game.Run, error) {
	state, err := catalog.Read(ctx, s.client, server)
	if err != nil {
		return game.Run{}, err
	}
	if id == "" {
		if id = state.CurrentRun; id == "" {
			return game.Run{}, game.Errorf(game.ErrNotFound, "server %q has no published run; `guildgraph run` makes one", server)
		}
	}
	runs, err := Find(ctx, s.client, server, id)
	if err != nil {
		return game.Run{}, err
	}
	if len(runs) == 0 {
		return game.Run{}, game.Errorf(game.ErrNotFound, "server %q has no run %q; `guildgraph runs list` shows those it has", server, id)
	}
	return runs[0], nil
}

// Find returns the run with an id or, if the id is nil, all of a server's runs, newest first.
func Find(ctx context.Context, client *neo.Client, server string, id any) ([]game.Run, error) {
	rows, err := neo.Rows[struct {
		Run struct {
			game.Run
			// These hide the fields of the same names, and hold their JSON.
			Settings, Quality string
		}
	}](client.Read(ctx, server, "load/runs", neo.Params{"run": id}))
	runs := make([]game.Run, len(rows))
	for i, row := range rows {
		runs[i] = row.Run.Run
		runs[i].Settings = json.RawMessage(row.Run.Settings)
		if err := json.Unmarshal([]byte(row.Run.Quality), &runs[i].Quality); err != nil {
			return nil, fmt.Errorf("cannot read the quality of run %s of server %q: %w", runs[i].ID, server, err)
		}
	}
	return runs, err
}

// RunProperties returns a run as its node's properties.
func RunProperties(run game.Run) (neo.Params, error) {
	quality, err := json.Marshal(run.Quality)
	return neo.Params{
		"id": run.ID, "state": string(run.State), "reason": neo.OrNull(run.Reason),
		"cutoff": neo.Datetime(run.Cutoff), "created_at": neo.Datetime(run.CreatedAt),
		"seed": run.Seed, "revision": run.Revision, "results_revision": run.ResultsRevision,
		"settings": string(run.Settings), "quality": string(quality),
	}, err
}

// Prune deletes all but the newest runs, and never the current one.
func Prune(ctx context.Context, l *lease.Lease, keep int) error {
	runs, err := Find(ctx, l.Client, l.Server, nil)
	if err != nil || keep <= 0 || len(runs) <= keep {
		return err
	}
	for _, run := range runs[keep:] {
		if run.State == game.Published {
			continue
		}
		names, err := blob.Names(ctx, l.Client, l.Server, runBlobs(run.ID))
		if err != nil {
			return err
		}
		parts := blob.Set{}
		for _, name := range names {
			parts[name] = nil
		}
		err = blob.Commit(ctx, l, parts, func(t neo.Tx) error { return t.Exec("publish/delete_run", neo.Params{"run": run.ID}) })
		if err != nil {
			return err
		}
	}
	return nil
}
