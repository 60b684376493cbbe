package query

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/neo"
)

// Typed gives typed Cypher its parameters, with $server among them.
//
// A value is a number, a list or the like if it is written as JSON, a date or a
// datetime if it is written as one, and otherwise text. Ids are text in the
// graph and often digits, so a value that serves as an id stays text.
func Typed(server, statement string, given map[string]string) neo.Query {
	q := neo.Query{Cypher: statement, Parameters: neo.Params{"server": server}}
	for name, text := range given {
		q.Parameters[name] = inferType(text, servesAsID(statement, name))
	}
	return q
}

var idName = regexp.MustCompile(`^(\w+_)?(id|player|guild|server|run)s?$`)

// servesAsID judges by a parameter's name, and by the property that it is compared with.
func servesAsID(statement, name string) bool {
	const property, comparison = `(id|guild|server|run|name)`, `\s*(:|=|<>|<=?|>=?|IN|CONTAINS|(STARTS|ENDS)\s+WITH)\s*`
	parameter := `\$` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\b`
	use := regexp.MustCompile(`(?i)\b` + property + comparison + parameter + `|` + parameter + comparison + `\w+\.(` + property + `|recommended)\b`)
	return idName.MatchString(name) && !strings.HasPrefix(name, "min_") && !strings.HasPrefix(name, "max_") || use.MatchString(statement)
}

func inferType(text string, isID bool) any {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if json.Valid([]byte(text)) && decoder.Decode(&value) == nil && (!isID || strings.ContainsAny(text[:1], `["`) || text == "null") {
		return fromJSON(value, isID)
	}
	if isID {
		return text
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return neo.Date(game.DayOf(day))
	}
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return neo.Datetime(t)
	}
	return text
}

func fromJSON(value any, isID bool) any {
	switch v := value.(type) {
	case []any:
		return lists.Map(v, func(item any) any { return fromJSON(item, isID) })
	case map[string]any:
		for key, field := range v {
			v[key] = fromJSON(field, idName.MatchString(key))
		}
	case json.Number:
		if n, err := v.Int64(); err == nil && !isID {
			return n
		}
		// Digits that overflow an integer are an id, and a float would lose some.
		if x, err := v.Float64(); err == nil && !isID && strings.ContainsAny(v.String(), ".eE") {
			return x
		}
		return v.String()
	}
	return value
}
