package recommend

import (
	"context"
	"maps"
	"slices"
	"sync"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/simulate"
	"guildgraph/learn/internal/timeline"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// quick trains GuildNet for only a few steps.
func quick() Options {
	o := DefaultOptions()
	o.GuildNet.Steps = 30
	return o
}

func configOf(o Options) Config {
	return Config{Options: o, Timeline: timeline.DefaultSettings(), Seed: 1}
}

// world is a run, reopened from what it stored, with the standing of its cutoff.
type world struct {
	*Advisor
	history  *game.History
	results  *game.Results
	standing *game.Standing
}

var (
	simulatedHistory = sync.OnceValue(func() *game.History {
		return historyFrom(simulate.Options{Seed: 5, Players: 900, Guilds: 45, Days: 56})
	})
	simulated = sync.OnceValue(func() world { return runOn(simulatedHistory(), quick()) })
)

func historyFrom(o simulate.Options) *game.History {
	return must(derive.FromLog(context.Background(), must(simulate.Log(context.Background(), o)), game.DefaultRules()))
}

func runOn(h *game.History, o Options) world {
	s := must(timeline.Sweep(context.Background(), h, timeline.DefaultSettings(), nil))
	r := &game.Results{}
	for _, p := range s.Active {
		r.Players = append(r.Players, game.PlayerScore{ID: h.Players[p]})
	}
	for g := range s.Guilds {
		if len(s.Guilds[g].Members) > 0 {
			r.Guilds = append(r.Guilds, game.GuildScore{ID: h.Guilds[g]})
		}
	}
	if err := must(Train(context.Background(), h, configOf(o))).AddTo(context.Background(), r); err != nil {
		panic(err)
	}
	return world{must(Open(r)), h, r, standingOf(s)}
}

func standingOf(s *timeline.State) *game.Standing {
	portrait := func(values timeline.Portrait) game.Portrait {
		p := game.Portrait{}
		for column, value := range values {
			if value != "" {
				p[s.Names.Columns[column]] = value
			}
		}
		return p
	}
	standing := &game.Standing{Players: map[string]game.PlayerStanding{}, Guilds: map[string]game.GuildStanding{}}
	for i := range s.Players {
		p := game.PlayerStanding{Portrait: portrait(s.Players[i].Portrait)}
		if g := s.Players[i].Guild; g != game.NoGuild {
			p.Guild = s.Names.Guilds[g]
		}
		if seen := s.Players[i].LastPlayed; seen != game.Undated {
			p.LastSeen = seen.UTC()
		}
		standing.Players[s.Names.Players[i]] = p
	}
	for i := range s.Guilds {
		standing.Guilds[s.Names.Guilds[i]] = game.GuildStanding{Size: len(s.Guilds[i].Members), Portrait: portrait(s.Guilds[i].Portrait)}
	}
	return standing
}

// later returns the world with a standing of its own, to change before asking anything.
func (w world) later() world {
	w.standing = &game.Standing{Players: maps.Clone(w.standing.Players), Guilds: maps.Clone(w.standing.Guilds)}
	return w
}

func (w world) move(player, to string) {
	p := w.standing.Players[player]
	for name, by := range map[string]int{p.Guild: -1, to: 1} {
		if g := w.standing.Guilds[name]; name != "" && p.Guild != to {
			g.Size += by
			w.standing.Guilds[name] = g
		}
	}
	p.Guild, p.LastSeen = to, w.history.Cutoff.UTC()
	w.standing.Players[player] = p
}

func (w world) describeGuild(guild, column, value string) {
	g := w.standing.Guilds[guild]
	g.Portrait = maps.Collect(maps.All(g.Portrait))
	g.Portrait[column] = value
	w.standing.Guilds[guild] = g
}

func (w world) ask(t testing.TB, search game.GuildSearch) game.Advice {
	t.Helper()
	advice, err := w.Recommend(search, w.standing)
	if err != nil {
		t.Fatal(err)
	}
	return advice
}

func (w world) guilds(t testing.TB, search game.GuildSearch) []string {
	t.Helper()
	return guildsOf(w.ask(t, search).Guilds)
}

func guildsOf(list []game.Recommendation) (nameIndex []string) {
	for _, r := range list {
		nameIndex = append(nameIndex, r.Guild)
	}
	return nameIndex
}

// find returns a guild's recommendation, or the zero one.
func find(list []game.Recommendation, guild string) game.Recommendation {
	if i := slices.Index(guildsOf(list), guild); i >= 0 {
		return list[i]
	}
	return game.Recommendation{}
}
