package keys

import (
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/neo"
)

// List lists the API keys, oldest first, revoked ones included.
func (s *Store) List(ctx context.Context) ([]game.Key, error) {
	return neo.Rows[game.Key](s.client.Main.Query(ctx, neo.Read, "serve/keys", nil))
}

// Add stores a key.
func (s *Store) Add(ctx context.Context, key game.Key) error {
	for _, server := range key.Servers {
		if err := catalog.CheckName(server); err != nil {
			return err
		}
	}
	_, err := s.client.Main.Query(ctx, neo.Write, "serve/add_key", neo.Params{"key": neo.Params{
		"id": key.ID, "name": key.Name, "scope": string(key.Scope), "servers": append([]string{}, key.Servers...),
		"created_at": neo.Datetime(key.CreatedAt), "hash": key.Hash,
	}})
	return err
}

// Revoke revokes a key. Its record stays, so that revoking the last one does not open the API.
func (s *Store) Revoke(ctx context.Context, id string) (game.Key, error) {
	records, err := s.client.Main.Query(ctx, neo.Write, "serve/revoke_key", neo.Params{"id": id, "at": neo.Datetime(time.Now().Truncate(time.Second))})
	if err != nil {
		return game.Key{}, err
	}
	if len(records) == 0 {
		return game.Key{}, game.Errorf(game.ErrNotFound, "no key has that id; `guildgraph keys list` shows them")
	}
	return neo.Value[game.Key](records, nil)
}
