package gamelog

import (
	"bytes"
	"strings"

	"guildgraph/game"
)

// The columns of renames, merges and transfers.
var (
	fromServer = optional(fFromServer, qualified(oldQualifiers, serverStems))
	toServer   = optional(fToServer, qualified(newQualifiers, serverStems))
	fromID     = optional(fFrom, "from old oldid oldname previousname oldvalue"+qualified(oldQualifiers, playerNouns+" "+guildStems))
	toID       = optional(fTo, "to new into newid newname newvalue renamedto mergedinto destination"+qualified(newQualifiers, playerNouns+" "+guildStems))
)

func isIdentity(event string) bool {
	switch event {
	case eventAnyRename, eventPlayerRename, eventGuildRename, game.EventMerge, eventTransfer, game.EventTransferIn, game.EventTransferOut:
		return true
	}
	return false
}

func isIdentityEvent(cell []byte) bool {
	event := guildEventOf(cell)
	return isIdentity(event) && event != eventTransfer
}

// bindAlternatives lets a file have one column for a new name and another for the guild that absorbs one.
func (l *layout) bindAlternatives(spec fieldSpec) {
	for l.has(spec.field) && l.named[spec.field.String()] == "" {
		column, _, _ := l.bestFree(spec)
		if column == absent {
			return
		}
		l.fallbacks[spec.field] = append(l.fallbacks[spec.field], column)
	}
}

func addIdentityEvent(r *rowReader, t game.Time, event string) {
	switch event {
	case game.EventMerge:
		absorbed := r.cell(fFrom, isNoGuild)
		survivor := r.cell(fTo, isNoGuild)
		if guild := r.cell(fGuild, isNoGuild); len(absorbed) == 0 {
			absorbed = guild
		} else if len(survivor) == 0 {
			survivor = guild
		}
		if len(survivor) == 0 {
			r.failf("the merge does not say into which guild; name that column with --column to=COLUMN")
		}
		r.emit(game.Row{Time: t, Guild: r.required(fGuild, absorbed), Value: r.id(fTo, survivor), Label: r.word([]byte(game.EventMerge))})
	case eventAnyRename:
		player, guild, old := r.cell(fPlayer, isNoGuild), r.cell(fGuild, isNoGuild), r.cell(fFrom, isNull)
		isGuild := len(guild) > 0 && (len(player) == 0 || bytes.Equal(old, guild)) || anyGuildName.MatchString(r.columnName(fTo))
		if !isGuild && len(r.cell(fTo, isNull)) > 0 && (len(guild) > 0) == (len(player) > 0) && !bytes.Equal(old, player) {
			r.found.unclearRename = true
		}
		if isGuild {
			addRename(r, t, fGuild)
		} else {
			addRename(r, t, fPlayer)
		}
	case eventPlayerRename:
		addRename(r, t, fPlayer)
	case eventGuildRename:
		addRename(r, t, fGuild)
	default:
		addTransfer(r, t, event)
	}
}

// addRename changes an id if names serve as ids, and otherwise only the name in the portrait.
func addRename(r *rowReader, t game.Time, subject field) {
	id, old, name := r.cell(subject, isNull), r.cell(fFrom, isNull), r.cell(fTo, isNull)
	switch {
	case len(old) > 0 && (len(id) == 0 || bytes.Equal(id, name)):
		id = old
	case len(name) == 0 && len(old) > 0 && !isDigits(id):
		id, name = old, id // The row already has the new name.
	}
	if len(name) == 0 {
		r.skip("a rename with no new name (--column to=COLUMN names its column)")
	} else if bytes.Equal(id, name) {
		r.skip("a rename to the same name")
	}
	row := game.Row{Time: t}
	kind := game.PlayerPortraits
	if subject == fGuild {
		kind, row.Guild = game.GuildPortraits, r.required(fGuild, id)
	} else {
		row.Player = r.required(fPlayer, id)
	}
	switch {
	case isNameAndNotID(r, subject, id, old, name):
		row.Label, row.Value = r.word([]byte(game.AttrName)), r.word(name)
		r.emitAs(asExtra, kind, row)
		return
	case subject == fGuild:
		row.Value = r.id(fTo, name)
	default:
		row.Other = r.id(fTo, name)
	}
	row.Label = r.word([]byte(game.EventRename))
	r.emit(row)
}

// isNameAndNotID reports whether the cell in the column "to" is a display name beside an id that stays.
func isNameAndNotID(r *rowReader, subject field, id, old, name []byte) bool {
	if isDigits(id) {
		return !isDigits(name)
	}
	if !strings.Contains(normalize(r.columnName(fTo)), "name") || bytes.Equal(id, old) {
		return false
	}
	return len(old) > 0 || hasEnding(r.keyOf(subject), idEndings) && bytes.ContainsAny(id, "0123456789")
}

func isDigits(cell []byte) bool { return len(cell) > 0 && len(bytes.Trim(cell, "0123456789")) == 0 }

// addTransfer gives a row to the server that the player leaves, and one to the server that they reach.
func addTransfer(r *rowReader, t game.Time, event string) {
	if r.problem != nil {
		return
	}
	here := []byte(r.server.name)
	player := r.cell(fPlayer, isNull)
	origin, destination, newID := r.cell(fFromServer, isMissing), r.cell(fToServer, isMissing), r.cell(fTo, isMissing)
	if len(destination) == 0 {
		destination, newID = newID, nil
	}
	if len(origin) == 0 {
		origin = r.cell(fFrom, isMissing)
	}
	if len(newID) == 0 || isNameAndNotID(r, fPlayer, player, nil, newID) {
		newID = player
	}
	switch {
	case len(destination) == 0 && (event == game.EventTransferIn || len(origin) > 0 && !bytes.Equal(origin, here)):
		destination = here
	case len(origin) == 0 && event != game.EventTransferIn:
		origin = here
	}
	if bytes.Equal(origin, destination) {
		r.failf("the transfer starts and ends on server %s", quote(origin))
	}
	rowServer := r.server
	emitTransfer(r, t, game.EventTransferOut, origin, destination, player, newID)
	emitTransfer(r, t, game.EventTransferIn, destination, origin, newID, player)
	r.server = rowServer
}

func emitTransfer(r *rowReader, t game.Time, label string, server, otherServer, id, otherID []byte) {
	if len(server) == 0 || r.problem != nil {
		return
	}
	r.server = r.serverNamed(server)
	row := game.Row{Time: t, Player: r.required(fPlayer, id), Zone: r.word(otherServer), Label: r.word([]byte(label))}
	if !bytes.Equal(id, otherID) {
		row.Value = r.id(fTo, otherID)
	}
	r.emit(row)
}
