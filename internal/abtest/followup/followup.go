// Package followup reduces a history to what campaigns and experiments need to know of their players.
package followup

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
)

// JoinDays is how long after the day of joining an experiment follows a player.
const JoinDays = 14

// Reader finds what some of a server's players did on the days that a span touches.
type Reader func(ctx context.Context, server string, players []string, span game.Span) (game.FollowUp, error)

// Days reduces each day of a history, for the players with some present ids.
func Days(h *game.History, players []string, table identity.Table) []game.FollowUpDay {
	followed, wanted, tenures := make([]string, len(h.Players)), slices.Sorted(slices.Values(players)), table.Players.Tenures()
	for p, id := range h.Players {
		present := tenures.Holder(id, h.Cutoff-1)
		if _, ok := slices.BinarySearch(wanted, present); ok {
			followed[p] = present
		}
	}
	days := make([]game.FollowUpDay, len(h.Days))
	for i := range h.Days {
		days[i] = reduce(h, &h.Days[i], followed)
	}
	return days
}

func reduce(h *game.History, record *game.DayRecord, followed []string) game.FollowUpDay {
	day := game.FollowUpDay{
		Day: record.Day, Start: record.Start, End: record.End, Coverage: record.Coverage, PlayDays: record.PlayDays, Kinds: record.Known.Kinds,
		Players: map[string]game.PlayerDay{},
	}
	update := func(p game.Player, change func(*game.PlayerDay)) {
		if id := followed[p]; id != "" {
			did := day.Players[id]
			change(&did)
			day.Players[id] = did
		}
	}
	for _, p := range record.Presences {
		if p.Played() {
			update(p.Player, func(did *game.PlayerDay) {
				did.LastPlayed, did.Minutes = max(did.LastPlayed, p.Last), did.Minutes+p.Minutes
			})
		}
	}
	for _, i := range record.Interactions {
		kind := h.Relations[i.Relation]
		day.Relations = withName(day.Relations, kind)
		update(i.From, func(did *game.PlayerDay) { did.Interactions = plus(did.Interactions, kind, float64(i.Count)) })
	}
	for _, g := range record.Gameplay {
		kind := h.Activities[g.Activity]
		day.Activities = withName(day.Activities, kind)
		update(g.Player, func(did *game.PlayerDay) { did.Activities = plus(did.Activities, kind, float64(g.Minutes)) })
	}
	for _, t := range record.Transfers {
		update(t.Player, func(did *game.PlayerDay) { did.Transferred = t.Out })
	}
	return day
}

func withName(sorted []string, name string) []string {
	i, found := slices.BinarySearch(sorted, name)
	if found {
		return sorted
	}
	return slices.Insert(sorted, i, name)
}

func plus(sums map[string]float64, name string, amount float64) map[string]float64 {
	if sums == nil {
		sums = map[string]float64{}
	}
	sums[name] += amount
	return sums
}

// StintsIn returns a player's stints in a guild, and in the guilds that it merged into.
func StintsIn(f *game.FollowUp, player, guild string) (stints []game.Stint) {
	merged := false
	for _, s := range f.Stints[player] {
		inGuild := merged || s.Guild == guild
		if inGuild {
			stints = append(stints, s)
		}
		merged = inGuild && s.Reason == game.Merged
	}
	return stints
}
