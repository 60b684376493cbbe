package guildnet

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

const (
	maxColumns = 24 // Of players' portraits, and again of guilds'.
	maxValues  = 16 // Of a column of text.
)

// Column says how a portrait column becomes numbers.
type Column struct {
	Name  string
	Index int32
	// Values are the commonest of a column of text, each a 0 or 1. A column of
	// numbers has none, and becomes its signed logarithm, standardised.
	Values       []string
	Mean, Spread float64
}

// Numeric reports whether the column holds numbers.
func (c *Column) Numeric() bool { return len(c.Values) == 0 }

// Width is how many numbers the column becomes.
func (c *Column) Width() int { return max(len(c.Values), 1) }

// Standard returns a numeric column's value in standard deviations, or NaN.
func (c *Column) Standard(p timeline.Portrait) float32 {
	return float32(max(-4, min(4, (signedLog(p.Number(c.Index))-c.Mean)/c.Spread)))
}

func (c *Column) append(row []float32, p timeline.Portrait) []float32 {
	if c.Numeric() {
		if x := c.Standard(p); !scalar.IsMissing(x) {
			return append(row, x)
		}
		return append(row, 0)
	}
	row = append(row, make([]float32, len(c.Values))...)
	if i := slices.Index(c.Values, p.Text(c.Index)); i >= 0 {
		row[len(row)-len(c.Values)+i] = 1
	}
	return row
}

func signedLog(x float64) float64 { return math.Copysign(math.Log1p(math.Abs(x)), x) }

// findColumns describes the portrait columns that vary, from the latest value of each player or guild.
func findColumns(h *game.History, subjects int, facts func(*game.DayRecord) []game.Fact) (columns []Column) {
	latest := make([][]string, len(h.Columns))
	for i := range h.Days {
		for _, f := range facts(&h.Days[i]) {
			if latest[f.Column] == nil {
				latest[f.Column] = make([]string, subjects)
			}
			latest[f.Column][f.Subject] = f.Value
		}
	}
	for i, values := range latest {
		c := Column{Name: h.Columns[i], Index: int32(i)}
		values = slices.DeleteFunc(values, func(v string) bool { return v == "" })
		if c.Name != game.AttrName && !strings.HasPrefix(c.Name, game.UndatedPrefix) && len(columns) < maxColumns && c.fit(values) {
			columns = append(columns, c)
		}
	}
	return columns
}

// fit finds the column's scale or categories. It returns false if the column is constant or an identifier.
func (c *Column) fit(values []string) bool {
	var numbers []float64
	for i := range values {
		if x := timeline.Portrait(values).Number(int32(i)); !math.IsNaN(x) {
			numbers = append(numbers, signedLog(x))
		}
	}
	counts := map[string]int{}
	for _, v := range values {
		counts[v]++
	}
	if len(counts) < 2 {
		return false
	}
	// A class or race is a category even where the game numbers them.
	if coded := c.Name == game.AttrClass || c.Name == game.AttrRace || c.Name == game.AttrType; !coded && 10*len(numbers) >= 9*len(values) {
		c.Mean, c.Spread = stat.PopMeanStdDev(numbers, nil)
		return c.Spread > 1e-9
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < max(2, len(values)/200) })
	c.Values = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	c.Values = c.Values[:min(len(c.Values), maxValues)]
	return len(c.Values) > 0
}
