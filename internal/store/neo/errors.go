package neo

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/game"
)

// The order matters: once there is space, a clean shutdown can damage the transaction log.
const diskAdvice = "First stop Neo4j (the private one with `guildgraph db stop`), then free some space. What was committed is safe"

// explain turns the driver's errors into ones that say what to do.
func (db *Database) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx) // The driver's error does not wrap it.
	}
	if _, ok := errors.AsType[*neo4j.ConnectivityError](err); ok {
		return game.Errorf(game.ErrUnavailable, "cannot reach Neo4j at %s; check that it is running and that neo4j.uri is right: %w", db.address, err)
	}
	fault, ok := errors.AsType[*neo4j.Neo4jError](err)
	switch {
	case !ok:
		return err
	case fault.Code == "Neo.ClientError.Security.Unauthorized" || fault.Code == "Neo.ClientError.Security.AuthenticationRateLimit":
		return fmt.Errorf("the Neo4j at %s refused user %q; check GUILDGRAPH_NEO4J_USER and GUILDGRAPH_NEO4J_PASSWORD", db.address, db.user)
	case fault.Code == "Neo.ClientError.Security.Forbidden":
		return fmt.Errorf("user %q lacks a privilege on the Neo4j at %s; the role architect has all that guildgraph needs: %w", db.user, db.address, err)
	case fault.Code == "Neo.ClientError.Database.DatabaseNotFound":
		return fmt.Errorf("the Neo4j at %s has no database %q; check GUILDGRAPH_NEO4J_DATABASE", db.address, db.name)
	case fault.Code == "Neo.DatabaseError.Transaction.TransactionLogError" || strings.Contains(fault.Msg, "No space left on device"):
		return game.Errorf(game.ErrUnavailable, "the Neo4j at %s cannot write to its disk, which is probably full. %s (%s)", db.address, diskAdvice, fault.Code)
	case strings.Contains(fault.Msg, "needs to be restarted"):
		return game.Errorf(game.ErrUnavailable, "the Neo4j at %s has stopped after a critical error, most often a full disk, or else too small a heap. %s (%s)", db.address, diskAdvice, fault.Code)
	case isOutOfMemory(err):
		return fmt.Errorf("the Neo4j at %s ran out of memory; give it a larger heap and try again: %w", db.address, err)
	case fault.Code == "Neo.TransientError.General.DatabaseUnavailable":
		return game.Errorf(game.ErrUnavailable, "the Neo4j at %s runs, but its database is unavailable. If that lasts, Neo4j's debug.log says why; "+
			"a private one that a full disk has damaged starts with `guildgraph db recover` (%s)", db.address, fault.Code)
	case fault.IsRetriable():
		return game.Errorf(game.ErrUnavailable, "the Neo4j at %s cannot answer now: %w", db.address, err)
	}
	return err
}

func isOutOfMemory(err error) bool {
	fault, ok := errors.AsType[*neo4j.Neo4jError](err)
	return ok && strings.Contains(fault.Code, "OutOfMemory")
}
