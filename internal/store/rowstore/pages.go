package rowstore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
)

const (
	// PagePrefix starts the name of each page's blob.
	PagePrefix = "page/"
	// FingerprintsBlob names the blob with the fingerprints of what the graph holds.
	FingerprintsBlob = "mirror"
	// CheckpointBlob names the blob that the next sync resumes from.
	CheckpointBlob = "checkpoint"
	// SyncPrefix starts the name of each sync's report.
	SyncPrefix  = "sync/"
	undatedName = "undated"
)

// PageName names a page's blob.
func PageName(key game.PageKey) string {
	if key.Day == game.UndatedDay {
		return PagePrefix + key.Kind.String() + "/" + undatedName
	}
	return PagePrefix + key.Kind.String() + "/" + key.Day.String()
}

func parsePageName(name string) (key game.PageKey, err error) {
	kind, day, _ := strings.Cut(strings.TrimPrefix(name, PagePrefix), "/")
	if key.Kind, err = game.ParseKind(kind); err != nil {
		return key, fmt.Errorf("the server holds logs that only a newer guildgraph can read: %w", err)
	}
	if key.Day = game.UndatedDay; day != undatedName {
		key.Day, err = game.ParseDay(day)
	}
	return key, err
}

// PageKeys lists a server's stored pages.
func PageKeys(ctx context.Context, client *neo.Client, server string) ([]game.PageKey, error) {
	names, err := blob.Names(ctx, client, server, PagePrefix)
	keys := make([]game.PageKey, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		keys[i], err = parsePageName(names[i])
	}
	return keys, err
}

// LoadPages returns the server's pages that are wanted, with the journal's rows.
func LoadPages(ctx context.Context, client *neo.Client, server string, wanted func(game.PageKey) bool) (pages.Archive, error) {
	// First, so that a row which is being folded is in one or the other.
	appended, err := journalRows(ctx, client, server)
	if err != nil {
		return nil, err
	}
	keys, err := PageKeys(ctx, client, server)
	if err != nil {
		return nil, err
	}
	archive, err := storedPages(ctx, client, server, slices.DeleteFunc(keys, func(key game.PageKey) bool { return !wanted(key) }))
	if err != nil {
		return nil, err
	}
	appended.Edit(func(kind game.Kind, r *game.Row, _ func(game.Word) string) bool {
		return wanted(game.PageKey{Kind: kind, Day: game.PageDay(r.Time)})
	})
	_, err = archive.Merge(ctx, appended, nil)
	return archive, err
}

func storedPages(ctx context.Context, client *neo.Client, server string, keys []game.PageKey) (pages.Archive, error) {
	found, err := blob.Get(ctx, client, server, lists.Map(keys, PageName)...)
	archive := pages.Archive{}
	for _, key := range keys {
		if data := found[PageName(key)]; data != nil {
			archive[key] = data
		}
	}
	return archive, err
}
