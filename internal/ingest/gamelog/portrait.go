package gamelog

import (
	"bytes"
	"errors"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

func addPlayerPortrait(r *rowReader) {
	addPortrait(r, game.Row{Time: r.times.optional(), Player: r.player(fPlayer)})
}

func addGuildPortrait(r *rowReader) {
	addPortrait(r, game.Row{Time: r.times.optional(), Guild: r.required(fGuild, r.cell(fGuild, isNull))})
}

// addPortrait gives a row for each cell that is not empty, or one blank row if all are.
func addPortrait(r *rowReader, subject game.Row) {
	before := len(r.pending)
	for _, a := range r.attrs {
		row := subject
		cell := attrCell(r, a)
		if len(cell) == 0 {
			continue
		}
		row.Label = r.word([]byte(a.label))
		if a.sum {
			var ok bool
			if row.Amount, ok = r.numbers.parse(cell); !ok {
				r.failf("%s %s is not a number", quote(r.columns[a.column].name), quote(cell))
			}
			r.emitAs(asSum, r.stored, row)
			continue
		}
		if row.Value = r.word(cell); r.preset != nil && len(r.preset.Sum) > 0 {
			r.emitAs(asLatest, r.stored, row)
		} else {
			r.emit(row)
		}
	}
	if r.preset != nil && r.preset.Count != "" {
		subject.Label, subject.Amount = r.word([]byte(game.AttrPrefix+snakeCase(r.preset.Count))), 1
		r.emitAs(asSum, r.stored, subject)
	}
	if len(r.pending) == before {
		r.emit(subject)
	}
}

// addExtras emits portrait rows for the names, accounts and numbers that come with
// main, a row of another kind. Its player is item i of the n that the record lists.
// A cell that cannot be read is left out, since main is good without it.
func addExtras(r *rowReader, main game.Row, i, n int) {
	for _, a := range r.attrs {
		row, kind := game.Row{Time: main.Time, Player: main.Player}, game.PlayerPortraits
		if a.ofGuild {
			row, kind = game.Row{Time: main.Time, Guild: main.Guild}, game.GuildPortraits
		}
		if r.problem != nil || row.Player == game.Blank && row.Guild <= game.Blank {
			continue
		}
		cell := extraCell(r, a, i, n)
		if r.problem != nil && !errors.Is(r.problem, errAmbiguousNumber) && !errors.As(r.problem, new(fileError)) {
			r.problem = nil
			continue
		}
		if len(cell) == 0 {
			continue
		}
		row.Label, row.Value = r.word([]byte(a.label)), r.word(cell)
		if a.field == custom && !a.ofGuild {
			r.emitAs(asExtra, kind, row)
		} else {
			r.emitAs(asLatest, kind, row)
		}
	}
}

func extraCell(r *rowReader, a attr, i, n int) []byte {
	var cell []byte
	switch {
	case r.columns[a.column].list:
		// If some members lack the field, the values cannot be matched to members.
		if items := r.itemsOf(a.column); len(items) == n {
			cell = items[i]
		}
	case a.field == custom:
		cell = r.raw(a.column)
	default:
		cell = r.cell(a.field, isNull)
	}
	switch {
	case n > 1 && !a.ofGuild && !r.columns[a.column].list, a.field == fAccount && isNoAccount(cell):
		return nil
	case a.numbersOnly || a.field == fLevel:
		if _, ok := r.numbers.parse(cell); !ok {
			return nil
		}
		r.found.numeric[a.column] = true
		return r.numbers.canonical(cell)
	case a.field == custom:
		return customCell(r, cell)
	case a.field != fName && a.field != fGuildName && isMissing(cell):
		return nil
	}
	return cell
}

func isNoAccount(cell []byte) bool { return string(cell) == "0" || isNoGuild(cell) }

func attrCell(r *rowReader, a attr) []byte {
	switch a.field {
	case fName:
		return r.cell(fName, isNull)
	case fAccount:
		return r.cell(fAccount, isNoAccount)
	case fOpen:
		return readOpen(r)
	case fClasses:
		return joinList(r.cell(fClasses, isMissing))
	case fLevel, fCapacity, fMinLevel:
		cell := r.cell(a.field, isMissing)
		if _, ok := r.numbers.parse(cell); !ok && len(cell) > 0 {
			r.failf("%s %s is not a number", a.field, quote(cell))
		}
		return r.numbers.canonical(cell)
	case custom:
		return customCell(r, r.raw(a.column))
	default:
		return r.cell(a.field, isMissing)
	}
}

// customCell reads a column of the user's own, which may hold anything.
func customCell(r *rowReader, cell []byte) []byte {
	switch {
	case isNull(cell) || bytes.EqualFold(cell, []byte("n/a")):
		return nil
	case bytes.EqualFold(cell, []byte("true")) || bytes.EqualFold(cell, []byte("false")):
		return bytes.ToLower(cell)
	case bytes.IndexByte(cell, records.ListSeparator) >= 0:
		return bytes.ReplaceAll(cell, []byte{records.ListSeparator}, []byte(game.ListSeparator))
	}
	return r.numbers.canonical(cell)
}

func readOpen(r *rowReader) []byte {
	cell := r.cell(fOpen, isMissing)
	switch string(r.lowered(cell)) {
	case "":
	case "true", "t", "yes", "y", "1", "1.0", "open", "on", "public":
		return []byte("true")
	case "false", "f", "no", "n", "0", "0.0", "closed", "off", "private":
		return []byte("false")
	default:
		r.failf("open %s is neither true nor false; say which with --value open:CELL=true", quote(cell))
	}
	return nil
}

// joinList reads a|b, a;b, "a, b", ["a","b"], {a,b} and nested lists alike.
func joinList(cell []byte) []byte {
	var items [][]byte
	for item := range bytes.FieldsFuncSeq(cell, func(r rune) bool {
		return r == '|' || r == ';' || r == ',' || r == records.ListSeparator
	}) {
		if item = bytes.Trim(item, " []{}\"'"); len(item) > 0 {
			items = append(items, item)
		}
	}
	return bytes.Join(items, []byte(game.ListSeparator))
}
