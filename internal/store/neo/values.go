package neo

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// AsNumber accepts an integer or a finite float.
func AsNumber(value any) (float64, bool) {
	switch v := value.(type) {
	case float64:
		return v, !math.IsNaN(v) && !math.IsInf(v, 0)
	case int64:
		return float64(v), true
	}
	return 0, false
}

// CellText writes any property's value as the text of a portrait's cell.
func CellText(value any) string {
	switch v := value.(type) {
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []any:
		return strings.Join(lists.Map(v, CellText), game.ListSeparator)
	}
	return As[string](value)
}

// The driver's types that other packages meet.
type (
	// Record is one row of an answer.
	Record = neo4j.Record
	// DateValue is Cypher's date.
	DateValue = neo4j.Date
	// LocalDateTime is Cypher's datetime without a zone.
	LocalDateTime = neo4j.LocalDateTime
)

// Whether a transaction may write.
const (
	Read  = neo4j.AccessModeRead
	Write = neo4j.AccessModeWrite
)

// OffsetZero is Cypher's Z. The driver sends time.UTC as a named zone, and that
// does not equal datetime('...Z') even for the same instant.
var OffsetZero = time.FixedZone("Offset", 0)

// Datetime returns t as a parameter; null if it is zero.
func Datetime(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.In(OffsetZero)
}

// Instant returns t as a parameter; null if it stands for no time.
func Instant(t game.Time) any {
	if t == 0 || t == game.Undated || t == game.Never {
		return nil
	}
	return Datetime(t.UTC())
}

// Date returns a day as a parameter.
func Date(d game.Day) neo4j.Date { return neo4j.Date(d.Date()) }

// OrNull returns a text as a parameter; null if it is empty.
func OrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Minutes rounds to whole seconds, which drops the noise of 32-bit floats.
func Minutes(m float32) float64 { return math.Round(float64(m)*60) / 60 }

// As returns the zero T for a value of any other type. It is for properties that another
// program may have written, where a wrong type is reported elsewhere or is harmless.
func As[T any](value any) T {
	t, _ := value.(T)
	return t
}

// AsTime takes a date as midnight UTC, since a graph that another program wrote may have one for a time.
func AsTime(value any) time.Time {
	if d, ok := value.(neo4j.Date); ok {
		return AsDay(d).Date()
	}
	return As[time.Time](value).UTC()
}

// AsDay is As for a date.
func AsDay(value any) game.Day {
	if d, ok := value.(neo4j.Date); ok {
		return game.DayOf(d.Time())
	}
	return 0
}

// ListOrNull is OrNull for a list.
func ListOrNull(texts []string) any {
	if len(texts) == 0 {
		return nil
	}
	return texts
}
