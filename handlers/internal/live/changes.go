package live

import (
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/store/rowstore"
)

// with returns the index after some appended events. It shares all that they leave as it was.
func (r *Index) with(changes *rowstore.Changes, revision int64) *Index {
	next := &Index{
		Run: r.Run, Standing: r.Standing, Revision: revision, base: r.base,
		changedPlayers: maps.Clone(r.changedPlayers), changedGuilds: maps.Clone(r.changedGuilds),
	}
	copied := map[string]*Guild{}
	guild := func(id string) *Guild {
		if copied[id] == nil {
			g := Guild{ID: id}
			if old := r.Guild(id); old != nil {
				g = *old
				g.Members = slices.Clone(old.Members)
			}
			copied[id], next.changedGuilds[id] = &g, &g
		}
		return copied[id]
	}
	for id, size := range changes.GuildSizes {
		guild(id).Size = size
	}
	for id, now := range changes.Players {
		old, p := r.Player(id), &Player{ID: id}
		if old != nil {
			p.PlayerStanding = old.PlayerStanding
		}
		p.Guild, p.FirstSeen, p.LastSeen, p.LastPlayed = now.Guild, now.FirstSeen, now.LastSeen, now.LastPlayed
		if old != nil {
			p.Play = old.Play
			if p.setScore(old.Score); old.Guild == p.Guild {
				p.Prepared = old.Prepared
			}
			if old.Guild != "" {
				g := guild(old.Guild)
				g.Members = slices.DeleteFunc(g.Members, func(member *Player) bool { return member == old })
			}
		}
		if p.Guild != "" {
			g := guild(p.Guild)
			i, _ := slices.BinarySearchFunc(g.Members, p, playersByID)
			g.Members = slices.Insert(g.Members, i, p)
		}
		next.changedPlayers[id] = p
	}
	return next
}

func (r *Index) hasChanges() bool { return len(r.changedPlayers)+len(r.changedGuilds) > 0 }

// overlaid returns a sorted list with some items replaced or added.
func overlaid[T any](sorted []T, changed map[string]T, compare func(a, b T) int) []T {
	if len(changed) == 0 {
		return sorted
	}
	all := make([]T, 0, len(sorted)+len(changed))
	for _, item := range slices.SortedFunc(maps.Values(changed), compare) {
		i, found := slices.BinarySearchFunc(sorted, item, compare)
		all, sorted = append(append(all, sorted[:i]...), item), sorted[i:]
		if found {
			sorted = sorted[1:]
		}
	}
	return append(all, sorted...)
}

// rebuilt returns the same index with its changes in the base.
func (r *Index) rebuilt() *Index { return newIndex(r.Run, r.presentStanding(), r.Revision) }

func (r *Index) presentStanding() *game.Standing {
	if !r.hasChanges() {
		return r.Standing
	}
	standing := *r.Standing
	standing.Players, standing.Guilds = maps.Clone(standing.Players), maps.Clone(standing.Guilds)
	for id, p := range r.changedPlayers {
		standing.Players[id] = p.PlayerStanding
	}
	for id, g := range r.changedGuilds {
		standing.Guilds[id] = g.GuildStanding
	}
	return &standing
}

// changesSince returns what has changed since an earlier index, which must have the same base.
func (r *Index) changesSince(earlier *Index) *rowstore.Changes {
	changes := &rowstore.Changes{Players: map[string]game.PlayerStanding{}, GuildSizes: map[string]int{}}
	for id, p := range r.changedPlayers {
		if p != earlier.changedPlayers[id] {
			changes.Players[id] = p.PlayerStanding
		}
	}
	for id, g := range r.changedGuilds {
		if g != earlier.changedGuilds[id] {
			changes.GuildSizes[id] = g.Size
		}
	}
	return changes
}

// smallServer is the most players whose index is rebuilt with every change, since that costs less than a commit.
const smallServer = 5000

// after returns the snapshot with appended events applied.
func (snap *Snapshot) after(changes *rowstore.Changes, server game.Server) *Snapshot {
	index := snap.with(changes, server.Revision)
	if len(index.players) <= smallServer {
		index = index.rebuilt()
	}
	return &Snapshot{Server: server, feedback: snap.feedback, Index: index}
}
