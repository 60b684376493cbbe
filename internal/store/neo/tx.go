package neo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/cypher"
)

// Params are a statement's parameters.
type Params = map[string]any

// Tx is a transaction.
type Tx struct {
	ctx   context.Context
	inner neo4j.ManagedTransaction
	// Server is passed to every statement as $server. Client's methods set it;
	// a database's own transactions are about no one server.
	Server string
}

// txTimeout frees the locks of a client that has stalled in mid-transaction.
const txTimeout = 5 * time.Minute

// Transact runs work on a server's data, perhaps more than once, and commits if it succeeds.
func (client *Client) Transact(ctx context.Context, mode neo4j.AccessMode, server string, work func(Tx) error) error {
	return client.DatabaseOf(server).Transact(ctx, mode, func(t Tx) error {
		t.Server = server
		return work(t)
	})
}

// Read runs one statement that reads a server's data.
func (client *Client) Read(ctx context.Context, server, statement string, p Params) (records []*neo4j.Record, err error) {
	err = client.Transact(ctx, neo4j.AccessModeRead, server, collect(&records, statement, p))
	return records, err
}

// Write runs one statement on a server's data outside any lease. It must be idempotent.
func (client *Client) Write(ctx context.Context, server, statement string, p Params) (records []*neo4j.Record, err error) {
	err = client.Transact(ctx, neo4j.AccessModeWrite, server, collect(&records, statement, p))
	return records, err
}

// Transact runs work that is about no one server.
func (db *Database) Transact(ctx context.Context, mode neo4j.AccessMode, work func(Tx) error) error {
	if err := db.open(ctx); err != nil {
		return err
	}
	return db.execute(ctx, mode, work)
}

// Query runs one statement that is about no one server.
func (db *Database) Query(ctx context.Context, mode neo4j.AccessMode, statement string, p Params) (records []*neo4j.Record, err error) {
	err = db.Transact(ctx, mode, collect(&records, statement, p))
	return records, err
}

// execute is Transact for a database that may not be open yet.
func (db *Database) execute(ctx context.Context, mode neo4j.AccessMode, work func(Tx) error) error {
	return db.explain(ctx, retry(ctx, func() error { return db.attempt(ctx, mode, work) }))
}

// attempt runs work once, and returns the driver's own error.
func (db *Database) attempt(ctx context.Context, mode neo4j.AccessMode, work func(Tx) error) error {
	session := db.session(ctx, mode, neo4j.FetchAll)
	defer session.Close(ctx)
	execute := session.ExecuteWrite
	if mode == neo4j.AccessModeRead {
		execute = session.ExecuteRead
	}
	_, err := execute(ctx, func(inner neo4j.ManagedTransaction) (any, error) {
		return nil, work(Tx{ctx: ctx, inner: inner})
	}, neo4j.WithTxTimeout(txTimeout))
	if limit, ok := errors.AsType[*neo4j.TransactionExecutionLimit](err); ok && len(limit.Errors) > 0 {
		return driverError(limit.Errors[len(limit.Errors)-1])
	}
	return err
}

// driverError classes an error that the driver would have retried, and left unwrapped.
func driverError(err error) error {
	if neo4j.IsRetryable(err) {
		return err
	}
	return &neo4j.ConnectivityError{Inner: err}
}

// collect returns work that runs one statement and keeps its records.
func collect(records *[]*neo4j.Record, statement string, p Params) func(Tx) error {
	return func(t Tx) (err error) {
		*records, err = t.Query(statement, p)
		return err
	}
}

func (t Tx) start(statement string, p Params) (neo4j.ResultWithContext, error) {
	text, err := cypher.Statement(statement)
	if err != nil {
		return nil, err
	}
	all := Params{}
	maps.Copy(all, p)
	all["server"] = t.Server
	return t.inner.Run(t.ctx, text, all)
}

// Query runs a statement and returns its answer, for Rows to decode.
func (t Tx) Query(statement string, p Params) ([]*neo4j.Record, error) {
	result, err := t.start(statement, p)
	if err != nil {
		return nil, err
	}
	return result.Collect(t.ctx)
}

// Exec runs a statement that has no answer.
func (t Tx) Exec(statement string, p Params) error {
	_, err := t.Count(statement, p)
	return err
}

// Count runs a statement and returns what it changed.
func (t Tx) Count(statement string, p Params) (neo4j.Counters, error) {
	result, err := t.start(statement, p)
	if err != nil {
		return nil, err
	}
	summary, err := result.Consume(t.ctx)
	if err != nil {
		return nil, err
	}
	return summary.Counters(), nil
}

// Link runs a statement that must create want relationships. It creates fewer
// only if nodes have been deleted by hand.
func (t Tx) Link(statement string, p Params, want int) error {
	changed, err := t.Count(statement, p)
	if err == nil && changed.RelationshipsCreated() != want {
		return fmt.Errorf("the graph of server %q lacks nodes that were synced into it; `guildgraph sync --rebuild` restores them", t.Server)
	}
	return err
}

// How much goes into one transaction. Larger batches gain nothing.
const (
	NodeBatch = 5000
	EdgeBatch = 20000
)
