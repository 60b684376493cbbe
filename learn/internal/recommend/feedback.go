package recommend

import (
	"fmt"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/recommend/match"
	"guildgraph/learn/internal/recommend/response"
	"guildgraph/learn/internal/retention"
)

// learnFromFeedback sets the boosts, and draws anew who does without them.
func (f *fitted) learnFromFeedback(config Config) {
	f.excluded, f.feedback, f.Draw = config.Excluded, response.Summarise(config.Feedback), fmt.Sprint("\x00", config.Seed, " ", int64(f.Cutoff))
	if boosts := response.Boosts(config.Feedback); len(boosts) > 0 {
		f.Boosts = lists.Map(f.Guilds, func(id string) float64 { return boosts[game.HashGuild(id)] })
	}
}

// Explores reports whether a player's order ignores feedback.
func (a *Advisor) Explores(player string) bool {
	return a.Boosts != nil && playerHash(player+a.Draw) < response.ExploredShare
}

// learnWhoKeeps sets each guild's chance of keeping a joiner in the game.
func (f *fitted) learnWhoKeeps(h *game.History) {
	const least = 0.01
	joins := retention.Joins(h)
	if len(joins) < 2*minHeldOut || !retention.Try(joins).CarriesOver() {
		return
	}
	effects, mean := retention.ByGuild(joins), retention.MeanKept(joins)
	f.Keeps, f.UsualKeep = make([]float64, len(f.Guilds)), mean
	for g := range f.Keeps {
		f.Keeps[g] = max(least, mean+effects[game.Guild(g)].Value)
	}
}

// lastingChance is what Lasting weighs a guild by. Without Keeps it is the chance of staying in the guild.
func (a *Advisor) lastingChance(v *match.Matcher, g game.Guild, row []float32) float64 {
	switch {
	case a.Keeps == nil:
		return a.stayChance(v, g, row)
	case int(g) >= len(a.Keeps):
		return a.UsualKeep
	}
	return a.Keeps[g]
}
