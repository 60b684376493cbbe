package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"guildgraph/cypher"
	"guildgraph/game"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/backup/backupfile"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/erase"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
	"guildgraph/internal/store/upgrade"
	"guildgraph/internal/store/upkeep"
)

// restorable are the labels that a backup may hold. A server's nodes come together, and end with its Server.
var restorable = slices.Concat([]string{keyLabel, blobLabel, "Run", fileLabel, "_State", serverLabel}, experimentLabels)

var experimentLabels = []string{"_Feedback", "_Campaign", "_Enrolment"}

// RestoreOptions say what to restore.
type RestoreOptions struct {
	// Only, unless empty, names the servers.
	Only []string
	// Overwrite lets a server that exists be replaced.
	Overwrite bool
	// Forget is as in erase.Request, for those who were erased after the backup was made.
	Forget func(results *game.Results, player string) error
}

// Restore brings in a backup's servers, and derives their graphs. It returns their names.
// It writes nothing if the file is not whole, or if a server may not be replaced.
func (s *Store) Restore(ctx context.Context, file io.ReadSeeker, o RestoreOptions) ([]string, error) {
	progress.Report(ctx, "checking the backup", 0, 0)
	// external marks the backup's servers whose graph another program writes. It holds only their runs and records.
	external := map[string]bool{}
	header, err := backupfile.Read(file, func(node backupfile.Node) error {
		if node.Label == "_State" {
			external[neo.As[string](node.Properties["server"])] = neo.As[bool](node.Properties["external"])
		}
		if !slices.Contains(restorable, node.Label) {
			return fmt.Errorf("it holds %q nodes, which this guildgraph does not know; upgrade guildgraph", node.Label)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("cannot restore the backup: %w", err)
	}
	servers, err := serversToRestore(ctx, s.client, header, o.Only, o.Overwrite)
	if err != nil {
		return nil, err
	}
	for _, server := range servers {
		if err := checkSameSort(ctx, s.client, server, external[server]); err != nil {
			return nil, err
		}
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	var job *restoreJob // Of the server whose nodes are being read.
	_, err = backupfile.Read(file, func(node backupfile.Node) (err error) {
		server := neo.As[string](node.Properties["server"])
		node.Properties = asParams(node.Properties)
		if node.Label == keyLabel {
			_, err = s.client.Main.Query(ctx, neo.Write, "upkeep/restore_key", neo.Params{"key": node.Properties})
			return err
		}
		if !slices.Contains(servers, server) {
			return nil
		}
		if job == nil {
			if job, err = beginRestore(ctx, s.client, server, o); err != nil {
				return err
			}
		}
		if err := job.add(ctx, node); err != nil || node.Label != serverLabel {
			return err
		}
		err = job.finish(ctx)
		job.unlock()
		job = nil
		return err
	})
	if job != nil {
		job.unlock()
	}
	return servers, err
}

func serversToRestore(ctx context.Context, client *neo.Client, header backupfile.Header, only []string, overwrite bool) ([]string, error) {
	if known := len(cypher.Migrations()); header.Schema > known {
		return nil, fmt.Errorf("the backup has schema version %d, and this guildgraph knows only up to %d; upgrade guildgraph", header.Schema, known)
	}
	servers := header.Servers
	if len(only) > 0 {
		servers = only
	}
	for _, server := range servers {
		if !slices.Contains(header.Servers, server) {
			return nil, game.Errorf(game.ErrNotFound, "the backup has no server %q; it has %s", server, strings.Join(header.Servers, ", "))
		}
		if err := errors.Join(catalog.CheckName(server), mayRestore(ctx, client, server, overwrite)); err != nil {
			return nil, err
		}
	}
	return servers, nil
}

// checkSameSort refuses to delete a graph that the backup cannot give back.
func checkSameSort(ctx context.Context, client *neo.Client, server string, external bool) error {
	if !external {
		return catalog.RefuseExternal(ctx, client, server, "restoring a synced server")
	}
	state, err := catalog.Read(ctx, client, server)
	if err == nil && !state.External {
		return game.Errorf(game.ErrInvalid, "the backup holds only the runs of server %q, whose graph another program wrote, so restoring it would "+
			"delete the graph and the logs that the server has now; drop the server first if you mean that", server)
	} else if errors.Is(err, game.ErrNotFound) {
		return nil
	}
	return err
}

func mayRestore(ctx context.Context, client *neo.Client, server string, overwrite bool) error {
	switch _, err := catalog.Read(ctx, client, server); {
	case errors.Is(err, game.ErrNotFound):
		return nil
	case err == nil && !overwrite:
		return game.Errorf(game.ErrInvalid, "server %q exists already; --overwrite replaces it with the backup's", server)
	default:
		return err
	}
}

// asParams turns a backup's values into the driver's.
func asParams(properties map[string]any) neo.Params {
	for name, value := range properties {
		switch v := value.(type) {
		case time.Time:
			properties[name] = neo.Datetime(v)
		case game.Day:
			properties[name] = neo.Date(v)
		}
	}
	return properties
}

// restoreJob writes one server's nodes as they are read. Its rows, its runs and
// the Server itself appear in one commit, so it never exists with only some of them.
type restoreJob struct {
	lease  *lease.Lease
	unlock func()
	blobs  *blob.Writer
	// records are the reports and cursors of syncs, which can be too many for one commit.
	records blob.Set
	// nodes holds what has yet to be written, by label.
	nodes map[string][]neo.Params
	// forgotten holds the tombstones of the server that is replaced, and then the backup's too.
	forgotten *erasure.Tombstones
	forget    func(*game.Results, string) error
	// erasedSince says that the server that is replaced had any.
	erasedSince bool
}

func beginRestore(ctx context.Context, client *neo.Client, server string, o RestoreOptions) (*restoreJob, error) {
	l, unlock, err := lease.LockServer(ctx, client, server)
	if err != nil {
		return nil, err
	}
	forgotten, err := tombstone.Read(ctx, client, server)
	if err = cmp.Or(err, mayRestore(ctx, client, server, o.Overwrite)); err == nil {
		err = upkeep.DropLocked(ctx, l, true)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	progress.Report(ctx, "restoring server "+server, 0, 0)
	return &restoreJob{
		lease: l, unlock: unlock, blobs: blob.NewWriter(l), records: blob.Set{}, nodes: map[string][]neo.Params{},
		forgotten: forgotten, forget: o.Forget, erasedSince: !forgotten.Empty(),
	}, nil
}

func (j *restoreJob) add(ctx context.Context, node backupfile.Node) error {
	name, data := neo.As[string](node.Properties["name"]), neo.As[[]byte](node.Properties["data"])
	switch {
	case node.Label != blobLabel:
		j.nodes[node.Label] = append(j.nodes[node.Label], node.Properties)
	case strings.HasPrefix(name, rowstore.SyncPrefix), strings.HasPrefix(name, rowstore.CursorPrefix):
		j.records[name] = data
	case name == tombstone.Blob:
		older, err := erasure.Decode(j.lease.Server, data)
		if err == nil {
			j.forgotten.Absorb(older, nil)
		}
		return err
	default:
		return j.blobs.Add(ctx, name, data)
	}
	return nil
}

func (j *restoreJob) finish(ctx context.Context) error {
	for _, label := range experimentLabels {
		if err := j.createInBatches(ctx, label); err != nil {
			return err
		}
	}
	if !j.forgotten.Empty() {
		data, err := j.forgotten.Encode()
		if err = cmp.Or(err, j.blobs.Add(ctx, tombstone.Blob, data)); err != nil {
			return err
		}
	}
	if err := j.blobs.Commit(ctx, j.createServer); err != nil {
		return err
	}
	// Only now, since what is on record is not synced again.
	if err := j.createInBatches(ctx, fileLabel); err != nil {
		return err
	}
	for _, names := range blob.BatchBySize(slices.Sorted(maps.Keys(j.records)), func(name string) int { return len(j.records[name]) }) {
		batch := blob.Set{}
		for _, name := range names {
			batch[name] = j.records[name]
		}
		if err := blob.Commit(ctx, j.lease, batch, blob.NoWork); err != nil {
			return err
		}
	}
	if err := upgrade.Restored(ctx, j.lease); err != nil {
		return err
	}
	if j.erasedSince {
		_, err := erase.Locked(ctx, j.lease, erase.Request{Forget: j.forget})
		return err
	}
	return graphwrite.RepairLocked(ctx, j.lease, nil)
}

func (j *restoreJob) createServer(t neo.Tx) error {
	for _, label := range []string{"Run", "_State"} {
		if err := createNodes(t, label, j.nodes[label]); err != nil {
			return err
		}
	}
	finish := func() error { return t.Exec("upkeep/finish_restore", neo.Params{"revision": catalog.NextRevision(0)}) }
	if !slices.ContainsFunc(j.nodes["_State"], func(state neo.Params) bool { return neo.As[bool](state["external"]) }) {
		if err := createNodes(t, serverLabel, j.nodes[serverLabel]); err != nil {
			return err
		}
		return finish()
	}
	// An external server's own node may be there already, and it has no rows to derive a graph from.
	if err := t.Exec("graph/register", neo.Params{"state": neo.Params{}, "format": catalog.Format}); err != nil {
		return err
	}
	if err := finish(); err != nil {
		return err
	}
	return t.Exec("sync/set_state", neo.Params{"state": neo.Params{"syncing": false}})
}

func (j *restoreJob) createInBatches(ctx context.Context, label string) error {
	for batch := range slices.Chunk(j.nodes[label], neo.NodeBatch) {
		if err := j.lease.Write(ctx, func(t neo.Tx) error { return createNodes(t, label, batch) }); err != nil {
			return err
		}
	}
	return nil
}

func createNodes(t neo.Tx, label string, nodes []neo.Params) error {
	return t.Exec("upkeep/restore_nodes", neo.Params{"label": label, "nodes": append([]neo.Params{}, nodes...)})
}
