package derive

import (
	"cmp"
	"slices"

	"guildgraph/game"
)

// A bad dump looks like an exodus, so a doubtful absence ends no stint until it
// has lasted. In three real games no day lost over 3.5% of all members, apart
// from the losses of one guild.
const (
	// confirmAfter is how long a doubtful absence must last: to the third daily roster.
	confirmAfter = 36 * game.Hour

	// A roster is doubtful if it loses minLoss members or more, and either
	// hugeLoss of all members, or a number per day that is over largeLoss of
	// them and over timesUsualLoss times that of any recent roster.
	minLoss        = 10
	hugeLoss       = 1.0 / 3
	largeLoss      = 0.05
	timesUsualLoss = 3
	// With fewer than minLossesKnown rosters to compare with, largeFirstLoss replaces largeLoss.
	minLossesKnown, lossesKept = 3, 14
	largeFirstLoss             = 0.15

	// A roster is unrecognised if it keeps under minKept of the members in their
	// guilds. Below smallServer members it must list none of them, and below
	// tinyServer it is always believed.
	minKept                 = 0.1
	tinyServer, smallServer = 3, 8
)

// rosterSource is what is known of the rosters of one server: this one, or one merged into it.
type rosterSource struct {
	// Previous is the end of the last roster that was applied, and LastWhole
	// of the last one that covered every guild and was believed.
	Previous, LastWhole game.Time
	// CrawlStart is the start of a crawl that midnight cut short, or 0.
	CrawlStart game.Time
	// Losses holds the members lost per day by the latest believed rosters.
	Losses []float64
	// Returns counts, for each of the latest rosters, the members who were back after one's absence.
	Returns []int
	// Accepted is the end of the last roster that the user vouched for.
	Accepted game.Time
	// Unrecognised holds the doubts about the latest rosters, while all have been set aside.
	Unrecognised []int
}

func (s rosterSource) continuesAt(t game.Time) bool {
	return s.CrawlStart != 0 && t-s.Previous < crawlPause
}

// doubt is a game.RosterDoubt as the checkpoint stores it.
type doubt struct {
	Time, Settled game.Time
	Cause         game.DoubtCause
	Outcome       game.DoubtOutcome
	Guilds        []string
	// Of the Members left out, Waiting are still absent and Returned came back.
	Members, Waiting, Returned int
}

// absence is a member's absence from the latest rosters, not yet believed.
type absence struct {
	// Since is 0 if there is none. Last is the end of the latest of these rosters.
	Since, Last game.Time
	Reason      game.QuitReason
	Doubt       int
	Rosters     int
}

func (s *state) addDoubt(d doubt) int {
	s.Doubts = append(s.Doubts, d)
	return len(s.Doubts) - 1
}

// endAbsence closes a player's absence, if any. The last one settles its doubt, by majority.
func (s *state) endAbsence(p game.Player, t game.Time, returned bool) {
	absent := &s.Players[p].Absence
	if absent.Since == 0 {
		return
	}
	d := &s.Doubts[absent.Doubt]
	*absent = absence{}
	if returned {
		d.Returned++
	}
	if d.Waiting--; d.Waiting > 0 {
		return
	}
	d.Outcome, d.Settled = game.DoubtConfirmed, t
	if 2*d.Returned >= d.Members {
		d.Outcome = game.DoubtRefuted
	}
}

// unconfirmed counts the members who are missing from rosters that are doubtful as a whole.
func (s *state) unconfirmed() (members int) {
	unrecognised := 0
	for _, d := range s.Doubts {
		switch {
		case d.Outcome != game.DoubtOpen:
		case d.Cause == game.DoubtUnrecognised:
			unrecognised = d.Members
		case d.Cause == game.DoubtMissingShard || d.Cause == game.DoubtMissingMembers:
			members += d.Waiting
		}
	}
	return max(members, unrecognised)
}

func (s *state) absentees() (absent []game.Player) {
	if !slices.ContainsFunc(s.Doubts, func(d doubt) bool { return d.Waiting > 0 }) {
		return nil
	}
	for p := range s.Players {
		if s.Players[p].Absence.Since != 0 {
			absent = append(absent, game.Player(p))
		}
	}
	return absent
}

// rosterLosses compares a roster with the memberships before it.
type rosterLosses struct {
	guilds []guildLoss
	// Of the members that the roster covers, kept are listed in their guild, and listed anywhere.
	members, kept, listed int
}

// guildLoss is what a roster did to one guild that it covers.
type guildLoss struct {
	guild  game.Guild
	size   int
	at     game.Time
	reason game.QuitReason
	// cause is empty if the guild is listed with members, or most of them are in other guilds.
	cause game.DoubtCause
	// lost are its members who are in no guild now, and fresh counts those whose absence is not yet confirmed.
	lost  []game.Player
	fresh int
}

func (rr *rosterReader) compare(l *listing) rosterLosses {
	var all rosterLosses
	for g := range game.Guild(len(rr.state.Guilds)) {
		if !rr.covers(l, g) {
			continue
		}
		listed, named := rr.visit(l, g)
		loss := guildLoss{guild: g, at: l.end(), reason: rr.exitReason(l, g)}
		if named {
			loss.at = listed.at
		}
		members := rr.members(g)
		loss.size = len(members)
		for _, p := range members {
			now := rr.guildOf(l, p)
			if _, ok := l.rowOf[rr.playerWord(p)]; ok {
				all.listed++
			}
			if player := &rr.state.Players[p]; rr.guilds.known(now) == int32(g) || player.outranksRosterAt(loss.at) {
				all.kept++
			} else if now == game.Blank {
				loss.lost = append(loss.lost, p)
				if !player.Absence.confirmedAt(l.end()) {
					loss.fresh++
				}
			}
		}
		if loss.reason == game.Disbanded && 2*len(loss.lost) >= len(members) {
			loss.cause = game.DoubtMissingGuild
			if named {
				loss.cause = game.DoubtEmptyGuild
			}
		}
		all.members += len(members)
		all.guilds = append(all.guilds, loss)
	}
	return all
}

func (a absence) confirmedAt(t game.Time) bool { return a.Since != 0 && t-a.Since >= confirmAfter }

// setAside reports whether nothing of a roster is to be used, because it looks
// like another table. It is believed once such rosters have lasted confirmAfter.
func (rr *rosterReader) setAside(l *listing, losses rosterLosses, source *rosterSource) bool {
	unrecognised := l.whole && float64(losses.kept) < minKept*float64(losses.members) &&
		(losses.members >= smallServer || losses.members >= tinyServer && losses.listed == 0)
	outcome := game.DoubtRefuted
	if unrecognised {
		source.Unrecognised = append(source.Unrecognised, rr.state.addDoubt(doubt{
			Time: l.end(), Cause: game.DoubtUnrecognised, Outcome: game.DoubtOpen, Members: losses.members - losses.kept,
		}))
		switch {
		case rr.decision == game.DoubtAccepted:
			outcome = game.DoubtAccepted
		case l.end()-rr.state.Doubts[source.Unrecognised[0]].Time >= confirmAfter:
			outcome = game.DoubtConfirmed
		default:
			return true
		}
	}
	for _, i := range source.Unrecognised {
		rr.state.Doubts[i].Outcome, rr.state.Doubts[i].Settled = outcome, l.end()
	}
	source.Unrecognised, l.believed = nil, unrecognised
	return false
}

// judge returns why the roster as a whole is doubtful, or "". An exodus from one
// guild is real news, so the guild with the largest loss is left out, unless it is missing and huge.
func (losses rosterLosses) judge(source *rosterSource, t game.Time) game.DoubtCause {
	var total, withGuilds int
	var largest guildLoss
	for _, loss := range losses.guilds {
		total += loss.fresh
		if loss.cause != "" {
			withGuilds += loss.fresh
		}
		if loss.fresh > largest.fresh {
			largest = loss
		}
	}
	members, rest := float64(losses.members), total-largest.fresh
	perDay := float64(rest) / max(1, (t-source.Previous).Days())
	limit := largeFirstLoss * members
	if len(source.Losses) >= minLossesKnown {
		limit = max(largeLoss*members, timesUsualLoss*slices.Max(source.Losses))
	}
	unusual := rest >= minLoss && (float64(rest) >= hugeLoss*(members-float64(largest.size)) || perDay > limit)
	switch {
	case withGuilds >= minLoss && float64(withGuilds) >= hugeLoss*members, unusual && 2*withGuilds >= total:
		return game.DoubtMissingShard
	case unusual:
		return game.DoubtMissingMembers
	case source.Previous != 0:
		source.Losses = append(source.Losses[max(0, len(source.Losses)+1-lossesKept):], perDay)
	}
	return ""
}

// applyLosses ends the stints of the members whom the roster left out or, if
// there is a cause for doubt, records their absence.
func (rr *rosterReader) applyLosses(l *listing, losses rosterLosses, rosterCause game.DoubtCause) {
	doubts := map[game.DoubtCause]int{}
	for _, loss := range losses.guilds {
		cause := cmp.Or(rosterCause, loss.cause)
		for _, p := range loss.lost {
			absent := &rr.state.Players[p].Absence
			if cause == "" || l.believed || absent.confirmedAt(l.end()) || rr.memberships.transferring[rr.playerWord(p)] {
				rr.setByRoster(l, p, game.NoGuild, loss.at)
				continue
			}
			if absent.Since == 0 {
				*absent = absence{Since: loss.at, Doubt: rr.addAbsentee(doubts, cause, loss.guild, l.end())}
			}
			absent.Last, absent.Reason, absent.Rosters = l.end(), loss.reason, absent.Rosters+1
			if rr.decision == game.DoubtAccepted {
				accepted := &rr.state.Doubts[absent.Doubt]
				rr.setByRoster(l, p, game.NoGuild, loss.at)
				accepted.Outcome = game.DoubtAccepted
			}
		}
		if cause == "" {
			rr.state.Guilds[loss.guild].LastRoster = l.end()
		}
		rr.state.settleMovers(loss)
	}
	for word := range l.guilds {
		rr.state.Guilds[rr.guild(word)].LastRoster = l.end()
	}
}

// settleMovers corrects the graph when a missing guild returns: those who went
// to other guilds meanwhile left it. Days that are already derived keep their moves.
func (s *state) settleMovers(loss guildLoss) {
	guild := &s.Guilds[loss.guild]
	if loss.reason == game.Left {
		for _, m := range guild.Movers {
			if stint := &s.Players[m.Player].Stints[m.Index]; stint.Reason == game.Disbanded {
				stint.Reason = game.Left
			}
		}
	}
	if loss.reason == game.Left || len(guild.members) == 0 {
		guild.Movers = nil
	}
}

// addAbsentee counts a member of g into this roster's doubt of that cause, and returns its index.
func (rr *rosterReader) addAbsentee(doubts map[game.DoubtCause]int, cause game.DoubtCause, g game.Guild, t game.Time) int {
	i, ok := doubts[cause]
	if !ok {
		i = rr.state.addDoubt(doubt{Time: t, Cause: cause, Outcome: game.DoubtOpen})
		doubts[cause] = i
	}
	doubt, id := &rr.state.Doubts[i], rr.state.Names.Guilds[g]
	doubt.Members, doubt.Waiting = doubt.Members+1, doubt.Waiting+1
	if n := len(doubt.Guilds); n == 0 || doubt.Guilds[n-1] != id {
		doubt.Guilds = append(doubt.Guilds, id)
	}
	return i
}

// endLikelyAbsences ends, for the graph only, the stints whose absence is
// unconfirmed but probably real. A later sync reopens them if the members return.
func (rr *rosterReader) endLikelyAbsences() {
	for p := range game.Player(len(rr.state.Players)) {
		absent := rr.state.Players[p].Absence
		if absent.Since == 0 {
			continue
		}
		cause := rr.state.Doubts[absent.Doubt].Cause
		if cause == game.DoubtMissingGuild || cause == game.DoubtMissingMembers && absent.Rosters > 1 {
			rr.memberships.move(game.Move{Player: p, To: game.NoGuild, At: rr.state.Players[p].quitTime(absent.Since), Known: absent.Last, Reason: absent.Reason})
		}
	}
}

// listDoubts returns the doubts that a person may care about. A missing guild
// that stayed away is an ordinary disbanding.
func (s *state) listDoubts() []game.RosterDoubt {
	var doubts []game.RosterDoubt
	for _, d := range s.Doubts {
		if d.Cause == game.DoubtMissingGuild && d.Outcome == game.DoubtConfirmed {
			continue
		}
		doubt := game.RosterDoubt{Time: d.Time.UTC(), Cause: d.Cause, Members: d.Members, Guilds: d.Guilds, Outcome: d.Outcome}
		if d.Settled != 0 {
			doubt.Settled = d.Settled.UTC()
		}
		doubts = append(doubts, doubt)
	}
	return doubts
}
