package derive

import (
	"fmt"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// Logs disagree about when a rename happens: a roster dated at midnight may
// already show the new id, and a slow sweep still the old. So a day's renames are
// applied at its start, and its rows are rewritten to the ids at its end.

const (
	// minLag is the least time for which rows may still show the state before an event.
	minLag = game.Hour
	// EarlyIDLimit is how long before its rename event a new id may appear and
	// still be taken for the same player.
	EarlyIDLimit = 3 * game.FullDay
)

// renamer applies changes of id, both those that events announce and those that it infers.
type renamer struct {
	*workspace
	memberships *memberships
	// playerIDs and guildIDs hold the recent rename events.
	playerIDs, guildIDs idChanges
	// noticed holds today's inferred guild renames, and guildAliases the former ids of those guilds.
	noticed      []game.Rename
	guildAliases []game.Word
}

// endDay frees the former ids of the guilds whose rename was inferred today.
func (rn *renamer) endDay() {
	for _, alias := range rn.guildAliases {
		rn.guilds.free(alias)
	}
	rn.guildAliases = nil
}

// rename is a rename event that rows may still need.
type rename struct {
	Time, LagEnd game.Time
	OfGuild      bool
	Old, New     string
}

// LagEnd returns until when rows may still show the state before an event at t.
func LagEnd(calendar game.Calendar, t game.Time) game.Time {
	return max(calendar.Start(calendar.Day(t)+1), t+minLag)
}

func (ws *workspace) lagEnd(t game.Time) game.Time { return LagEnd(ws.calendar, t) }

// takeRenames applies the renames among a day's events, and returns the other events.
func (rn *renamer) takeRenames(events []game.Row) []game.Row {
	rn.state.Renames = slices.DeleteFunc(rn.state.Renames, func(r rename) bool { return r.LagEnd < rn.day.Start-game.MaxSession })
	var others []game.Row
	for len(events) > 0 {
		var now []game.Row
		now, events = splitTime(events, events[0].Time)
		before := len(rn.state.Renames)
		for _, row := range now {
			if rn.rows.Text(row.Label) != game.EventRename {
				others = append(others, row)
				continue
			}
			r := rename{Time: row.Time, LagEnd: rn.lagEnd(row.Time), Old: rn.rows.Text(row.Player), New: rn.rows.Text(row.Other)}
			if row.Player == game.Blank {
				r.OfGuild, r.Old, r.New = true, rn.rows.Text(row.Guild), rn.rows.Text(row.Value)
			}
			if r.Old != "" && r.New != "" && r.Old != r.New {
				rn.state.Renames = append(rn.state.Renames, r)
			}
		}
		rn.applyRenames(rn.state.Renames[before:])
	}
	rn.playerIDs, rn.guildIDs = rn.indexRenames(false), rn.indexRenames(true)
	return others
}

// applyRenames applies the renames of one instant. It frees every old id before
// it gives out a new one, so that two players can swap names.
func (rn *renamer) applyRenames(renames []rename) {
	subjects, seen := make([]int32, len(renames)), map[rename]bool{}
	for i, r := range renames {
		// Only the first rename of an id counts.
		if old := (rename{OfGuild: r.OfGuild, Old: r.Old}); seen[old] {
			subjects[i] = -1
		} else {
			subjects[i], seen[old] = rn.renameSubject(r), true
		}
	}
	for i, r := range renames {
		if subjects[i] >= 0 {
			rn.numberingOf(r.OfGuild).free(rn.rows.Word(r.Old))
		}
	}
	for i, r := range renames {
		switch {
		case subjects[i] < 0:
		case r.OfGuild:
			rn.renameGuild(game.Guild(subjects[i]), r.New, r.Time)
		default:
			rn.renamePlayer(game.Player(subjects[i]), r.New, r.Time)
		}
	}
}

func (rn *renamer) numberingOf(guilds bool) *numbering {
	if guilds {
		return &rn.guilds
	}
	return &rn.players
}

// renameSubject returns the number of who is renamed, or -1 if the event only repeats another.
func (rn *renamer) renameSubject(r rename) int32 {
	ids, old := rn.numberingOf(r.OfGuild), rn.rows.Word(r.Old)
	switch {
	case ids.known(old) >= 0 || ids.known(rn.rows.Word(r.New)) >= 0:
		return ids.known(old)
	case r.OfGuild:
		return int32(rn.guild(old))
	}
	return int32(rn.player(old, r.Time))
}

func (rn *renamer) renamePlayer(p game.Player, id string, t game.Time) {
	if holder := rn.players.known(rn.rows.Word(id)); holder >= 0 {
		player, other := &rn.state.Players[p], &rn.state.Players[holder]
		played := other.Placed || other.FirstSeen != 0
		if played && (player.Named == game.Never || other.Named > player.LastSeen && t-other.Named < EarlyIDLimit) {
			// The new id appeared on an earlier day, which has already made two players of one.
			rn.keepID(false, int32(p), t)
			return
		}
		rn.displace(false, holder, t)
		if !played {
			// Only portraits or friend lists named it, and they meant this player.
			rn.copyFacts(&rn.day.PlayerFacts, &player.Portrait, int32(p), other.Portrait)
			rn.day.Transfers = append(rn.day.Transfers, game.Transfer{Time: rn.day.Start, Player: game.Player(holder), Out: true})
		}
	}
	rn.setID(false, int32(p), id, t)
}

func (rn *renamer) renameGuild(g game.Guild, id string, t game.Time) {
	if holder := game.Guild(rn.guilds.known(rn.rows.Word(id))); holder != game.NoGuild {
		guild, other := &rn.state.Guilds[g], &rn.state.Guilds[holder]
		if len(other.members) > 0 {
			rn.keepID(true, int32(g), t)
			rn.memberships.mergeGuild(g, holder, rn.day.Start)
			return
		}
		rn.displace(true, int32(holder), t)
		if !other.HadMembers {
			rn.copyFacts(&rn.day.GuildFacts, &guild.Portrait, int32(g), other.Portrait)
			other.Hidden = true
		}
	}
	rn.setID(true, int32(g), id, t)
}

// keepID gives a subject its freed id back or, if that has been taken meanwhile, another.
func (rn *renamer) keepID(ofGuild bool, subject int32, t game.Time) {
	ids := rn.numberingOf(ofGuild)
	if word := rn.rows.Word((*ids.names)[subject]); ids.known(word) < 0 {
		ids.bind(word, subject)
	} else {
		rn.displace(ofGuild, subject, t)
	}
}

// displace moves the former holder of an id to one such as "bob (until 2025-03-05)".
func (rn *renamer) displace(ofGuild bool, subject int32, t game.Time) {
	ids := rn.numberingOf(ofGuild)
	id := (*ids.names)[subject]
	for taken := true; taken; taken = ids.known(rn.rows.Word(id)) >= 0 {
		id = fmt.Sprintf("%s (until %s)", id, rn.day.Day)
	}
	rn.setID(ofGuild, subject, id, t)
}

func (rn *renamer) setID(ofGuild bool, subject int32, id string, t game.Time) {
	ids := rn.numberingOf(ofGuild)
	old := (*ids.names)[subject]
	(*ids.names)[subject] = id
	ids.bind(rn.rows.Word(id), subject)
	rn.day.Renames = append(rn.day.Renames, game.Rename{Subject: subject, OfGuild: ofGuild, Old: old, New: id, At: t})
	former := rn.formerOf(ofGuild, subject)
	former.IDs, former.Until = append(former.IDs, old), append(former.Until, t)
}

func (ws *workspace) formerOf(ofGuild bool, subject int32) *Former {
	if ofGuild {
		return &ws.state.Guilds[subject].Former
	}
	return &ws.state.Players[subject].Former
}

// freeDeadGuildIDs makes a new guild of one that someone joins on a later day than it was disbanded.
func (rn *renamer) freeDeadGuildIDs(events []game.Row) {
	for _, r := range events {
		g := rn.guilds.known(r.Guild)
		if g < 0 || rn.rows.Text(r.Label) != game.EventJoin {
			continue
		}
		if dead := &rn.state.Guilds[g]; dead.Disbanded != 0 && r.Time >= dead.Disbanded && len(dead.members) == 0 {
			rn.state.Origins[rn.rows.Text(r.Guild)] = dead.Origin
			rn.displace(true, g, r.Time)
			rn.guilds.free(r.Guild)
		}
	}
}

func (rn *renamer) copyFacts(facts *[]game.Fact, to *portrait, subject int32, from portrait) {
	for column, value := range from {
		if value != "" && to.set(int32(column), value) {
			*facts = append(*facts, game.Fact{Subject: subject, Column: int32(column), Value: value})
		}
	}
}

// idChanges holds, by old id, the renames that rows may need, in order of time.
type idChanges map[game.Word][]idChange

type idChange struct {
	// A row before until that has the old id is about the one who was renamed.
	at, until game.Time
	to        game.Word
}

func (rn *renamer) indexRenames(ofGuilds bool) idChanges {
	changes := idChanges{}
	for _, r := range rn.state.Renames {
		if old := rn.rows.Word(r.Old); r.OfGuild == ofGuilds {
			changes[old] = append(changes[old], idChange{at: r.Time, until: r.LagEnd, to: rn.rows.Word(r.New)})
		}
	}
	// An old id stops standing for its former holder once someone else takes it.
	for _, r := range rn.state.Renames {
		taken := changes[rn.rows.Word(r.New)]
		for i := range taken {
			if c := &taken[i]; r.OfGuild == ofGuilds && r.Time >= c.at {
				c.until = min(c.until, max(r.Time, c.at+1))
			}
		}
	}
	return changes
}

// current returns the present id of whoever had the id w at t.
func (c idChanges) current(w game.Word, t game.Time) game.Word {
	for after := game.Undated; ; {
		i := slices.IndexFunc(c[w], func(change idChange) bool { return change.at > after && t < change.until })
		if i < 0 {
			return w
		}
		w, after = c[w][i].to, c[w][i].at
	}
}

// withCurrentIDs returns the rows with the ids that their players and guilds have at the end of the day.
func (rn *renamer) withCurrentIDs(kind game.Kind, rows []game.Row) []game.Row {
	if len(rn.playerIDs)+len(rn.guildIDs) == 0 {
		return rows
	}
	rows = slices.Clone(rows)
	for i := range rows {
		r := &rows[i]
		r.Player, r.Other = rn.playerIDs.current(r.Player, r.Time), rn.playerIDs.current(r.Other, r.Time)
		r.Guild = rn.guildIDs.current(r.Guild, r.Time)
		if kind == game.Events && rn.rows.Text(r.Label) == game.EventMerge {
			r.Value = rn.guildIDs.current(r.Value, r.Time)
		}
	}
	if kind == game.Events {
		// The order of one instant's events must not depend on which of its ids a row used.
		slices.SortStableFunc(rows, func(a, b game.Row) int { return pages.CompareByText(a, b, rn.rows.Text) })
	}
	return rows
}

// aliasFormerIDs lets undated rows name a player or guild by an id that nobody has now.
func (rn *renamer) aliasFormerIDs() {
	rn.playerIDs, rn.guildIDs = nil, nil
	alias := func(ids *numbering, index int, former []string) {
		for _, id := range former {
			if word := rn.rows.Word(id); ids.known(word) < 0 {
				ids.bind(word, int32(index))
			}
		}
	}
	for p := range rn.state.Players {
		alias(&rn.players, p, rn.state.Players[p].Former.IDs)
	}
	for g := range rn.state.Guilds {
		alias(&rn.guilds, g, rn.state.Guilds[g].Former.IDs)
	}
}
