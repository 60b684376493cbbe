package gamelog

import (
	"bytes"
	"slices"

	"guildgraph/game"
)

// readEvent reads the event, and fails the row if it is none of choices.
func readEvent(r *rowReader, choices string) string {
	cell := r.cell(fEvent, isNull)
	event := r.eventOf(cell)
	switch {
	case r.problem != nil && event == "":
	case event == SkipValue:
		r.problem = skipped("event " + quote(cell))
	case len(cell) == 0:
		r.failf("event is empty")
	case event == "":
		r.failf("event %s is not %s; say what it means with --value event:CELL=MEANING, or leave out all unknown events with --value 'event:*=skip'", quote(cell), choices)
	}
	return event
}

// adjustEvents picks the event column by its cells, finds a fallback column for
// the player, and stops requiring the fields that the file's events do not need.
func adjustEvents(l *layout, e *evidence) {
	if l.preset != nil {
		return
	}
	if l.named[fEvent.String()] == "" && l.has(fEvent) {
		known := func(column int) int {
			return e.count(column, func(cell []byte) bool { event := l.meaningOf(cell); return event != "" && event != SkipValue })
		}
		aliases := optional(fEvent, events)
		for i, c := range l.columns {
			if !l.uses(i) && aliases.matches(c) && known(l.at[fEvent]) == 0 && known(i) > 0 {
				l.at[fEvent] = i
			}
		}
	}
	if l.has(fPlayer) && l.named[fPlayer.String()] == "" {
		// A join has no target, and an event for several members may have no single player.
		second := playerLists
		if l.hasTarget() {
			second = players
		}
		if column, _, _ := l.bestFree(optional(fPlayer, second)); column != absent {
			l.fallbacks[fPlayer] = []int{column}
		} else if second == players && l.has(fActor) {
			l.fallbacks[fPlayer] = []int{l.at[fActor]}
		}
	}
	waiveUnneeded(l, e)
}

// meaningOf returns the guild event that a cell stands for under the layout's mapping, or "".
func (l *layout) meaningOf(cell []byte) string {
	meaning, ok := l.values[fEvent][lower(string(cell))]
	if event := guildEventOf(cell); !ok && event != "" {
		return event
	} else if !ok {
		meaning = l.values[fEvent][AnyValue]
	}
	if meaning == SkipValue {
		return SkipValue
	}
	return guildEvents[normalize(meaning)]
}

var disbandTime = optional(fTime, cross("disbanded disband dissolved", "on "+whenEndings))

func waiveUnneeded(l *layout, e *evidence) {
	destination, _, _ := l.bestFree(toServer)
	oldID, _, _ := l.bestFree(fromID)
	hasOldID := oldID != absent || l.has(fFrom)
	origin, _, _ := l.bestFree(fromServer)
	namesServers := l.has(fToServer) || destination != absent && (origin != absent || l.has(fServer) || !l.has(fGuild))
	if namesServers && l.has(fPlayer) && !l.has(fEvent) && !l.isConstant(fEvent) {
		l.impliedEvent = eventTransfer
		l.waive(fEvent)
		l.waive(fGuild)
		return
	}
	if at, _, _ := l.bestFree(disbandTime); at != absent && !l.has(fEvent) && l.has(fGuild) && !l.has(fTime) && e.share(at, e.isTime) == 1 {
		l.impliedEvent, l.at[fTime] = game.EventDisband, at
		l.waive(fTime)
		l.waive(fEvent)
		l.waive(fPlayer)
		return
	}
	seen := map[string]bool{}
	for _, row := range e.rows {
		cell := e.cell(row, l.at[fEvent])
		event := l.meaningOf(cell)
		if bytes.EqualFold(cell, []byte(eventTransfer)) && !l.has(fServer) && destination == absent && l.kind == "" && mayBeTrade(l) {
			event = "" // It may be a transfer of gold between players.
		}
		seen[event] = true
	}
	delete(seen, SkipValue)
	only := func(events ...string) bool {
		for event := range seen {
			if !slices.Contains(events, event) {
				return false
			}
		}
		return len(seen) > 0
	}
	if (l.has(fGuild) || hasOldID) && only(game.EventDisband, game.EventMerge, eventGuildRename, eventAnyRename) || hasOldID && only(eventPlayerRename) {
		l.waive(fPlayer)
	}
	if (l.has(fPlayer) || hasOldID) && only(eventPlayerRename, eventAnyRename, eventTransfer, game.EventTransferIn, game.EventTransferOut) ||
		hasOldID && only(game.EventMerge, eventGuildRename) {
		l.waive(fGuild)
	}
}

var traded = optional(fAmount, "amount weight gold item itemid quantity qty value price currency")

// mayBeTrade reports whether anything speaks against "transfer" being the event that the manual describes.
func mayBeTrade(l *layout) bool {
	amount, _, _ := l.bestFree(traded)
	return amount != absent || !l.certain(fEvent)
}

func addEvent(r *rowReader) {
	event := r.impliedEvent
	if event == "" {
		event = readEvent(r, "join, leave, kick, disband, rename, merge or transfer")
	}
	t := r.times.read(fTime)
	if isIdentity(event) {
		if r.hasTarget() && !r.has(fTo) && len(r.fallbacks[fPlayer]) > 0 {
			// In these rows the target is the new name, guild or server.
			shifted, usual := *r.layout, r.layout
			shifted.at[fTo], shifted.at[fPlayer], shifted.fallbacks[fPlayer] = r.at[fPlayer], r.fallbacks[fPlayer][0], nil
			r.layout = &shifted
			defer func() { r.layout = usual }()
		}
		addIdentityEvent(r, t, event)
		return
	}
	countGroupType(r)
	row := game.Row{Time: t, Guild: r.required(fGuild, r.cell(fGuild, isNoGuild)), Other: r.id(fActor, r.cell(fActor, isNoGuild))}
	if event == game.EventDisband {
		if !r.isList(fPlayer) && r.columnOf(fPlayer) == r.at[fPlayer] {
			row.Player = r.id(fPlayer, r.cell(fPlayer, isNoGuild))
		}
		row.Label = r.word([]byte(event))
		r.emit(row)
		return
	}
	players, isList := playerList(r)
	if !isList {
		if isRemoval(event) && r.preset == nil && r.hasTarget() {
			readKicker(r, &row)
		}
		row.Player = r.player(fPlayer)
		emitMembershipEvent(r, row, event)
		addExtras(r, row, 0, 1)
		return
	}
	before := len(r.pending)
	for i, player := range players {
		if row.Player = r.id(fPlayer, player); row.Player != game.Blank {
			emitMembershipEvent(r, row, event)
			addExtras(r, row, i, len(players))
		}
	}
	if len(r.pending) == before {
		r.skip("an event with no members")
	}
}

// readKicker sets the actor of a removal in a file with a target column, where the player column holds the actor.
func readKicker(r *rowReader, row *game.Row) {
	if r.columnOf(fPlayer) != r.at[fPlayer] {
		r.failf("the removal has no target")
	} else if row.Other == game.Blank && len(r.fallbacks[fPlayer]) > 0 && isFilled(r.raw(r.fallbacks[fPlayer][0])) {
		row.Other = r.id(fActor, r.raw(r.fallbacks[fPlayer][0]))
	}
}

// emitMembershipEvent tells kicks from leaving by who removed the player, since
// some games log both in the same way.
func emitMembershipEvent(r *rowReader, row game.Row, event string) {
	if isRemoval(event) && row.Other == row.Player {
		event, row.Other = game.EventLeave, game.Blank
	} else if isRemoval(event) && row.Other != game.Blank && r.server.log.Text(row.Other) != "0" {
		event = game.EventKick
	}
	row.Label = r.word([]byte(event))
	r.emit(row)
}
