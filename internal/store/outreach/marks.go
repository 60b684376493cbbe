package outreach

import (
	"context"
	"reflect"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/tombstone"
)

// Each of these, followed by an id, names a record that holds a game.Mark.
const (
	markPrefix         = "mark/"
	playerMarkPrefix   = markPrefix + "player/"
	incidentMarkPrefix = markPrefix + "incident/"
)

// MarkChange is one stored mark, with the server's outreach revision before it and after it.
type MarkChange struct {
	Mark     game.Mark
	From, To int64
}

// SetMark stores a mark in place of any that its player or incident has, whose note it keeps. The
// player must be in the graph, under this id or a former one. Whether the incident exists is for the caller to check.
func (s *Store) SetMark(ctx context.Context, server string, mark game.Mark) (MarkChange, error) {
	return s.ChangeMark(ctx, server, mark.Player, mark.Incident, func(old *game.Mark) (game.Mark, error) { return mark.After(old), nil })
}

// ChangeMark stores what change makes of the mark in force, which may be nil. It may call change more than once.
func (s *Store) ChangeMark(ctx context.Context, server, player, incident string, change func(*game.Mark) (game.Mark, error)) (c MarkChange, err error) {
	err = s.client.Transact(ctx, neo.Write, server, func(t neo.Tx) error {
		present, state, err := lockMark(t, player, incident)
		if err != nil {
			return err
		}
		if c.Mark, err = putMark(t, present, incident, change); err != nil {
			return err
		}
		c.From, c.To = state.OutreachRevision, catalog.NextRevision(state.OutreachRevision)
		return t.Exec("sync/set_state", neo.Params{"state": neo.Params{"outreach_revision": c.To}})
	})
	return c, err
}

func markName(player, incident string) string {
	if player == "" {
		return incidentMarkPrefix + incident
	}
	return playerMarkPrefix + player
}

// markInForce returns nil if there is none. A damaged mark counts as none, so that it can be replaced.
func markInForce(t neo.Tx, name string) (*game.Mark, error) {
	stored, err := blob.GetIn(t, name)
	if mark, damaged := blob.DecodeRecord[game.Mark](name, stored[name]); err == nil && damaged == nil && mark.Until.After(time.Now()) {
		return &mark, nil
	}
	return nil, err
}

func putMark(t neo.Tx, player, incident string, change func(*game.Mark) (game.Mark, error)) (mark game.Mark, err error) {
	old, err := markInForce(t, markName(player, incident))
	if err != nil {
		return mark, err
	}
	if mark, err = change(old); err != nil {
		return mark, err
	}
	mark.Player, mark.Incident = player, incident
	if err := mark.Check(); err != nil {
		return mark, err
	}
	data, err := blob.EncodeRecord(mark)
	if err != nil {
		return mark, err
	}
	return mark, blob.Put(t, blob.Set{markName(player, incident): data})
}

// ClearMark deletes the mark of a player, or else of an incident, and reports whether one was in force.
func (s *Store) ClearMark(ctx context.Context, server, player, incident string) (found bool, err error) {
	err = s.client.Transact(ctx, neo.Write, server, func(t neo.Tx) error {
		present, _, err := lockMark(t, player, incident)
		if err != nil {
			return err
		}
		old, err := markInForce(t, markName(present, incident))
		if found = old != nil; err != nil {
			return err
		}
		return ChangeMarks(t, blob.Set{markName(present, incident): nil})
	})
	return found, err
}

// lockMark keeps out other marks, an erasure and a change of ids until t ends. It returns the player's present id.
func lockMark(t neo.Tx, player, incident string) (present string, state catalog.State, err error) {
	if (player == "") == (incident == "") {
		return "", state, game.Errorf(game.ErrInvalid, "give the id of one player or one incident")
	}
	forgotten, err := tombstone.Lock(t)
	if err != nil {
		return "", state, err
	}
	if state, err = catalog.ReadIn(t); err != nil || player == "" {
		return "", state, err
	}
	table, _, err := lookup.IdentitiesIn(t)
	if err != nil {
		return "", state, err
	}
	present = table.Players.Tenures().Holder(player, game.Never)
	found, err := neo.Rows[string](t.Query("sync/find_players", neo.Params{"ids": []string{present}}))
	if err == nil && (len(found) == 0 || forgotten.Has(present)) {
		err = game.Errorf(game.ErrNotFound, "server %q has no player %.200q", t.Server, player)
	}
	return present, state, err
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

// EditMarks rewrites each of a server's marks that edit changes, and deletes those for which it returns false.
func EditMarks(t neo.Tx, edit func(*game.Mark) (keep bool)) error {
	marks, err := blob.RecordsUnder[game.Mark](t, markPrefix)
	if err != nil {
		return err
	}
	changes := blob.Set{}
	for name, before := range marks {
		mark := before
		if mark.Earlier = slices.Clone(before.Earlier); !edit(&mark) {
			changes[name] = nil
		} else if !reflect.DeepEqual(mark, before) {
			if changes[name], err = blob.EncodeRecord(mark); err != nil {
				return err
			}
		}
	}
	if len(changes) == 0 {
		return nil
	}
	return ChangeMarks(t, changes)
}

// DeleteExpiredMarks goes with each published run, so that setting a mark need not read the others.
func DeleteExpiredMarks(t neo.Tx) error {
	if _, err := tombstone.Lock(t); err != nil {
		return err
	}
	return EditMarks(t, func(mark *game.Mark) bool { return mark.Until.After(time.Now()) })
}
