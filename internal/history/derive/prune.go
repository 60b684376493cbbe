package derive

import (
	"context"
	"maps"
	"math"
	"reflect"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// FirstDayToKeep returns the first of the last keep days that have prunable rows,
// or 0 if there are no more days than that. It counts days with rows, not calendar
// days, so that one row with a wrong date cannot prune everything else.
func FirstDayToKeep(keys []game.PageKey, keep int) game.Day {
	var days []game.Day
	for _, key := range keys {
		if key.Kind.IsPrunable() {
			days = append(days, key.Day)
		}
	}
	slices.Sort(days)
	if days = slices.Compact(days); keep == 0 || len(days) <= keep {
		return 0
	}
	return days[len(days)-keep]
}

// Prune deletes the readings, sessions and interactions before rules.PrunedBefore,
// except those that a player's stints, portrait and first and last sighting depend on.
func Prune(ctx context.Context, pages pages.Archive, rules game.Rules) ([]pages.Change, error) {
	want, err := Replay(ctx, pages, rules, Checkpoint{}, math.MaxInt)
	if err != nil {
		return nil, err
	}
	pruned := maps.Clone(pages)
	if _, err := pruned.Edit(ctx, dropRepeats(rules, want.Players, nil)); err != nil {
		return nil, err
	}
	got, err := Replay(ctx, pruned, rules, Checkpoint{}, math.MaxInt)
	if err != nil {
		return nil, err
	}
	// Where sources contradict each other, a row that looks like a repeat may
	// have decided a stint. Those players keep their readings and sessions.
	keepAll := map[string]bool{}
	after := byID(got.Players)
	for _, p := range want.Players {
		keepAll[p.ID] = !reflect.DeepEqual(&p, after[p.ID])
	}
	return pages.Edit(ctx, dropRepeats(rules, want.Players, keepAll))
}

func byID(players []Player) map[string]*Player {
	found := make(map[string]*Player, len(players))
	for i := range players {
		found[players[i].ID] = &players[i]
	}
	return found
}

// dropRepeats drops the old rows that only repeat the player's previous row of that kind.
func dropRepeats(rules game.Rules, players []Player, keepAll map[string]bool) pages.Editor {
	type key struct {
		kind   game.Kind
		player string
	}
	type run struct {
		guild, look string
		length      int
	}
	renamed := map[string]bool{}
	for _, p := range players {
		for _, id := range p.Former.IDs {
			renamed[id], renamed[p.ID] = true, true
		}
	}
	calendar, _ := rules.Calendar() // Replay has checked the rules.
	horizon, known, runs := calendar.Start(rules.PrunedBefore), byID(players), map[key]run{}
	// extend counts a row into its player's run of equal rows, and returns the run's length.
	extend := func(k key, guild, look string) int {
		r := runs[k]
		if r.guild != guild || r.look != look {
			r = run{guild: guild, look: look}
		}
		r.length++
		runs[k] = r
		return r.length
	}
	return func(kind game.Kind, row *game.Row, text func(game.Word) string) bool {
		end := row.Time
		if kind == game.Sessions {
			end = row.End()
		}
		if !kind.IsPrunable() || end >= horizon {
			return true
		}
		id := text(row.Player)
		if known[id] == nil || renamed[id] || renamed[text(row.Other)] {
			return true // A row's id does not say which player it is about.
		}
		sighting := row.Time == known[id].FirstSeen || end == known[id].LastSeen || end == known[id].LastPlayed
		if kind == game.Interactions {
			first, firstOfOther := extend(key{kind, id}, "", "") == 1, extend(key{kind, text(row.Other)}, "", "") == 1
			return first || firstOfOther || sighting
		}
		length := extend(key{kind, id}, text(row.Guild), text(row.Value))
		return length == 1 || row.Guild == game.Blank && length <= rules.BlanksToQuit || sighting || keepAll[id]
	}
}
