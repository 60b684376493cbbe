package neo

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// appendRecord writes a JSON object whose fields are in the order of the columns.
func appendRecord(out []byte, record *neo4j.Record) ([]byte, error) {
	separator := byte('{')
	for i, column := range record.Keys {
		key, _ := json.Marshal(column) // A string always encodes.
		value, err := json.Marshal(logValue(record.Values[i]))
		if err != nil {
			return nil, game.Errorf(game.ErrInvalid, "column %q: %w", column, err)
		}
		out = append(append(append(append(out, separator), key...), ':'), value...)
		separator = ','
	}
	return append(out, '}'), nil
}

// logValue turns one of the driver's values into one that the log reader takes.
func logValue(value any) any {
	switch v := value.(type) {
	case neo4j.Entity:
		return logValue(v.GetProperties())
	case []any:
		return lists.Map(v, logValue)
	case map[string]any:
		for key, field := range v {
			v[key] = logValue(field)
		}
		return v
	case neo4j.Duration:
		const secondsPerMonth = 2_629_746 // Neo4j's own average.
		return float64(v.Months*secondsPerMonth+v.Days*86_400+v.Seconds) + float64(v.Nanos)/1e9
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	}
	return plainValue(value)
}

const localTimeLayout = "2006-01-02T15:04:05.999999999"

// cursorColumn writes a cursor's values as TYPE:VALUE, which is how a position stores them.
type cursorColumn struct{ kind string }

func (c *cursorColumn) text(value any) ([]byte, error) {
	var kind, text string
	switch v := value.(type) {
	case nil:
		return nil, nil
	case int64, float64:
		kind, text = "number", fmt.Sprint(v)
	case neo4j.Date:
		kind, text = "date", v.String()
	case neo4j.LocalDateTime:
		kind, text = "localdatetime", v.Time().Format(localTimeLayout)
	case time.Time:
		kind, text = "datetime", v.UTC().Format(time.RFC3339Nano)
	default:
		return nil, errors.New("must be a number, a date or a datetime")
	}
	// Cypher cannot compare values of two types, so the next sync would miss some rows.
	if c.kind != "" && c.kind != kind {
		return nil, fmt.Errorf("holds both a %s and a %s", c.kind, kind)
	}
	c.kind = kind
	return []byte(kind + ":" + text), nil
}

// parseCursor returns a stored value as a parameter, or nil for none.
func parseCursor(stored string) (any, error) {
	switch kind, text, _ := strings.Cut(stored, ":"); kind {
	case "number":
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n, nil
		}
		return strconv.ParseFloat(text, 64)
	case "date":
		day, err := game.ParseDay(text)
		return Date(day), err
	case "localdatetime":
		t, err := time.Parse(localTimeLayout, text)
		return neo4j.LocalDateTime(t), err
	case "datetime":
		// Cypher orders one instant by its zone, so an exact bound would leave out some of its rows.
		t, err := time.Parse(time.RFC3339Nano, text)
		return Datetime(t.Add(-time.Nanosecond)), err
	}
	return nil, nil
}
