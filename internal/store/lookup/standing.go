package lookup

import (
	"context"
	"maps"
	"unique"

	"guildgraph/game"
	"guildgraph/internal/intern"
	"guildgraph/internal/store/neo"
)

// Standing returns who is where on a server now.
func (s *Store) Standing(ctx context.Context, server string) (standing *game.Standing, err error) {
	err = s.client.Transact(ctx, neo.Read, server, func(t neo.Tx) error {
		standing = &game.Standing{
			Players: map[string]game.PlayerStanding{}, Guilds: map[string]game.GuildStanding{},
			RenamedPlayers: map[string]string{}, RenamedGuilds: map[string]string{},
		}
		texts := intern.Strings{}
		err := t.Each("serve/players", func(v []any) {
			id, player := neo.As[string](v[0]), game.PlayerStanding{
				Guild: neo.As[string](v[1]), FirstSeen: neo.AsTime(v[2]), LastSeen: neo.AsTime(v[3]), Portrait: AsPortrait(v[4]), Account: neo.As[string](v[5]),
			}
			if spend, ok := v[6].(float64); ok {
				player.Spend = &spend
			}
			texts.Share(&player.Guild)
			standing.Players[id] = player
			for _, former := range neo.AsTexts(v[7]) {
				standing.RenamedPlayers[former] = id
			}
		})
		if err != nil {
			return err
		}
		return t.Each("serve/guilds", func(v []any) {
			id := neo.As[string](v[0])
			standing.Guilds[id] = game.GuildStanding{Size: neo.AsInt(v[1]), Portrait: AsPortrait(v[2])}
			for _, former := range neo.AsTexts(v[3]) {
				standing.RenamedGuilds[former] = id
			}
		})
	})
	if err != nil {
		return nil, err
	}
	dropTaken(standing.RenamedPlayers, standing.Players)
	dropTaken(standing.RenamedGuilds, standing.Guilds)
	return standing, nil
}

// dropTaken removes the former ids that someone has taken over.
func dropTaken[T any](renamed map[string]string, present map[string]T) {
	maps.DeleteFunc(renamed, func(former, _ string) bool {
		_, taken := present[former]
		return taken
	})
}

// AsPortrait reverses Portrait.Typed, given a list of pairs.
func AsPortrait(value any) game.Portrait {
	pairs := neo.As[[]any](value)
	if len(pairs) == 0 {
		return nil
	}
	portrait := make(game.Portrait, len(pairs))
	for _, item := range pairs {
		pair := neo.As[[]any](item)
		portrait[unique.Make(neo.As[string](pair[0])).Value()] = neo.CellText(pair[1])
	}
	return portrait
}
