package rowstore

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// CountReplaced returns how many stored rows a replacement would delete, by UTC day. It writes nothing.
func (s *Store) CountReplaced(ctx context.Context, server string, replace *pages.Replacement) (map[game.Day]int, error) {
	stored, err := LoadPages(ctx, s.client, server, replace.Touches)
	if err != nil {
		return nil, err
	}
	changes, err := stored.Merge(ctx, &game.Log{}, replace)
	counts := map[game.Day]int{}
	for _, change := range changes {
		if change.Removed > 0 {
			counts[change.Key.Day] += change.Removed
		}
	}
	return counts, err
}
