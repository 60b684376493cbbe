package risk

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/packed"
	"guildgraph/learn/internal/timeline"
)

// cascadesFormat 2 added Inferred. Format 1 reads as if no follower were.
const cascadesFormat = 2

// storedCascades is a stored format. It lists the active players; the
// followers of the i-th are at Starts[i] up to Starts[i+1] of Followers, Chances and Inferred.
type storedCascades struct {
	Players, Guilds []string
	Values          []float64
	Starts          []int32
	Followers       []int32
	Chances         []float32
	Inferred        []bool
}

// Cascades predicts who would follow whom. It is never changed once read.
type Cascades struct {
	storedCascades
	members map[string]int32
}

// MarshalCascades returns what UnmarshalCascades reads.
func (f *Forecast) MarshalCascades(s *timeline.State) ([]byte, error) {
	c := storedCascades{Values: f.values, Starts: []int32{0}, Guilds: make([]string, len(f.values))}
	for row, p := range f.now.players {
		c.Players = append(c.Players, s.Names.Players[p])
		if g := s.GuildOf(p); g != game.NoGuild {
			c.Guilds[row] = s.Names.Guilds[g]
		}
		for _, next := range f.followers.of(f.now, row) {
			c.Followers, c.Chances = append(c.Followers, next.row), append(c.Chances, next.chance)
			c.Inferred = append(c.Inferred, next.inferred)
		}
		c.Starts = append(c.Starts, int32(len(c.Followers)))
	}
	return packed.Marshal(cascadesFormat, &c)
}

// UnmarshalCascades reads and checks stored cascades, and gives everyone in them their present id.
func UnmarshalCascades(data []byte, moves identity.Moves) (*Cascades, error) {
	c := &Cascades{members: map[string]int32{}}
	format := byte(cascadesFormat)
	if len(data) > 0 && data[0] == 1 {
		format = 1
	}
	if err := packed.Unmarshal(format, data, &c.storedCascades); err != nil {
		return nil, fmt.Errorf("reading the stored cascades: %w", err)
	}
	if format == 1 {
		c.Inferred = make([]bool, len(c.Followers))
	}
	if !c.consistent() {
		return nil, errors.New("the stored cascades are damaged")
	}
	moves.Players.Apply(c.Players)
	for i, name := range c.Players {
		if c.Guilds[i] = moves.Guilds.Of(c.Guilds[i]); c.Guilds[i] != "" && name != "" {
			c.members[name] = int32(i)
		}
	}
	return c, nil
}

func (c *storedCascades) consistent() bool {
	n := len(c.Players)
	return len(c.Guilds) == n && len(c.Values) == n && len(c.Starts) == n+1 && len(c.Chances) == len(c.Followers) && len(c.Inferred) == len(c.Followers) &&
		c.Starts[0] == 0 && slices.IsSorted(c.Starts) && int(c.Starts[n]) == len(c.Followers) &&
		!slices.ContainsFunc(c.Followers, func(i int32) bool { return i < 0 || int(i) >= n })
}

// Of gives each leaver an independent chance to draw each follower, so a
// follower's probability is 1 − Π (1 − chance). If stays is not nil, only the players whom it accepts count.
func (c *Cascades) Of(players []string, stays func(id string) bool) (cascade game.Cascade) {
	counts := func(i int32) bool { return stays == nil || stays(c.Players[i]) }
	var leavers []int32
	for _, name := range players {
		if i, ok := c.members[name]; ok && counts(i) {
			leavers = append(leavers, i)
		}
	}
	slices.Sort(leavers) // So that the order given cannot change a sum's last bits.
	leavers = slices.Compact(leavers)

	chances, observed := map[int32]float64{}, map[int32]bool{}
	for _, i := range leavers {
		cascade.ExpectedLoss += c.Values[i]
		for k := c.Starts[i]; k < c.Starts[i+1]; k++ {
			if _, leaving := slices.BinarySearch(leavers, c.Followers[k]); !leaving && counts(c.Followers[k]) {
				chances[c.Followers[k]] += (1 - chances[c.Followers[k]]) * float64(c.Chances[k])
				observed[c.Followers[k]] = observed[c.Followers[k]] || !c.Inferred[k]
			}
		}
	}
	order := slices.SortedFunc(maps.Keys(chances), func(a, b int32) int {
		return cmp.Or(cmp.Compare(chances[b], chances[a]), cmp.Compare(a, b))
	})
	for _, i := range order {
		cascade.Followers = append(cascade.Followers, game.Follower{Player: c.Players[i], Guild: c.Guilds[i], Probability: chances[i], Inferred: !observed[i]})
		cascade.ExpectedFollowers += chances[i]
		cascade.ExpectedLoss += chances[i] * c.Values[i]
	}
	return cascade
}
