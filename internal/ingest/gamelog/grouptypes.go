package gamelog

import (
	"fmt"
	"maps"
	"slices"
)

func countGroupType(r *rowReader) {
	if r.has(fGroupType) && r.problem == nil {
		if cell := r.lowered(r.raw(r.at[fGroupType])); len(cell) > 0 && !r.found.groupTypes[string(cell)] {
			countValue(&r.found.groupTypes, string(cell))
		}
	}
}

// groupTypeDoubt refuses guilds beside other groups, since joining a party would be leaving the guild.
func (f *findings) groupTypeDoubt(l *layout) error {
	types := slices.Sorted(maps.Keys(f.groupTypes))
	i := slices.IndexFunc(types, func(t string) bool { return guildWords[t] })
	if len(types) < 2 || i < 0 || l.kind != "" {
		return nil
	}
	return doubt(fmt.Sprintf("the groups are of several types (%.40q)", types),
		choice("only one is the guild", "group-type", types[i]), choice("all are guilds", "kind", l.name))
}

func (f *findings) noteGroupTypes() {
	if len(f.groupTypes) > 1 {
		f.report.note("The groups are of several types (%.40q), and all count as guilds. To keep one type, give --group-type.", slices.Sorted(maps.Keys(f.groupTypes)))
	}
}
