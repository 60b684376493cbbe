// Package exports writes stored runs out as tables, and keeps up the exports that the settings list.
package exports

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/output/export"
	"guildgraph/internal/output/table"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/outreach"
	"guildgraph/internal/store/runstore"
)

// Store is safe for concurrent use.
type Store struct {
	client   *neo.Client
	servers  *catalog.Store
	runs     *runstore.Store
	outreach *outreach.Store
}

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store {
	return &Store{client, catalog.New(client), runstore.New(client), outreach.New(client)}
}

// Write adds the rows of a server's run, or with no id of its current one.
func (s *Store) Write(ctx context.Context, out *table.Writer, what export.Table, server game.Server, id string) error {
	run, err := s.runs.Get(ctx, server.Name, id)
	if err != nil {
		return err
	}
	results, err := s.runs.Results(ctx, server.Name, run.ID)
	if err != nil {
		return err
	}
	outreach, err := s.outreach.Get(ctx, server)
	if err != nil {
		return err
	}
	return what.Write(out, run, results, outreach)
}
