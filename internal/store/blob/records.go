package blob

import (
	"encoding/json"
	"fmt"

	"guildgraph/internal/packed"
	"guildgraph/internal/store/neo"
)

// A record is a small blob that holds one value as JSON, in this format.
const recordFormat = 1

// EncodeRecord returns a value as a record.
func EncodeRecord(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	return packed.Pack(recordFormat, text), err
}

// DecodeRecord reverses EncodeRecord. The name is for its error.
func DecodeRecord[T any](name string, data []byte) (value T, err error) {
	text, err := packed.Unpack(recordFormat, data)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		return value, fmt.Errorf("cannot read the stored record %q: %w", name, err)
	}
	return value, nil
}

// RecordsUnder returns the records whose names start with prefix, by name.
func RecordsUnder[T any](t neo.Tx, prefix string) (map[string]T, error) {
	names, err := NamesIn(t, prefix)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	found, err := GetIn(t, names...)
	if err != nil {
		return nil, err
	}
	records := make(map[string]T, len(found))
	for name, data := range found {
		if records[name], err = DecodeRecord[T](name, data); err != nil {
			return nil, err
		}
	}
	return records, nil
}
