package records

import "strings"

const (
	// MaxFields bounds the paths kept from nested data, where keys may be ids.
	MaxFields = 2000
	maxKey    = 256
)

// node is a path into the rows. A nil node is a path that is not kept.
type node struct {
	path     string
	children map[string]*node
	items    *node
	column   int // from 1; 0 until a value is found here
	// merged sends the values of all nested fields to this node's column.
	merged bool
}

// tree gives each path in nested rows a column, and holds one row's cells.
type tree struct {
	root    node
	nodes   int
	full    bool
	columns []string
	cells   [][]byte
	counts  []int // of the values in each cell
}

func (t *tree) Columns() []string { return t.columns }

func (t *tree) reset() {
	for i := range t.cells {
		t.cells[i], t.counts[i] = t.cells[i][:0], 0
	}
}

func (t *tree) child(at *node, key []byte) *node {
	if at == nil || at.merged {
		return at
	}
	if child, ok := at.children[string(key)]; ok {
		return child
	}
	switch string(key) {
	case "$date", "$oid", "$numberLong", "$numberInt", "$numberDouble", "$numberDecimal": // MongoDB's wrappers
		return at
	}
	if len(key) > maxKey {
		return nil
	}
	child := t.newNode(strings.TrimPrefix(at.path+"."+strings.ToValidUTF8(string(key), "\uFFFD"), "."))
	if child != nil {
		if at.children == nil {
			at.children = map[string]*node{}
		}
		at.children[string(key)] = child
	}
	return child
}

func (t *tree) newNode(path string) *node {
	if t.full = t.nodes == MaxFields; t.full {
		return nil
	}
	t.nodes++
	return &node{path: path}
}

func (t *tree) set(at *node, text []byte) {
	if at.column == 0 {
		t.columns, t.cells, t.counts = append(t.columns, at.path), append(t.cells, nil), append(t.counts, 0)
		at.column = len(t.columns)
	}
	if at.merged && len(text) == 0 {
		return
	}
	i := at.column - 1
	if t.counts[i]++; t.counts[i] > 1 {
		t.cells[i] = append(t.cells[i], ListSeparator)
	}
	t.cells[i] = append(t.cells[i], text...)
}
