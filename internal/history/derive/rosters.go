package derive

import (
	"sync"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// DoubleListing is a player whom one roster lists in two guilds.
type DoubleListing struct{ Player, Kept, Other string }

// rosterReader compares each roster with the known memberships, and applies the differences that it believes.
type rosterReader struct {
	*workspace
	sightings   *sightings
	memberships *memberships
	renamer     *renamer

	// decision is what the user decided about today's rosters, if anything.
	decision game.DoubtOutcome
	// hasRoster says that a roster was applied today.
	hasRoster      bool
	doubleListings []DoubleListing
}

func (rr *rosterReader) beginDay() { rr.decision, rr.hasRoster, rr.doubleListings = "", false, nil }

// listing is a roster indexed by player and guild. It holds words, because a
// roster that is set aside must not number any player or guild.
type listing struct {
	roster
	// rowOf holds the index of the row that counts for each player.
	rowOf map[game.Word]int
	// guilds holds the guilds that the roster names.
	guilds map[game.Word]listedGuild
	// whole says that a guild which no roster has listed since crawlStart is missing.
	whole      bool
	crawlStart game.Time
	// believed says that earlier rosters have already confirmed what this one shows.
	believed bool
	// hole holds the members whom the last roster missed.
	hole map[game.Player]bool
}

type listedGuild struct {
	at      game.Time
	members int
}

// applyRoster applies a roster. Absences that look like a bad dump wait for confirmation.
func (rr *rosterReader) applyRoster(r roster) {
	if rr.decision == game.DoubtRejected {
		rr.state.addDoubt(doubt{Time: r.end(), Cause: game.DoubtByUser, Outcome: game.DoubtRejected})
		return
	}
	source := rr.state.Sources[r.origin]
	defer func() { rr.state.Sources[r.origin] = source }()

	l := rr.index(r, &source)
	rr.claimGuilds(l)
	rr.chooseRows(l)
	rr.inferRenamesFromRoster(l)
	losses := rr.compare(l)
	if rr.setAside(l, losses, &source) {
		return
	}
	cause := losses.judge(&source, l.end())

	rr.hasRoster, l.hole = true, rr.findHole(l, &source)
	for _, row := range l.rows {
		rr.guild(row.Guild)
	}
	for i, row := range l.rows {
		if row.Player != game.Blank {
			rr.list(l, row, i)
		}
	}
	rr.applyLosses(l, losses, cause)
	source.Previous = l.end()
	if l.whole && cause == "" {
		source.LastWhole = l.end()
	}
}

func (rr *rosterReader) index(r roster, source *rosterSource) *listing {
	l := &listing{roster: r, guilds: map[game.Word]listedGuild{}, crawlStart: r.start()}
	if source.continuesAt(r.start()) {
		l.crawlStart = source.CrawlStart
	} else if r.isCrawl() && r.start()-source.Previous < partialPause {
		// These may be retries at the end of the last crawl, whose other guilds are not missing.
		l.crawlStart = source.Previous
	}
	source.CrawlStart = 0
	if rr.runsPastMidnight(r) {
		source.CrawlStart = l.crawlStart
	}
	l.whole = !rr.rules.PartialRosters && source.CrawlStart == 0
	for i := range l.rows {
		row := &l.rows[i] // splitRosters made a copy.
		if g := game.Guild(rr.guilds.known(row.Guild)); rr.survivor(g, row.Time) != g {
			row.Guild = rr.guildWord(rr.survivor(g, row.Time))
		}
		listed := l.guilds[row.Guild]
		listed.at = row.Time
		if row.Player != game.Blank || row.Amount == pages.ErasedMember {
			listed.members++
		}
		l.guilds[row.Guild] = listed
	}
	delete(l.guilds, game.Blank)
	return l
}

// replicaLag is how far behind the events a roster may be, as one from a database's replica is.
const replicaLag = 15 * game.Minute

// outranksRosterAt reports whether an event is too recent for a roster to contradict it.
func (p *playerState) outranksRosterAt(t game.Time) bool { return t < p.LastEvent+replicaLag }

// ghosts returns the guilds most of whose members are also listed in another, as those of a dead guild whose page is not updated.
func (l *listing) ghosts() map[game.Word]bool {
	first, shared := make(map[game.Word]game.Word, len(l.rows)), map[game.Word]int{}
	for _, row := range l.rows {
		if other, ok := first[row.Player]; !ok {
			first[row.Player] = row.Guild
		} else if other != row.Guild && min(other, row.Guild, row.Player) > game.Blank {
			shared[other]++
			shared[row.Guild]++
		}
	}
	ghosts := map[game.Word]bool{}
	for guild, n := range shared {
		ghosts[guild] = n > 1 && 2*n > l.guilds[guild].members
	}
	return ghosts
}

// chooseRows picks one row for each player. If two guilds list a player, it prefers one that is no ghost,
// then the guild that they are already in, then the one listed later, then the first by id.
func (rr *rosterReader) chooseRows(l *listing) {
	l.rowOf = make(map[game.Word]int, len(l.rows))
	ghosts := sync.OnceValue(l.ghosts)
	for i, row := range l.rows {
		earlier, twice := l.rowOf[row.Player]
		if twice && row.Player != game.Blank {
			other := l.rows[earlier]
			keepOther := rr.isMember(other) || !rr.isMember(row) && row.Time == other.Time
			if isGhost := ghosts()[row.Guild]; isGhost != ghosts()[other.Guild] && other.Guild != game.Blank && rr.decision != game.DoubtAccepted {
				keepOther = isGhost
			}
			if row.Guild == game.Blank || keepOther {
				continue
			}
		}
		l.rowOf[row.Player] = i
	}
}

// guildOf returns the guild that the roster lists a player in, or Blank.
func (rr *rosterReader) guildOf(l *listing, p game.Player) game.Word {
	if i, ok := l.rowOf[rr.playerWord(p)]; ok {
		return l.rows[i].Guild
	}
	return game.Blank
}

// visit returns what the roster says of a guild, and whether it names it.
func (rr *rosterReader) visit(l *listing, g game.Guild) (listedGuild, bool) {
	listed, ok := l.guilds[rr.guildWord(g)]
	for _, alias := range rr.renamer.guildAliases {
		if !ok && rr.guilds.known(alias) == int32(g) {
			listed, ok = l.guilds[alias]
		}
	}
	return listed, ok
}

// exitReason returns why a member of g is no longer listed in it.
func (rr *rosterReader) exitReason(l *listing, g game.Guild) game.QuitReason {
	listed, named := rr.visit(l, g)
	if listed.members > 0 || !named && !rr.covers(l, g) {
		return game.Left
	}
	return game.Disbanded
}

// covers reports whether the roster should list the members of g.
func (rr *rosterReader) covers(l *listing, g game.Guild) bool {
	_, named := rr.visit(l, g)
	guild := &rr.state.Guilds[g]
	return named || l.whole && guild.Origin == l.origin && guild.LastRoster < l.crawlStart
}

// list applies one row. A member who is listed in no guild is left to applyLosses.
func (rr *rosterReader) list(l *listing, row game.Row, i int) {
	p, g := rr.player(row.Player, row.Time), rr.guild(row.Guild)
	player := &rr.state.Players[p]
	if kept := l.rows[l.rowOf[row.Player]]; l.rowOf[row.Player] != i {
		if kept.Guild != row.Guild && g != game.NoGuild {
			rr.doubleListings = append(rr.doubleListings, DoubleListing{rr.rows.Text(row.Player), rr.rows.Text(kept.Guild), rr.rows.Text(row.Guild)})
		}
		return
	}
	if row.Time < player.AwayUntil {
		return
	}
	if !player.outranksRosterAt(row.Time) && (g != game.NoGuild || player.Guild == game.NoGuild || !rr.covers(l, player.Guild)) {
		rr.setByRoster(l, p, g, row.Time)
	}
	if player.Guild == g && g != game.NoGuild && row.Label != game.Blank {
		if stint, rank := &player.Stints[len(player.Stints)-1], rr.rows.Text(row.Label); stint.Rank != rank {
			stint.Rank, rr.day.Ranks = rank, append(rr.day.Ranks, game.RankChange{Player: p, Guild: g, Rank: rank})
		}
	}
	// A roster also lists those who stopped playing long ago. It counts as a
	// sighting only where no other log says who plays.
	if !rr.state.Kinds.HasPlayTime() {
		rr.sightings.see(p, row.Time, true)
	}
}

// setByRoster puts a player in g, where the roster showed them at a time.
func (rr *rosterReader) setByRoster(l *listing, p game.Player, g game.Guild, at game.Time) {
	player := &rr.state.Players[p]
	if player.Guild == g {
		rr.state.endAbsence(p, l.end(), true)
	} else {
		m := game.Move{Player: p, To: g, At: player.quitTime(at), Known: l.end(), First: rr.isFirstListing(l, p, g), EndsHole: l.hole[p]}
		if player.Guild != game.NoGuild {
			m.Reason = rr.exitReason(l, player.Guild)
			if player.Absence.Reason != m.Reason {
				// The guild is back, so the roster that lacked it says nothing of when they left.
				rr.state.endAbsence(p, l.end(), false)
			}
			if from := &rr.state.Guilds[player.Guild]; m.Reason == game.Disbanded && g != game.NoGuild {
				from.Movers = append(from.Movers, stintRef{p, len(player.Stints) - 1})
			}
		}
		rr.memberships.move(m)
	}
	player.LastStated, player.Blanks, player.Placed = l.end(), 0, true
}

// isFirstListing reports whether no earlier roster covered either the guild or the player. The player
// may then have joined at any time before, even if an old event shows them outside the guild.
func (rr *rosterReader) isFirstListing(l *listing, p game.Player, g game.Guild) bool {
	player := &rr.state.Players[p]
	return g != game.NoGuild && rr.state.Guilds[g].LastRoster == 0 && rr.state.Sources[l.origin].LastWhole == 0 &&
		player.LastStated == player.LastEvent
}
