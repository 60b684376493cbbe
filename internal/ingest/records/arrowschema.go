package records

import (
	"encoding/base64"
	"encoding/binary"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
)

// Parquet has no type for durations. Arrow writes them as plain integers, and
// keeps their unit in its own schema, a FlatBuffers message in the metadata.
// These numbers come from Arrow's Message.fbs and Schema.fbs. A table's nth
// field has the slot 4 + 2n.
const (
	arrowMessageHeader = 4 + 2*2
	arrowSchemaFields  = 4 + 2*1
	arrowFieldName     = 4 + 2*0
	arrowFieldTypeTag  = 4 + 2*2
	arrowFieldType     = 4 + 2*3
	arrowFieldChildren = 4 + 2*5
	arrowDurationUnit  = 4 + 2*0

	arrowStructTag   = 13
	arrowDurationTag = 18
)

var arrowUnits = []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}

// arrowDurations returns the unit of each column that Arrow wrote as a duration.
// It panics on a damaged schema, as the Parquet library does on a damaged page.
func arrowDurations(file *parquet.File) map[string]time.Duration {
	encoded, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) < 8 {
		return nil
	}
	if binary.LittleEndian.Uint32(message) == 0xffffffff {
		message = message[4:] // The continuation marker, which older writers leave out.
	}
	message = message[4:] // The message's length.
	root := flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}
	durations, budget := map[string]time.Duration{}, MaxFields
	var walk func(parent flatbuffers.Table, listSlot flatbuffers.VOffsetT, prefix string)
	walk = func(parent flatbuffers.Table, listSlot flatbuffers.VOffsetT, prefix string) {
		list := flatbuffers.UOffsetT(parent.Offset(listSlot))
		for i := 0; list != 0 && i < parent.VectorLen(list) && budget > 0; i++ {
			budget--
			field := flatbuffers.Table{Bytes: message, Pos: parent.Indirect(parent.Vector(list) + flatbuffers.UOffsetT(4*i))}
			name := flatbuffers.UOffsetT(field.Offset(arrowFieldName))
			if name == 0 {
				continue
			}
			path := prefix + field.String(field.Pos+name)
			switch field.GetByteSlot(arrowFieldTypeTag, 0) {
			case arrowStructTag:
				walk(field, arrowFieldChildren, path+".")
			case arrowDurationTag:
				const defaultUnit = 1
				duration := unionAt(field, arrowFieldType)
				durations[path] = arrowUnits[duration.GetInt16Slot(arrowDurationUnit, defaultUnit)]
			}
		}
	}
	walk(unionAt(root, arrowMessageHeader), arrowSchemaFields, "")
	return durations
}

func unionAt(parent flatbuffers.Table, slot flatbuffers.VOffsetT) (child flatbuffers.Table) {
	parent.Union(&child, flatbuffers.UOffsetT(parent.Offset(slot)))
	return child
}
