package gcn

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
)

// A Model is a net's weights at one moment, without the free embeddings: all that scoring from
// stored embeddings needs. It is safe for concurrent use.
type Model struct {
	shape   Shape
	weights *weights
}

// Model returns a copy that further training leaves alone.
func (n *Net) Model() *Model {
	m := &Model{shape: n.config.Shape, weights: newWeights(n.config.Shape, 0, 0)}
	copy(m.weights.flat, n.pass.weights.flat)
	return m
}

// GuildEmbeddings returns a copy of the guilds' free embeddings, as a row-major matrix.
func (n *Net) GuildEmbeddings() []float32 { return slices.Clone(n.pass.weights.free[guild].Data) }

// Load takes the weights of a net of the same shape, with the free embeddings of its guilds. Those of the players, and of any later guilds, are 0.
func (n *Net) Load(m *Model, guilds []float32) error {
	w := n.pass.weights
	if m.shape != n.config.Shape || len(guilds) > len(w.free[guild].Data) {
		return errors.New("guildnet: the weights are of another net")
	}
	clear(w.flat[copy(w.flat, m.weights.flat):])
	copy(w.free[guild].Data, guilds)
	return nil
}

// Shape returns the widths of the model's layers.
func (m *Model) Shape() Shape { return m.shape }

// The stored form is magic, then little-endian 32-bit words: the version, the six widths of Shape,
// the weights in the order of Net.Tensors, and a CRC-32 of all that came before.
const (
	magic      = "GGNN"
	version    = 1
	word       = 4
	headerSize = len(magic) + 7*word
)

var errDamaged = errors.New("guildnet: the stored model is damaged")

// MarshalBinary returns the model's stored form.
func (m *Model) MarshalBinary() ([]byte, error) {
	data := make([]byte, 0, headerSize+word*len(m.weights.flat)+word)
	data = binary.LittleEndian.AppendUint32(append(data, magic...), version)
	for _, width := range m.shape.widths() {
		data = binary.LittleEndian.AppendUint32(data, uint32(*width))
	}
	for _, w := range m.weights.flat {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(w))
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// UnmarshalBinary reads what MarshalBinary wrote. After an error, m is as it was.
func (m *Model) UnmarshalBinary(data []byte) error {
	if len(data) < headerSize+word || !bytes.HasPrefix(data, []byte(magic)) {
		return errors.New("guildnet: the bytes are not a stored model")
	}
	checksummed, rest := data[:len(data)-word], data[len(magic):]
	next := func() uint32 {
		value := binary.LittleEndian.Uint32(rest)
		rest = rest[word:]
		return value
	}
	if got := next(); got != version {
		return fmt.Errorf("guildnet: the stored model has version %d, and this build reads version %d", got, version)
	}
	var shape Shape
	for _, width := range shape.widths() {
		*width = int(next())
	}
	if shape.validate() != nil || len(checksummed) != headerSize+word*shape.sharedSize() {
		return errDamaged
	}
	w := newWeights(shape, 0, 0)
	for i := range w.flat {
		w.flat[i] = math.Float32frombits(next())
	}
	if next() != crc32.ChecksumIEEE(checksummed) {
		return errDamaged
	}
	m.shape, m.weights = shape, w
	return nil
}
