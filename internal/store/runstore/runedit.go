package runstore

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

// Edit is a stored run's results, loaded to be changed.
type Edit struct {
	Run     game.Run
	Results *game.Results

	lease *lease.Lease
	// IDs are those that the players have in this run.
	IDs []string
	// withScores is false if Results holds only the models.
	withScores bool
	// models are the run's models as they are stored.
	models map[string][]byte
}

// BeginEdit prepares to take the players with some present ids out of a run. It decodes the
// scores only if they name one of them, which makes it cheap to repeat an erasure that ran out of time.
func BeginEdit(ctx context.Context, l *lease.Lease, run game.Run, table identity.Table, players []string) (*Edit, error) {
	parts, err := readParts(ctx, l.Client, l.Server, run.ID)
	if err != nil {
		return nil, err
	}
	keys, err := keysOf(parts.models, run.Cutoff)
	if err != nil {
		return nil, unreadable(l.Server, run.ID, err)
	}
	ids := table.Moves(keys).Players.Sources(players)
	edit := &Edit{Run: run, IDs: ids, Results: &game.Results{}, lease: l, withScores: parts.mayName(ids), models: parts.models}
	if edit.withScores {
		if edit.Results, err = parts.decode(nil); err != nil {
			return nil, unreadable(l.Server, run.ID, err)
		}
	}
	edit.Results.Models = map[string][]byte{}
	for name, model := range parts.models {
		edit.Results.Models[name] = bytes.Clone(model)
	}
	if parts.models[keysModel] != nil {
		maps.DeleteFunc(keys.Players, func(id string, _ identity.Key) bool { return slices.Contains(ids, id) })
		SetKeys(edit.Results, keys)
	}
	return edit, nil
}

// Save stores the parts that have changed, and gives the run a new results revision.
func (edit *Edit) Save(ctx context.Context) (err error) {
	results := *edit.Results
	results.Models = maps.Clone(results.Models)
	maps.DeleteFunc(results.Models, func(name string, model []byte) bool { return bytes.Equal(model, edit.models[name]) })
	changed := encodeModels(edit.Run.ID, results.Models)
	if edit.withScores {
		if changed, err = EncodeResults(edit.Run.ID, &results); err != nil {
			return err
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return blob.Commit(ctx, edit.lease, changed, func(t neo.Tx) error {
		return t.Exec("upkeep/revise_run", neo.Params{"run": edit.Run.ID, "revision": catalog.NextRevision(edit.Run.ResultsRevision)})
	})
}
