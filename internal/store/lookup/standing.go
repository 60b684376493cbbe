package lookup

import (
	"context"
	"maps"
	"unique"

	"guildgraph/game"
	"guildgraph/internal/intern"
	"guildgraph/internal/store/neo"
)

type playerRow struct {
	ID, Guild, Account string
	// Another program's graph may have anything here.
	FirstSeen, LastSeen, LastPlayed any
	Portrait                        []any
	Spend                           *float64
	FormerIDs                       []string
}

type guildRow struct {
	ID        string
	Size      int
	Portrait  []any
	FormerIDs []string
}

// Standing returns who is where on a server now.
func (s *Store) Standing(ctx context.Context, server string) (standing *game.Standing, err error) {
	err = s.client.Transact(ctx, neo.Read, server, func(t neo.Tx) error {
		standing = &game.Standing{
			Players: map[string]game.PlayerStanding{}, Guilds: map[string]game.GuildStanding{},
			RenamedPlayers: map[string]string{}, RenamedGuilds: map[string]string{},
		}
		texts := intern.Strings{}
		err := neo.Each(t, "serve/players", func(p playerRow) {
			texts.Share(&p.Guild)
			standing.Players[p.ID] = game.PlayerStanding{
				Guild: p.Guild, FirstSeen: neo.AsTime(p.FirstSeen), LastSeen: neo.AsTime(p.LastSeen), LastPlayed: neo.AsTime(p.LastPlayed),
				Portrait: AsPortrait(p.Portrait), Account: p.Account, Spend: p.Spend,
			}
			for _, former := range p.FormerIDs {
				standing.RenamedPlayers[former] = p.ID
			}
		})
		if err != nil {
			return err
		}
		return neo.Each(t, "serve/guilds", func(g guildRow) {
			standing.Guilds[g.ID] = game.GuildStanding{Size: g.Size, Portrait: AsPortrait(g.Portrait)}
			for _, former := range g.FormerIDs {
				standing.RenamedGuilds[former] = g.ID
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
func AsPortrait(pairs []any) game.Portrait {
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
