package gamelog

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/ingest/timestamp"
)

// nameDateColumn is how reports name the date in a file's name.
const nameDateColumn = "(file name)"

// pathValue is a column that the file's path gives to every row, as the folder server=eu1 does.
type pathValue struct {
	name  string
	value []byte
}

// partitionsOf returns the name=value folders of a path, innermost first.
func partitionsOf(path string) []pathValue {
	var found []pathValue
	byName := map[string]string{}
	folders := strings.Split(filepath.ToSlash(path), "/")
	for _, folder := range slices.Backward(folders[:len(folders)-1]) {
		name, value, ok := strings.Cut(folder, "=")
		if !ok || name == "" {
			continue
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		found = append(found, pathValue{name, []byte(value)})
		byName[lower(name)] = value
	}
	if y, m, d := byName["year"], byName["month"], byName["day"]; y != "" && m != "" && d != "" {
		found = slices.Insert(found, 0, pathValue{"date", []byte(y + "-" + m + "-" + d)})
	}
	return found
}

const (
	isoDate = `((?:19|20)\d\d)[-_./]?([01]\d)[-_./]?([0-3]\d)`
	// clockAfterDate leaves out 0001, which is the number of a shard.
	clockAfterDate = `(?:[T_ .-]{0,2}([0-2]\d)[-_.:h]?([0-5]\d)[-_.:m]?([0-5]\d)|[T_ .-]{0,2}([0-2]\d)[-_.:h]([0-5]\d)|[T_ .-]?(0[1-9]|[12]\d)([0-5]\d))?(Z?)`
)

var (
	digitRun     = regexp.MustCompile(`\d+`)
	dashedDate   = regexp.MustCompile(`20\d\d[-_.][01]\d[-_.][0-3]\d`)
	dateInName   = regexp.MustCompile(`^` + isoDate + clockAfterDate + `(?:[^0-9]|$)`)
	otherInName  = regexp.MustCompile(`^(\d\d?[-_.]\d\d?[-_.](?:19|20)\d\d|1[2-9]\d{8}(?:\d{3})?)(?:[^0-9a-zA-Z]|$)`)
	datedFolders = regexp.MustCompile(`(?:^|/)(` + isoDate + `[0-9TZ_ .:-]*)(?:/[^/]+)?/[^/]*$`)
)

// dateInPath returns the time in a file's name, or else that of a folder just
// above it whose name is a date. A name with two dates covers a range, and has none.
func dateInPath(path string) string {
	path = filepath.ToSlash(path)
	dates := datesIn(path[strings.LastIndexByte(path, '/')+1:])
	if folder := datedFolders.FindStringSubmatch(path); folder != nil && len(dates) == 0 {
		dates = datesIn(folder[1])
	}
	if len(dates) != 1 {
		return ""
	}
	return dates[0]
}

func datesIn(name string) (dates []string) {
	if dashed := dashedDate.FindAllString(name, -1); len(dashed) > 1 {
		return dashed // The loop below would read the second date as a time of day.
	}
	next := 0
	for _, run := range digitRun.FindAllStringIndex(name, -1) {
		if run[0] < next {
			continue
		}
		if m := dateInName.FindStringSubmatch(name[run[0]:]); m != nil {
			text := strings.Join(m[1:4], "-")
			if clock := slices.DeleteFunc(m[4:11], func(part string) bool { return part == "" }); len(clock) > 0 {
				text += " " + strings.Join(clock, ":") + m[11]
			}
			dates, next = append(dates, text), run[0]+len(m[0])
		} else if m := otherInName.FindStringSubmatch(name[run[0]:]); m != nil {
			dates, next = append(dates, strings.ReplaceAll(m[1], "_", "-")), run[0]+len(m[0])
		}
	}
	return dates
}

// pathInfo is what a file's path, or the caller, says about all of its rows.
type pathInfo struct {
	// values holds the partitions and then, if there is one, the date.
	values []pathValue
	// day is that date in the file's time zone, and hasClock is set if it has a time of day.
	day      string
	hasClock bool
}

func readPath(input Input, opts *Options) pathInfo {
	p := pathInfo{values: partitionsOf(input.Name)}
	text := dateInPath(input.Name)
	parser := opts.timeParser()
	if parser.Order == "" && timestamp.Dotted([]byte(text)) {
		parser.Order = timestamp.DayFirst
	}
	t, err := parser.Parse([]byte(text))
	if !input.Time.IsZero() {
		t, err = game.TimeOf(input.Time), nil
	}
	if err == nil && t >= earliest && t <= opts.latestTime() {
		p.values = append(p.values, pathValue{nameDateColumn, []byte(t.String())})
		p.day = t.UTC().In(opts.TimeZone).Format(time.DateOnly)
		p.hasClock = strings.Contains(text, ":") || !strings.ContainsAny(text, "-.") || !input.Time.IsZero()
	}
	return p
}
