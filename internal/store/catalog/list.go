package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// listTimeout bounds the wait for an assigned database to list its servers, once it has done so before.
const listTimeout = 2 * time.Second

// List lists the servers, by name. Those of an assigned database that does
// not answer are marked Unreachable. It fails if the main database does.
func (s *Store) List(ctx context.Context) ([]game.Server, error) {
	servers, err := serversInAll(ctx, s.client, s.client.Databases)
	if err != nil {
		return nil, err
	}
	return sortByName(servers), nil
}

// Assigned is List without those of the main database, which it does not contact.
func (s *Store) Assigned(ctx context.Context) []game.Server {
	servers, _ := serversInAll(ctx, s.client, s.client.Databases[1:]) // Only the main database can fail.
	return sortByName(servers)
}

func serversInAll(ctx context.Context, client *neo.Client, databases []*neo.Database) ([]game.Server, error) {
	return neo.InParallel(ctx, client, databases, func(ctx context.Context, db *neo.Database) ([]game.Server, error) { return serversIn(ctx, client, db) })
}

func sortByName(servers []game.Server) []game.Server {
	slices.SortFunc(servers, func(a, b game.Server) int { return cmp.Compare(a.Name, b.Name) })
	return servers
}

func serversIn(ctx context.Context, client *neo.Client, db *neo.Database) ([]game.Server, error) {
	if db == client.Main {
		return listServers(ctx, client, db)
	}
	last := db.LastListed.Load()
	if last != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, listTimeout, errors.New("its database does not answer"))
		defer cancel()
	}
	servers, err := listServers(ctx, client, db)
	if err != nil {
		if last != nil {
			servers = slices.Clone(*last)
		} else {
			servers = assignedTo(client, db)
		}
		for i := range servers {
			servers[i].Unreachable = err.Error()
		}
	}
	db.LastListed.Store(&servers)
	return servers, nil
}

// listServers leaves out any copy of a server that belongs in another database.
func listServers(ctx context.Context, client *neo.Client, db *neo.Database) (servers []game.Server, err error) {
	states, err := statesOf(db.Query(ctx, neo.Read, "load/servers", neo.Params{"all": true}))
	for _, state := range states {
		if client.DatabaseOf(state.Name) == db {
			servers = append(servers, state.Server)
		}
	}
	return servers, err
}

func assignedTo(client *neo.Client, db *neo.Database) (servers []game.Server) {
	for name, holder := range client.Assigned {
		if holder == db {
			servers = append(servers, game.Server{Name: name})
		}
	}
	return servers
}
