// Package blob stores named bytes of any size for a game server. docs/formats.md lists the names.
package blob

import (
	"context"
	"maps"
	"slices"

	"guildgraph/internal/store/neo"
)

// Set holds bytes by name. Nil bytes stand for a blob to delete.
type Set map[string][]byte

// Names lists, sorted, the names that start with a prefix.
func Names(ctx context.Context, client *neo.Client, server, prefix string) ([]string, error) {
	names, err := neo.Rows[string](client.Read(ctx, server, "store/blob_names", neo.Params{"prefix": prefix}))
	slices.Sort(names)
	return names, err
}

// NamesIn is Names within a transaction, in no order.
func NamesIn(t neo.Tx, prefix string) ([]string, error) {
	return neo.Rows[string](t.Query("store/blob_names", neo.Params{"prefix": prefix}))
}

// Get returns those of the named blobs that exist.
func Get(ctx context.Context, client *neo.Client, server string, names ...string) (found Set, err error) {
	err = client.Transact(ctx, neo.Read, server, func(t neo.Tx) (err error) {
		found, err = GetIn(t, names...)
		return err
	})
	return found, err
}

// GetIn is Get within a transaction.
func GetIn(t neo.Tx, names ...string) (Set, error) {
	nodes, err := readNodes(t, names)
	found := make(Set, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		n := nodes[i]
		if len(n.Chunks) > 0 {
			n.Data, err = readChunked(t, n.Name, n.Chunks)
		}
		if n.Data != nil {
			found[n.Name] = n.Data
		}
	}
	return found, err
}

// node is a _Blob. It has either Data or Chunks.
type node struct {
	Name   string
	Data   []byte
	Chunks []string
}

func readNodes(t neo.Tx, names []string) ([]node, error) {
	return neo.Rows[node](t.Query("store/get_blobs", neo.Params{"names": append([]string{}, names...)}))
}

// Under returns the blobs whose names start with a prefix.
func Under(ctx context.Context, client *neo.Client, server, prefix string) (Set, error) {
	names, err := Names(ctx, client, server, prefix)
	if err != nil {
		return nil, err
	}
	return Get(ctx, client, server, names...)
}

// Put writes small blobs within a transaction. For any others, see Commit.
func Put(t neo.Tx, all Set) error {
	var names, gone []string
	var data [][]byte
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name] == nil {
			gone = append(gone, name)
		} else {
			names, data = append(names, name), append(data, all[name])
		}
	}
	if len(names) > 0 {
		if err := t.Exec("store/put_blobs", neo.Params{"names": names, "data": data}); err != nil {
			return err
		}
	}
	if len(gone) == 0 {
		return nil
	}
	return t.Exec("store/delete_blobs", neo.Params{"names": gone})
}

// Deletions returns the changes that delete the named blobs.
func Deletions(names []string) Set {
	changes := make(Set, len(names))
	for _, name := range names {
		changes[name] = nil
	}
	return changes
}
