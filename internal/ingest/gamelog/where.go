package gamelog

import (
	"fmt"
	"strings"
)

// Condition keeps or drops rows by one column.
type Condition struct {
	Column string
	// Cells holds the texts to look for, in lower case.
	Cells map[string]bool
	// Not drops the rows that have one of the texts, in place of keeping them.
	Not bool
}

// ParseWhere reads --where texts such as status=paid|settled and tribe!=5.
func ParseWhere(texts []string) ([]Condition, error) {
	var conditions []Condition
	for _, text := range texts {
		column, cells, ok := strings.Cut(text, "=")
		column, not := strings.CutSuffix(column, "!")
		if column = strings.TrimSpace(column); !ok || column == "" {
			return nil, fmt.Errorf("--where %q must be COLUMN=TEXT or COLUMN!=TEXT, such as status=paid", text)
		}
		c := Condition{Column: column, Cells: map[string]bool{}, Not: not}
		for cell := range strings.SplitSeq(cells, "|") {
			c.Cells[lower(cell)] = true
		}
		conditions = append(conditions, c)
	}
	return conditions, nil
}

// filter is a condition bound to its column.
type filter struct {
	Condition
	at int
}

// bindFilters leaves out a condition of the user's whose column the file lacks,
// since a folder may hold several kinds. In a preset, such a column counts as empty.
func (b *binder) bindFilters(l *layout) {
	for _, c := range l.where {
		l.filters = append(l.filters, filter{c, columnNamed(l.columns, c.Column)})
	}
	for _, c := range b.opts.Where {
		if at := columnNamed(l.columns, c.Column); at != absent {
			l.filters = append(l.filters, filter{c, at})
			delete(b.unused, whereFlag(c))
		}
	}
	if b.opts.GroupType != "" && l.has(fGroupType) {
		c := Condition{Column: l.nameOf(fGroupType), Cells: map[string]bool{lower(b.opts.GroupType): true}}
		l.filters = append(l.filters, filter{c, l.at[fGroupType]})
		delete(b.unused, groupTypeFlag)
	}
}

const groupTypeFlag = "--group-type"

func whereFlag(c Condition) string { return "--where " + c.Column }

func columnFlag(field, column string) string { return "--column " + field + "=" + column }

// flagsThatNeedAColumn lists the options that are a mistake if no file has their column.
func (o *Options) flagsThatNeedAColumn() map[string]bool {
	flags := map[string]bool{}
	for field, column := range o.Columns {
		flags[columnFlag(field, column)] = true
	}
	for _, c := range o.Where {
		flags[whereFlag(c)] = true
	}
	if o.GroupType != "" {
		flags[groupTypeFlag] = true
	}
	return flags
}

// applyFilters skips the current row unless it meets the layout's conditions.
func (c *cells) applyFilters() {
	for _, filter := range c.filters {
		if cell := c.raw(filter.at); (filter.Cells[string(c.lowered(cell))] || filter.Cells[string(wholeNumber(cell))]) == filter.Not {
			c.skip(filter.Column + " " + quote(cell))
			return
		}
	}
}
