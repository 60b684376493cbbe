package derive

import (
	"slices"

	"guildgraph/game"
)

// newTail finds where a replay's tail starts. It returns nil if there can be none, because
// the log has no events, or one more might change which rows are strays.
func (d *deriver) newTail(first game.Day, resumed bool) *Tail {
	_, lastEvent, hasEvents := d.rows.Extent(game.Events)
	if !hasEvents || slices.ContainsFunc(d.extent.strays, func(s Strays) bool { return !s.Early }) {
		return nil
	}
	startsSparse := len(d.rows.Page(d.rows.DatedPages(activityKinds...)[0])) <= sparseRows.maxRows
	if !resumed && startsSparse && d.calendar.Day(lastEvent)-first >= sparseRows.gap-2 {
		return nil
	}
	// The day before is there for events that arrive a little late.
	from := d.calendar.Start(max(first, d.calendar.Day(lastEvent)-1))
	t := &Tail{
		d: d, after: from - 1, endsWithEvents: len(d.rows.DatedPages(game.Census, game.Sessions, game.Rosters)) == 0 || d.extent.followsEvents(),
		days: map[game.Day]*tailDay{}, players: map[game.Player]*tailPlayer{}, unsettled: map[game.Word]bool{},
	}
	if _, last, ok := d.rows.Extent(game.Census, game.Rosters); ok {
		t.after = max(t.after, last)
	}
	if _, last, ok := d.rows.Extent(game.Sessions); ok {
		t.after = max(t.after, last+game.Time(d.rules.BlanksToQuit)*d.interval) // See withSessionReadings.
	}
	for _, r := range d.rows.Rows(game.Events, game.Span{From: from, To: lastEvent + 1}) {
		if !isPlain(r, d.rows.Text) {
			t.after = max(t.after, r.Time)

		}
	}
	return t
}

// recordEvents is called with the events of one instant, before a replay applies them.
func (t *Tail) recordEvents(events []game.Row) {
	if t == nil || events[0].Time <= t.after {
		return
	}
	for _, r := range events {
		own := t.player(t.d.player(r.Player, r.Time))
		own.events = append(own.events, r)
		if own.before.Absence.Since != 0 {
			t.unsettled[r.Player] = true
		}
	}
}

// recordDead is called as a replay starts a day. A join may make a new guild of a disbanded one.
func (t *Tail) recordDead() {
	if t == nil || t.d.day.End <= t.after {
		return
	}
	for g, guild := range t.d.state.Guilds {
		if guild.Disbanded != 0 {
			t.unsettle(t.d.state.Names.Guilds[g])
		}
	}
}

// recordDay is called as a replay ends a day.
func (t *Tail) recordDay(hasEvents bool) {
	if t == nil || t.d.day.End <= t.after {
		return
	}
	d := t.d
	for _, r := range d.state.Renames {
		t.unsettle(r.Old, r.New)
	}
	for _, r := range d.day.Renames {
		t.unsettle(r.Old, r.New)
	}

	day := &tailDay{active: map[game.Player]bool{}, mergingInto: d.memberships.mergingInto, transferring: d.memberships.transferring}
	for _, p := range d.day.Presences {
		if !p.Listed {
			day.active[p.Player] = true
		}
	}
	if hasEvents && (len(day.active) > 0 || d.day.Coverage > 0) {
		t.days[d.day.Day] = day
		return
	}
	// The day has no node in the graph, so its events cannot be applied again.
	for _, own := range t.players {
		if last := own.events[len(own.events)-1]; last.Time >= d.day.Start {
			t.unsettled[last.Player] = true
		}
	}
}

// recordEnd is called after a replay's last day, and before its snapshot ends the likely absences.
func (t *Tail) recordEnd() {
	if t == nil {
		return
	}
	s := t.d.state
	for p := range s.Players {
		if s.Players[p].Absence.Since != 0 {
			t.unsettle(s.Names.Players[p])
		}
	}
	for g := range s.Guilds {
		if s.Guilds[g].Hidden || s.Guilds[g].Disbanded != 0 {
			t.unsettle(s.Names.Guilds[g])
		}
	}
}

func (t *Tail) unsettle(ids ...string) {
	for _, id := range ids {
		t.unsettled[t.d.rows.Word(id)] = true
	}
}

// open makes the tail ready for appends, and frees what only the replay needed.
func (t *Tail) open(out *Replayed) {
	d := t.d
	t.checkpoint = out.Next
	t.startChange(out.CompleteUntil)
	d.rows.Release(game.Never)
	d.tail, d.activity, d.sightings.unsorted = nil, nil, nil
	out.Tail = t
}
