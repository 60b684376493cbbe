package wire

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/fold"
	"guildgraph/internal/lists"
)

// Paged is the input that every list takes.
type Paged struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"50"`
	Cursor string `query:"cursor" doc:"The last page's next_cursor. It is good for as long as the same run is published."`
}

// Page is a part of a list.
type Page[T any] struct {
	Provenance
	Items      []T     `json:"items"`
	Total      int     `json:"total" doc:"How many there are on all pages."`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page."`
}

// SortKey is a position in an order: largest value first, then by text, then by id. Unlike an
// offset it stays valid when a sync adds or removes items.
type SortKey struct {
	Value        float64 `json:"v"`
	Text         string  `json:"t,omitempty"`
	TextDescends bool    `json:"d,omitempty"`
	ID           string  `json:"i"`
}

// last is the sort value of an item whose score is null.
const last = -math.MaxFloat64

// Compare is negative if p comes first.
func (p SortKey) Compare(q SortKey) int {
	byText := cmp.Compare(p.Text, q.Text)
	if p.TextDescends {
		byText = -byText
	}
	return cmp.Or(cmp.Compare(q.Value, p.Value), byText, cmp.Compare(p.ID, q.ID))
}

type cursor struct {
	Run   string  `json:"r"`
	Order string  `json:"o"`
	After SortKey `json:"a"`
}

// Order is a way to sort a list.
type Order[T any] struct {
	Name string
	Key  func(T) SortKey
}

// Sort returns a sorted copy.
func (o Order[T]) Sort(items []T) []T {
	type keyed struct {
		key  SortKey
		item T
	}
	// A column's key is parsed from text, so each is made only once.
	all := lists.Map(items, func(item T) keyed { return keyed{o.Key(item), item} })
	slices.SortFunc(all, func(a, b keyed) int { return a.key.Compare(b.key) })
	return lists.Map(all, func(k keyed) T { return k.item })
}

func runID(snap *live.Snapshot) string {
	if snap.Run == nil {
		return ""
	}
	return snap.Run.ID
}

func (p Paged) start(run, order string) (*SortKey, error) {
	if p.Cursor == "" {
		return nil, nil
	}
	var c cursor
	text, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || json.Unmarshal(text, &c) != nil || c.Order != order {
		return nil, game.Errorf(game.ErrInvalid, "the cursor is not from this list in this order")
	}
	if c.Run != run {
		return nil, huma.Error409Conflict("another run has been published since the cursor was given; start again from the first page")
	}
	return &c.After, nil
}

// PageOf returns the page asked for, out of the sorted items for which keep is true.
func PageOf[T, Out any](snap *live.Snapshot, p Paged, o Order[T], sorted []T, keep func(T) bool, show func(T) Out) (Page[Out], error) {
	out := Page[Out]{Provenance: ProvenanceOf(snap), Items: []Out{}}
	after, err := p.start(runID(snap), o.Name)
	if err != nil {
		return out, err
	}
	first := 0
	if after != nil {
		var found bool
		if first, found = slices.BinarySearchFunc(sorted, *after, func(item T, p SortKey) int { return o.Key(item).Compare(p) }); found {
			first++
		}
	}
	var end T
	for i, item := range sorted {
		if keep != nil && !keep(item) {
			continue
		}
		switch out.Total++; {
		case i < first:
		case len(out.Items) < p.Limit:
			out.Items, end = append(out.Items, show(item)), item
		case out.NextCursor == nil:
			text, _ := json.Marshal(cursor{runID(snap), o.Name, o.Key(end)}) // No value is NaN.
			out.NextCursor = new(base64.RawURLEncoding.EncodeToString(text))
		}
	}
	return out, nil
}

// aliases lists what a player or a guild is called, and then what they used to be.
// The pages show one who has a number for an id, and no name, after a noun: "Guild 40".
func aliases(noun, id string, portrait game.Portrait, former *game.Former) []string {
	all := []string{id, portrait[game.AttrName]}
	if all[1] == "" && strings.Trim(id, "0123456789") == "" {
		all[1] = noun + " " + id
	}
	if former != nil {
		all = slices.Concat(all, former.IDs, former.Names)
	}
	return all
}

// matches reports whether an id or a name, present or former, holds a folded search.
func matches(search string, aliases []string) bool {
	return slices.ContainsFunc(aliases, func(text string) bool { return strings.Contains(fold.Text(text), search) })
}

func orLast(score *float64) float64 {
	if score == nil {
		return last
	}
	return *score
}
