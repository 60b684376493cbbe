package graphsync

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"guildgraph/internal/game"
	"guildgraph/internal/packed"
)

// A run's results are stored in parts, each in resultsFormat 1:
//
//	scores       game.Results as JSON
//	embeddings   for each player, then each guild: a uint16 length and that many float32s, little-endian
//	model/NAME   the bytes that learn gave
const (
	resultsFormat  = 1
	scoresPart     = "scores"
	embeddingsPart = "embeddings"
	modelPart      = "model/"
)

func runBlobs(id string) string { return runPrefix + id + "/" }

func encodeResults(id string, results *game.Results) (blobs, error) {
	// JSON has no NaN, so this is also what keeps one from ever being published.
	scores, err := json.Marshal(results)
	if err != nil {
		return nil, fmt.Errorf("the run's results cannot be stored: %w", err)
	}
	var vectors []byte
	for _, vector := range embeddingsOf(results) {
		vectors = binary.LittleEndian.AppendUint16(vectors, uint16(len(*vector)))
		if vectors, err = binary.Append(vectors, binary.LittleEndian, *vector); err != nil {
			return nil, err
		}
	}
	prefix := runBlobs(id)
	parts := blobs{prefix + scoresPart: packed.Pack(resultsFormat, scores), prefix + embeddingsPart: packed.Pack(resultsFormat, vectors)}
	for name, model := range results.Models {
		parts[prefix+modelPart+name] = packed.Pack(resultsFormat, model)
	}
	return parts, nil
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

// Results returns what a run concluded; with an empty id, the current one.
func (s *Store) Results(ctx context.Context, server, id string) (*game.Results, error) {
	run, err := s.Run(ctx, server, id)
	if err != nil {
		return nil, err
	}
	id = run.ID
	stored, err := s.blobsUnder(ctx, server, runBlobs(id))
	if err != nil {
		return nil, err
	}
	results, err := decodeResults(runBlobs(id), stored)
	if err != nil {
		return nil, fmt.Errorf("cannot read run %s of server %q: %w", id, server, err)
	}
	return results, nil
}

func decodeResults(prefix string, stored blobs) (*game.Results, error) {
	results, parts := &game.Results{Models: map[string][]byte{}}, blobs{}
	for name, data := range stored {
		body, err := packed.Unpack(resultsFormat, data)
		if err != nil {
			return nil, err
		}
		if model, ok := strings.CutPrefix(name, prefix+modelPart); ok {
			results.Models[model] = body
		}
		parts[name] = body
	}
	if err := json.Unmarshal(parts[prefix+scoresPart], results); err != nil {
		return nil, err
	}
	vectors := bytes.NewReader(parts[prefix+embeddingsPart])
	for _, vector := range embeddingsOf(results) {
		if err := readVector(vectors, vector); err != nil {
			return nil, errors.New("its embeddings are cut short")
		}
	}
	return results, nil
}

func readVector(r io.Reader, vector *[]float32) error {
	var length uint16
	if err := binary.Read(r, binary.LittleEndian, &length); err != nil || length == 0 {
		return err
	}
	*vector = make([]float32, length)
	return binary.Read(r, binary.LittleEndian, *vector)
}
