package erasure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/identity"
)

// ErasePlayer erases whoever has a key, under every id that the links show them to have had.
func (t *Tombstones) ErasePlayer(key identity.Key, links *Links, now game.Time) {
	if t.Covers(key.ID, key.At) {
		return
	}
	held := links.tenure(key.ID, key.At)
	t.add(key.ID, tombstone{From: held.from, Until: held.until, Erased: now, Seen: links.seenIn(key.ID, held.from, held.until)})
	if r := held.took; r != nil {
		t.ErasePlayer(identity.Key{ID: r.old, At: r.at}, links, now)
	}
	if r := held.gave; r != nil {
		t.ErasePlayer(identity.Key{ID: r.new, At: r.at + 1}, links, now)
	}
}

// EraseAccount erases an account. Spread then reaches its characters.
func (t *Tombstones) EraseAccount(id string, now game.Time) {
	if !t.Has(accountPrefix + id) {
		t.add(accountPrefix+id, tombstone{From: game.Undated, Until: game.Never, Erased: now})
	}
}

// Spread brings the tombstones up to date with some links, and reports whether that changed any. others holds
// the tombstones of the servers in the links' transfers. Only a server's own rows ever erase one of its players.
func (t *Tombstones) Spread(links *Links, others map[string]*Tombstones, now game.Time) bool {
	before := t.Clone()
	for _, transfer := range links.Transfers {
		if other := others[transfer.Server]; other != nil && other.Covers(transfer.OtherID, transfer.At) {
			t.ErasePlayer(identity.Key{ID: transfer.Player, At: transfer.At}, links, now)
		}
	}
	if t.Empty() {
		return false
	}
	for _, a := range links.accounts {
		if t.Has(accountPrefix + a.value) {
			t.ErasePlayer(identity.Key{ID: a.player, At: a.at}, links, now)
		}
	}
	var renames []rename
	for id, all := range links.renames {
		renames = append(renames, slices.DeleteFunc(slices.Clone(all), func(r rename) bool { return r.old != id })...)
	}
	slices.SortFunc(renames, func(a, b rename) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.old, b.old), cmp.Compare(a.new, b.new))
	})
	for _, r := range renames {
		t.follow(r, links)
	}
	t.noteRetaken(links)
	t.addNames(links, now)
	return !maps.EqualFunc(before.byHash, t.byHash, slices.Equal)
}

// follow applies a rename that may not have been known when someone was erased.
func (t *Tombstones) follow(r rename, links *Links) {
	if i := t.index(r.old, r.at); i >= 0 {
		held, lagEnd := t.find(r.old)[i], derive.LagEnd(links.calendar, r.at)
		if held.Seen.Last >= lagEnd {
			// The erased player had the id afterwards, so this was an earlier holder.
			t.change(r.old, i, func(one *tombstone) { one.From = lagEnd })
		} else {
			t.change(r.old, i, func(one *tombstone) { one.Until = min(one.Until, lagEnd) })
			if k := t.index(r.new, r.at+1); k >= 0 && t.find(r.new)[k].From <= r.at && !t.find(r.new)[k].beganWith(r, links) {
				t.change(r.new, k, func(one *tombstone) { one.Until = r.at + 1 })
			}
			t.ErasePlayer(identity.Key{ID: r.new, At: r.at + 1}, links, held.Erased)
			return
		}
	}
	if i := t.index(r.new, r.at+1); i >= 0 {
		if held := t.find(r.new)[i]; held.beganWith(r, links) {
			t.ErasePlayer(identity.Key{ID: r.old, At: r.at}, links, held.Erased)
		} else {
			t.change(r.new, i, func(one *tombstone) { one.Until, one.Retaken = r.at+1, true })
		}
	}
}

// beganWith reports whether the erased player is the one who took the id by a rename, and not an earlier holder.
func (t tombstone) beganWith(r rename, links *Links) bool {
	if t.Seen.Last > r.at && t.Until > derive.LagEnd(links.calendar, r.at) || t.From == r.at+1 {
		return true
	}
	return r.at < t.Erased && t.Until == game.Never && !links.heldBefore(t.Seen, &r)
}

// noteRetaken marks the tombstones of the ids that someone else has had since.
func (t *Tombstones) noteRetaken(links *Links) {
	for id, seen := range links.seen {
		for i, one := range t.find(id) {
			taken := func(r rename) bool { return r.new == id && r.at+1 >= one.Until }
			if !one.Retaken && (seen.Last >= one.Until || slices.ContainsFunc(links.renames[id], taken)) {
				t.change(id, i, func(one *tombstone) { one.Retaken = true })
			}
		}
	}
}

// Erased returns, in order, the present ids of the erased among the players whom the links name.
func (t *Tombstones) Erased(links *Links, table identity.Table) (ids []string) {
	tenures := table.Players.Tenures()
	for _, c := range table.Players {
		if len(c.Until) > 0 && t.Covers(c.IDs[0], c.Until[0]-1) {
			ids = append(ids, c.ID())
		}
	}
	for id, seen := range links.seen {
		if all := tenures[id]; len(all) > 0 && (all[len(all)-1].Until != game.Never || len(table.Players.Of(id).Until) > 0) {
			continue
		}
		if t.Covers(id, cmp.Or(seen.Last, game.Undated)) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// KeepDisplaced returns the renames that keep players apart from an erased one who took their id, once that one's rows are gone.
func (t *Tombstones) KeepDisplaced(table identity.Table, erased []string) *game.Log {
	log := &game.Log{}
	for _, c := range table.Players {
		for i, at := range c.Until {
			if old, now := c.IDs[i], c.IDs[i+1]; strings.HasPrefix(now, old+" (until ") && t.Covers(old, at+1) && !slices.Contains(erased, c.ID()) {
				log.Add(game.Events, game.Row{Time: at, Player: log.Word(old), Other: log.Word(now), Label: log.Word(game.EventRename)})
			}
		}
	}
	return log
}
