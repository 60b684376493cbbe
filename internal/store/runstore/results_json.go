package runstore

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"guildgraph/game"
	"guildgraph/internal/intern"
	"guildgraph/internal/lists"
	"guildgraph/internal/packed"
)

// The JSON of a run is several times the size of its results, so the lists
// that have an item for each player are written and read an item at a time.

// withoutLongLists hides them from the encoder.
type withoutLongLists struct {
	*game.Results
	Players  *struct{} `json:"players,omitempty"`
	Activity *struct{} `json:"activity,omitempty"`
}

func packScores(results *game.Results) ([]byte, error) {
	return packed.PackStream(resultsFormat, func(w io.Writer) error {
		rest, err := json.Marshal(withoutLongLists{Results: results})
		if err != nil {
			return err
		}
		out := bufio.NewWriter(w) // It keeps its first error for Flush.
		_, _ = out.WriteString("{")
		if err := writeList(out, "players", results.Players); err != nil {
			return err
		}
		if err := writeList(out, "activity", results.Activity); err != nil {
			return err
		}
		_, _ = out.Write(rest[1:])
		return out.Flush()
	})
}

// writeList writes a field and the comma after it. A nil list is left out.
func writeList[T any](out *bufio.Writer, name string, items []T) error {
	if items == nil {
		return nil
	}
	fmt.Fprintf(out, "%q:[", name)
	encoder := json.NewEncoder(out)
	for i := range items {
		if i > 0 {
			_, _ = out.WriteString(",")
		}
		if err := encoder.Encode(&items[i]); err != nil {
			return err
		}
	}
	_, err := out.WriteString("],")
	return err
}

// unpackScores calls trim, unless it is nil, with each player as they are read.
func unpackScores(data []byte, results *game.Results, trim func(*game.PlayerScore)) error {
	return packed.UnpackStream(resultsFormat, data, func(r io.Reader) error {
		in, rest := json.NewDecoder(r), map[string]json.RawMessage{}
		texts, unknowns := intern.Strings{}, intern.Maps{}
		_, err := in.Token()
		for err == nil && in.More() {
			var name json.Token
			switch name, err = in.Token(); name {
			case nil:
			case "players":
				results.Players, err = readList(in, func(p *game.PlayerScore) {
					if trim != nil {
						trim(p)
					}
					compact(p, texts)
					p.Unknown = unknowns.Of(p.Unknown)
				})
			case "activity":
				results.Activity, err = readList(in, func(a *game.Activity) { a.Unknown = unknowns.Of(a.Unknown) })
			default:
				var value json.RawMessage
				err = in.Decode(&value)
				rest[fmt.Sprint(name)] = value
			}
		}
		if err != nil {
			return err
		}
		text, _ := json.Marshal(rest) // Each value has just been read as JSON.
		return json.Unmarshal(text, results)
	})
}

// unpackMembers returns the scored players with only their ID and Guild. They come first, if there are any.
func unpackMembers(data []byte) (players []game.PlayerScore, _ error) {
	type member struct{ ID, Guild string }
	err := packed.UnpackStream(resultsFormat, data, func(r io.Reader) error {
		in := json.NewDecoder(r)
		if _, err := in.Token(); err != nil {
			return err
		}
		if name, err := in.Token(); name != "players" {
			return err
		}
		members, err := readList(in, func(*member) {})
		players = lists.Map(members, func(m member) game.PlayerScore { return game.PlayerScore{ID: m.ID, Guild: m.Guild} })
		return err
	})
	return players, err
}

// readList calls shrink with each item as it is read.
func readList[T any](in *json.Decoder, shrink func(*T)) ([]T, error) {
	if start, err := in.Token(); start == nil || err != nil {
		return nil, err
	}
	items := []T{}
	for in.More() {
		var item T
		if err := in.Decode(&item); err != nil {
			return nil, err
		}
		shrink(&item)
		items = append(items, item)
	}
	_, err := in.Token()
	return items, err
}
