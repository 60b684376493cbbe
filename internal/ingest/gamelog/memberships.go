package gamelog

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"guildgraph/game"
)

// addMove reads a row that has a player's old guild and their new one.
func addMove(r *rowReader) {
	t, player := r.times.read(fTime), r.player(fPlayer)
	from, to := guildOrZero(r, fOldGuild), guildOrZero(r, fNewGuild)
	countGroupType(r)
	if from == to {
		r.skip("a move that changes no guild")
	}
	event := r.meaningOf(r.raw(r.at[fEvent]))
	if from != game.Blank && to != game.Blank && (event == game.EventMerge || event == eventGuildRename || event == eventAnyRename) {
		if event != game.EventMerge {
			event = game.EventRename
		}
		r.emit(game.Row{Time: t, Guild: from, Value: to, Label: r.word([]byte(event))})
		return
	}
	if from != game.Blank {
		r.emit(exitRow(r.server.log, t, player, from, exitLabel(r)))
	}
	if to != game.Blank {
		r.emit(game.Row{Time: t, Player: player, Guild: to, Label: r.word([]byte(game.EventJoin))})
	}
	addExtras(r, game.Row{Time: t, Player: player}, 0, 1)
}

// guildOrZero reads a guild for which 0 means none, as it does in tables of moves.
func guildOrZero(r *rowReader, field field) game.Word {
	cell := r.cell(field, isNoGuild)
	if _, mapped := r.values[field]["0"]; string(wholeNumber(cell)) == "0" && !mapped {
		r.found.noteMarker("0")
		return game.Blank
	}
	return r.id(field, cell)
}

// exitLabel reads why a stint ended. An unknown reason counts as leaving.
func exitLabel(r *rowReader) game.Word {
	event := r.meaningOf(r.raw(r.at[fEvent]))
	if !isExit(event) && event != game.EventDisband {
		event = game.EventLeave
	}
	return r.word([]byte(event))
}

func exitRow(log *game.Log, t game.Time, player, guild, label game.Word) game.Row {
	if log.Text(label) == game.EventDisband {
		player = game.Blank // With a player, a disbanding would count as a sighting of them.
	}
	return game.Row{Time: t, Player: player, Guild: guild, Label: label}
}

// openEnd matches what databases hold for a membership that has not ended.
var openEnd = regexp.MustCompile(`(?i)^(0+(\.0+)?|-1|infinity|present|current|active|now|(0000|0001|1900|1970|2[1-9]\d\d|[3-9]\d{3})-\d\d-\d\d.*|\d\d?[./]\d\d?[./]9999.*)$`)

func isOpenEnd(cell []byte) bool { return !isFilled(cell) || openEnd.Match(cell) }

// stint is one row of a table of memberships. Its end is game.Never while it lasts.
type stint struct {
	player, guild, exit game.Word
	start, end          game.Time
}

func addMembership(r *rowReader) {
	row := game.Row{Time: r.times.read(fStart), Player: r.player(fPlayer), Guild: r.guild(), Label: exitLabel(r)}
	countGroupType(r)
	if row.Guild == game.Blank {
		r.skip("a player in no guild")
	}
	end := game.Never
	if cell := r.cell(fEnd, isMissing); !isOpenEnd(cell) && !r.times.isFuture(cell) {
		end = r.times.read(fEnd)
		isDate := !bytes.Contains(cell, []byte(":")) && row.Time-end < game.FullDay
		if end < row.Time && isDate {
			end = row.Time // It ended on the day that it began.
		} else if end < row.Time {
			r.failf("the membership ends at %s, before it starts at %s", end, row.Time)
		}
	} else if status := r.raw(r.at[fEvent]); r.meaningOf(status) == SkipValue {
		r.skip("status " + quote(status)) // An invitation or an application.
	}
	if r.emitAs(asStint, game.Events, row); r.problem == nil {
		r.pending[len(r.pending)-1].end = end
	}
	addExtras(r, row, 0, 1)
}

// storeStints turns memberships into joins and exits. A stint gives the same
// join whether or not it has ended, so a later export adds only the exit.
func (c *collector) storeStints(s *serverRows, haveEnds bool) {
	text := s.log.Text
	slices.SortFunc(s.stints, func(a, b stint) int {
		return cmp.Or(cmp.Compare(a.player, b.player), cmp.Compare(a.start, b.start), cmp.Compare(text(a.guild), text(b.guild)), cmp.Compare(a.end, b.end))
	})
	// Of two copies of a stint, the one that has ended is from the later export.
	stints := slices.CompactFunc(s.stints, func(a, b stint) bool {
		return a.player == b.player && a.guild == b.guild && a.start == b.start && (a.end == b.end || a.start < min(a.end, b.end))
	})
	if haveEnds {
		stints = withoutOverlaps(stints, text, c.found)
	}
	for _, st := range stints {
		c.store(s, game.Events, game.Row{Time: st.start, Player: st.player, Guild: st.guild, Label: s.log.Word(game.EventJoin)})
		if st.end != game.Never {
			c.store(s, game.Events, exitRow(s.log, st.end, st.player, st.guild, st.exit))
		}
	}
}

// withoutOverlaps joins a player's adjacent stints in one guild. Where they are
// in two guilds at once, the older membership counts until it ends.
func withoutOverlaps(stints []stint, text func(game.Word) string, found *findings) []stint {
	slices.SortStableFunc(stints, func(a, b stint) int {
		return cmp.Or(cmp.Compare(a.player, b.player), cmp.Compare(a.start, b.start), cmp.Compare(min(a.end, a.start+1), min(b.end, b.start+1)))
	})
	var kept []stint
	for _, st := range stints {
		if len(kept) == 0 || kept[len(kept)-1].player != st.player {
			kept = append(kept, st)
			continue
		}
		switch last := &kept[len(kept)-1]; {
		case st.guild == last.guild && st.start <= last.end:
			if st.end > last.end {
				last.end, last.exit = st.end, st.exit
			}
		case st.start >= last.end:
			kept = append(kept, st)
		default:
			if found.overlaps++; found.overlaps == 1 {
				found.firstOverlap = quote(text(st.player)) + " stays in " + quote(text(last.guild)) + " and is also in " + quote(text(st.guild))
			}
			if st.start = last.end; st.end > last.end {
				kept = append(kept, st)
			}
		}
	}
	return kept
}
