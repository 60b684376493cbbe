package wire

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/scores"
	"guildgraph/internal/where"
)

// ByColumn is the input with which a list is filtered by portrait columns, and its order reversed.
type ByColumn struct {
	Where     []string `query:"where,explode" maxItems:"20" doc:"A condition on a score or a portrait column, such as quit_risk>0.2, attr_segment=whale or level>=60. The operators are =, !=, <, <=, > and >=. Repeat it for several, which must all hold. Without a value, = finds those who lack the column and != those who have it."`
	Direction string   `query:"order" enum:"asc,desc" doc:"By default numbers descend, and texts and ids ascend. Those without a value are last either way."`
}

// cell returns an item's value in a column: a float64, a string, a []string, a time.Time or nil.
type cell[T any] func(T) any

// columns are what one sort of item can be filtered and sorted by.
type columns[T any] struct {
	// items is "players" or "guilds".
	items string
	// standard columns are valid even if no item has them.
	standard []string
	all      func(*live.Snapshot) []T
	id       func(T) string
	portrait func(T) game.Portrait
	former   func(T) *game.Former
	// extra holds the columns that are not in the portrait.
	extra map[string]cell[T]
}

// withScores adds a table's numbers and texts to some columns.
func withScores[T, S any](table scores.Table[S], of func(T) *S, cells map[string]cell[T]) map[string]cell[T] {
	for _, score := range table {
		if score.Type == scores.Texts || score.Type == scores.Bool {
			continue
		}
		cells[score.Name] = func(item T) any {
			switch s := of(item); {
			case s == nil:
				return nil
			case score.Number != nil:
				return numberOrNil(score.Number(s))
			default:
				return score.Value(s)
			}
		}
	}
	return cells
}

// resolve returns the order and the filter that a request asks for.
func (c columns[T]) resolve(snap *live.Snapshot, sort, q string, by ByColumn) (Order[T], func(T) bool, error) {
	order, err := c.order(snap, sort, q, by.Direction)
	if err != nil {
		return order, nil, err
	}
	meets, err := c.filter(snap, by.Where)
	return order, meets, err
}

// sorted returns the items that may match a search. It sorts them once for each order but relevance.
func (c columns[T]) sorted(snap *live.Snapshot, o Order[T], search string) []T {
	if o.Name == byRelevance {
		return o.Sort(slices.DeleteFunc(slices.Clone(c.all(snap)), func(item T) bool { return !c.matches(search, item) }))
	}
	return live.Memo(snap.Index, o.Name, func() []T { return o.Sort(c.all(snap)) })
}

func (c columns[T]) aliases(item T) []string {
	return aliases(strings.TrimSuffix(c.items, "s"), c.id(item), c.portrait(item), c.former(item))
}

func (c columns[T]) matches(search string, item T) bool {
	return search == "" || matches(search, c.aliases(item))
}

func (c columns[T]) names(snap *live.Snapshot) []string {
	return live.Memo(snap.Index, "columns of "+c.items, func() []string {
		found := map[string]bool{}
		for _, item := range c.all(snap) {
			for name := range c.portrait(item) {
				found[name] = true
			}
		}
		names := slices.Concat(c.standard, slices.Collect(maps.Keys(c.extra)), slices.Collect(maps.Keys(found)))
		slices.Sort(names)
		return slices.Compact(names)
	})
}

// find takes a column's name with or without its prefix.
func (c columns[T]) find(snap *live.Snapshot, name string) (cell[T], error) {
	if value, ok := c.extra[name]; ok {
		return value, nil
	}
	names := c.names(snap)
	for _, column := range []string{name, game.AttrPrefix + name} {
		if slices.Contains(names, column) {
			return func(item T) any { return cellOf(c.portrait(item), column) }, nil
		}
	}
	return nil, fmt.Errorf("this server's %s have no column %.200q; they have %s", c.items, name, strings.Join(names, ", "))
}

func cellOf(p game.Portrait, column string) any {
	switch value := p.Value(column).(type) {
	case int64:
		return float64(value)
	case bool:
		return p[column]
	default:
		return value
	}
}

func (c columns[T]) order(snap *live.Snapshot, name, q, direction string) (Order[T], error) {
	if name == byRelevance {
		return c.relevanceOrder(q, direction), nil
	}
	value, err := c.find(snap, name)
	if err != nil {
		return Order[T]{}, game.Errorf(game.ErrInvalid, "sort must be relevance or a column, and %w", err)
	}
	return Order[T]{strings.TrimSpace(c.items + " by " + name + " " + direction), func(item T) SortKey {
		return keyOf(value(item), direction, c.id(item))
	}}, nil
}

// keyOf puts numbers first, then texts, then items without a value.
func keyOf(value any, direction, id string) SortKey {
	const afterNumbers = last / 2
	if list, ok := value.([]string); ok {
		value = strings.Join(list, game.ListSeparator)
	}
	if t, ok := value.(time.Time); ok {
		value = float64(t.Unix())
	}
	switch v := value.(type) {
	case float64:
		if direction == "asc" {
			v = -v
		}
		return SortKey{Value: v, ID: id}
	case string:
		return SortKey{Value: afterNumbers, Text: v, TextDescends: direction == "desc", ID: id}
	}
	return SortKey{Value: last, ID: id}
}

// numberOrNil returns a number as a cell.
func numberOrNil(x *float64) any {
	if x == nil {
		return nil
	}
	return *x
}

// timeOrNil returns an instant as a cell.
func timeOrNil(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t
}

// filter returns whether an item meets all the conditions.
func (c columns[T]) filter(snap *live.Snapshot, conditions []string) (func(T) bool, error) {
	var tests []func(T) bool
	for _, text := range conditions {
		cond, err := where.Parse(text)
		if err != nil {
			return nil, err
		}
		value, err := c.find(snap, cond.Column)
		if err != nil {
			return nil, game.Errorf(game.ErrInvalid, "where: %w", err)
		}
		tests = append(tests, func(item T) bool { return cond.Holds(value(item)) })
	}
	return func(item T) bool {
		return !slices.ContainsFunc(tests, func(holds func(T) bool) bool { return !holds(item) })
	}, nil
}
