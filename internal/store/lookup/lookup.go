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
	rows, err := neo.Rows[struct {
		ID    string
		Stint game.Stint
	}](s.client.Read(ctx, server, "serve/stints", neo.Params{"ids": append([]string{}, players...)}))
	stints := map[string][]game.Stint{}
	for _, row := range rows {
		stints[row.ID] = append(stints[row.ID], row.Stint)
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
	type row struct {
		ID, Other             string
		Minutes, Interactions float64
		Friends               bool
	}
	rows, err := neo.Rows[row](client.Read(ctx, server, "serve/bonds", p))
	bonds := lists.Map(rows, func(r row) game.Bond {
		return game.Bond{From: min(r.ID, r.Other), To: max(r.ID, r.Other), Minutes: math.Round(r.Minutes*100) / 100, Interactions: int(r.Interactions), Friends: r.Friends}
	})
	// A bond may come from both of its ends.
	slices.SortFunc(bonds, func(a, b game.Bond) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return slices.CompactFunc(bonds, func(a, b game.Bond) bool { return a.From == b.From && a.To == b.To }), err
}

// Turnover returns every day of a guild, or with an empty id of all of a
// server's guilds, from the start of the server's logs and without a hole.
func (s *Store) Turnover(ctx context.Context, server, guild string) ([]game.Turnover, error) {
	covered, err := neo.Rows[struct {
		Date     game.Day
		Coverage float64
		Players  int
	}](s.client.Read(ctx, server, "serve/days", nil))
	if err != nil {
		return nil, err
	}
	changes, err := neo.Rows[struct {
		Day    game.Day
		How    string
		Stints int
	}](s.client.Read(ctx, server, "serve/turnover", neo.Params{"guild": neo.OrNull(guild)}))
	if err != nil {
		return nil, err
	}
	days := map[game.Day]game.Turnover{}
	for _, day := range covered {
		days[day.Date] = game.Turnover{Coverage: day.Coverage, Players: day.Players}
	}
	for _, change := range changes {
		days[change.Day] = withChange(days[change.Day], change.How, change.Stints)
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
