// Package followups keeps the days of players whom a campaign or an experiment follows, after those days' rows are pruned.
package followups

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/abtest/followup"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/identity"
	"guildgraph/internal/lists"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
)

// The blob followup/DAY holds a pruned day's game.FollowUpDay, so that pruning
// changes no campaign's or experiment's result. Format 1 is its JSON.
const (
	followUpPrefix = "followup/"
	followUpFormat = 1
)

// followed is a player whom a campaign or an experiment follows, from the first day to the last.
type followed struct {
	player      string
	first, last game.Day
}

// Save stores the followed days before first, which are about to be pruned. If the
// sync then fails, no harm is done: a saved day is read only once its rows are gone.
func Save(ctx context.Context, l *lease.Lease, rules game.Rules, stored pages.Archive, first game.Day) error {
	calendar, err := rules.Calendar()
	if err != nil {
		return err
	}
	all, err := followedBetween(ctx, l, calendar, rules.PrunedBefore, first)
	if err != nil || len(all) == 0 {
		return err
	}
	from, players := first, make([]string, len(all))
	for i, f := range all {
		from, players[i] = min(from, max(f.first, rules.PrunedBefore)), f.player
	}
	table, err := lookup.Identities(ctx, l.Client, l.Server)
	if err != nil {
		return err
	}
	archive, wanted := maps.Clone(stored), Pages(stored.Keys(), from, first)
	maps.DeleteFunc(archive, func(key game.PageKey, _ []byte) bool { return !wanted(key) })

	days, err := Derive(ctx, archive, stored.Keys(), rules, from, calendar.Start(first), players, table)
	if err != nil {
		return err
	}
	for _, day := range days {
		kept := map[string]game.PlayerDay{}
		for _, f := range all {
			if f.first <= day.Day && day.Day <= f.last {
				kept[f.player] = day.Players[f.player]
			}
		}
		if day.Players = kept; len(kept) > 0 {
			keys := table.Keys()
			maps.DeleteFunc(keys.Players, func(id string, _ identity.Key) bool { _, ok := kept[id]; return !ok })
			if err := saveDay(ctx, l, savedDay{FollowUpDay: day, Keys: &identity.Keys{Players: keys.Players, At: keys.At}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// followedBetween lists the players who are followed on some day in [from, before).
func followedBetween(ctx context.Context, l *lease.Lease, calendar game.Calendar, from, before game.Day) (all []followed, _ error) {
	rows, err := neo.Rows[struct {
		Player string
		Start  time.Time
		Days   int
	}](l.Client.Read(ctx, l.Server, "serve/followed", neo.Params{"join_days": followup.JoinDays + 1}))
	for _, row := range rows {
		start := game.TimeOf(row.Start)
		f := followed{row.Player, calendar.Day(start), calendar.Day(start + game.Time(row.Days)*game.FullDay)}
		if f.player != "" && f.first < before && f.last >= from {
			all = append(all, f)
		}
	}
	return all, err
}

func saveDay(ctx context.Context, l *lease.Lease, day savedDay) error {
	text, err := json.Marshal(day)
	if err != nil {
		return err
	}
	return l.Write(ctx, func(t neo.Tx) error {
		return blob.Put(t, blob.Set{followUpPrefix + day.Day.String(): packed.Pack(followUpFormat, text)})
	})
}

// Saved returns the saved days in [from, before), in order.
func Saved(ctx context.Context, client *neo.Client, server string, from, before game.Day, table identity.Table) ([]game.FollowUpDay, error) {
	var names []string
	for day := from; day < before; day++ {
		names = append(names, followUpPrefix+day.String())
	}
	days, err := readSavedDays(ctx, client, server, names...)
	return lists.Map(days, func(day savedDay) game.FollowUpDay { return day.present(table) }), err
}

func readSavedDays(ctx context.Context, client *neo.Client, server string, names ...string) ([]savedDay, error) {
	found, err := blob.Get(ctx, client, server, names...)
	if err != nil {
		return nil, err
	}
	var days []savedDay
	for _, name := range slices.Sorted(maps.Keys(found)) {
		day := savedDay{FollowUpDay: game.FollowUpDay{Pruned: true}}
		text, err := packed.Unpack(followUpFormat, found[name])
		if err == nil {
			err = json.Unmarshal(text, &day)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s of server %q: %w", name, server, err)
		}
		days = append(days, day)
	}
	return days, nil
}

type savedDay struct {
	game.FollowUpDay
	// Roster is set by release 2, which counted a listing as play where there was no census or session.
	Roster bool `json:"roster,omitempty"`
	// Keys is nil in a day of release 2.
	Keys *identity.Keys `json:"keys,omitempty"`
}

func (d savedDay) renames(table identity.Table) identity.Renames {
	return table.Moves(*cmp.Or(d.Keys, new(identity.AsOf(d.Start)))).Players
}

// present returns the day under present ids, and with today's meaning of play.
func (d savedDay) present(table identity.Table) game.FollowUpDay {
	day, renames := d.FollowUpDay, d.renames(table)
	if day.Players = map[string]game.PlayerDay{}; day.Kinds.HasPlayTime() && day.Coverage > 0 {
		day.PlayDays = 1
	}
	for _, id := range slices.Sorted(maps.Keys(d.Players)) {
		did := d.Players[id]
		if d.Roster && !day.Kinds.HasPlayTime() {
			did.LastPlayed = 0
		}
		if other, ok := day.Players[renames.Of(id)]; !ok || did.LastPlayed > other.LastPlayed {
			day.Players[renames.Of(id)] = did
		}
	}
	return day
}

// Forget erases players from the saved days.
func Forget(ctx context.Context, l *lease.Lease, table identity.Table, players []string) error {
	names, err := blob.Names(ctx, l.Client, l.Server, followUpPrefix)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(names, 16) {
		days, err := readSavedDays(ctx, l.Client, l.Server, batch...)
		if err != nil {
			return err
		}
		for _, day := range days {
			count := len(day.Players)
			for _, id := range day.renames(table).Sources(players) {
				if delete(day.Players, id); day.Keys != nil {
					delete(day.Keys.Players, id)
				}
			}
			if len(day.Players) == count {
				continue
			}
			if err := saveDay(ctx, l, day); err != nil {
				return err
			}
		}
	}
	return nil
}
