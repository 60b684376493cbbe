package cypher

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// Query is one of the analysts' saved queries. Its file opens with comments: a
// summary, any details, and a line for each parameter but $server.
type Query struct {
	Name       string      `json:"name"`
	Summary    string      `json:"summary"`
	Details    string      `json:"details"`
	Parameters []Parameter `json:"parameters"`
	Cypher     string      `json:"cypher"`
}

// Parameter is declared as "// $name (type = default): Description".
type Parameter struct {
	Name string `json:"name"`
	// Type is guild, player, date, integer, number, boolean, stages, or list for texts between commas.
	Type string `json:"type"`
	// Default is "null" for a filter that may be left out. It is empty where the server
	// decides: its largest guild, the player to look after first, the last day of its logs.
	Default     string `json:"default"`
	Description string `json:"description"`
}

var declaration = regexp.MustCompile(`^\$(\w+) \((\w+)(?: = (.+?))?\): (.+)$`)

// Queries returns the saved queries, by name.
func Queries() []Query {
	names, _ := fs.Glob(files, "queries/*.cypher") // Only a bad pattern fails.
	queries := make([]Query, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name)
		queries[i] = parseQuery(strings.TrimSuffix(path.Base(name), ".cypher"), string(text))
	}
	return queries
}

func parseQuery(name, text string) Query {
	q := Query{Name: name, Cypher: text, Parameters: []Parameter{}}
	for line := range strings.Lines(text) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// ")
		if !ok {
			break
		}
		switch m := declaration.FindStringSubmatch(comment); {
		case m != nil:
			q.Parameters = append(q.Parameters, Parameter{Name: m[1], Type: m[2], Default: m[3], Description: m[4]})
		case q.Summary == "":
			q.Summary = comment
		default:
			q.Details = strings.TrimSpace(q.Details + " " + comment)
		}
	}
	return q
}
