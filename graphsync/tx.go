package graphsync

import (
	"context"
	"fmt"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/cypher"
)

// params are a statement's parameters. Every statement also gets $server.
type params = map[string]any

// tx is a transaction on one server's data.
type tx struct {
	ctx    context.Context
	inner  neo4j.ManagedTransaction
	server string
}

// txTimeout frees the locks of a client that has stalled in mid-transaction.
const txTimeout = 5 * time.Minute

func (s *Store) session(ctx context.Context, mode neo4j.AccessMode) neo4j.SessionWithContext {
	return s.driver.NewSession(ctx, neo4j.SessionConfig{AccessMode: mode, DatabaseName: s.database, BookmarkManager: s.bookmarks})
}

// transact runs work, perhaps more than once, and commits if it succeeds.
func (s *Store) transact(ctx context.Context, mode neo4j.AccessMode, server string, work func(tx) error) error {
	s, err := s.at(ctx, server)
	if err != nil {
		return err
	}
	session := s.session(ctx, mode)
	defer session.Close(ctx)
	execute := session.ExecuteWrite
	if mode == neo4j.AccessModeRead {
		execute = session.ExecuteRead
	}
	_, err = execute(ctx, func(inner neo4j.ManagedTransaction) (any, error) {
		return nil, work(tx{ctx: ctx, inner: inner, server: server})
	}, neo4j.WithTxTimeout(txTimeout))
	return s.explain(ctx, err)
}

// read runs one statement that changes nothing.
func (s *Store) read(ctx context.Context, server, statement string, p params) ([]*neo4j.Record, error) {
	return s.query(ctx, neo4j.AccessModeRead, server, statement, p)
}

// write runs one statement outside any lease. It must be harmless if repeated.
func (s *Store) write(ctx context.Context, server, statement string, p params) ([]*neo4j.Record, error) {
	return s.query(ctx, neo4j.AccessModeWrite, server, statement, p)
}

func (s *Store) query(ctx context.Context, mode neo4j.AccessMode, server, statement string, p params) (records []*neo4j.Record, err error) {
	err = s.transact(ctx, mode, server, func(t tx) (err error) {
		records, err = t.query(statement, p)
		return err
	})
	return records, err
}

func (t tx) start(statement string, p params) (neo4j.ResultWithContext, error) {
	text, err := cypher.Statement(statement)
	if err != nil {
		return nil, err
	}
	if p == nil {
		p = params{}
	}
	p["server"] = orNull(t.server)
	return t.inner.Run(t.ctx, text, p)
}

func (t tx) query(statement string, p params) ([]*neo4j.Record, error) {
	result, err := t.start(statement, p)
	if err != nil {
		return nil, err
	}
	return result.Collect(t.ctx)
}

func (t tx) exec(statement string, p params) error {
	_, err := t.count(statement, p)
	return err
}

// count runs a statement and returns what it changed.
func (t tx) count(statement string, p params) (neo4j.Counters, error) {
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

// link runs a statement that must create so many relationships. It falls short
// only if someone has deleted nodes behind guildgraph's back.
func (t tx) link(statement string, p params, want int) error {
	changed, err := t.count(statement, p)
	if err == nil && changed.RelationshipsCreated() != want {
		return fmt.Errorf("the graph of server %q lacks nodes that were synced into it; `guildgraph sync --rebuild` restores them", t.server)
	}
	return err
}
