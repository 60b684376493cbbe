package rowfeed

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"guildgraph/internal/packed"
)

// A cursor that only remembers the largest value loses rows: those that share
// that value, and those whose transaction commits after a larger one's. So the
// position lags behind by an overlap of rows, which each read checks again.
//
// Rows with the same cursor value form a group, and the position holds a digest
// of each group in the overlap. A group whose digest is new is sent whole, since
// identical interactions count as separate only within one sync. The rows with
// no cursor value are one group too, which is checked every time.

const (
	defaultOverlap = 10_000
	positionFormat = 1
)

// position is stored as gob. It holds no row's content.
type position struct {
	// From is the smallest cursor value to read. Empty reads all.
	From    string
	Digests []uint64
	// Below counts the rows before From.
	Below int
}

// recount starts again if rows have appeared before From, where no read looks. There may be fewer, since games delete old rows.
func (p position) recount(rows Rows) (position, error) {
	if p.From == "" {
		return p, nil
	}
	count, err := rows.CountBelow(p.From)
	if count > p.Below {
		return position{}, err
	}
	p.Below = count
	return p, err
}

func (p position) encode() ([]byte, error) { return packed.Marshal(positionFormat, p) }

func decodePosition(stored []byte) (p position, err error) {
	if stored == nil {
		return p, nil
	}
	if err := packed.Unmarshal(positionFormat, stored, &p); err != nil {
		return p, fmt.Errorf("cannot read the stored cursor (--reread starts again): %w", err)
	}
	return p, nil
}

// Row is one row of a query. It is valid until the next.
type Row struct {
	// Cursor is empty if it is NULL, or if the query has no cursor.
	Cursor []byte
	// Object is the row as JSON.
	Object []byte
}

// Scanner visits the rows whose cursor is NULL or at least from, in the cursor's order.
type Scanner func(from string, visit func(Row) error) error

type group struct {
	cursor string
	rows   int
	// digest is the sum of the rows' hashes, so their order does not matter.
	digest uint64
}

// changes emits the groups that are new or changed since last, and returns the next position.
func changes(last position, overlap int, scan Scanner, emit func(object []byte) error) (position, error) {
	unchanged := map[string]group{}
	if len(last.Digests) > 0 {
		known := make(map[uint64]bool, len(last.Digests))
		for _, digest := range last.Digests {
			known[digest] = true
		}
		changed, emptied := false, last.From != ""
		err := scanGroups(scan, last.From, func(Row) error { return nil }, func(g group) {
			emptied = emptied && g.cursor == ""
			if known[g.digest] {
				unchanged[g.cursor] = g
			} else {
				changed = true
			}
		})
		switch {
		case err != nil:
			return last, err
		case emptied:
			last.From, last.Below = "", 0 // The table may have been truncated, and its ids may have started again.
		case !changed:
			return last, nil
		}
	}

	w := window{from: last.From, below: last.Below, overlap: overlap}
	err := scanGroups(scan, last.From, func(r Row) error {
		if _, skip := unchanged[string(r.Cursor)]; skip {
			return nil
		}
		return emit(r.Object)
	}, func(g group) {
		// A skipped group may have grown since the first scan. Its old digest makes the next read see that.
		if before, skipped := unchanged[g.cursor]; skipped {
			g = before
		}
		w.add(g)
	})
	return w.position(), err
}

func scanGroups(scan Scanner, from string, visitRow func(Row) error, visitGroup func(group)) error {
	var current, null group
	err := scan(from, func(r Row) error {
		g := &null
		if len(r.Cursor) > 0 {
			if g = &current; g.cursor != string(r.Cursor) {
				if g.rows > 0 {
					visitGroup(*g)
				}
				*g = group{cursor: string(r.Cursor)}
			}
		}
		g.rows++
		g.digest += xxhash.Sum64(r.Object)
		return visitRow(r)
	})
	for _, g := range []group{current, null} {
		if g.rows > 0 {
			visitGroup(g)
		}
	}
	return err
}

// window keeps the last groups, so that at least overlap rows follow the first of them.
type window struct {
	from    string
	below   int
	overlap int
	groups  []group
	rows    int
	null    []group
}

func (w *window) add(g group) {
	if g.cursor == "" {
		w.null = []group{g}
		return
	}
	w.groups, w.rows = append(w.groups, g), w.rows+g.rows
	for len(w.groups) > 2 && w.rows-w.groups[0].rows-w.groups[1].rows >= w.overlap {
		w.below += w.groups[0].rows
		w.rows, w.groups = w.rows-w.groups[0].rows, w.groups[1:]
		w.from = w.groups[0].cursor
	}
}

func (w *window) position() position {
	p := position{From: w.from, Below: w.below}
	for _, g := range slices.Concat(w.groups, w.null) {
		p.Digests = append(p.Digests, g.digest)
	}
	return p
}
