package outreach

import (
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
)

// Move gives the players and guilds in a server's marks, campaigns and feedback their new ids.
func Move(t neo.Tx, moves identity.Moves) error {
	always := func(renames identity.Renames) identity.Tenures {
		tenures := identity.Tenures{}
		for old, now := range renames {
			tenures[old] = []identity.Tenure{{Until: game.Never, Holder: now}}
		}
		return tenures
	}
	return move(t, always(moves.Players), always(moves.Guilds))
}

// MoveByTime is Move for those of an earlier release, which have the ids that were in use when each was made.
func MoveByTime(t neo.Tx, table identity.Table) error {
	return move(t, table.Players.Tenures(), table.Guilds.Tenures())
}

func move(t neo.Tx, players, guilds identity.Tenures) error {
	params := func(tenures identity.Tenures) neo.Params {
		p := neo.Params{}
		for id, list := range tenures {
			p[id] = lists.Map(list, func(tenure identity.Tenure) neo.Params {
				return neo.Params{"until": neo.Instant(tenure.Until), "holder": tenure.Holder}
			})
		}
		return p
	}
	if err := t.Exec("outreach/move", neo.Params{"players": params(players), "guilds": params(guilds)}); err != nil {
		return err
	}
	stored, err := blob.GetIn(t, PlayerMarkNames(slices.Collect(maps.Keys(players)))...)
	if err != nil {
		return err
	}
	var marks []game.Mark
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		mark, err := blob.DecodeRecord[game.Mark](name, stored[name])
		if err != nil {
			return err
		}
		mark.Player = players.Holder(mark.Player, game.TimeOf(mark.At))
		marks = append(marks, mark)
	}
	if err := ChangeMarks(t, blob.Deletions(slices.Collect(maps.Keys(stored)))); err != nil {
		return err
	}
	// A late rename can show two marked players to be one, who then keeps both notes.
	for _, mark := range marks {
		if _, err := putMark(t, mark.Player, "", func(other *game.Mark) (game.Mark, error) {
			if other != nil && other.At.After(mark.At) {
				return other.After(&mark), nil
			}
			return mark.After(other), nil
		}); err != nil {
			return err
		}
	}
	return nil
}
