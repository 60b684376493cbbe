// Package graphdiff remembers what a server's graph holds, as fingerprints, and so
// works out the least that a sync must write.
//
// Before writing, a sync stores fingerprints in which every part that it will
// touch is marked invalid, and only afterwards the true ones. So if it is killed
// at any point, the next sync rewrites whatever may be missing.
package graphdiff

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/packed"
)

const format = 1

// Fingerprints has a hash for each part of the graph that holds anything.
// The names of its fields are stored.
type Fingerprints struct {
	// By id. Stints and Friends are the relationships that start at a player.
	Players, Guilds, Stints, Friends map[string]uint64
	// By day. Days covers the day's node and who was active on it.
	Days, Ties, Interactions map[game.Day]uint64
	TieCounts                map[game.Day]int
}

// Two fingerprints are reserved.
const (
	absent  = 0
	invalid = 1
)

// Decode reads what Encode wrote. No bytes at all stand for an empty graph.
func Decode(data []byte) (*Fingerprints, error) {
	f := &Fingerprints{
		Players: map[string]uint64{}, Guilds: map[string]uint64{}, Stints: map[string]uint64{}, Friends: map[string]uint64{},
		Days: map[game.Day]uint64{}, Ties: map[game.Day]uint64{}, Interactions: map[game.Day]uint64{}, TieCounts: map[game.Day]int{},
	}
	if data != nil {
		if err := packed.Unmarshal(format, data, f); err != nil {
			return nil, fmt.Errorf("cannot read the record of what the graph holds: %w", err)
		}
	}
	return f, nil
}

// Encode returns the fingerprints as they are stored.
func (f *Fingerprints) Encode() ([]byte, error) { return packed.Marshal(format, f) }

// Invalidate makes the next plan write everything again.
func (f *Fingerprints) Invalidate() {
	for _, part := range []map[string]uint64{f.Players, f.Guilds, f.Stints, f.Friends} {
		invalidateAll(part)
	}
	for _, part := range []map[game.Day]uint64{f.Days, f.Ties, f.Interactions} {
		invalidateAll(part)
	}
}

// InvalidateSome makes the next plan write again, or delete, some players with their stints, some guilds and some days.
func (f *Fingerprints) InvalidateSome(players, guilds iter.Seq[string], days []game.Day) {
	for id := range players {
		f.Players[id], f.Stints[id] = invalid, invalid
	}
	for id := range guilds {
		f.Guilds[id] = invalid
	}
	for _, day := range days {
		f.Days[day] = invalid
	}
}

// InvalidateTies makes the next plan write some days' ties again.
func (f *Fingerprints) InvalidateTies(days []DayWrite) {
	for _, day := range days {
		f.Ties[day.Day] = invalid
	}
}

func invalidateAll[K comparable](part map[K]uint64) {
	for key := range part {
		part[key] = invalid
	}
}

// Plan is what must be written for the graph to show a replay.
type Plan struct {
	Names *game.Names

	Players, Stints, Friends []*derive.Player
	Guilds                   []*derive.Guild
	Days, Ties, Interactions []DayWrite
	GonePlayers, GoneGuilds  []string

	// done replaces the fingerprints that the plan invalidated with the new ones.
	done []func()
}

// DayWrite is one day's part of the graph. An empty record removes it.
type DayWrite struct {
	*game.DayRecord
	// Clear says that the graph may hold some of it already.
	Clear bool
}

// Plan compares the fingerprints with a replay, and invalidates those that differ.
// Days before since were not replayed and stay as they are.
func (f *Fingerprints) Plan(r *derive.Replayed, since game.Day) *Plan {
	plan := &Plan{Names: &r.Names}
	f.planPlayers(plan, r.Players)
	f.planGuilds(plan, r.Guilds)

	records := map[game.Day]*game.DayRecord{}
	for _, part := range []map[game.Day]uint64{f.Days, f.Ties, f.Interactions} {
		for day := range part {
			if !r.Resumed || day >= since {
				records[day] = &game.DayRecord{Day: day}
			}
		}
	}
	for i := range r.Days {
		records[r.Days[i].Day] = &r.Days[i].DayRecord
	}
	hashes := hashNames(&r.Names)
	for _, day := range slices.Sorted(maps.Keys(records)) {
		record := records[day]
		plan.Days = planDay(plan, plan.Days, f.Days, record, hashes.day(record))
		plan.Ties = planDay(plan, plan.Ties, f.Ties, record, hashes.ties(record))
		plan.Interactions = planDay(plan, plan.Interactions, f.Interactions, record, hashes.interactions(record))
		if f.TieCounts[day] = len(record.Ties); len(record.Ties) == 0 {
			delete(f.TieCounts, day)
		}
	}
	return plan
}

func (f *Fingerprints) planPlayers(plan *Plan, players []derive.Player) {
	kept := make(map[string]bool, len(players))
	for i := range players {
		p := &players[i]
		kept[p.ID] = true
		if differs(plan, f.Players, p.ID, hashPlayer(p)) {
			plan.Players = append(plan.Players, p)
		}
		if differs(plan, f.Stints, p.ID, hashStints(p.Stints)) {
			plan.Stints = append(plan.Stints, p)
		}
		if differs(plan, f.Friends, p.ID, hashFriends(p.Friends)) {
			plan.Friends = append(plan.Friends, p)
		}
	}
	plan.GonePlayers = gone(plan, kept, f.Players, f.Stints, f.Friends)
}

func (f *Fingerprints) planGuilds(plan *Plan, guilds []derive.Guild) {
	kept := make(map[string]bool, len(guilds))
	for i := range guilds {
		g := &guilds[i]
		kept[g.ID] = true
		if differs(plan, f.Guilds, g.ID, hashGuild(g)) {
			plan.Guilds = append(plan.Guilds, g)
		}
	}
	plan.GoneGuilds = gone(plan, kept, f.Guilds)
}

// gone lists the ids of the first part that are not kept, and drops them from every part.
func gone(plan *Plan, kept map[string]bool, parts ...map[string]uint64) []string {
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(parts[0])), func(id string) bool { return kept[id] })
	for _, id := range ids {
		for _, part := range parts {
			differs(plan, part, id, absent)
		}
	}
	return ids
}

func planDay(plan *Plan, writes []DayWrite, part map[game.Day]uint64, record *game.DayRecord, want uint64) []DayWrite {
	held := part[record.Day] != absent
	if differs(plan, part, record.Day, want) {
		return append(writes, DayWrite{DayRecord: record, Clear: held})
	}
	return writes
}

func differs[K comparable](plan *Plan, part map[K]uint64, key K, want uint64) bool {
	if part[key] == want {
		return false
	}
	part[key] = invalid
	plan.done = append(plan.done, func() {
		if part[key] = want; want == absent {
			delete(part, key)
		}
	})
	return true
}

// Done updates the fingerprints once the plan has been written.
func (p *Plan) Done() {
	for _, record := range p.done {
		record()
	}
}

// Totals counts the graph that a planned replay gives.
func (f *Fingerprints) Totals(r *derive.Replayed) game.Totals {
	totals := game.Totals{Players: len(r.Players), Guilds: len(r.Guilds)}
	for _, p := range r.Players {
		totals.Stints += len(p.Stints)
		for _, stint := range p.Stints {
			if stint.Reason.IsQuit() {
				totals.Quits++
			}
		}
	}
	for _, n := range f.TieCounts {
		totals.Ties += n
	}
	return totals
}
