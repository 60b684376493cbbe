package lookup

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/neo"
)

// Stints returns each player's stints, oldest first.
func (s *Store) Stints(ctx context.Context, server string, players []string) (map[string][]game.Stint, error) {
	records, err := s.client.Read(ctx, server, "serve/stints", neo.Params{"ids": append([]string{}, players...)})
	stints := map[string][]game.Stint{}
	for _, record := range records {
		player, m := neo.As[string](record.Values[0]), neo.As[neo.Params](record.Values[2])
		stint := game.Stint{
			Guild: neo.As[string](record.Values[1]), Since: neo.AsTime(cmp.Or(m["since"], m["since_day"])), Joined: neo.As[bool](m["joined"]), Rank: neo.As[string](m["rank"]),
			Until: neo.AsTime(cmp.Or(m["until"], m["until_day"])), KnownAt: neo.AsTime(m["known_at"]), Reason: game.QuitReason(neo.As[string](m["reason"])),
			NextGuild: neo.As[string](m["next_guild"]),
		}
		if damage, ok := m["damage_caused"].(float64); ok {
			stint.DamageCaused = &damage
		}
		stints[player] = append(stints[player], stint)
	}
	return stints, err
}

// BondsOf returns a player's strongest bonds from a day on.
func (s *Store) BondsOf(ctx context.Context, server, player string, from game.Day, strongest int) ([]game.Bond, error) {
	return bonds(ctx, s.client, server, neo.Params{"ids": []string{player}, "closed": false, "from": neo.Date(from), "strongest": strongest})
}

// BondsAmong returns each player's strongest bonds with the others, from a day on.
func (s *Store) BondsAmong(ctx context.Context, server string, players []string, from game.Day, strongest int) ([]game.Bond, error) {
	return bonds(ctx, s.client, server, neo.Params{"ids": append([]string{}, players...), "closed": true, "from": neo.Date(from), "strongest": strongest})
}

func bonds(ctx context.Context, client *neo.Client, server string, p neo.Params) ([]game.Bond, error) {
	records, err := client.Read(ctx, server, "serve/bonds", p)
	bonds := lists.Map(records, func(record *neo.Record) game.Bond {
		v := record.Values
		a, b := neo.As[string](v[0]), neo.As[string](v[1])
		return game.Bond{
			From: min(a, b), To: max(a, b),
			Minutes: math.Round(neo.As[float64](v[2])*100) / 100, Interactions: neo.AsInt(v[3]), Friends: neo.As[bool](v[4]),
		}
	})
	// A bond may come from both of its ends.
	slices.SortFunc(bonds, func(a, b game.Bond) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return slices.CompactFunc(bonds, func(a, b game.Bond) bool { return a.From == b.From && a.To == b.To }), err
}

// Turnover returns every day of a guild, or with an empty id of all of a
// server's guilds, from the start of the server's logs and without a hole.
func (s *Store) Turnover(ctx context.Context, server, guild string) ([]game.Turnover, error) {
	covered, err := s.client.Read(ctx, server, "serve/days", nil)
	if err != nil {
		return nil, err
	}
	changes, err := s.client.Read(ctx, server, "serve/turnover", neo.Params{"guild": neo.OrNull(guild)})
	if err != nil {
		return nil, err
	}
	days := map[game.Day]game.Turnover{}
	for _, record := range covered {
		coverage, stated := neo.AsNumber(record.Values[1])
		if !stated {
			coverage = 1
		}
		days[neo.AsDay(record.Values[0])] = game.Turnover{Coverage: coverage, Players: neo.AsInt(record.Values[2])}
	}
	for _, record := range changes {
		day := neo.AsDay(record.Values[0])
		days[day] = withChange(days[day], neo.As[string](record.Values[1]), neo.AsInt(record.Values[2]))
	}
	return runningTotals(days), nil
}

// withChange counts n stints that began or ended. It keeps the day's net gain in Members.
func withChange(t game.Turnover, how string, n int) game.Turnover {
	switch how {
	case "seen":
		t.Members += n
	case "joined":
		t.Members, t.Joins = t.Members+n, n
	case string(game.Kicked):
		t.Members, t.Kicked = t.Members-n, n
	case string(game.Disbanded):
		t.Members, t.Disbanded = t.Members-n, n
	case string(game.Merged):
		t.Members, t.Merged = t.Members-n, n
	case string(game.Transferred):
		t.Members, t.Transferred = t.Members-n, n
	default:
		t.Members, t.Quits = t.Members-n, n
	}
	return t
}

func runningTotals(days map[game.Day]game.Turnover) []game.Turnover {
	all, dates := []game.Turnover{}, slices.Sorted(maps.Keys(days))
	if len(dates) == 0 {
		return all
	}
	for day, members := dates[0], 0; day <= dates[len(dates)-1]; day++ {
		t := days[day]
		members += t.Members
		t.Date, t.Members = day, members
		all = append(all, t)
	}
	return all
}
