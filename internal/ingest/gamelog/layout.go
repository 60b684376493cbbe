package gamelog

import (
	"slices"
	"strings"

	"guildgraph/game"
)

// layout says which column holds each field of a kind.
type layout struct {
	*kindSpec
	*mapping
	columns []column
	at      [fieldCount]int
	// fallbacks are read, in order, where a field's own column is empty.
	fallbacks [fieldCount][]int
	// uncertain marks the fields whose column name often means something else.
	uncertain [fieldCount]bool
	// score is higher the more columns the kind explains.
	score   int
	missing []field
	// waived is set if a required field is absent and these rows do not need it.
	waived bool
	// impliedEvent is the event of every row, in a table that has no column for it.
	impliedEvent string
	// ambiguousField names a required field that two columns fit equally well.
	ambiguousField string
	// datedByName is set if the time comes from the file's name or from Input.Time.
	datedByName bool
	// alternatives are the other kinds that fit, or lack only one field.
	alternatives []*layout

	// attrs are the columns that go into portraits.
	attrs []attr
	// filters are the mapping's conditions, with their columns.
	filters []filter
	// unusable is the error for any row that reaches a layout with missing fields.
	unusable error
}

func (l *layout) has(f field) bool { return l.at[f] != absent }

// certain reports whether a field has a column whose name rarely means anything else.
func (l *layout) certain(f field) bool { return l.has(f) && !l.uncertain[f] }

func (l *layout) complete() bool { return len(l.missing) == 0 }

func (l *layout) hasOwnTime() bool { return l.has(fTime) && !l.datedByName }

func (l *layout) uses(column int) bool {
	return slices.Contains(l.at[:], column) || slices.ContainsFunc(l.fallbacks[:], func(list []int) bool { return slices.Contains(list, column) })
}

func (l *layout) nameOf(f field) string {
	if !l.has(f) {
		return ""
	}
	return l.columns[l.at[f]].name
}

// keyOf returns the normalized name of a field's column.
func (l *layout) keyOf(f field) string { return normalize(l.nameOf(f)) }

// hasTarget reports whether the player comes from a column such as target, and so is not the actor.
func (l *layout) hasTarget() bool { return strings.HasPrefix(l.keyOf(fPlayer), "target") }

func (l *layout) waive(f field) {
	if i := slices.Index(l.missing, f); i >= 0 {
		l.missing = slices.Delete(l.missing, i, i+1)
		l.waived = true
	}
}

// fit binds the kind's fields to columns, starting with those that the mapping names.
func fit(kind *kindSpec, m *mapping, e *evidence) *layout {
	l := &layout{kindSpec: kind, mapping: m, columns: e.columns}
	for f := range l.at {
		l.at[f] = absent
	}
	for _, spec := range slices.Concat(kind.fields, kind.extras) {
		if found := columnsNamed(l.columns, m.named[spec.field.String()]); m.named[spec.field.String()] != "" && found != nil {
			l.at[spec.field], l.fallbacks[spec.field] = found[0], found[1:]
			l.score += 3
		}
	}
	if !kind.stored.IsPortrait() && m.preset == nil {
		// This comes first, so that a column "type" that holds guild or party is not taken for the event.
		if column := e.groupTypeColumn(l); column != absent && !l.has(fGroupType) {
			l.at[fGroupType] = column
		}
	}
	for _, spec := range kind.fields {
		if !l.has(spec.field) && m.mayGuess(spec) {
			l.score += l.choose(spec)
		}
	}
	l.bindPresetServer(e)
	if !l.has(fTime) && !l.has(fStart) && kind.stored != game.Sessions {
		l.at[fTime], l.at[fDate] = l.at[fDate], absent
	}
	if e.nameDate != absent && !m.isConstant(fTime) {
		l.bindNameDate(e)
	}
	for _, spec := range kind.fields {
		if spec.required && !l.has(spec.field) && !m.isConstant(spec.field) {
			l.missing = append(l.missing, spec.field)
		}
	}
	if kind.adjust != nil {
		kind.adjust(l, e)
	}
	return l
}

// bindNameDate uses the date in the file's name: as the time of a snapshot that has none, or as the day of a column of clock times.
func (l *layout) bindNameDate(e *evidence) {
	if l.snapshot && !l.names(fTime) && e.isStale(l.at[fTime], l.subject()) {
		l.at[fTime] = absent
	}
	if l.datedByName = l.snapshot && (!l.has(fTime) && !l.names(fTime) || l.at[fTime] == e.nameDate); l.datedByName {
		l.at[fTime] = e.nameDate
	} else if !l.has(fDate) && e.share(max(l.at[fTime], l.at[fStart]), isClock) > 0 {
		l.at[fDate] = e.nameDate
	}
}

// subject returns the column of what a row describes: the player, or else the guild.
func (l *layout) subject() int {
	if l.has(fPlayer) {
		return l.at[fPlayer]
	}
	return l.at[fGuild]
}

// choose binds a field to the free column with its best alias. It returns 2 for
// a certain alias, 1 for an uncertain one, and 0 if there is none.
func (l *layout) choose(s fieldSpec) int {
	best, certain, tied := l.bestFree(s)
	if best == absent {
		return 0
	}
	l.at[s.field], l.uncertain[s.field] = best, !certain
	if tied && s.required {
		l.ambiguousField = s.field.String()
	}
	if certain {
		return 2
	}
	return 1
}

func (l *layout) bestFree(s fieldSpec) (best int, certain, tied bool) {
	const nestedCost, pathCost = 1 << 16, 1 << 24
	best = absent
	bestCost, ranks := 0, s.ranks()
	for i, c := range l.columns {
		for depth, key := range c.keys {
			rank, ok := ranks[key]
			if !ok || l.uses(i) {
				continue
			}
			cost := rank + min(depth, 1)*nestedCost
			if c.fromPath {
				cost += pathCost
			}
			if best == absent || cost < bestCost {
				best, bestCost, certain, tied = i, cost, rank < firstUncertain, false
			} else if cost == bestCost && i != best && !c.fromPath {
				tied = true
			}
		}
	}
	return best, certain, tied
}

// bindExtras binds the fields that played no part in detecting the kind.
func (l *layout) bindExtras(e *evidence) {
	// Beside a target, columns such as account_id describe whoever acted.
	ownsRow := !l.hasTarget()
	for _, spec := range l.extras {
		switch {
		case l.has(spec.field) || !l.mayGuess(spec):
		case spec.field == fName:
			generic := ""
			if l.stored == game.Rosters && !l.isList(fPlayer) {
				generic = "name "
			}
			if ownsRow {
				generic += "nickname displayname"
			}
			l.choose(optional(fName, l.nameAliases(fPlayer)+generic))
		case spec.field == fGuildName && l.isList(fPlayer) && l.stored == game.Rosters:
			l.choose(optional(fGuildName, l.nameAliases(fGuild)+"name"))
		case spec.field == fGuildName:
			l.choose(optional(fGuildName, l.nameAliases(fGuild)))
		case spec.field == fGroupType:
			l.at[fGroupType] = e.groupTypeColumn(l)
		case spec.field != fAccount || ownsRow:
			l.choose(spec)
		}
	}
}

// nameAliases lists the names of a column that holds the name of what an id
// column identifies: clan_name beside clan_id, members[].name beside members[].id.
func (l *layout) nameAliases(id field) (aliases string) {
	if !l.has(id) {
		return ""
	}
	for _, key := range l.columns[l.at[id]].keys {
		aliases += key + "name "
		for ending := range strings.FieldsSeq(idEndings + " tag") {
			if stem, ok := strings.CutSuffix(key, ending); ok && stem != "" {
				aliases += stem + "name "
			}
		}
		if list, _, ok := strings.Cut(key, "[]"); ok {
			aliases += list + "[]name "
		}
	}
	return aliases
}

func (l *layout) isList(f field) bool { return l.has(f) && l.columns[l.at[f]].list }
