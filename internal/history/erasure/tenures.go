package erasure

import (
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
)

// tenure is the time for which an id stood for one player, by the rules that a history is derived by.
type tenure struct {
	from, until game.Time
	// took and gave are the renames that began it and ended it, if any did.
	took, gave *rename
}

// tenures divides all time among those who have had an id. The last may have no holder yet.
func (l *Links) tenures(id string) []tenure {
	all := []tenure{{from: game.Undated, until: game.Never}}
	for i := range l.renames[id] {
		r, now := &l.renames[id][i], &all[len(all)-1]
		switch {
		case r.at < now.from && r.old == id:
			// It repeats the rename that ended the last tenure.
		case r.old == id:
			now.until, now.gave = derive.LagEnd(l.calendar, r.at), r
			all = append(all, tenure{from: now.until, until: game.Never})
		case r.at < now.from && now.took == nil:
			// Rows no longer lag behind once someone else has the id.
			all[len(all)-2].until, now.from, now.took = r.at+1, r.at+1, r
		case now.took != nil && now.took.old == r.old && l.seenIn(r.old, now.took.at+1, r.at+1) == (extent{}):
			// It repeats the rename that began this one.
		case now.took != nil || l.heldBefore(l.seenIn(id, now.from, r.at+1), r):
			now.until = r.at + 1
			all = append(all, tenure{from: r.at + 1, until: game.Never, took: r})
		default:
			now.took = r
		}
	}
	return all
}

// heldBefore reports whether the rows that had a rename's new id before it were
// someone else's. They are the renamed player's own if other logs only showed the id early.
func (l *Links) heldBefore(seen extent, r *rename) bool {
	if seen == (extent{}) || seen.First >= l.calendar.Start(l.calendar.Day(r.at)) {
		return false
	}
	return r.at-seen.First >= derive.EarlyIDLimit || l.seenIn(r.old, seen.First, r.at+1) != (extent{})
}

func (l *Links) tenure(id string, at game.Time) tenure {
	all := l.tenures(id)
	if at == game.Undated { // Such a row is about whoever had the id last.
		if last := all[len(all)-1]; len(all) > 1 && last.took == nil && l.seenIn(id, last.from, game.Never) == (extent{}) {
			return all[len(all)-2]
		}
		return all[len(all)-1]
	}
	return all[slices.IndexFunc(all, func(t tenure) bool { return at < t.until })]
}
