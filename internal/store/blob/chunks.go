package blob

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"

	"guildgraph/internal/lists"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

// Neo4j holds a transaction in its heap, at several times the size of the
// values that it writes, replaces or deletes. To change many bytes atomically,
// a commit first stages them as _Chunk nodes, in transactions of their own. Its
// last transaction only points each _Blob at its chunks. A chunk never changes,
// and is deleted once its blob does not list it.
const (
	// txBytes bounds the bytes of blobs that one transaction writes, and those that it frees.
	txBytes    = 8 << 20
	chunkBytes = 1 << 20
)

// Commit stores blobs of any size and does work, all or nothing.
func Commit(ctx context.Context, l *lease.Lease, all Set, work func(neo.Tx) error) error {
	w := NewWriter(l)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if err := w.Add(ctx, name, all[name]); err != nil {
			return err
		}
	}
	if err := w.Commit(ctx, work); err != nil {
		return err
	}
	return deleteUnusedChunks(ctx, l)
}

// NoWork is the work of a commit that only stores blobs.
func NoWork(neo.Tx) error { return nil }

// Writer gathers the blobs of one commit, and keeps about txBytes of them in memory.
// It needs the write lease, whose holder alone deletes unused chunks.
type Writer struct {
	lease *lease.Lease
	// inline holds what will go on the _Blob nodes themselves, and the deletions.
	inline      Set
	inlineBytes int
	// staged holds the ids of each staged blob's chunks.
	staged map[string][]string
}

// NewWriter starts a commit.
func NewWriter(l *lease.Lease) *Writer {
	return &Writer{lease: l, inline: Set{}, staged: map[string][]string{}}
}

// Add adds a blob to the commit.
func (w *Writer) Add(ctx context.Context, name string, data []byte) error {
	w.inline[name] = data
	w.inlineBytes += len(data)
	if w.inlineBytes <= txBytes {
		return nil
	}
	return w.stage(ctx)
}

// stage writes the bytes gathered so far as chunks.
func (w *Writer) stage(ctx context.Context) error {
	var chunks []neo.Params
	for _, name := range slices.Sorted(maps.Keys(w.inline)) {
		for data := range slices.Chunk(w.inline[name], chunkBytes) {
			id := rand.Text()
			chunks = append(chunks, neo.Params{"id": id, "blob": name, "data": data, "bytes": len(data)})
			w.staged[name] = append(w.staged[name], id)
			delete(w.inline, name)
		}
	}
	w.inlineBytes = 0
	for _, batch := range BatchBySize(chunks, func(chunk neo.Params) int { return chunk["bytes"].(int) }) {
		if err := w.lease.Exec(ctx, "store/put_chunks", neo.Params{"chunks": batch}); err != nil {
			return err
		}
	}
	return nil
}

// Commit makes the blobs visible, in one transaction with work.
func (w *Writer) Commit(ctx context.Context, work func(neo.Tx) error) error {
	names := slices.AppendSeq(slices.Collect(maps.Keys(w.inline)), maps.Keys(w.staged))
	replaced, err := batchBlobs(ctx, w.lease, names)
	if err != nil {
		return err
	}
	// The old bytes count too. Those that this transaction cannot free move to chunks first.
	for i := 1; i < len(replaced); i++ {
		if err := moveToChunks(ctx, w.lease, replaced[i]); err != nil {
			return err
		}
	}
	return w.lease.Write(ctx, func(t neo.Tx) error {
		if err := w.put(t); err != nil {
			return err
		}
		return work(t)
	})
}

func (w *Writer) put(t neo.Tx) error {
	if len(w.staged) > 0 {
		if err := t.Exec("store/link_chunks", neo.Params{"chunks": w.staged}); err != nil {
			return err
		}
	}
	return Put(t, w.inline)
}

func moveToChunks(ctx context.Context, l *lease.Lease, names []string) (err error) {
	w := NewWriter(l)
	if w.inline, err = Get(ctx, l.Client, l.Server, names...); err != nil {
		return err
	}
	if err := w.stage(ctx); err != nil {
		return err
	}
	return l.Write(ctx, w.put)
}

// batchBlobs groups those of the named blobs that hold bytes on their own node,
// so that one transaction can free each group. The largest is in the first.
func batchBlobs(ctx context.Context, l *lease.Lease, names []string) ([][]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	sizes, err := neo.Rows[sized](l.Client.Read(ctx, l.Server, "store/blob_sizes", neo.Params{"names": names}))
	return batchNames(sizes), err
}

// Delete deletes blobs in as many transactions as they need, and so not atomically.
func Delete(ctx context.Context, l *lease.Lease, names []string) error {
	for some := range slices.Chunk(names, neo.NodeBatch) {
		batches, err := batchBlobs(ctx, l, some)
		if err != nil {
			return err
		}
		// The blobs with no bytes of their own are in no batch.
		for _, batch := range append(batches, some) {
			if err := l.Exec(ctx, "store/delete_blobs", neo.Params{"names": batch}); err != nil {
				return err
			}
		}
	}
	return deleteUnusedChunks(ctx, l)
}

// deleteUnusedChunks deletes the chunks of replaced blobs, and of commits that were cut short.
func deleteUnusedChunks(ctx context.Context, l *lease.Lease) error {
	unused, err := neo.Rows[sized](l.Client.Read(ctx, l.Server, "store/unused_chunks", nil))
	if err != nil {
		return err
	}
	for _, ids := range batchNames(unused) {
		if err := l.Exec(ctx, "store/delete_chunks", neo.Params{"ids": ids}); err != nil {
			return err
		}
	}
	return nil
}

// sized is a blob or a chunk.
type sized struct {
	Name  string
	Bytes int
}

// batchNames groups names by size, largest first.
func batchNames(all []sized) [][]string {
	slices.SortFunc(all, func(a, b sized) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return lists.Map(BatchBySize(all, func(s sized) int { return s.Bytes }), func(batch []sized) []string {
		return lists.Map(batch, func(s sized) string { return s.Name })
	})
}

// BatchBySize splits items, in order, into batches of at most txBytes. A larger item is a batch of its own.
func BatchBySize[T any](items []T, size func(T) int) (batches [][]T) {
	start, bytes := 0, 0
	for i, item := range items {
		if i > start && (bytes+size(item) > txBytes || i-start == neo.NodeBatch) {
			batches, start, bytes = append(batches, items[start:i]), i, 0
		}
		bytes += size(item)
	}
	if start < len(items) {
		batches = append(batches, items[start:])
	}
	return batches
}

// joinChunks returns a blob's bytes, or false if a chunk is gone.
func joinChunks(t neo.Tx, ids []string) (data []byte, whole bool, err error) {
	found, err := neo.Rows[struct {
		I    int
		Data []byte
	}](t.Query("store/get_chunks", neo.Params{"ids": ids}))
	chunks := make([][]byte, len(ids))
	for _, chunk := range found {
		chunks[chunk.I] = chunk.Data
	}
	return slices.Concat(chunks...), !slices.ContainsFunc(chunks, func(chunk []byte) bool { return chunk == nil }), err
}

// readChunked returns the bytes of a blob that was seen to have these chunks.
// Neo4j has no snapshots, so it reads the blob again if a commit has replaced them since.
func readChunked(t neo.Tx, name string, ids []string) ([]byte, error) {
	for {
		data, whole, err := joinChunks(t, ids)
		if whole || err != nil {
			return data, err
		}
		nodes, err := readNodes(t, []string{name})
		if len(nodes) == 0 || err != nil {
			return nil, err
		}
		now := nodes[0].Chunks
		switch {
		case len(now) == 0:
			return nodes[0].Data, nil
		case slices.Equal(now, ids):
			return nil, fmt.Errorf("server %q has lost part of its stored %q; restore it from a backup", t.Server, name)
		}
		ids = now
	}
}
