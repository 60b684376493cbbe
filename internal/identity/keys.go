package identity

import (
	"cmp"
	"maps"
	"slices"

	"guildgraph/game"
)

// Key names a player or a guild for good, by an id and an instant at which they had it.
// A rename that is synced later, whenever it happened, cannot change whom that is.
type Key struct {
	ID string
	At game.Time
}

// Keys say whom the ids in a stored thing stand for. They are stored as JSON or as gob.
type Keys struct {
	Players, Guilds map[string]Key
	// At is the instant of the key of any other id.
	At game.Time
}

// AsOf returns the keys of something that stored none, given when its ids were in use.
func AsOf(cutoff game.Time) Keys { return Keys{At: cutoff - 1} }

// Keys returns those of the table's present ids.
func (t Table) Keys() Keys { return Keys{t.Players.keys(), t.Guilds.keys(), t.Since} }

func (chains Chains) keys() map[string]Key {
	keys, tenures := map[string]Key{}, chains.Tenures()
	for _, c := range chains {
		if len(c.Until) > 0 {
			keys[c.ID()] = Key{c.IDs[0], c.Until[0] - 1}
		} else if all := tenures[c.ID()]; len(all) > 1 {
			keys[c.ID()] = Key{c.ID(), all[len(all)-2].Until}
		}
	}
	return keys
}

// Moves give the present id for each id of a stored thing that has changed.
type Moves struct{ Players, Guilds Renames }

// Renames holds new ids by old id. Two can lead to one, if a late rename has shown two players to be the same.
type Renames map[string]string

// Moves resolves the keys of a stored thing.
func (t Table) Moves(keys Keys) Moves {
	return Moves{t.Players.resolve(keys.Players, keys.At), t.Guilds.resolve(keys.Guilds, keys.At)}
}

func (chains Chains) resolve(keys map[string]Key, at game.Time) Renames {
	renames, tenures := Renames{}, chains.Tenures()
	for id := range tenures {
		renames[id] = tenures.Holder(id, at)
	}
	for id, key := range keys {
		renames[id] = tenures.Holder(key.ID, key.At)
	}
	maps.DeleteFunc(renames, func(old, now string) bool { return old == now })
	return renames
}

// Of returns the present id.
func (r Renames) Of(id string) string { return cmp.Or(r[id], id) }

// Sources returns the stored ids that stand for some present ones.
func (r Renames) Sources(present []string) []string {
	ids := slices.DeleteFunc(slices.Clone(present), func(id string) bool { return r[id] != "" })
	for old, now := range r {
		if slices.Contains(present, now) {
			ids = append(ids, old)
		}
	}
	slices.Sort(ids)
	return ids
}

// Apply renames a list of different ids in place. Where two become one, the one that was not renamed, or else the first, is kept and the other left blank.
func (r Renames) Apply(ids []string) {
	if len(r) == 0 {
		return
	}
	taken := map[string]bool{}
	for _, id := range ids {
		if r[id] == "" {
			taken[id] = true
		}
	}
	for i, id := range ids {
		switch now := r[id]; {
		case now == "":
		case taken[now]:
			ids[i] = ""
		default:
			ids[i], taken[now] = now, true
		}
	}
}
