package tombstone

import (
	"context"
	"errors"

	"guildgraph/game"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
)

// An empty blob named transfers/SERVER says that this server's rows have a transfer to or from that one.
const transfersPrefix = "transfers/"

// TransferRecords returns the blobs to store with a log's rows.
func TransferRecords(log *game.Log) blob.Set {
	records := blob.Set{}
	for r := range log.All(game.Events) {
		if label := log.Text(r.Label); r.Zone != game.Blank && (label == game.EventTransferIn || label == game.EventTransferOut) {
			records[transfersPrefix+log.Text(r.Zone)] = []byte{1}
		}
	}
	return records
}

// Neighbours lists the servers whose rows have a transfer to or from a server.
func Neighbours(ctx context.Context, client *neo.Client, server string) ([]string, error) {
	return neo.ReadEverywhere[string](ctx, client, "sync/find_blob", neo.Params{"name": transfersPrefix + server})
}

// OfTransfers returns the tombstones of the servers at the other end of some transfers, by the name in the rows.
func OfTransfers(ctx context.Context, client *neo.Client, transfers []erasure.Transfer) (map[string]*erasure.Tombstones, error) {
	others := map[string]*erasure.Tombstones{}
	for _, transfer := range transfers {
		if others[transfer.Server] != nil {
			continue
		}
		holders, err := neo.ReadEverywhere[string](ctx, client, "sync/find_blob", neo.Params{"name": MergedPrefix + transfer.Server})
		if err != nil && !errors.Is(err, neo.ErrPartial) {
			return nil, err
		}
		if others[transfer.Server], err = Read(ctx, client, append(holders, transfer.Server)[0]); err != nil {
			return nil, err
		}
	}
	return others, nil
}

// MergedPrefix and a server's name make the name of the blob which says that it was merged into this one.
const MergedPrefix = "merged/"
