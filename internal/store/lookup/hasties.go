package lookup

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// HasTies reports whether any two of a server's players have played together from a day on.
func (s *Store) HasTies(ctx context.Context, server string, from game.Day) (bool, error) {
	return neo.Value[bool](s.client.Read(ctx, server, "serve/has_ties", neo.Params{"from": neo.Date(from)}))
}
