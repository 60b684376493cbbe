// Package where reads conditions such as level>=60, by which lists and exports are filtered.
package where

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"guildgraph/game"
)

// Condition compares a column with a value.
type Condition struct {
	Column         string
	operator, text string
	// number is the text's, or NaN.
	number float64
}

var syntax = regexp.MustCompile(`(?s)^\s*([^\s=!<>]+)\s*(!=|<=|>=|==|=|<|>)(.*)$`)

// Parse reads a condition. Without a value, = finds the nulls and != the rest.
func Parse(text string) (Condition, error) {
	parts := syntax.FindStringSubmatch(text)
	if parts == nil {
		return Condition{}, game.Errorf(game.ErrInvalid, "where must be a column, one of = != < <= > >= and a value, as in level>=60, not %.200q", text)
	}
	c := Condition{Column: parts[1], operator: parts[2], text: strings.TrimSpace(parts[3]), number: math.NaN()}
	if c.text == "" && c.ordered() {
		return c, game.Errorf(game.ErrInvalid, "where: %.200q has no value to compare with", text)
	}
	if number, err := strconv.ParseFloat(c.text, 64); err == nil && !math.IsInf(number, 0) {
		c.number = number
	}
	return c, nil
}

func (c Condition) ordered() bool { return c.operator[0] == '<' || c.operator[0] == '>' }

// Holds reports whether a cell meets the condition. A list equals each of its items.
func (c Condition) Holds(value any) bool {
	value = plain(value)
	switch {
	case c.text == "":
		return (value == nil) != (c.operator == "!=")
	case value == nil:
		return false
	case !c.ordered():
		return c.equals(value) != (c.operator == "!=")
	}
	sign, ok := c.compare(value)
	return ok && (sign < 0 && c.operator[0] == '<' || sign > 0 && c.operator[0] == '>' || sign == 0 && strings.HasSuffix(c.operator, "="))
}

// plain makes a cell a number, a text, a list of texts or nil.
func plain(value any) any {
	switch v := value.(type) {
	case nil, float64, string, []string:
		return v
	case int:
		return float64(v)
	case time.Time:
		return v.UTC().Format(time.RFC3339) // As a text it sorts among dates.
	}
	return fmt.Sprint(value)
}

func (c Condition) equals(value any) bool {
	if list, ok := value.([]string); ok {
		return slices.Contains(list, c.text)
	}
	return value == c.number || value == c.text
}

// compare orders a number with a number, and a text with a text. So "n/a" is neither above nor below 5.
func (c Condition) compare(value any) (sign int, ok bool) {
	switch v := value.(type) {
	case float64:
		return cmp.Compare(v, c.number), !math.IsNaN(c.number)
	case string:
		return cmp.Compare(v, c.text), math.IsNaN(c.number)
	}
	return 0, false
}
