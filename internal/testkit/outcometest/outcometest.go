// Package outcometest lets tests of experiments and campaigns follow players
// through a log that is in memory.
package outcometest

import (
	"context"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/abtest/followup"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/identity"
)

// Reader answers from each server's whole log, for every player.
func Reader(t testing.TB, logs map[string]*game.Log) followup.Reader {
	t.Helper()
	all := map[string]game.FollowUp{}
	for server, log := range logs {
		h, err := derive.FromLog(t.Context(), log, game.DefaultRules())
		if err != nil {
			t.Fatal(err)
		}

		all[server] = game.FollowUp{Calendar: h.Calendar, Cutoff: h.Cutoff, Days: followup.Days(h, h.Players, identity.OfHistory(h)), Stints: stintsOf(h)}
	}
	return func(_ context.Context, server string, _ []string, _ game.Span) (game.FollowUp, error) {
		return all[server], nil
	}
}

func stintsOf(h *game.History) map[string][]game.Stint {
	stints := map[string][]game.Stint{}
	for _, day := range h.Days {
		for _, move := range day.Moves {
			id := h.Players[move.Player]
			if move.From != game.NoGuild {
				ended := &stints[id][len(stints[id])-1]
				ended.Until, ended.KnownAt, ended.Reason = move.At.UTC(), move.Known.UTC(), move.Reason
			}
			if move.To != game.NoGuild {
				stints[id] = append(stints[id], game.Stint{Guild: h.Guilds[move.To], Since: move.Known.UTC(), Joined: !move.First})
			}
		}
	}
	return stints
}
