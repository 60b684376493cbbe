package gamelog

import (
	"bytes"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

// adjustCensus lets a file's name date a sweep only if it has a time of day.
func adjustCensus(l *layout, e *evidence) {
	if l.datedByName && !e.nameHasClock {
		l.at[fTime], l.datedByName = absent, false
		l.missing = append(l.missing, fTime)
	}
}

func addReading(r *rowReader) {
	row := game.Row{Time: r.times.read(fTime), Player: r.player(fPlayer), Guild: r.guild(), Zone: r.optional(fZone), Value: readLook(r)}
	r.emit(row)
	addExtras(r, row, 0, 1)
}

func readLook(r *rowReader) game.Word {
	if !r.has(fLevel) && !r.has(fClass) && !r.has(fRace) {
		return game.Blank
	}
	look := game.Look{
		Level: string(r.numbers.canonical(r.cell(fLevel, isMissing))),
		Class: string(r.cell(fClass, isMissing)), Race: string(r.cell(fRace, isMissing)),
	}
	return r.word([]byte(look.Pack()))
}

func addInteraction(r *rowReader) {
	row := game.Row{
		Time: r.times.read(fTime), Player: r.player(fPlayer), Other: r.player(fOther),
		Label: r.required(fKind, r.lowered(r.cell(fKind, isNull))), Value: r.optional(fID), Amount: r.numbers.read(fWeight, 1),
	}
	r.emit(row)
	addExtras(r, row, 0, 1)
}

// splitItems splits a nested list. Any other cell is a list of one.
func splitItems(cell []byte) [][]byte { return bytes.Split(cell, []byte{records.ListSeparator}) }

var pluralPlayers = setOf(playerIDLists + "members players")

// playerList returns the players of a row whose player column is a list, and
// reports whether it is one. An item may be empty.
func playerList(r *rowReader) ([][]byte, bool) {
	if !r.has(fPlayer) {
		return nil, false
	}
	switch column := r.columns[r.columnOf(fPlayer)]; {
	case column.list:
		return splitItems(r.cell(fPlayer, isNull)), true
	case len(column.keys) > 0 && pluralPlayers[column.keys[0]]:
		return bytes.Split(joinList(r.cell(fPlayer, isNull)), []byte(game.ListSeparator)), true
	}
	return nil, false
}

func addMembers(r *rowReader) {
	row := game.Row{Time: r.times.read(fTime), Guild: r.guild()}
	countGroupType(r)
	players, isList := playerList(r)
	if !isList {
		row.Player, row.Label = r.player(fPlayer), r.optional(fRank)
		r.emit(row)
		addExtras(r, row, 0, 1)
		return
	}
	ranks, listed := splitItems(r.cell(fRank, isMissing)), false
	for i, player := range players {
		if len(ranks) == len(players) {
			row.Label = r.word(ranks[i])
		}
		if row.Player = r.id(fPlayer, player); row.Player != game.Blank {
			listed = true
			r.emit(row)
			addExtras(r, row, i, len(players))
		}
	}
	if !listed && row.Guild != game.Blank {
		// The guild is listed with no members. Package derive decides whether to believe that.
		r.emit(game.Row{Time: row.Time, Guild: row.Guild})
	}
}

func addFriends(r *rowReader) {
	row := game.Row{Time: r.times.optional(), Player: r.player(fPlayer), Amount: r.numbers.read(fIntimacy, game.NoIntimacy)}
	if row.Amount < 0 && row.Amount != game.NoIntimacy {
		r.failf("intimacy %v is negative", row.Amount)
	}
	if len(r.cell(fEvent, isMissing)) > 0 && readEvent(r, "add or remove") == game.Unfriend {
		row.Label = r.word([]byte(game.Unfriend))
	}
	if !r.isList(fOther) {
		row.Other = r.player(fOther)
		r.emit(row)
	} else {
		for _, other := range splitItems(r.cell(fOther, isNull)) {
			if row.Other = r.id(fOther, other); row.Other != game.Blank {
				r.emit(row)
			}
		}
	}
	addExtras(r, row, 0, 1)
}
