// Package backupfile reads and writes the file that `db backup` makes.
//
// Format 1 is zstd over JSON Lines: a Header, then one Node a line, then a line
// {"end": N} that counts them. Each property is an object with one key that
// names its type: text, int, float, bool, time, date, bytes or list.
package backupfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
)

const (
	magic  = "guildgraph backup"
	format = 1
)

// Header opens a backup.
type Header struct {
	Magic  string `json:"magic"`
	Format int    `json:"format"`
	// Schema is the version of the database that it was taken from.
	Schema  int       `json:"schema"`
	At      time.Time `json:"at"`
	Servers []string  `json:"servers"`
}

// Node is a node of the graph. Its values are string, int64, float64, bool,
// time.Time, game.Day, []byte, or []any of those.
type Node struct {
	Label      string
	Properties map[string]any
}

type line struct {
	Label      string           `json:"label,omitempty"`
	Properties map[string]value `json:"properties,omitempty"`
	End        *int             `json:"end,omitempty"`
}

// Writer streams a backup.
type Writer struct {
	zstd  *zstd.Encoder
	json  *json.Encoder
	nodes int
}

// NewWriter starts a backup.
func NewWriter(w io.Writer, header Header) (*Writer, error) {
	z, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return nil, err
	}
	header.Magic, header.Format = magic, format
	out := &Writer{zstd: z, json: json.NewEncoder(z)}
	return out, out.json.Encode(header)
}

// Write adds a node.
func (w *Writer) Write(node Node) (err error) {
	l := line{Label: node.Label, Properties: map[string]value{}}
	for name, property := range node.Properties {
		if l.Properties[name], err = valueOf(property); err != nil {
			return fmt.Errorf("%s.%s: %w", node.Label, name, err)
		}
	}
	w.nodes++
	return w.json.Encode(l)
}

// Close ends the backup, which is not whole without it.
func (w *Writer) Close() error {
	return errors.Join(w.json.Encode(line{End: &w.nodes}), w.zstd.Close())
}

// Read gives each node of a backup to visit. It fails if the file is not whole,
// but only on reaching the fault: check a file first, with a visit that does nothing.
func Read(r io.Reader, visit func(Node) error) (Header, error) {
	z, err := zstd.NewReader(r)
	if err != nil {
		return Header{}, err
	}
	defer z.Close()
	in := json.NewDecoder(z)
	var header Header
	if err := in.Decode(&header); err != nil || header.Magic != magic {
		return header, errors.New("it is not a backup that `guildgraph db backup` made, or its start is damaged")
	}
	if header.Format != format {
		return header, fmt.Errorf("it is in format %d, and this guildgraph reads format %d; upgrade guildgraph", header.Format, format)
	}
	for nodes := 0; ; nodes++ {
		var l line
		if err := in.Decode(&l); err != nil {
			return header, fmt.Errorf("it is damaged or cut short after %d nodes: %w", nodes, err)
		}
		if l.End != nil {
			// Reading to the end is what checks zstd's checksum.
			if _, err := in.Token(); !errors.Is(err, io.EOF) || *l.End != nodes {
				return header, errors.New("it is damaged: its checksum or its count of nodes is wrong")
			}
			return header, nil
		}
		node := Node{Label: l.Label, Properties: map[string]any{}}
		for name, v := range l.Properties {
			node.Properties[name] = v.plain()
		}
		if err := visit(node); err != nil {
			return header, err
		}
	}
}
