package catalog

import (
	"context"
	"errors"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// A server is external if another program writes its graph. It has no stored rows.
// guildgraph adds runs and scores to it, and never rewrites or deletes its nodes,
// except to forget a player.

// IsExternal is also true of a graph that has never been run, and so is no server yet.
func IsExternal(ctx context.Context, client *neo.Client, server string) (bool, error) {
	state, err := Read(ctx, client, server)
	if !errors.Is(err, game.ErrNotFound) {
		return state.External, err
	}
	return neo.Value[bool](client.Read(ctx, server, "graph/exists", nil))
}

// RefuseExternal fails for an external server. The action is one that would take its graph over.
func RefuseExternal(ctx context.Context, client *neo.Client, server, action string) error {
	if external, err := IsExternal(ctx, client, server); err != nil || !external {
		return err
	}
	return game.Errorf(game.ErrInvalid, "the graph of server %q was written by another program, and %s would overwrite or delete it. "+
		"Use another server's name; or score this graph with `guildgraph run --from-graph`", server, action)
}
