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

func Names(ctx context.Context, client *neo.Client, server, prefix string) ([]string, error) {
	records, err := client.Read(ctx, server, "store/blob_names", neo.Params{"prefix": prefix})
	names := neo.FirstColumn(records)
	slices.Sort(names)
	return names, err
}

func NamesIn(t neo.Tx, prefix string) ([]string, error) {
	records, err := t.Query("store/blob_names", neo.Params{"prefix": prefix})
	return neo.FirstColumn(records), err
}

func Get(ctx context.Context, client *neo.Client, server string, names ...string) (found Set, err error) {
	err = client.Transact(ctx, neo.Read, server, func(t neo.Tx) (err error) {
		found, err = GetIn(t, names...)
		return err
	})
	return found, err
}

func GetIn(t neo.Tx, names ...string) (Set, error) {
	records, err := t.Query("store/get_blobs", neo.Params{"names": append([]string{}, names...)})
	found := make(Set, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		v := records[i].Values
		name, data := neo.As[string](v[0]), neo.As[[]byte](v[1])
		if ids := neo.AsTexts(v[2]); len(ids) > 0 {
			data, err = readChunked(t, name, ids)
		}
		if data != nil {
			found[name] = data
		}
	}
	return found, err
}

func Under(ctx context.Context, client *neo.Client, server, prefix string) (Set, error) {
	names, err := Names(ctx, client, server, prefix)
	if err != nil {
		return nil, err
	}
	return Get(ctx, client, server, names...)
}

// Put writes small blobs within a transaction. For any others, see lease.commit.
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

func Deletions(names []string) Set {
	changes := make(Set, len(names))
	for _, name := range names {
		changes[name] = nil
	}
	return changes
}
