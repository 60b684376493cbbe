package derive

import "guildgraph/game"

// eventReader applies joins, leaves, kicks, disbandings, merges and transfers.
type eventReader struct {
	*workspace
	sightings   *sightings
	memberships *memberships
	// exits holds where each player's latest exit was put in its day's moves.
	exits map[game.Player]int
}

// lateKick is how long after a removal a game may log that it was a kick.
const lateKick = game.Minute

// applyEvents applies the events of one instant in an order that lets all of them take
// effect: merges, disbandings, exits, joins, and then exits from a guild just joined.
func (er *eventReader) applyEvents(events []game.Row) {
	var disbandings, arrivals, joins, exits, unmatched []game.Row
	for _, r := range events {
		er.seeActors(r)
		switch er.rows.Text(r.Label) {
		case game.EventMerge:
			er.memberships.mergeGuild(er.guild(r.Guild), er.guild(r.Value), r.Time)
		case game.EventTransferOut:
			er.memberships.transferOut(r)
		case game.EventTransferIn:
			arrivals = append(arrivals, r)
		case game.EventDisband:
			disbandings = append(disbandings, r)
		case game.EventJoin:
			joins = append(joins, r)
		default:
			exits = append(exits, r)
		}
	}
	for _, r := range disbandings {
		er.disband(r)
	}
	joined := make(map[[2]game.Word]bool, len(joins))
	for _, r := range joins {
		joined[[2]game.Word{r.Player, r.Guild}] = true
	}
	for _, r := range exits {
		if !er.isReopening(r, joined) && !er.exit(r) {
			unmatched = append(unmatched, r)
		}
	}
	for _, r := range arrivals {
		er.memberships.transferIn(r)
	}
	for _, r := range joins {
		p, g := er.player(r.Player, r.Time), er.guild(r.Guild)
		er.state.Players[p].Placed = true // A join event is a join, even at first sight.
		er.memberships.setByEvent(p, g, r.Time, game.Left)
	}
	for _, r := range unmatched {
		// A member from before the log began may appear only in their exit, so they get a stint to end.
		if p, g := er.player(r.Player, r.Time), er.guild(r.Guild); !er.state.Players[p].Placed && g != game.NoGuild {
			er.memberships.move(game.Move{Player: p, To: g, First: true, At: r.Time, Known: r.Time})
		}
		er.exit(r)
	}
}

// isReopening reports whether a member leaves and joins their guild at one
// instant, which is how tables of memberships record a change of rank.
func (er *eventReader) isReopening(exit game.Row, joined map[[2]game.Word]bool) bool {
	return er.rows.Text(exit.Label) == game.EventLeave && er.isMember(exit) && joined[[2]game.Word{exit.Player, exit.Guild}]
}

// seeActors records a sighting of whoever caused an event. A kicked player need not have been online.
func (er *eventReader) seeActors(r game.Row) {
	switch er.rows.Text(r.Label) {
	case game.EventKick, game.EventRemove, game.EventTransferOut:
	default:
		if r.Player != game.Blank {
			er.sightings.see(er.player(r.Player, r.Time), r.Time, false)
		}
	}
	if r.Other != game.Blank {
		er.sightings.see(er.player(r.Other, r.Time), r.Time, false)
	}
}

func (er *eventReader) disband(r game.Row) {
	if g := er.guild(r.Guild); g != game.NoGuild {
		for _, p := range er.members(g) {
			er.memberships.setByEvent(p, game.NoGuild, r.Time, game.Disbanded)
		}
		er.state.Guilds[g].Disbanded = er.lagEnd(r.Time)
	}
}

// exit applies a leave or a kick. It returns false if the player was not in that guild.
func (er *eventReader) exit(r game.Row) bool {
	p, g := er.player(r.Player, r.Time), er.guild(r.Guild)
	reason := game.Left
	if er.rows.Text(r.Label) == game.EventKick && r.Other != r.Player {
		reason = game.Kicked
	}
	if current := er.state.Players[p].Guild; current == game.NoGuild || g != game.NoGuild && g != current {
		return reason == game.Kicked && er.amendToKick(p, g, r.Time)
	}
	// The event's time and reason replace those from a doubtful roster.
	er.state.endAbsence(p, r.Time, false)
	er.exits[p] = len(er.day.Moves)
	er.memberships.setByEvent(p, game.NoGuild, r.Time, reason)
	return true
}

// amendToKick reports whether an event has just taken the player out of g, and makes that a kick.
func (er *eventReader) amendToKick(p game.Player, g game.Guild, t game.Time) bool {
	player := &er.state.Players[p]
	if len(player.Stints) == 0 {
		return false
	}
	last := &player.Stints[len(player.Stints)-1]
	if last.Guild != g || last.Reason != game.Left || last.KnownAt != player.LastEvent || t-last.KnownAt > lateKick {
		return false
	}
	last.Reason = game.Kicked
	if i := er.exits[p]; i < len(er.day.Moves) && er.day.Moves[i].Player == p && er.day.Moves[i].Known == last.KnownAt && er.day.Moves[i].From == g {
		er.day.Moves[i].Reason = game.Kicked
	}
	return true
}
