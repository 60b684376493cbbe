// Package tombstone reads and locks the record of a server's erased players.
package tombstone

import (
	"context"

	"guildgraph/internal/history/erasure"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
)

// Blob names the blob that holds the tombstones.
const Blob = "forgotten"

// Read returns a server's tombstones.
func Read(ctx context.Context, client *neo.Client, server string) (*erasure.Tombstones, error) {
	stored, err := blob.Get(ctx, client, server, Blob)
	if err != nil {
		return nil, err
	}
	return erasure.Decode(server, stored[Blob])
}

// ReadIn is Read within a transaction.
func ReadIn(t neo.Tx) (*erasure.Tombstones, error) {
	stored, err := blob.GetIn(t, Blob)
	if err != nil {
		return nil, err
	}
	return erasure.Decode(t.Server, stored[Blob])
}

// Lock returns the server's tombstones, and keeps an erasure from
// adding one until t ends. Whatever stores a player's id outside the write lease
// calls it first, so the id is either left out or there for the erasure to find.
func Lock(t neo.Tx) (*erasure.Tombstones, error) {
	if err := t.Exec("upkeep/lock_tombstones", nil); err != nil {
		return nil, err
	}
	return ReadIn(t)
}
