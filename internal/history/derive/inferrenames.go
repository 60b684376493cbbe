package derive

import (
	"maps"
	"slices"

	"guildgraph/game"
)

// Where names serve as ids, a renamed guild looks like one that all its members
// have left for a new one. That is taken as a rename if renameOverlap of the old
// guild's members are the same share of the new one's.
const (
	renameOverlap = 2.0 / 3
	// A roster must show minRenameMembers of them, and readings minRenameReaders.
	minRenameMembers, minRenameReaders = 2, 3
	// Readings show only who is online, so this many members are enough in a guild of any size.
	enoughRenameReaders = 10
)

// isNewGuild reports whether w is an id that has never had a member.
func (rn *renamer) isNewGuild(w game.Word) bool {
	g := rn.guilds.known(w)
	return w > game.Blank && (g < 0 || !rn.state.Guilds[g].HadMembers)
}

// inferRename renames a guild. Its old id stays valid for the rest of the day.
func (rn *renamer) inferRename(g game.Guild, id game.Word) {
	rn.guildAliases = append(rn.guildAliases, rn.guildWord(g))
	rn.noticed = append(rn.noticed, game.Rename{Subject: int32(g), OfGuild: true, Old: rn.state.Names.Guilds[g], New: rn.rows.Text(id)})
	rn.renameGuild(g, rn.rows.Text(id), rn.day.Start)
}

// inferRenamesFromRoster renames each guild that the roster lacks and whose members
// it lists under an id that has never had any.
func (rr *rosterReader) inferRenamesFromRoster(l *listing) {
	for g := range game.Guild(len(rr.state.Guilds)) {
		guild := &rr.state.Guilds[g]
		if _, named := rr.visit(l, g); named || len(guild.members) < minRenameMembers || guild.Origin != l.origin {
			continue
		}
		need := renameOverlap
		if !rr.covers(l, g) {
			need = 1 // The old guild may still exist, with those who stayed.
		}
		counts := map[game.Word]int{}
		for p := range guild.members {
			counts[rr.guildOf(l, p)]++
		}
		for word, n := range counts { // At most one can hold two thirds.
			if !rr.renamer.isNewGuild(word) || n < minRenameMembers ||
				float64(n) < need*float64(len(guild.members)) || float64(n) < renameOverlap*float64(l.guilds[word].members) {
				continue
			}
			rr.renamer.inferRename(g, word)
		}
	}
}

// inferRenamesFromReadings renames each guild whose members the day's readings
// show under a new id, if from then on they never show the old one.
func (rn *renamer) inferRenamesFromReadings(readings, events []game.Row) {
	// ids lists the new ids in order of first reading, and first holds those readings' indexes.
	var ids []game.Word
	first, readers := map[game.Word]int{}, map[game.Word]map[game.Word]bool{}
	for i := range readings {
		if r := &readings[i]; rn.isNewGuild(r.Guild) {
			if readers[r.Guild] == nil {
				ids, first[r.Guild], readers[r.Guild] = append(ids, r.Guild), i, map[game.Word]bool{}
			}
			readers[r.Guild][r.Player] = true
		}
	}
	for _, id := range ids {
		g, n := rn.commonestGuild(readers[id])
		if n < minRenameReaders || float64(n) < renameOverlap*float64(len(readers[id])) ||
			n < enoughRenameReaders && float64(n) < renameOverlap*float64(len(rn.state.Guilds[g].members)) {
			continue
		}
		// People who really move are seen in the old guild meanwhile, or in none on the way,
		// or an event says that they joined.
		since := readings[first[id]].Time
		contradicts := func(r game.Row) bool {
			return r.Time >= since && rn.guilds.known(r.Guild) == int32(g) || r.Guild == game.Blank && readers[id][r.Player]
		}
		announced := func(r game.Row) bool { return r.Guild == id || r.Value == id }
		if !slices.ContainsFunc(readings, contradicts) && !slices.ContainsFunc(events, announced) {
			rn.inferRename(g, id)
		}
	}
}

// commonestGuild returns the guild that most of the players are in, and how many are.
func (rn *renamer) commonestGuild(players map[game.Word]bool) (best game.Guild, n int) {
	counts := map[game.Guild]int{}
	for player := range players {
		if p := rn.players.known(player); p >= 0 && rn.state.Players[p].Guild != game.NoGuild {
			counts[rn.state.Players[p].Guild]++
		}
	}
	for _, g := range slices.Sorted(maps.Keys(counts)) {
		if counts[g] > n {
			best, n = g, counts[g]
		}
	}
	return best, n
}
