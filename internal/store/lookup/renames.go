package lookup

import (
	"cmp"
	"context"
	"maps"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// Renames gives the present id for each former one.
type Renames struct{ Players, Guilds map[string]string }

// ReadRenames returns the renames that apply to ids as they were at a time.
func ReadRenames(ctx context.Context, client *neo.Client, server string, at game.Time) (Renames, error) {
	rows, err := neo.Rows[struct {
		Guild      bool
		Former, ID string
	}](client.Read(ctx, server, "serve/renamed", neo.Params{"at": neo.Datetime(at.UTC())}))
	r := Renames{map[string]string{}, map[string]string{}}
	for _, row := range rows {
		ids := r.Players
		if row.Guild {
			ids = r.Guilds
		}
		ids[row.Former] = row.ID
	}
	return r, err
}

// Player returns a player's present id.
func (r Renames) Player(id string) string { return cmp.Or(r.Players[id], id) }

// Aliases maps every id that one of the players has had to the id given for them.
func (r Renames) Aliases(players []string) map[string]string {
	given := map[string]string{}
	for _, id := range players {
		given[r.Player(id)] = id
	}
	ids := maps.Clone(given)
	for former, present := range r.Players {
		if id, ok := given[present]; ok {
			ids[former] = id
		}
	}
	return ids
}
