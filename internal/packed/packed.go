// Package packed is the envelope of the bytes that guildgraph keeps in the
// graph: one byte of format version, then a checksummed zstd frame.
package packed

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// The constructors fail only on a bad option, and these are constants.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithZeroFrames(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<32))
		return d
	})
)

// Pack compresses body behind its format's version.
func Pack(format byte, body []byte) []byte {
	return encoder().EncodeAll(body, []byte{format})
}

// Unpack reverses Pack, and refuses any other version.
func Unpack(format byte, data []byte) ([]byte, error) {
	switch {
	case len(data) < 2:
		return nil, errors.New("its bytes are missing")
	case data[0] != format:
		return nil, fmt.Errorf("it is in format %d, and this guildgraph reads format %d; upgrade guildgraph", data[0], format)
	}
	body, err := decoder().DecodeAll(data[1:], nil)
	if err != nil {
		return nil, fmt.Errorf("its bytes are damaged: %w", err)
	}
	return body, nil
}

// Marshal packs a value as gob, so the names of its fields are part of the format.
func Marshal(format byte, value any) ([]byte, error) {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(value); err != nil {
		return nil, err
	}
	return Pack(format, body.Bytes()), nil
}

// Unmarshal reverses Marshal.
func Unmarshal(format byte, data []byte, value any) error {
	body, err := Unpack(format, data)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(body)).Decode(value)
}
