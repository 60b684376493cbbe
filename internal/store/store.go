// Package store gathers the packages that keep guildgraph's data in Neo4j. Each has one job, and is one field of Store.
package store

import (
	"context"

	"guildgraph/internal/store/backup"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/erase"
	"guildgraph/internal/store/exports"
	"guildgraph/internal/store/graphread"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/jobs"
	"guildgraph/internal/store/keys"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/nodescores"
	"guildgraph/internal/store/outbox"
	"guildgraph/internal/store/outreach"
	"guildgraph/internal/store/publish"
	"guildgraph/internal/store/query"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/runstore"
	"guildgraph/internal/store/upgrade"
	"guildgraph/internal/store/upkeep"
)

// Store is every part of storage, on one client. It is safe for concurrent use.
type Store struct {
	DB        *neo.Client
	Servers   *catalog.Store
	Rows      *rowstore.Store
	Writer    *graphwrite.Store
	Histories *graphread.Store
	Graph     *lookup.Store
	Queries   *query.Store
	Runs      *runstore.Store
	Scores    *nodescores.Store
	Publisher *publish.Store
	Outreach  *outreach.Store
	Outbox    *outbox.Store
	Keys      *keys.Store
	Jobs      *jobs.Store
	Erasures  *erase.Store
	Exports   *exports.Store
	Upkeep    *upkeep.Store
	Backups   *backup.Store
}

// Open connects, checks Neo4j's version, and brings the schema up to date.
func Open(ctx context.Context, c neo.Connection) (*Store, error) {
	return on(neo.Open(ctx, c, upgrade.Database))
}

// New is Open without connecting: each database is opened when a call first needs it.
func New(c neo.Connection) (*Store, error) { return on(neo.New(c, upgrade.Database)) }

func on(client *neo.Client, err error) (*Store, error) {
	if err != nil {
		return nil, err
	}
	return &Store{
		DB:        client,
		Servers:   catalog.New(client),
		Rows:      rowstore.New(client),
		Writer:    graphwrite.New(client),
		Histories: graphread.New(client),
		Graph:     lookup.New(client),
		Queries:   query.New(client),
		Runs:      runstore.New(client),
		Scores:    nodescores.New(client),
		Publisher: publish.New(client),
		Outreach:  outreach.New(client),
		Outbox:    outbox.New(client),
		Keys:      keys.New(client),
		Jobs:      jobs.New(client),
		Erasures:  erase.New(client),
		Exports:   exports.New(client),
		Upkeep:    upkeep.New(client),
		Backups:   backup.New(client),
	}, nil
}

// Handle is the underlying type of the public graphsync.Store, which hides the parts from other modules.
type Handle struct{ parts *Store }

// Handle returns a handle on s, to be converted to a graphsync.Store.
func (s *Store) Handle() *Handle { return &Handle{s} }

// Of returns the parts behind a graphsync.Store.
func Of[Public ~struct{ parts *Store }](public *Public) *Store { return Handle(*public).parts }
