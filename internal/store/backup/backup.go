package backup

import (
	"context"
	"io"
	"slices"
	"time"

	"guildgraph/cypher"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/backup/backupfile"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

const (
	blobLabel   = "_Blob"
	fileLabel   = "_File"
	keyLabel    = "_Key"
	serverLabel = "Server"
)

// Write writes the API keys and, for each server, all that cannot be derived
// again: its rows, settings, runs, feedback and campaigns. Syncs and publishing
// wait while their server is written, so each is taken at one moment.
func (s *Store) Write(ctx context.Context, w io.Writer, servers []string) error {
	out, err := backupfile.NewWriter(w, backupfile.Header{Schema: len(cypher.Migrations()), At: time.Now().UTC(), Servers: servers})
	if err != nil {
		return err
	}
	keys, err := neo.Rows[backupfile.Node](s.client.Main.Query(ctx, neo.Read, "upkeep/dump_keys", nil))
	if err != nil {
		return err
	}
	if err := writeNodes(out, keys); err != nil {
		return err
	}
	for i, server := range servers {
		progress.Report(ctx, "backing up", int64(i), int64(len(servers)))
		if err := backUpServer(ctx, s.client, out, server); err != nil {
			return err
		}
	}
	return out.Close()
}

func backUpServer(ctx context.Context, client *neo.Client, out *backupfile.Writer, server string) error {
	l, err := lease.Acquire(ctx, client, server, lease.Write, true)
	if err != nil {
		return err
	}
	defer l.Release()
	if _, err := catalog.Read(ctx, client, server); err != nil {
		return err
	}

	if err := rowstore.FoldJournal(ctx, l, 0); err != nil {
		return err
	}
	names, err := blob.Names(ctx, client, server, "")
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == rowstore.FingerprintsBlob || name == rowstore.CheckpointBlob })
	for batch := range slices.Chunk(names, 16) {
		found, err := blob.Get(ctx, client, server, batch...)
		for i := 0; i < len(batch) && err == nil; i++ {
			if data, ok := found[batch[i]]; ok {
				err = out.Write(backupfile.Node{Label: blobLabel, Properties: neo.Params{"server": server, "name": batch[i], "data": data}})
			}
		}
		if err != nil {
			return err
		}
	}
	nodes, err := dumpNodes(ctx, client, server)
	if err != nil {
		return err
	}
	if err := writeNodes(out, nodes); err != nil {
		return err
	}
	// It fails if the lease was lost, and so if anything may have changed meanwhile.
	return l.Write(ctx, blob.NoWork)
}

// dumpNodes leaves out forgotten players, whose feedback release 1 went on storing.
func dumpNodes(ctx context.Context, client *neo.Client, server string) (nodes []backupfile.Node, err error) {
	err = client.Transact(ctx, neo.Read, server, func(t neo.Tx) error {
		forgotten, err := tombstone.ReadIn(t)
		if err != nil {
			return err
		}
		nodes, err = neo.Rows[backupfile.Node](t.Query("upkeep/dump", nil))
		nodes = slices.DeleteFunc(nodes, func(node backupfile.Node) bool {
			player, ok := node.Properties["player"].(string)
			return ok && forgotten.Has(player)
		})
		return err
	})
	return nodes, err
}

func writeNodes(out *backupfile.Writer, nodes []backupfile.Node) (err error) {
	for i := 0; i < len(nodes) && err == nil; i++ {
		properties := nodes[i].Properties
		for name, value := range properties {
			if _, ok := value.(neo.DateValue); ok {
				properties[name] = neo.AsDay(value)
			}
		}
		err = out.Write(nodes[i])
	}
	return err
}
