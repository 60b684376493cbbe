package live

import (
	"fmt"
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/store/rowstore"
)

// describe lists all that an index shows.
func describe(r *Index) (lines []string) {
	for _, p := range r.Players() {
		lines = append(lines, fmt.Sprint(p.ID, p.PlayerStanding, p.Score != nil, p.Current == p.Score, r.Player(p.ID) == p))
	}
	for _, g := range r.Guilds() {
		lines = append(lines, fmt.Sprint(g.ID, g.GuildStanding, r.Guild(g.ID) == g))
		for _, p := range g.Members {
			lines = append(lines, fmt.Sprint(p.ID, r.Player(p.ID) == p))
		}
	}
	return lines
}

func TestAnIndexWithChangesShowsWhatANewOneDoes(t *testing.T) {
	run := &Run{Results: &game.Results{Players: []game.PlayerScore{{ID: "b", Guild: "red"}, {ID: "d"}}}, prepared: [][]byte{{'b'}, {'d'}}}
	rapid.Check(t, func(t *rapid.T) {
		now := &game.Standing{
			Players: map[string]game.PlayerStanding{"b": {Guild: "red", Portrait: game.Portrait{"level": "3"}}, "d": {}},
			Guilds:  map[string]game.GuildStanding{"red": {Size: 1, Portrait: game.Portrait{"name": "Red"}}},
		}
		index := newIndex(run, now, 1)
		earlier := index
		for range 12 {
			id, to := rapid.SampledFrom([]string{"a", "b", "c", "d", "e"}).Draw(t, "player"), rapid.SampledFrom([]string{"", "blue", "red"}).Draw(t, "guild")
			now = &game.Standing{Players: maps.Clone(now.Players), Guilds: maps.Clone(now.Guilds)}
			changes, player := &rowstore.Changes{Players: map[string]game.PlayerStanding{id: {Guild: to}}, GuildSizes: map[string]int{}}, now.Players[id]
			for i, guild := range []string{player.Guild, to} {
				if g := now.Guilds[guild]; guild != "" {
					g.Size += 2*i - 1
					now.Guilds[guild], changes.GuildSizes[guild] = g, g.Size
				}
			}
			player.Guild = to
			now.Players[id] = player

			old, before := index, describe(index)
			if index = index.with(changes, 1); rapid.IntRange(0, 3).Draw(t, "rebuild") == 0 {
				index = earlier.rebuilt().with(index.changesSince(earlier), 1)
				earlier = index
			}
			if diff := cmp.Diff(describe(newIndex(run, now, 1)), describe(index)) + cmp.Diff(before, describe(old)); diff != "" {
				t.Fatal(diff)
			}
			if p := index.Player("b"); p.Moved() && p.Prepared != nil {
				t.Fatal("a player who has moved keeps the answer that was prepared for their old guild")
			}
		}
	})
}
