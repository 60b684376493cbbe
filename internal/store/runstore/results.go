package runstore

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
)

const runPrefix = "run/"

// A run's results are stored in parts, each in resultsFormat 1:
//
//	scores       game.Results as JSON
//	brief        game.Brief as JSON; absent in release 1
//	embeddings   for each player, then each guild: a uint16 length and that many float32s, little-endian
//	model/NAME   the bytes that learn gave
const (
	resultsFormat  = 1
	scoresPart     = "scores"
	briefPart      = "brief"
	embeddingsPart = "embeddings"
	modelPart      = "model/"
)

func runBlobs(id string) string { return runPrefix + id + "/" }

// EncodeResults returns a run's results as the blobs to store.
func EncodeResults(id string, results *game.Results) (blob.Set, error) {
	// JSON has no NaN, so this is also what keeps one from ever being published.
	scores, err := packScores(results)
	if err != nil {
		return nil, fmt.Errorf("the run's results cannot be stored: %w", err)
	}
	vectors, err := packed.PackStream(resultsFormat, func(w io.Writer) (err error) {
		var encoded []byte
		for _, vector := range embeddingsOf(results) {
			encoded = binary.LittleEndian.AppendUint16(encoded[:0], uint16(len(*vector)))
			if encoded, err = binary.Append(encoded, binary.LittleEndian, *vector); err != nil {
				return err
			}
			if _, err := w.Write(encoded); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	parts := encodeModels(id, results.Models)
	parts[runBlobs(id)+scoresPart] = scores
	parts[runBlobs(id)+embeddingsPart] = vectors
	if results.Brief != nil {
		brief, err := json.Marshal(results.Brief)
		if err != nil {
			return nil, fmt.Errorf("the run's brief cannot be stored: %w", err)
		}
		parts[runBlobs(id)+briefPart] = packed.Pack(resultsFormat, brief)
	}
	return parts, nil
}

func encodeModels(id string, models map[string][]byte) blob.Set {
	parts := blob.Set{}
	for name, model := range models {
		parts[runBlobs(id)+modelPart+name] = packed.Pack(resultsFormat, model)
	}
	return parts
}

func embeddingsOf(results *game.Results) []*[]float32 {
	all := make([]*[]float32, 0, len(results.Players)+len(results.Guilds))
	for i := range results.Players {
		all = append(all, &results.Players[i].Embedding)
	}
	for i := range results.Guilds {
		all = append(all, &results.Guilds[i].Embedding)
	}
	return all
}

// Results returns what a run concluded, under present ids; with an empty id, the current one.
func (s *Store) Results(ctx context.Context, server, id string) (*game.Results, error) {
	return s.Trimmed(ctx, server, id, nil)
}

// Trimmed is Results for a caller who needs less of each active player. What trim takes out is never all in memory.
func (s *Store) Trimmed(ctx context.Context, server, id string, trim func(*game.PlayerScore)) (*game.Results, error) {
	run, err := s.Get(ctx, server, id)
	if err != nil {
		return nil, err
	}
	parts, err := readParts(ctx, s.client, server, run.ID)
	if err != nil {
		return nil, err
	}
	results, err := parts.decode(trim)
	if err != nil {
		return nil, unreadable(server, run.ID, err)
	}
	moves, err := s.moves(ctx, run, results.Models)
	moves.Apply(results)
	delete(results.Models, keysModel)
	return results, err
}

// Model returns one of a run's models, or nil if it has none of that name.
func (s *Store) Model(ctx context.Context, run game.Run, model string) ([]byte, error) {
	name := runBlobs(run.ID) + modelPart + model
	found, err := blob.Get(ctx, s.client, run.Server, name)
	if err != nil || found[name] == nil {
		return nil, err
	}
	return packed.Unpack(resultsFormat, found[name])
}

func unreadable(server, run string, cause error) error {
	return fmt.Errorf("cannot read run %s of server %q: %w", run, server, cause)
}

// resultParts are a run's parts. The scores and the embeddings are still packed.
type resultParts struct {
	scores, embeddings, brief []byte
	models                    map[string][]byte
}

func readParts(ctx context.Context, client *neo.Client, server, run string) (resultParts, error) {
	parts := resultParts{models: map[string][]byte{}}
	stored, err := blob.Under(ctx, client, server, runBlobs(run))
	if err != nil {
		return parts, err
	}
	for name, data := range stored {
		name = strings.TrimPrefix(name, runBlobs(run))
		switch model, isModel := strings.CutPrefix(name, modelPart); {
		case isModel:
			parts.models[model], err = packed.Unpack(resultsFormat, data)
		case name == briefPart:
			parts.brief, err = packed.Unpack(resultsFormat, data)
		case name == scoresPart:
			parts.scores = data
		case name == embeddingsPart:
			parts.embeddings = data
		}
		if err != nil {
			return parts, unreadable(server, run, err)
		}
	}
	return parts, nil
}

// mayName reports whether the scores or the brief hold a text that equals one of the ids. It is far quicker than decoding them.
func (p resultParts) mayName(ids []string) bool {
	scores, err := packed.Unpack(resultsFormat, p.scores)
	// Decoding will say what is wrong with them.
	return err != nil || slices.ContainsFunc(ids, func(id string) bool {
		quoted, _ := json.Marshal(id) // A string always encodes.
		return bytes.Contains(scores, quoted) || bytes.Contains(p.brief, quoted)
	})
}

func (p resultParts) decode(trim func(*game.PlayerScore)) (*game.Results, error) {
	results := &game.Results{Models: p.models}
	if err := unpackScores(p.scores, results, trim); err != nil {
		return nil, err
	}
	results.RemoveAltReasons()
	if p.brief != nil {
		if err := json.Unmarshal(p.brief, &results.Brief); err != nil {
			return nil, err
		}
	}
	return results, packed.UnpackStream(resultsFormat, p.embeddings, func(vectors io.Reader) error {
		for _, vector := range embeddingsOf(results) {
			if err := readVector(vectors, vector); err != nil {
				return fmt.Errorf("its embeddings: %w", err)
			}
		}
		return nil
	})
}

func readVector(r io.Reader, vector *[]float32) error {
	var length uint16
	if err := binary.Read(r, binary.LittleEndian, &length); err != nil || length == 0 {
		return err
	}
	*vector = make([]float32, length)
	return binary.Read(r, binary.LittleEndian, *vector)
}
