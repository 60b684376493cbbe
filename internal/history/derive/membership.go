package derive

import (
	"cmp"
	"slices"

	"guildgraph/game"
)

// memberships starts and ends stints. Readings, events and rosters all change a player's guild through it.
type memberships struct {
	*workspace
	sightings *sightings
	// mergingInto holds today's guild merges, and transferring the players who leave the server today.
	mergingInto  map[game.Word]game.Word
	transferring map[game.Word]bool
	// ignoredBlanks counts today's blank readings that proved to be the crawler's error.
	ignoredBlanks int
}

func nextTime(rows []game.Row) game.Time {
	if len(rows) == 0 {
		return game.Never
	}
	return rows[0].Time
}

// splitTime takes the rows at t off the front.
func splitTime(rows []game.Row, t game.Time) (now, rest []game.Row) {
	n := 0
	for n < len(rows) && rows[n].Time == t {
		n++
	}
	return rows[:n], rows[n:]
}

// withSessionReadings adds the readings that a census would have taken of the
// sessions: one at the start, or for a session in no guild, one every interval.
func (ms *memberships) withSessionReadings(readings, sessions []game.Row) []game.Row {
	if len(sessions) == 0 {
		return readings
	}
	var all []game.Row
	for _, r := range sessions {
		n, end := 1, r.End()
		switch r.Guild {
		case game.Unstated:
			n = 0
		case game.Blank:
			n = ms.rules.BlanksToQuit
		}
		for i := 0; i < n && (i == 0 || r.Time < end); i, r.Time = i+1, r.Time+ms.interval {
			if ms.day.Start <= r.Time && r.Time < ms.day.End {
				all = append(all, r)
			}
		}
	}
	all = append(all, readings...)
	slices.SortStableFunc(all, func(a, b game.Row) int { return cmp.Compare(a.Time, b.Time) })
	return oncePerInstant(all)
}

// oncePerInstant keeps the first of the readings that share a player and a time.
func oncePerInstant(readings []game.Row) []game.Row {
	last := map[game.Word]game.Time{}
	return slices.DeleteFunc(readings, func(r game.Row) bool {
		repeated := last[r.Player] == r.Time
		last[r.Player] = r.Time
		return repeated
	})
}

// applyReading follows the census's rule: a member has quit when seen in
// another guild, or in none for enough readings in a row. Fewer blanks followed
// by the same guild are the crawler's error.
func (ms *memberships) applyReading(r game.Row) {
	if r.Guild == game.Unstated {
		return
	}
	p, g := ms.player(r.Player, r.Time), ms.guild(r.Guild)
	player := &ms.state.Players[p]
	if g != player.Guild {
		g = ms.survivor(g, r.Time)
	}
	switch {
	case g == player.Guild:
		ms.ignoredBlanks += player.Blanks
		player.Blanks, player.Placed = 0, true
		if player.Absence.Since != 0 && r.Time >= player.Absence.Since+ms.interval {
			ms.state.endAbsence(p, r.Time, true)
		}
	case r.Time < player.LastStated+ms.interval || r.Time < player.AwayUntil:
		// A sweep takes time, so it may still show what an event has just changed.
	case g != game.NoGuild:
		ms.move(game.Move{Player: p, To: g, At: player.quitTime(r.Time), Known: r.Time, Reason: game.Left})
	default:
		player.FirstBlank = player.quitTime(r.Time)
		if player.Blanks++; player.Blanks == ms.rules.BlanksToQuit {
			ms.move(game.Move{Player: p, To: game.NoGuild, At: player.FirstBlank, Known: r.Time, Reason: game.Left})
		}
	}
	// The graph has the count as of the day's last reading, so that an appended event never changes it.
	if ms.lookAhead && ms.sightings.seenToday(p) {
		ms.sightings.presence(p).Blanks = uint8(player.Blanks)
	}
}

// quitTime returns the time of a quit that is noticed at t: that of the first blank reading, or else t.
func (p *playerState) quitTime(t game.Time) game.Time {
	if p.Blanks > 0 {
		return p.FirstBlank
	}
	return t
}

// move ends the player's stint, if they have one, and starts the next, if any.
// It fills in m.From. It also sets m.First if nothing shows that the player was ever outside the new guild.
func (ms *memberships) move(m game.Move) {
	player := &ms.state.Players[m.Player]
	m.From = player.Guild
	if m.From == game.NoGuild {
		m.Reason = ""
	} else {
		if absent := player.Absence; absent.Since != 0 && m.Reason.IsQuit() {
			m.At, m.Reason = min(m.At, absent.Since), absent.Reason
		}
		ms.state.endAbsence(m.Player, m.Known, false)
		ms.explain(&m)
		last := &player.Stints[len(player.Stints)-1]
		m.At = max(m.At, last.Since)
		last.Until, last.KnownAt, last.Reason = m.At, m.Known, m.Reason
		delete(ms.state.Guilds[m.From].members, m.Player)
	}
	if m.To != game.NoGuild {
		guild := &ms.state.Guilds[m.To]
		// A first sighting is a join only if a roster shows that the player was not in the guild before: one
		// that listed the guild, or one of the whole server from a time when the player was already known.
		wasOutside := player.Placed || guild.LastRoster != 0 || player.Named <= ms.state.Sources[guild.Origin].LastWhole
		m.First = m.First || !wasOutside
		if m.EndsHole {
			last := &player.Stints[len(player.Stints)-1]
			last.Until, last.KnownAt, last.Reason = 0, 0, ""
		} else {
			player.Stints = append(player.Stints, stint{Guild: m.To, Since: m.Known, Joined: !m.First})
		}
		guild.members[m.Player], guild.HadMembers, guild.Disbanded = struct{}{}, true, 0
	}
	player.Guild, player.Blanks, player.Placed = m.To, 0, true
	if m.Known < ms.day.Start {
		m.At, m.Known = ms.day.Start, ms.day.Start // A stray event from before the first day.
	}
	ms.day.Moves = append(ms.day.Moves, m)
}

func (ms *memberships) setByEvent(p game.Player, g game.Guild, t game.Time, reason game.QuitReason) {
	player := &ms.state.Players[p]
	player.LastEvent, player.LastStated, player.Blanks = t, t, 0
	if player.Guild != g {
		ms.move(game.Move{Player: p, To: g, At: t, Known: t, Reason: reason})
	}
	ms.state.endAbsence(p, t, true)
}
