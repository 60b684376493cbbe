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

func ReadRenames(ctx context.Context, client *neo.Client, server string, at game.Time) (Renames, error) {
	records, err := client.Read(ctx, server, "serve/renamed", neo.Params{"at": neo.Datetime(at.UTC())})
	r := Renames{map[string]string{}, map[string]string{}}
	for _, record := range records {
		ids := r.Players
		if neo.As[bool](record.Values[0]) {
			ids = r.Guilds
		}
		ids[neo.As[string](record.Values[1])] = neo.As[string](record.Values[2])
	}
	return r, err
}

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
