package lookup

import (
	"context"
	"unique"

	"guildgraph/game"
	"guildgraph/internal/intern"
	"guildgraph/internal/store/neo"
)

type playerRow struct {
	ID, Guild, Account, TransferredTo string
	// Another program's graph may have anything here.
	FirstSeen, LastSeen, LastPlayed any
	Portrait                        []any
	Spend                           *float64
	FormerIDs, FormerNames          []string
}

type guildRow struct {
	ID, MergedInto         string
	Size                   int
	Portrait               []any
	FormerIDs, FormerNames []string
}

// Standing returns who is where on a server now.
func (s *Store) Standing(ctx context.Context, server string) (standing *game.Standing, err error) {
	err = s.client.Transact(ctx, neo.Read, server, func(t neo.Tx) error {
		standing = &game.Standing{
			Players: map[string]game.PlayerStanding{}, Guilds: map[string]game.GuildStanding{},
		}
		texts := intern.Strings{}
		err := neo.Each(t, "serve/players", func(p playerRow) {
			texts.Share(&p.Guild)
			standing.Players[p.ID] = game.PlayerStanding{
				Guild: p.Guild, FirstSeen: neo.AsTime(p.FirstSeen), LastSeen: neo.AsTime(p.LastSeen), LastPlayed: neo.AsTime(p.LastPlayed),
				Portrait: AsPortrait(p.Portrait), Account: p.Account, TransferredTo: p.TransferredTo, Spend: p.Spend, Former: formerOf(p.FormerIDs, p.FormerNames),
			}
		})
		if err != nil {
			return err
		}
		return neo.Each(t, "serve/guilds", func(g guildRow) {
			standing.Guilds[g.ID] = game.GuildStanding{Size: g.Size, MergedInto: g.MergedInto, Portrait: AsPortrait(g.Portrait), Former: formerOf(g.FormerIDs, g.FormerNames)}
		})
	})
	if err != nil {
		return nil, err
	}
	return standing, nil
}

func formerOf(ids, names []string) *game.Former {
	if len(ids)+len(names) == 0 {
		return nil
	}
	return &game.Former{IDs: ids, Names: names}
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
