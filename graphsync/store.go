// Package graphsync lets a Go program sync rows that it builds in memory, and read stored runs, histories and the graph.
// For whole jobs, such as syncing files or training the models, use package pipeline.
package graphsync

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/erase"
	"guildgraph/internal/store/neo"
)

// Connection says how to reach Neo4j. An empty Database is the user's default one.
type Connection struct{ URI, User, Password, Database string }

// Store is guildgraph's data in Neo4j. Get one from Open, or from a pipeline. It is safe for concurrent use.
type Store store.Handle

// Open connects, checks Neo4j's version, and brings the schema up to date.
func Open(ctx context.Context, c Connection) (*Store, error) {
	parts, err := store.Open(ctx, neo.Connection(c))
	if err != nil {
		return nil, err
	}
	return (*Store)(parts.Handle()), nil
}

// Close releases the connections.
func (s *Store) Close() error { return store.Of(s).DB.Close() }

// Servers lists the game servers, by name.
func (s *Store) Servers(ctx context.Context) ([]game.Server, error) {
	return store.Of(s).Servers.List(ctx)
}

// Server returns one game server, which exists once rows have been synced to it or a run has read its graph.
func (s *Store) Server(ctx context.Context, name string) (game.Server, error) {
	return store.Of(s).Servers.Get(ctx, name)
}

// Subject says whom a pipeline erases: a Player under all their ids, or all characters of an Account.
type Subject = erase.Subject
