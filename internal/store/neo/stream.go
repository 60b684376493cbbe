package neo

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// Query is an analyst's statement with its parameters, as SavedQuery or TypedQuery makes it.
type Query struct {
	Cypher     string
	Parameters map[string]any
	// Write allows it to change the database.
	Write bool
}

// RowWriter takes a query's rows. Values are nil, bool, int64, float64, string,
// []byte, time.Time, and []any and map[string]any of those.
type RowWriter interface {
	Write(values ...any) error
}

// queryBatch is how many rows are held in memory at a time.
const queryBatch = 1000

// Stream runs a query once, never retrying, and sends its rows as they come to
// the writer that start returns. It runs in the database that holds $server,
// and says what it changed, if anything.
func (client *Client) Stream(ctx context.Context, q Query, start func(columns []string) (RowWriter, error)) (changes string, err error) {
	server, _ := q.Parameters["server"].(string)
	db := client.DatabaseOf(server)
	if err := db.open(ctx); err != nil {
		return "", err
	}
	mode := neo4j.AccessModeRead
	if q.Write {
		mode = neo4j.AccessModeWrite
	}
	session := db.session(ctx, mode, queryBatch)
	defer session.Close(ctx)
	// Outside a managed transaction, so that CALL { } IN TRANSACTIONS works.
	result, err := session.Run(ctx, q.Cypher, q.Parameters, untilDeadline(ctx))
	if err == nil {
		changes, err = drain(ctx, result, start)
	}
	return changes, db.explain(ctx, statementError(err))
}

// untilDeadline makes Neo4j give up when the caller does.
func untilDeadline(ctx context.Context) func(*neo4j.TransactionConfig) {
	if deadline, ok := ctx.Deadline(); ok {
		return neo4j.WithTxTimeout(max(0, time.Until(deadline)) + time.Second)
	}
	return func(*neo4j.TransactionConfig) {}
}

func drain(ctx context.Context, result neo4j.ResultWithContext, start func([]string) (RowWriter, error)) (string, error) {
	columns, err := result.Keys()
	if err != nil {
		return "", err
	}
	// Most failures come with the first row, and then nothing should be written.
	if result.Peek(ctx); result.Err() != nil {
		return "", result.Err()
	}
	out, err := start(columns)
	if err != nil {
		return "", err
	}
	for result.Next(ctx) {
		if err := out.Write(lists.Map(result.Record().Values, plainValue)...); err != nil {
			return "", err
		}
	}
	summary, err := result.Consume(ctx)
	if err != nil {
		return "", err
	}
	return changesOf(summary.Counters()), nil
}

// statementError rewords the errors that the statement itself caused.
func statementError(err error) error {
	fault, ok := errors.AsType[*neo4j.Neo4jError](err)
	switch {
	case !ok:
		return err
	case fault.Code == "Neo.ClientError.Statement.AccessMode", fault.Code == "Neo.ClientError.Security.Forbidden" && strings.Contains(fault.Msg, "READ"):
		return game.Errorf(game.ErrInvalid, "the query would change the database, and queries are read-only without --write")
	case fault.Code == "Neo.ClientError.Statement.ParameterMissing":
		return game.Errorf(game.ErrInvalid, "%s; give each as --param NAME=VALUE", fault.Msg)
	case strings.HasPrefix(fault.Code, "Neo.ClientError.Statement."):
		return game.Errorf(game.ErrInvalid, "%s", fault.Msg)
	}
	return err
}

func changesOf(c neo4j.Counters) string {
	var changes []string
	for _, change := range []struct {
		what  string
		count int
	}{
		{"nodes created", c.NodesCreated()}, {"nodes deleted", c.NodesDeleted()},
		{"relationships created", c.RelationshipsCreated()}, {"relationships deleted", c.RelationshipsDeleted()},
		{"properties set", c.PropertiesSet()}, {"labels added", c.LabelsAdded()}, {"labels removed", c.LabelsRemoved()},
		{"indexes added", c.IndexesAdded()}, {"indexes removed", c.IndexesRemoved()},
		{"constraints added", c.ConstraintsAdded()}, {"constraints removed", c.ConstraintsRemoved()},
		{"system updates", c.SystemUpdates()},
	} {
		if change.count > 0 {
			changes = append(changes, fmt.Sprintf("%s: %d", change.what, change.count))
		}
	}
	return strings.Join(changes, ", ")
}
