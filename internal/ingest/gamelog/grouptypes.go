package gamelog

import (
	"fmt"
	"maps"
	"slices"

	"guildgraph/game"
)

func countGroupType(r *rowReader) {
	if r.has(fGroupType) && r.problem == nil {
		if cell := r.lowered(r.raw(r.at[fGroupType])); len(cell) > 0 && !r.found.groupTypes[string(cell)] {
			countValue(&r.found.groupTypes, string(cell))
		}
	}
}

// checkGroupTypes points out groups of several types. It refuses events of
// guilds and of other groups, since joining a party would be leaving the guild.
func (f *findings) checkGroupTypes(l *layout) error {
	types := slices.Sorted(maps.Keys(f.groupTypes))
	if len(types) < 2 {
		return nil
	}
	holdsBoth := l.stored == game.Rosters || l.has(fEnd)
	if !holdsBoth && l.kind == "" && slices.ContainsFunc(types, func(t string) bool { return guildWords[t] }) {
		return fmt.Errorf("the groups are of several types (%.40q); say which is the guild with --group-type TYPE", types)
	}
	f.report.note("The groups are of several types (%.40q), and all count as guilds. To keep one type, give --group-type.", types)
	return nil
}
