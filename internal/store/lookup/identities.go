package lookup

import (
	"context"

	"guildgraph/internal/identity"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
)

// IdentitiesBlob holds the identity.Table that goes with the graph's nodes.
const IdentitiesBlob = "identities"

// Identities returns a server's table.
func Identities(ctx context.Context, client *neo.Client, server string) (table identity.Table, err error) {
	err = client.Transact(ctx, neo.Read, server, func(t neo.Tx) (err error) {
		table, _, err = IdentitiesIn(t)
		return err
	})
	return table, err
}

// IdentitiesIn is Identities within a transaction. stored is false until this release has written the server's graph.
func IdentitiesIn(t neo.Tx) (table identity.Table, stored bool, err error) {
	found, err := blob.GetIn(t, IdentitiesBlob)
	if len(found) == 0 {
		return table, false, err
	}
	table, err = blob.DecodeRecord[identity.Table](IdentitiesBlob, found[IdentitiesBlob])
	return table, true, err
}
