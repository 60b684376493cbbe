package derive

import (
	"cmp"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// Tail is the end of a replay, kept so that further joins, leaves and kicks can be derived without another.
//
// After the last row that concerns many players at once, such as a roster or a disbanding, each
// player's events depend on that player alone. So a new one needs only their own applied again, in order.
// It is not safe for concurrent use.
type Tail struct {
	d *deriver
	// after is the time of the last row that a new event must follow.
	after      game.Time
	checkpoint Checkpoint
	days       map[game.Day]*tailDay
	players    map[game.Player]*tailPlayer
	// unsettled holds the players and guilds whose events change more than their own state:
	// those in a recent rename, and those missing from a doubtful roster.
	unsettled map[game.Word]bool
	// endsWithEvents says that no census, sessions or rosters are keeping up, so each event moves CompleteUntil.
	endsWithEvents bool
	change         Change
	// changedPlayers holds those of the change under way, with their stints from before it.
	changedPlayers map[game.Player][]Stint
	changedGuilds  map[game.Guild]bool
}

// tailDay is a day that can take appended events. It already has some, so its coverage cannot change.
type tailDay struct {
	active       map[game.Player]bool
	mergingInto  map[game.Word]game.Word
	transferring map[game.Word]bool
}

// tailPlayer holds a player's events in the tail, and their state before the first.
type tailPlayer struct {
	before playerState
	events []game.Row
}

// Change is what some appended events did to the graph.
type Change struct {
	// Players have no Friends, which events never change.
	Players []Player
	// StintsFrom holds, by player, the earliest start of a stint that has been added, changed or removed. It lacks those with none.
	StintsFrom map[string]game.Time
	Guilds     []Guild
	// Active lists, by day, the players who were not seen on that day until these events.
	Active        map[game.Day][]string
	CompleteUntil game.Time
	// Added is what the totals have gained.
	Added game.Totals
}

// IsPlain reports whether a log has only joins, leaves and kicks.
func IsPlain(log *game.Log) bool {
	for _, key := range log.Pages() {
		if key.Kind != game.Events || slices.ContainsFunc(log.Page(key), func(r game.Row) bool { return !isPlain(r, log.Text) }) {
			return false
		}
	}
	return true
}

func isPlain(r game.Row, text func(game.Word) string) bool {
	switch text(r.Label) {
	case game.EventJoin, game.EventLeave, game.EventKick, game.EventRemove:
		return r.Player != game.Blank && r.Time != game.Undated
	}
	return false
}

// Accepts reports whether Append can take a log. If not, it needs a replay.
func (t *Tail) Accepts(log *game.Log) bool {
	if !IsPlain(log) {
		return false
	}
	d := t.d
	for r := range log.All(game.Events) {
		key := game.PageKey{Kind: game.Events, Day: game.PageDay(r.Time)}
		if r.Time <= t.after || t.days[d.calendar.Day(r.Time)] == nil || t.checkpoint.usable() && !t.checkpoint.ValidAfter(key) {
			return false
		}
		r = d.rows.Translate(r, log.Text)
		if d.players.isRespelt(r.Player) || d.players.isRespelt(r.Other) || d.guilds.isRespelt(r.Guild) {
			return false
		}
		if t.unsettled[r.Player] || t.unsettled[r.Other] || t.unsettled[r.Guild] ||
			d.players.isAlias(r.Player) || d.players.isAlias(r.Other) || d.guilds.isAlias(r.Guild) {
			return false
		}
	}
	return true
}

// Append applies a log that the tail Accepts. It adds the rows that were new to fresh, and counts them.
func (t *Tail) Append(log, fresh *game.Log) (added int) {
	d := t.d
	players, guilds := len(d.state.Players), len(d.state.Guilds)
	for sent := range log.All(game.Events) {
		r := d.rows.Translate(sent, log.Text)
		p := d.player(r.Player, r.Time)
		own := t.player(p)
		i, repeated := slices.BinarySearchFunc(own.events, r, func(a, b game.Row) int { return pages.CompareByText(a, b, d.rows.Text) })
		if repeated {
			continue
		}
		own.events = slices.Insert(own.events, i, r)
		t.reapply(p, own)
		if t.endsWithEvents {
			t.change.CompleteUntil = max(t.change.CompleteUntil, d.extent.endOfLog(r.Time))
		}
		fresh.Add(game.Events, fresh.Translate(sent, log.Text))
		added++
	}
	t.change.Added.Players += len(d.state.Players) - players
	t.change.Added.Guilds += len(d.state.Guilds) - guilds
	return added
}

// player starts a player's record, if this is their first event in the tail.
func (t *Tail) player(p game.Player) *tailPlayer {
	if t.players[p] == nil {
		before := t.d.state.Players[p]
		before.Stints = slices.Clone(before.Stints)
		t.players[p] = &tailPlayer{before: before}
	}
	return t.players[p]
}

// reapply puts a player back where they were before the tail, and applies all their events.
// Sightings need no undoing, since a new event can only add to them.
func (t *Tail) reapply(p game.Player, own *tailPlayer) {
	d := t.d
	t.count(p, -1)
	now, before := &d.state.Players[p], &own.before
	if now.Guild != game.NoGuild {
		delete(d.state.Guilds[now.Guild].members, p)
	}
	now.Placed, now.Guild, now.Stints = before.Placed, before.Guild, slices.Clone(before.Stints)
	now.Blanks, now.FirstBlank, now.LastEvent, now.LastStated = before.Blanks, before.FirstBlank, before.LastEvent, before.LastStated
	if now.Guild != game.NoGuild {
		d.state.Guilds[now.Guild].members[p] = struct{}{}
	}
	for events := own.events; len(events) > 0; {
		var instant []game.Row
		instant, events = splitTime(events, events[0].Time)
		t.apply(instant)
	}
	t.count(p, 1)
}

func (t *Tail) apply(events []game.Row) {
	d := t.d
	date := d.calendar.Day(events[0].Time)
	day := t.days[date]
	d.day = game.DayRecord{Day: date, Start: d.calendar.Start(date), End: d.calendar.Start(date + 1)}
	d.memberships.mergingInto, d.memberships.transferring = day.mergingInto, day.transferring
	d.events.applyEvents(events)
	for _, r := range events {
		if g := d.guild(r.Guild); g != game.NoGuild {
			t.changedGuilds[g] = true
		}
	}
	for _, seen := range d.day.Presences {
		p := seen.Player
		d.sightings.presenceOf[p] = 0
		t.markChanged(p)
		if !day.active[p] {
			day.active[p] = true
			t.change.Active[date] = append(t.change.Active[date], d.state.Names.Players[p])
		}
	}
}

func (t *Tail) markChanged(p game.Player) {
	if _, ok := t.changedPlayers[p]; !ok {
		t.changedPlayers[p] = t.d.snapshotPlayer(p).Stints
	}
}

// count marks a player and their guild as changed, and adds their stints to the totals or takes them off.
func (t *Tail) count(p game.Player, sign int) {
	player := &t.d.state.Players[p]
	t.markChanged(p)
	if player.Guild != game.NoGuild {
		t.changedGuilds[player.Guild] = true
	}
	for _, s := range player.Stints {
		t.change.Added.Stints += sign
		if s.Reason.IsQuit() {
			t.change.Added.Quits += sign
		}
	}
}

// TakeChange returns what has been appended since it was last called.
func (t *Tail) TakeChange() Change {
	change := t.change
	for p, before := range t.changedPlayers {
		player := t.d.snapshotPlayer(p)
		change.Players = append(change.Players, player)
		after := player.Stints
		for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
			before, after = before[1:], after[1:]
		}
		if differing := slices.Concat(before, after); len(differing) > 0 {
			change.StintsFrom[player.ID] = slices.MinFunc(differing, func(a, b Stint) int { return cmp.Compare(a.Since, b.Since) }).Since
		}
	}
	for g := range t.changedGuilds {
		change.Guilds = append(change.Guilds, t.d.snapshotGuild(g))
	}
	t.startChange(change.CompleteUntil)
	return change
}

func (t *Tail) startChange(completeUntil game.Time) {
	t.change = Change{StintsFrom: map[string]game.Time{}, Active: map[game.Day][]string{}, CompleteUntil: completeUntil}
	t.changedPlayers, t.changedGuilds = map[game.Player][]Stint{}, map[game.Guild]bool{}
}
