// Package pages keeps what a server's logs said, compactly and in one
// canonical form: a page of bytes for each kind of log and UTC day. Pages depend
// on what was observed, never on how it was cut into files or how often it was sent.
package pages

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"guildgraph/game"
	"guildgraph/internal/panics"
)

// Archive is some or all of one server's pages.
type Archive map[game.PageKey][]byte

// Keys lists the pages, oldest first.
func (a Archive) Keys() []game.PageKey {
	return slices.SortedFunc(maps.Keys(a), game.PageKey.Compare)
}

// AddTo adds all the archive's rows to a log.
func (a Archive) AddTo(log *game.Log) error {
	for _, key := range a.Keys() {
		p, err := a.decode(key)
		if err != nil {
			return err
		}
		p.rebase(log.Word)
		for _, r := range p.rows {
			log.Add(key.Kind, r)
		}
	}
	return nil
}

// Change counts how one page changed.
type Change struct {
	Key game.PageKey
	// Sent counts the rows offered, New those that the page lacked, and
	// Removed those that it lost.
	Sent, New, Removed int
}

// Changed reports whether the page's rows differ from before.
func (c Change) Changed() bool { return c.New+c.Removed > 0 }

// Replacement names the stored rows to delete before a log's rows are added.
type Replacement struct {
	Kind game.Kind
	Span game.Span
	// Undated deletes the kind's rows that have no time as well.
	Undated bool
}

// takes keeps a guild's origin, which is a note that names a guild. A decision goes with the rosters that it was about.
func (r *Replacement) takes(kind game.Kind, row game.Row) bool {
	if kind == game.RosterNotes && row.Guild != game.Blank {
		return false
	}
	return row.Time == game.Undated && r.Undated || r.Span.Contains(row.Time)
}

// Touches reports whether a page may hold rows that are to be replaced.
func (r *Replacement) Touches(key game.PageKey) bool {
	switch {
	case r == nil || key.Kind != r.Kind && (key.Kind != game.RosterNotes || r.Kind != game.Rosters):
		return false
	case key.Day == game.UndatedDay:
		return r.Undated
	}
	return game.PageDay(r.Span.From) <= key.Day && key.Day <= game.PageDay(r.Span.To-1)
}

// Merge adds a log's rows, after dropping those that replace names, if any.
// The archive must hold every stored page that either touches. On an error it
// is left as it was.
func (a Archive) Merge(ctx context.Context, log *game.Log, replace *Replacement) ([]Change, error) {
	keys := log.Pages()
	for key := range a {
		if replace.Touches(key) && log.Page(key) == nil {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, game.PageKey.Compare)

	changes, pages := make([]Change, len(keys)), make([][]byte, len(keys))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, key := range keys {
		group.Go(func() error {
			return panics.Catch(func() (err error) {
				if err = ctx.Err(); err == nil {
					pages[i], changes[i], err = a.mergePage(key, log, replace)
				}
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, key := range keys {
		a.put(key, pages[i])
	}
	return changes, nil
}

func (a Archive) mergePage(key game.PageKey, log *game.Log, replace *Replacement) ([]byte, Change, error) {
	stored, err := a.decode(key)
	if err != nil {
		return nil, Change{}, err
	}
	sent := newPage(slices.Clone(log.Page(key)), log.Len(), log.Text)
	change := Change{Key: key, Sent: len(sent.rows)}
	merged := page{texts: shareTexts(stored, sent)}
	slices.SortFunc(sent.rows, compareRows)

	kept := stored.rows
	if replace.Touches(key) {
		kept = slices.DeleteFunc(slices.Clone(kept), func(row game.Row) bool { return replace.takes(key.Kind, row) })
	}
	merged.rows = mergeRows(key, kept, sent.rows)
	change.New = countNew(stored.rows, merged.rows)
	change.Removed = len(stored.rows) + change.New - len(merged.rows)
	if !change.Changed() {
		return a[key], change, nil
	}
	return merged.bytes(), change, nil
}

func (a Archive) put(key game.PageKey, data []byte) {
	if data == nil {
		delete(a, key)
		return
	}
	a[key] = data
}

func (a Archive) decode(key game.PageKey) (page, error) {
	p, err := decodePage(a[key])
	if err != nil {
		day := key.Day.String()
		if key.Day == game.UndatedDay {
			day = "no date"
		}
		return page{}, fmt.Errorf("cannot read the stored %s page of %s: %w", key.Kind, day, err)
	}
	return p, nil
}
