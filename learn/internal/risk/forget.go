package risk

import (
	"slices"

	"guildgraph/internal/identity"
	"guildgraph/internal/packed"
)

// Forget returns stored cascades in which a player's row is blank, and they neither follow nor are followed.
func Forget(data []byte, player string) ([]byte, error) {
	old, err := UnmarshalCascades(data, identity.Moves{})
	if err != nil {
		return nil, err
	}
	gone := slices.Index(old.Players, player)
	if gone < 0 {
		return data, nil
	}
	c := storedCascades{Players: old.Players, Guilds: old.Guilds, Values: old.Values, Starts: []int32{0}}
	c.Players[gone], c.Guilds[gone], c.Values[gone] = "", "", 0
	for row := range c.Players {
		for k := old.Starts[row]; k < old.Starts[row+1] && row != gone; k++ {
			if int(old.Followers[k]) != gone {
				c.Followers, c.Chances = append(c.Followers, old.Followers[k]), append(c.Chances, old.Chances[k])
				c.Inferred = append(c.Inferred, old.Inferred[k])
			}
		}
		c.Starts = append(c.Starts, int32(len(c.Followers)))
	}
	return packed.Marshal(cascadesFormat, &c)
}
