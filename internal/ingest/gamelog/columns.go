package gamelog

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"guildgraph/internal/ingest/records"
)

// absent is the index of a column that the file does not have.
const absent = -1

// column is a column of a file, or a value that the file's path gives to all its rows.
type column struct {
	name string
	// keys are the normalized names by which the column is looked up, from the
	// whole path of a nested field to its last part.
	keys []string
	// fromPath is set for a value from the path. The file's own columns are preferred to it.
	fromPath bool
	list     bool
}

func columnsOf(names []string) []column {
	columns := make([]column, len(names))
	for i, name := range names {
		columns[i] = column{name: name, keys: lookupKeys(name), list: strings.Contains(name, records.ListMark)}
	}
	return columns
}

func lookupKeys(name string) []string {
	name = norm.NFKC.String(name)
	if i := strings.IndexByte(name, '('); i > 0 {
		return append([]string{normalize(name)}, lookupKeys(name[:i])...) // Time (UTC)
	}
	var keys []string
	for rest, more := name, true; more; {
		key := normalize(rest)
		if before, after, isList := strings.Cut(rest, records.ListMark); isList {
			keys = append(keys, normalize(before)+records.ListMark+normalize(after))
			if key == "members" || key == "players" {
				return keys
			}
		}
		// The id or name of some nested object is not the row's own.
		if rest == name || key != "id" && key != "name" && key != "type" {
			keys = append(keys, key)
		}
		_, rest, more = strings.Cut(rest, ".")
	}
	return keys
}

// normalize keeps only letters and digits, in lower case.
func normalize(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// columnNamed prefers an exact match to one that ignores case and punctuation.
func columnNamed(columns []column, name string) int {
	if i := slices.IndexFunc(columns, func(c column) bool { return c.name == name }); i >= 0 {
		return i
	}
	key := normalize(name)
	return slices.IndexFunc(columns, func(c column) bool { return key != "" && normalize(c.name) == key })
}

// columnsNamed resolves a list such as user_id|user_pseudo_id to those of its columns that exist.
func columnsNamed(columns []column, names string) (found []int) {
	if i := slices.IndexFunc(columns, func(c column) bool { return c.name == names }); i >= 0 {
		return []int{i}
	}
	for name := range strings.SplitSeq(names, "|") {
		if i := columnNamed(columns, name); i != absent && !slices.Contains(found, i) {
			found = append(found, i)
		}
	}
	return found
}

// snakeCase turns "Gear Score", GearScore and GEAR_SCORE into gear_score.
func snakeCase(name string) string {
	const maxRunes = 100
	var out []rune
	previous := ' '
	for _, r := range norm.NFKC.String(name) {
		inWord := unicode.In(r, unicode.L, unicode.N, unicode.M)
		boundary := !unicode.In(previous, unicode.L, unicode.N, unicode.M) || unicode.IsLower(previous) && unicode.IsUpper(r)
		if inWord && boundary && len(out) > 0 {
			out = append(out, '_')
		}
		if inWord {
			out = append(out, unicode.ToLower(r))
		}
		previous = r
	}
	return string(out[:min(len(out), maxRunes)])
}

// hasEnding reports whether text ends with one of the words in endings.
func hasEnding(text, endings string) bool {
	return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(text, ending) })
}
