package gamelog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"guildgraph/game"
)

// Report describes how one file was read.
type Report struct {
	File string `json:"file"`
	// Format is csv, tsv, jsonl, json, parquet, xlsx or sql.
	Format      string `json:"format"`
	Compression string `json:"compression,omitempty"`
	// Encoding is empty for UTF-8.
	Encoding string `json:"encoding,omitempty"`
	// Kind is the kind's name; empty for a file that has no columns.
	Kind string `json:"kind,omitempty"`
	// Preset names the preset that described the file, if one did.
	Preset string `json:"preset,omitempty"`
	// OtherKinds lists the further kinds that a preset found in the file.
	OtherKinds []string `json:"other_kinds,omitempty"`
	// Stored lists the kinds under which the rows are stored, without the portraits that came with them.
	Stored []game.Kind `json:"-"`
	// Columns maps each field to the column that gave it.
	Columns map[string]string `json:"columns,omitempty"`
	Ignored []string          `json:"ignored_columns,omitempty"`
	// DateOrder is set if the file has dates such as 05/03/2024.
	DateOrder string `json:"date_order,omitempty"`
	// Servers maps each server to its share of Rows.
	Servers map[string]int64 `json:"servers,omitempty"`
	// TransfersTo lists the servers whose only rows are transfers that another server logged.
	TransfersTo []string `json:"transfers_to,omitempty"`
	// Rows counts the file's rows that were accepted. A portrait's row is one, though
	// the log gets a game.Row for each of its cells.
	Rows int64 `json:"rows"`
	// From and To are the times of the first and last row, if any is dated.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	// Skipped counts totals, comments, and events that say nothing of membership.
	Skipped int64 `json:"skipped_rows"`
	// SkipReasons counts those rows by why they were skipped.
	SkipReasons map[string]int64 `json:"skip_reasons,omitempty"`
	// Bad counts the rejected rows, and BadRows holds the first few, with their text cut short.
	Bad     int64    `json:"bad_rows"`
	BadRows []BadRow `json:"first_bad_rows,omitempty"`
	// Notes are sentences on choices that the user may want to overrule.
	Notes []string `json:"notes,omitempty"`
}

// BadRow is a row that was rejected.
type BadRow struct {
	File string `json:"file"`
	// Line counts from 1. In Parquet it is the row's number.
	Line  int64  `json:"line"`
	Cause string `json:"cause"`
	// Text is the row as written.
	Text string `json:"text"`
}

func (b BadRow) String() string { return fmt.Sprintf("%s:%d: %s", b.File, b.Line, b.Cause) }

const (
	maxBadRowsShown = 10
	maxTextShown    = 300
	maxNotes        = 10
	maxSkipReasons  = 20
	maxQuoted       = 60
)

func (r *Report) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); len(r.Notes) < maxNotes && !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

func (r *Report) skip(reason string) {
	if r.SkipReasons == nil {
		r.SkipReasons = map[string]int64{}
	}
	if r.SkipReasons[reason] == 0 && len(r.SkipReasons) >= maxSkipReasons {
		reason = "others"
	}
	r.Skipped++
	r.SkipReasons[reason]++
}

// DescribeSkipped lists the commonest reasons for skipping rows, with their counts.
func (r *Report) DescribeSkipped() string {
	const shown = 5
	reasons := slices.SortedFunc(maps.Keys(r.SkipReasons), func(a, b string) int {
		return cmp.Or(cmp.Compare(r.SkipReasons[b], r.SkipReasons[a]), cmp.Compare(a, b))
	})
	var parts []string
	for _, reason := range reasons[:min(len(reasons), shown)] {
		parts = append(parts, fmt.Sprintf("%s (%d)", reason, r.SkipReasons[reason]))
	}
	if len(reasons) > shown {
		parts = append(parts, "and more")
	}
	return strings.Join(parts, ", ")
}

// whyEmpty explains a file that gave no rows.
func (r *Report) whyEmpty() string {
	switch {
	case r.Skipped > 0 && r.Kind != "":
		return fmt.Sprintf("%s was read as %s, and every row was skipped: %s", r.File, r.Kind, r.DescribeSkipped())
	case r.Preset != "" && r.Kind == "":
		return fmt.Sprintf("%s is a table that the preset %s does not use", r.File, r.Preset)
	case r.Rows > 0:
		return r.File + " has only empty lists"
	case r.Kind != "":
		return r.File + " has only a header"
	}
	return r.File + " is empty"
}

// quoteASCII is quote with every other character escaped, so that invisible differences show.
func quoteASCII(text string) string { return fmt.Sprintf("%+.*q", maxQuoted, text) }

// quote shortens a file's text and escapes its control characters, for a message.
func quote[T string | []byte](text T) string {
	if len(text) > maxQuoted {
		return fmt.Sprintf("%.*q...", maxQuoted, text)
	}
	return fmt.Sprintf("%q", text)
}
