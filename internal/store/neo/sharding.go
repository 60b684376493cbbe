package neo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/game"
	"guildgraph/internal/panics"
)

// ReadByServer runs a statement about $servers, or with none about all, in the databases that hold them. Its
// rows have a column called server. It leaves out any copy of a server that belongs in another database.
func ReadByServer[T any](ctx context.Context, client *Client, servers []string, statement string, p Params) ([]T, error) {
	databases := slices.DeleteFunc(slices.Clone(client.Databases), func(db *Database) bool {
		return len(servers) > 0 && !slices.ContainsFunc(servers, func(server string) bool { return client.DatabaseOf(server) == db })
	})
	p["servers"] = append([]string{}, servers...)
	return InParallel(ctx, client, databases, func(ctx context.Context, db *Database) ([]T, error) {
		records, err := db.Query(ctx, neo4j.AccessModeRead, statement, p)
		return Rows[T](slices.DeleteFunc(records, func(r *Record) bool {
			server, _ := r.Get("server")
			return client.DatabaseOf(As[string](server)) != db
		}), err)
	})
}

// ErrPartial marks an answer that lacks some databases' part, because they failed.
var ErrPartial = errors.New("some databases failed")

// Assign keeps some servers in another database, which is opened when first
// needed. What belongs to no server, such as API keys, stays in the main one.
// Call it before the store is used.
func (client *Client) Assign(c Connection, servers ...string) {
	db := newDatabase(c)
	db.client = client
	client.Databases = append(client.Databases, db)
	for _, server := range servers {
		client.Assigned[server] = db
	}
}

// DatabaseOf returns the database that holds a server.
func (client *Client) DatabaseOf(server string) *Database {
	return cmp.Or(client.Assigned[server], client.Main)
}

// InParallel calls ask for each of the databases. If the store has several,
// none waits out an outage, which would hold up the servers of the others.
func InParallel[T any](ctx context.Context, s *Client, databases []*Database, ask func(context.Context, *Database) ([]T, error)) ([]T, error) {
	if len(s.Databases) > 1 {
		ctx = WithRetryTime(ctx, BriefRetryTime)
	}
	answers, failures := make([][]T, len(databases)), make([]error, len(databases))
	var group sync.WaitGroup
	for i, db := range databases {
		group.Go(func() {
			failures[i] = panics.Catch(func() (err error) {
				answers[i], err = ask(ctx, db)
				return err
			})
		})
	}
	group.Wait()
	err := errors.Join(failures...)
	if err != nil && slices.Contains(failures, nil) {
		err = game.Errorf(ErrPartial, "%w", err)
	}
	return slices.Concat(answers...), err
}

// ReadEverywhere joins every database's answer to a statement that is about no
// one server. If some answer and others fail, the error is an ErrPartial.
func ReadEverywhere[T any](ctx context.Context, client *Client, statement string, p Params) ([]T, error) {
	return InParallel(ctx, client, client.Databases, func(ctx context.Context, db *Database) ([]T, error) {
		return Rows[T](db.Query(ctx, neo4j.AccessModeRead, statement, p))
	})
}
