package query

import (
	"context"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// maxSelected bounds the players of one analysis, whose ties are all held in memory.
const maxSelected = 20_000

// SelectPlayers runs an analyst's query, which may only read, and returns the players in its answer.
// They are in the column named player or id, or else the first: nodes, ids, or lists of either.
func (s *Store) SelectPlayers(ctx context.Context, server string, q neo.Query) ([]string, error) {
	q.Write = false
	selected := &selectedPlayers{server: server, ids: map[string]bool{}}
	_, err := s.client.Stream(ctx, q, func(columns []string) (neo.RowWriter, error) {
		if selected.column = slices.Index(columns, "player"); selected.column < 0 {
			selected.column = max(0, slices.Index(columns, "id"))
		}
		return selected, nil
	})
	return slices.Sorted(maps.Keys(selected.ids)), err
}

type selectedPlayers struct {
	server string
	column int
	ids    map[string]bool
}

func (s *selectedPlayers) Write(values ...any) error { return s.add(values[s.column]) }

func (s *selectedPlayers) add(value any) error {
	node := neo.As[neo.Params](value)
	properties := neo.As[neo.Params](node["properties"])
	switch v := value.(type) {
	case nil:
	case []any:
		for _, item := range v {
			if err := s.add(item); err != nil {
				return err
			}
		}
	case string:
		s.ids[v] = true
	default:
		if !slices.Contains(neo.As[[]any](node["labels"]), any("Player")) {
			return game.Errorf(game.ErrInvalid, "the query must return Player nodes or their ids as text, in its first column or in one named player or id")
		}
		if properties["server"] != s.server {
			return game.Errorf(game.ErrInvalid, "the query returns a player of server %q, not %q; match (p:Player {server: $server})", neo.As[string](properties["server"]), s.server)
		}
		s.ids[neo.As[string](properties["id"])] = true
	}
	if len(s.ids) > maxSelected {
		return game.Errorf(game.ErrInvalid, "the query returns more than %d players; `guildgraph run` is for a whole server", maxSelected)
	}
	return nil
}
