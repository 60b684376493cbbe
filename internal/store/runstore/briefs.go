package runstore

import (
	"context"
	"encoding/json"

	"guildgraph/game"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
)

// Brief returns the brief that is stored with a run, without reading the rest of
// its results. It is nil for a run of release 1, which stored none.
func (s *Store) Brief(ctx context.Context, run game.Run) (brief *game.Brief, err error) {
	name := runBlobs(run.ID) + briefPart
	found, err := blob.Get(ctx, s.client, run.Server, name)
	if err != nil || found[name] == nil {
		return nil, err
	}
	body, err := packed.Unpack(resultsFormat, found[name])
	if err == nil {
		err = json.Unmarshal(body, &brief)
	}
	if err != nil {
		return nil, unreadable(run.Server, run.ID, err)
	}
	moves, err := s.storedMoves(ctx, run)
	moves.ApplyToBrief(brief)
	return brief, err
}

// BriefAndMembers returns what a later scorecard needs of a run: its Brief, and its Players with only
// ID and Guild. That takes a fraction of the time and memory of Results. It is nil if Brief is.
func (s *Store) BriefAndMembers(ctx context.Context, run game.Run) (*game.Results, error) {
	brief, err := s.Brief(ctx, run)
	if brief == nil {
		return nil, err
	}
	name := runBlobs(run.ID) + scoresPart
	found, err := blob.Get(ctx, s.client, run.Server, name)
	if err != nil {
		return nil, err
	}
	players, err := unpackMembers(found[name])
	if err != nil {
		return nil, unreadable(run.Server, run.ID, err)
	}
	moves, err := s.storedMoves(ctx, run)
	results := &game.Results{Players: players}
	moves.Apply(results)
	results.Brief = brief
	return results, err
}
