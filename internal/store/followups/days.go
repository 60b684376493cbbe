package followups

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/abtest/followup"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/identity"
)

// Derive derives the days from one on. keys are those of all the server's pages.
func Derive(
	ctx context.Context, archive pages.Archive, keys []game.PageKey, rules game.Rules, from game.Day, cutoff game.Time,
	players []string, table identity.Table,
) ([]game.FollowUpDay, error) {
	h, err := DerivePlay(ctx, archive, rules, from, cutoff)
	if err != nil {
		return nil, err
	}
	var earlier game.KindSet
	for _, key := range keys {
		if key.Day < from && key.Kind.IsActivity() {
			earlier = earlier.With(key.Kind)
		}
	}
	// The derivation saw only a few days' pages, and would take an outage of a log for a server that never had that log.
	for i := range h.Days {
		day := &h.Days[i]
		if earlier.HasPlayTime() && !day.Known.Kinds.HasPlayTime() {
			day.Coverage, day.PlayDays = 0, 0
		}
		day.Known.Kinds |= earlier
	}
	return followup.Days(h, players, table), nil
}

// Pages selects, among a server's, the pages that Derive needs for the days in [from, before).
// Without a census or sessions, play is a rise in a number, which takes all that came before.
func Pages(keys []game.PageKey, from, before game.Day) func(game.PageKey) bool {
	if slices.ContainsFunc(keys, func(key game.PageKey) bool { return key.Day < from && game.KindSet(0).With(key.Kind).HasPlayTime() }) {
		return PlayPages(from, before)
	}
	return func(key game.PageKey) bool { return key.Day-1 <= before }
}

// PlayPages selects the pages of activity that the days in [from, before) are derived from.
func PlayPages(from, before game.Day) func(game.PageKey) bool {
	// Pages are cut at midnight UTC, which may be a day off the server's own.
	return func(key game.PageKey) bool { return key.Kind.IsActivity() && key.Day >= from-2 && key.Day-1 <= before }
}

// DerivePlay derives a history without ties, from a day up to a cutoff.
func DerivePlay(ctx context.Context, archive pages.Archive, rules game.Rules, from game.Day, cutoff game.Time) (*game.History, error) {
	rules.TieMinutes = 48 * 60 // No pair can reach this, so no ties are built.
	h, err := derive.History(ctx, archive, rules, cutoff)
	if err != nil {
		return nil, err
	}
	h.Days = slices.DeleteFunc(h.Days, func(day game.DayRecord) bool { return day.Day < from })
	return h, nil
}
