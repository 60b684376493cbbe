package graphwrite

import (
	"maps"
	"reflect"
	"slices"

	"guildgraph/internal/identity"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/outreach"
	"guildgraph/internal/store/tombstone"
)

// storeIdentities goes with the end of a write of the graph. If any id has changed hands, it leads
// the marks, campaigns and feedback to their people, and has the current run read and copied again.
func (j *syncJob) storeIdentities(t neo.Tx) error {
	// Whatever stores an id outside the write lease takes this lock.
	if _, err := tombstone.Lock(t); err != nil {
		return err
	}
	before, stored, err := lookup.IdentitiesIn(t)
	now := j.replayed.Identities()
	if err != nil || stored && reflect.DeepEqual(before, now) {
		return err
	}
	data, err := blob.EncodeRecord(now)
	if err != nil {
		return err
	}
	if err := blob.Put(t, blob.Set{lookup.IdentitiesBlob: data}); err != nil {
		return err
	}
	if reflect.DeepEqual(before.Players, now.Players) && reflect.DeepEqual(before.Guilds, now.Guilds) {
		return nil
	}
	moves := now.Moves(before.Keys())
	if stored {
		err = outreach.Move(t, moves)
	} else {
		err = outreach.MoveByTime(t, now)
	}
	if err != nil {
		return err
	}
	return t.Exec("sync/ids_moved", neo.Params{
		"players": involved(moves.Players), "guilds": involved(moves.Guilds), "revision": catalog.NextRevision(j.state.ResultsRevision),
	})
}

// involved lists the ids whose nodes may now stand for someone else.
func involved(renames identity.Renames) []string {
	return slices.AppendSeq(slices.AppendSeq([]string{}, maps.Keys(renames)), maps.Values(renames))
}
