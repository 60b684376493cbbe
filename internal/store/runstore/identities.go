package runstore

import (
	"context"
	"encoding/json"
	"time"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/lookup"
)

// keysModel names the identity.Keys of a run's ids, as JSON, among its models. A run of release 1 or 2 has none.
const keysModel = "keys"

// SetKeys says whom the ids in a new run's results stand for.
func SetKeys(results *game.Results, keys identity.Keys) {
	results.Models[keysModel], _ = json.Marshal(keys) // Texts and whole numbers always encode.
}

func keysOf(models map[string][]byte, cutoff time.Time) (keys identity.Keys, err error) {
	if models[keysModel] == nil {
		return identity.AsOf(game.TimeOf(cutoff)), nil
	}
	return keys, json.Unmarshal(models[keysModel], &keys)
}

// moves returns what has become of a run's ids, given its models or only that of its keys.
func (s *Store) moves(ctx context.Context, run game.Run, models map[string][]byte) (identity.Moves, error) {
	keys, err := keysOf(models, run.Cutoff)
	if err != nil {
		return identity.Moves{}, unreadable(run.Server, run.ID, err)
	}
	table, err := lookup.Identities(ctx, s.client, run.Server)
	return table.Moves(keys), err
}

// storedMoves is moves for a run whose models have not been read.
func (s *Store) storedMoves(ctx context.Context, run game.Run) (identity.Moves, error) {
	name, models := runBlobs(run.ID)+modelPart+keysModel, map[string][]byte{}
	found, err := blob.Get(ctx, s.client, run.Server, name)
	if found[name] != nil {
		models[keysModel], err = packed.Unpack(resultsFormat, found[name])
	}
	if err != nil {
		return identity.Moves{}, err
	}
	return s.moves(ctx, run, models)
}

// ToPresent gives everyone in the current run's results, as they were stored, their present ids.
func (s *Store) ToPresent(ctx context.Context, server string, results *game.Results) error {
	run, err := s.Get(ctx, server, "")
	if err != nil {
		return err
	}
	moves, err := s.moves(ctx, run, results.Models)
	moves.Apply(results)
	return err
}
