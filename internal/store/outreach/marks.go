package outreach

import (
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/tombstone"
)

// Each of these, followed by an id, names a record that holds a game.Mark.
const (
	markPrefix         = "mark/"
	playerMarkPrefix   = markPrefix + "player/"
	incidentMarkPrefix = markPrefix + "incident/"
)

// SetMark stores a mark in place of any that its player or incident has, and deletes those that
// have expired. The player must be in the graph. Whether the incident exists is for the caller to check.
func (s *Store) SetMark(ctx context.Context, server string, mark game.Mark) error {
	if err := mark.Check(); err != nil {
		return err
	}
	data, err := blob.EncodeRecord(mark)
	if err != nil {
		return err
	}
	return s.client.Transact(ctx, neo.Write, server, func(t neo.Tx) error {
		names, err := lockMark(t, mark.Player, mark.Incident)
		if err != nil {
			return err
		}
		expired, err := expiredMarks(t)
		if err != nil {
			return err
		}
		changes := blob.Deletions(append(expired, names...))
		changes[names[0]] = data
		return ChangeMarks(t, changes)
	})
}

// ClearMark deletes the mark of a player, or else of an incident, and reports whether one was in force.
func (s *Store) ClearMark(ctx context.Context, server, player, incident string) (found bool, err error) {
	if (player == "") == (incident == "") {
		return false, game.Errorf(game.ErrInvalid, "give the id of one player or one incident")
	}
	err = s.client.Transact(ctx, neo.Write, server, func(t neo.Tx) error {
		names, err := lockMark(t, player, incident)
		if err != nil {
			return err
		}
		stored, err := blob.GetIn(t, names...)
		if err != nil {
			return err
		}
		for name, data := range stored {
			// A damaged mark can be cleared too.
			mark, err := blob.DecodeRecord[game.Mark](name, data)
			found = found || err != nil || mark.Until.After(time.Now())
		}
		return ChangeMarks(t, blob.Deletions(names))
	})
	return found, err
}

// lockMark keeps out an erasure until t ends. It returns the name that a mark is
// stored under, and then those that it had before any renames.
func lockMark(t neo.Tx, player, incident string) ([]string, error) {
	if _, err := catalog.ReadIn(t); err != nil {
		return nil, err
	}
	forgotten, err := tombstone.Lock(t)
	if err != nil || player == "" {
		return []string{incidentMarkPrefix + incident}, err
	}
	former, err := neo.First[[]string](t.Query("outreach/former_ids", neo.Params{"id": player}))
	if err != nil {
		return nil, err
	}
	if former == nil || forgotten.Has(player) {
		return nil, game.Errorf(game.ErrNotFound, "server %q has no player %.200q", t.Server, player)
	}
	return PlayerMarkNames(append([]string{player}, *former...)), nil
}

// PlayerMarkNames names the records of some players' marks.
func PlayerMarkNames(players []string) []string {
	return lists.Map(players, func(id string) string { return playerMarkPrefix + id })
}

// ChangeMarks stores and deletes marks.
func ChangeMarks(t neo.Tx, changes blob.Set) error {
	if err := blob.Put(t, changes); err != nil {
		return err
	}
	return reviseOutreach(t)
}

// reviseOutreach makes every service read the server's marks, campaigns and rejections again.
func reviseOutreach(t neo.Tx) error {
	return t.Exec("sync/set_state", neo.Params{"state": neo.Params{"outreach_revision": catalog.NextRevision(0)}})
}

// expiredMarks returns the names of the marks that are no longer in force.
func expiredMarks(t neo.Tx) (names []string, _ error) {
	marks, err := blob.RecordsUnder[game.Mark](t, markPrefix)
	for name, mark := range marks {
		if !mark.Until.After(time.Now()) {
			names = append(names, name)
		}
	}
	return names, err
}
