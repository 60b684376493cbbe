package gamelog

import (
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/ingest/preset"
	"guildgraph/internal/ingest/records"
)

// mapping is what the user or a preset says about how to read rows.
type mapping struct {
	// kind is empty if it is to be detected.
	kind  string
	named map[string]string
	// values maps each field's cells, in lower case, to their meanings.
	values [fieldCount]map[string]string
	where  []Condition
	// preset is the part of a preset that the mapping comes from, or nil.
	preset *preset.Mapping
}

func (m *mapping) addValues(values map[string]map[string]string) {
	for field, name := range fieldNames {
		for cell, meaning := range values[name] {
			if m.values[field] == nil {
				m.values[field] = map[string]string{}
			}
			m.values[field][lower(cell)] = meaning
		}
	}
	for _, field := range []field{fOldGuild, fNewGuild} {
		if m.values[field] == nil {
			m.values[field] = m.values[fGuild]
		}
	}
}

// isConstant reports whether the mapping gives a field's value, so that it needs no column.
func (m *mapping) isConstant(f field) bool {
	_, ok := m.values[f][AnyValue]
	return ok
}

// names reports whether the mapping says which column holds a field, or that none does.
func (m *mapping) names(f field) bool {
	_, ok := m.named[f.String()]
	return ok
}

// mayGuess reports whether a field may be bound by its aliases. An export may have
// hundreds of columns, so a preset gets only what it names and what it cannot do without.
func (m *mapping) mayGuess(s fieldSpec) bool {
	hasLength := m.names(fDuration) || m.isConstant(fDuration)
	switch f := s.field; {
	case hasLength && (f == fStart && m.names(fEnd) || f == fEnd && m.names(fStart)):
		return false
	case m.preset == nil:
		return true
	case m.names(f) || m.isConstant(f):
		return false
	case f == fDate:
		return m.named[fTime.String()] != "" || !m.names(fTime)
	default:
		return s.required || f == fTime
	}
}

// bindPresetServer finds the server for a preset that names no column for it. A
// column with a usual name counts only if the rows that the preset reads fill it.
func (l *layout) bindPresetServer(e *evidence) {
	if l.preset == nil || l.has(fServer) {
		return
	}
	isTaken := func(row records.Record) bool {
		return (l.stored != game.Events || l.meaningOf(e.cell(row, l.at[fEvent])) != SkipValue) && !slices.ContainsFunc(l.where, func(c Condition) bool {
			return c.Cells[lower(string(e.cell(row, columnNamed(l.columns, c.Column))))] == c.Not
		})
	}
	taken := *e
	taken.rows = slices.DeleteFunc(slices.Clone(e.rows), func(row records.Record) bool { return !isTaken(row) })
	candidates := *l
	candidates.columns = slices.Clone(l.columns)
	for i, c := range l.columns {
		if c.fromPath || !server.matches(c) {
			continue
		}
		filled := taken.count(i, isFilled) > 0 || len(taken.rows) == 0 && e.share(i, isFilled) > 0.5
		if l.names(fServer) || l.isConstant(fServer) || !filled {
			candidates.columns[i].keys = nil
		}
	}
	l.at[fServer], _, _ = candidates.bestFree(server)
}

// plainEvents are taken for guild events among a game's other events, if their row has a guild.
var plainEvents = setOf("join joined leave left kick kicked disband disbanded")

// knowsEvent reports whether an event needs no meaning from the mapping.
func (c *cells) knowsEvent(cell []byte) bool {
	event := c.eventOf(cell)
	if event == "" || c.preset == nil || c.preset.OtherEvents == "" {
		return event != ""
	}
	word := normalize(string(cell))
	return changesMembers(event) && (NamesGuild(word) ||
		(plainEvents[word] || strings.Contains(word, "member")) && isFilled(c.raw(c.columnOf(fGuild))))
}

func changesMembers(event string) bool {
	return event == game.EventJoin || event == game.EventDisband || isExit(event)
}

// NamesGuild reports whether a text holds one of the usual words for a guild.
func NamesGuild(text string) bool {
	text = lower(text)
	return slices.ContainsFunc(strings.Fields(guildStems+" group"), func(stem string) bool { return strings.Contains(text, stem) })
}

func userMapping(opts *Options, kind string) *mapping {
	m := &mapping{kind: kind, named: opts.Columns}
	m.addValues(opts.Values)
	return m
}
