package gamelog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/ingest/preset"
	"guildgraph/internal/ingest/records"
	"guildgraph/internal/ingest/timestamp"
)

// Options say what cannot be detected from a file. The zero value suits a
// file with a usual header. Errors name them by the flags in these comments.
type Options struct {
	// Server (--server) takes the rows that name none. Empty means "default".
	Server string
	// Kind (--kind) is a kind's name. Empty detects it from each file.
	Kind string
	// Columns (--column) maps a field to the column that holds it. See ParseColumns.
	Columns map[string]string
	// Values (--value) maps a field, then a cell in any letter case, to what the
	// cell stands for. See ParseValues.
	Values map[string]map[string]string
	// Where (--where) keeps only the rows that meet every condition. See ParseWhere.
	Where []Condition
	// GroupType (--group-type) keeps only the rows about groups of this type.
	GroupType string
	// Preset (--preset) describes the files. Nil recognises those of the built-in presets.
	Preset *preset.Preset
	// Sheet (--sheet) is the sheet to read in a workbook. Empty finds the one that holds a log.
	Sheet string
	// Header (--header) names the columns of delimited files that have no header.
	Header []string
	// DateOrder (--date-order) is dmy, mdy or ymd. Empty detects it from each file.
	DateOrder string
	// DecimalMark (--decimal-mark) is "." or ",". Empty detects it from each file.
	DecimalMark string
	// Encoding (--encoding) is that of text with no byte-order mark.  Empty is UTF-8.
	Encoding string
	// TimeZone (--time-zone) is that of times that state none. Nil means UTC.
	TimeZone *time.Location
	// Strict (--strict) makes a file with any bad row an error.
	Strict bool
	// Partial allows a column that the options name to be in no file.
	Partial bool
	// TrustHeader skips the checks that a file's rows suit the kind that its header suggests, and raises no DoubtError about them.
	TrustHeader bool
	// Limits are DefaultLimits where zero.
	Limits Limits
	// Now decides which times are in the future. Zero means the current time.
	Now time.Time
	// OnBadRow, if set, is called for every bad row. Its error stops the reading.
	OnBadRow func(BadRow) error
}

// Limits bound the time and memory that a hostile or mistaken file can take.
type Limits struct {
	// LineBytes bounds one row of a text file.
	LineBytes int `json:"line_bytes"`
	// FieldBytes bounds a cell that is kept. A longer one makes a bad row.
	FieldBytes int `json:"field_bytes"`
	// FileBytes bounds a file, once decompressed.
	FileBytes int64 `json:"file_bytes"`
	// Rows bounds what one Reader holds, at 40 bytes a row.
	Rows int64 `json:"rows"`
}

// DefaultLimits returns limits that no ordinary log meets.
func DefaultLimits() Limits {
	return Limits{LineBytes: 1 << 20, FieldBytes: 4096, FileBytes: 16 << 30, Rows: 100_000_000}
}

const defaultServer = "default"

// Special texts in Options.Values.
const (
	// AnyValue stands for every cell with no meaning otherwise, and for a missing column.
	AnyValue = "*"
	// SkipValue, as a meaning, leaves the row out.
	SkipValue = "skip"
)

// ParseColumns reads --column texts such as guild=params.alliance_id.
func ParseColumns(texts []string) (map[string]string, error) {
	columns := map[string]string{}
	for _, text := range texts {
		field, column, _ := strings.Cut(text, "=")
		field, column = lower(field), strings.TrimSpace(column)
		if column == "" {
			return nil, fmt.Errorf("--column %q must be FIELD=COLUMN, such as guild=params.alliance_id", text)
		}
		if err := checkField("--column", field); err != nil {
			return nil, err
		}
		if earlier, ok := columns[field]; ok && earlier != column {
			return nil, fmt.Errorf("--column gives %s both %q and %q", field, earlier, column)
		}
		columns[field] = column
	}
	return columns, nil
}

// ParseValues reads --value texts such as event:alliance_left=leave. The meaning
// may be empty (guild:0=) or SkipValue, and the cell may be AnyValue.
func ParseValues(texts []string) (map[string]map[string]string, error) {
	values := map[string]map[string]string{}
	for _, text := range texts {
		field, rest, _ := strings.Cut(text, ":")
		i := strings.LastIndexByte(rest, '=')
		if i < 0 {
			return nil, fmt.Errorf("--value %q must be FIELD:CELL=MEANING, such as event:alliance_left=leave", text)
		}
		if field = lower(field); values[field] == nil {
			values[field] = map[string]string{}
		}
		values[field][strings.TrimSpace(rest[:i])] = strings.TrimSpace(rest[i+1:])
	}
	return values, checkValues(values)
}

// ParseHeader reads a --header text such as time,player,,guild,zone. A column
// with no name is ignored. An empty text gives no header.
func ParseHeader(text string) ([]string, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	names := strings.Split(text, ",")
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	if len(names) < 2 {
		return nil, fmt.Errorf("--header %q must name the columns with commas between, such as time,player,guild,zone", text)
	}
	return names, nil
}

func lower(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func checkField(flag, name string) error {
	if !slices.Contains(fieldNames[:], name) {
		return fmt.Errorf("%s: %q is not a field; the fields are %s", flag, name, strings.Join(fieldNames[:], ", "))
	}
	return nil
}

func checkValues(values map[string]map[string]string) error {
	for _, field := range slices.Sorted(maps.Keys(values)) {
		if err := checkField("--value", field); err != nil {
			return err
		}
	}
	for _, meaning := range values[fieldNames[fEvent]] {
		if word := normalize(meaning); guildEvents[word] == "" && friendEvents[word] == "" && meaning != SkipValue {
			return fmt.Errorf("--value: %q is not an event; give join, leave, kick, disband, remove, player_rename, guild_rename, merge, transfer, add or skip", meaning)
		}
	}
	return nil
}

func (o Options) check() error {
	if _, err := StoredKind(o.Kind); err != nil && o.Kind != "" {
		return fmt.Errorf("--kind: %w", err)
	}
	if !slices.Contains([]timestamp.Order{"", timestamp.DayFirst, timestamp.MonthFirst, timestamp.YearFirst}, timestamp.Order(o.DateOrder)) {
		return fmt.Errorf("--date-order must be dmy, mdy or ymd, not %q", o.DateOrder)
	}
	if !slices.Contains([]string{"", ".", ","}, o.DecimalMark) {
		return fmt.Errorf("--decimal-mark must be a point or a comma, not %q", o.DecimalMark)
	}
	if l := o.Limits; min(int64(l.LineBytes), int64(l.FieldBytes), l.FileBytes, l.Rows) < 0 {
		return fmt.Errorf("a limit cannot be negative: %+v", l)
	}
	for _, field := range slices.Sorted(maps.Keys(o.Columns)) {
		if err := checkField("--column", field); err != nil {
			return err
		}
	}
	if o.Preset != nil {
		if err := checkPreset(o.Preset); err != nil {
			return err
		}
	}
	return cmp.Or(checkValues(o.Values), records.CheckEncoding(o.Encoding))
}

func (o Options) withDefaults() Options {
	o = o.withPresetSettings()
	d := DefaultLimits()
	o.Limits = Limits{
		LineBytes: cmp.Or(o.Limits.LineBytes, d.LineBytes), FieldBytes: cmp.Or(o.Limits.FieldBytes, d.FieldBytes),
		FileBytes: cmp.Or(o.Limits.FileBytes, d.FileBytes), Rows: cmp.Or(o.Limits.Rows, d.Rows),
	}
	o.Server, o.TimeZone = cmp.Or(o.Server, defaultServer), cmp.Or(o.TimeZone, time.UTC)
	o.Kind, o.DateOrder = lower(o.Kind), lower(o.DateOrder)
	if len(o.Header) == 0 {
		o.Header = nil
	}
	return o
}

func (o *Options) timeParser() timestamp.Parser {
	return timestamp.Parser{Zone: o.TimeZone, Order: timestamp.Order(o.DateOrder)}
}

// latestTime is the last time that a row may have.
func (o *Options) latestTime() game.Time { return game.TimeOf(cmp.Or(o.Now, time.Now())) + maxFuture }
