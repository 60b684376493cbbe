package config

import (
	"cmp"
	"slices"
	"strings"
)

// Source says how to read logs whose header is not enough. Each field is
// written as the sync flag of the same name is.
type Source struct {
	// Paths are read when sync is given none.
	Paths []string `json:"paths"`
	// Preset is the name of a built-in preset, or the name or path of the user's own.
	Preset      string   `json:"preset"`
	Kind        string   `json:"kind"`
	Columns     []string `json:"columns"`
	Values      []string `json:"values"`
	Header      string   `json:"header"`
	DateOrder   string   `json:"date_order" yaml:"date_order"`
	DecimalMark string   `json:"decimal_mark" yaml:"decimal_mark"`
	Encoding    string   `json:"encoding"`
	TimeZone    string   `json:"time_zone" yaml:"time_zone"`
	// Where keeps only the rows that meet every condition, such as status=paid.
	Where []string `json:"where"`
	// GroupType keeps only the groups of this type, in logs that have a group_type column.
	GroupType string `json:"group_type" yaml:"group_type"`
	// Sheet is the sheet to read in an Excel workbook.
	Sheet string `json:"sheet"`

	// Query is the SELECT that is run on a postgres:// or mysql:// path.
	Query string `json:"query"`
	// Cursor is a column of Query whose values grow. A sync resumes from its stored value.
	Cursor string `json:"cursor"`
	// Overlap is how many rows before the cursor are checked again for late commits; 0 is the default.
	Overlap int `json:"overlap"`
}

// With returns the source overridden by the fields that are set in top.
func (s Source) With(top Source) Source {
	replaced := func(column string) bool {
		field, _, _ := strings.Cut(column, "=")
		return slices.ContainsFunc(top.Columns, func(other string) bool { return strings.HasPrefix(other, field+"=") })
	}
	return Source{
		Paths:       s.Paths,
		Kind:        cmp.Or(top.Kind, s.Kind),
		Columns:     slices.Concat(slices.DeleteFunc(slices.Clone(s.Columns), replaced), top.Columns),
		Values:      slices.Concat(s.Values, top.Values),
		Header:      cmp.Or(top.Header, s.Header),
		DateOrder:   cmp.Or(top.DateOrder, s.DateOrder),
		DecimalMark: cmp.Or(top.DecimalMark, s.DecimalMark),
		Encoding:    cmp.Or(top.Encoding, s.Encoding),
		TimeZone:    cmp.Or(top.TimeZone, s.TimeZone),
		Preset:      cmp.Or(top.Preset, s.Preset),
		Where:       slices.Concat(s.Where, top.Where),
		GroupType:   cmp.Or(top.GroupType, s.GroupType),
		Sheet:       cmp.Or(top.Sheet, s.Sheet),
		Query:       cmp.Or(top.Query, s.Query),
		Cursor:      cmp.Or(top.Cursor, s.Cursor),
		Overlap:     cmp.Or(top.Overlap, s.Overlap),
	}
}
