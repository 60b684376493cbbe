package nodescores

import (
	"context"
	"slices"

	"guildgraph/internal/lists"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/scorehistory"
)

// propertyBatch is small because a row of score history holds up to 400 values.
const propertyBatch = 1000

// nodeKind is players or guilds, for the work that is the same for both.
type nodeKind struct {
	// name is part of the names of its statements.
	name string
	// history lists the scores that are kept by run.
	history []string
}

var (
	playerNodes = nodeKind{"player", scorehistory.PlayerScores}
	guildNodes  = nodeKind{"guild", scorehistory.GuildScores}
)

// setProperties writes properties onto the nodes with some ids. A nil value removes its property.
func setProperties(ctx context.Context, l *lease.Lease, kind nodeKind, ids []string, properties func(id string) neo.Params) error {
	return lease.ExecAll(ctx, l, "publish/set_"+kind.name+"s", ids, propertyBatch, func(batch []string) neo.Params {
		return neo.Params{"rows": lists.Map(batch, func(id string) neo.Params { return neo.Params{"id": id, "properties": properties(id)} })}
	})
}

// replaceProperties is setProperties that also visits every other node that has one of the marker properties, to clear it.
func replaceProperties(ctx context.Context, l *lease.Lease, kind nodeKind, markers, ids []string, properties func(id string) neo.Params) error {
	marked, err := neo.Rows[string](l.Client.Read(ctx, l.Server, "publish/marked_"+kind.name+"s", neo.Params{"properties": markers}))
	if err != nil {
		return err
	}
	ids = slices.Concat(ids, marked)
	slices.Sort(ids)
	return setProperties(ctx, l, kind, slices.Compact(ids), properties)
}
