package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	// maxDocument bounds one JSON value that is reshaped. It may hold a whole server's roster.
	maxDocument = 64 << 20
	// leadingValues is how many JSON values show which fields a file has.
	leadingValues = 20
	// maxRawShown is the longest record that is repeated for each bad row that it gives.
	maxRawShown = 4096
)

// Reshaper turns one record, which took size bytes, into rows that are JSON objects.
// The record is made of nil, bool, string, json.Number, []any and map[string]any.
// An error makes the record a bad row, unless it comes from Stop.
type Reshaper func(record any, size int) (rows [][]byte, err error)

// Stop marks a Reshaper's error as one that ends the file.
func Stop(err error) error { return fatal{err} }

type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// reshaped yields the rows that a Reshaper makes of another source's records.
type reshaped struct {
	file    *File
	reshape Reshaper
	// next reads a record and its value.
	next func(*Record) (any, error)
	flattener
	record  Record
	waiting [][]byte
}

func (f *File) reshape(with Reshaper, next func(*Record) (any, error)) {
	r := &reshaped{file: f, reshape: with, next: next}
	f.Source, f.Separator, f.TooManyFields = r, 0, func() bool { return r.full }
}

func (r *reshaped) Next(rec *Record) error {
	for len(r.waiting) == 0 {
		value, err := r.next(&r.record)
		if err != nil {
			return err
		}
		if r.record.Malformed == "" {
			r.waiting, err = r.reshape(value, r.record.size())
		}
		if errors.As(err, new(fatal)) {
			return fmt.Errorf("line %d: %w", r.record.Line, err)
		} else if err != nil {
			r.record.Malformed = err.Error()
		}
		if r.record.Malformed != "" {
			*rec = r.record
			return nil
		}
		if len(r.waiting) == 0 {
			r.file.Dropped++
		}
	}
	row := r.waiting[0]
	*rec, r.waiting = Record{Line: r.record.Line, Raw: r.record.Raw}, r.waiting[1:]
	if len(rec.Raw) == 0 || len(rec.Raw) > maxRawShown {
		rec.Raw = row
	}
	rec.Cells, rec.Malformed = r.flatten(row)
	return nil
}

func (r *Record) size() int {
	size := len(r.Raw)
	for _, cell := range r.Cells {
		size += len(cell)
	}
	return size
}

// reshapeTable reshapes a file that is not JSON, if the options ask for that. Each
// row becomes an object of texts, with null for an empty cell.
func (f *File) reshapeTable(opts Options) {
	if opts.ReshapeFor == nil || strings.HasPrefix(f.Format, "json") || len(f.Columns()) == 0 {
		return
	}
	with, table, nested := opts.ReshapeFor(f.Columns()), f.Source, f.Format == "parquet"
	if with == nil {
		return
	}
	f.reshape(with, func(rec *Record) (any, error) {
		if err := table.Next(rec); err != nil || rec.Malformed != "" {
			return nil, err
		}
		object := make(map[string]any, len(rec.Cells))
		for i, name := range table.Columns() {
			switch cell := rec.Cells[i]; {
			case name == "":
			case !utf8.Valid(cell):
				rec.Malformed = fmt.Sprintf("%q is not UTF-8", name)
			case nested:
				setPath(object, name, cell)
			default:
				object[name] = textOrNull(cell)
			}
		}
		return object, nil
	})
}

func textOrNull(cell []byte) any {
	if cell = bytes.TrimSpace(cell); len(cell) == 0 {
		return nil
	}
	return string(cell)
}

// setPath undoes the flattening of a column such as guild.members[].id.
func setPath(object map[string]any, path string, cell []byte) {
	key, rest, hasRest := strings.Cut(path, ".")
	child := func(old any, cell []byte) any {
		if !hasRest {
			return textOrNull(cell)
		}
		inner, ok := old.(map[string]any)
		if !ok {
			inner = map[string]any{}
		}
		setPath(inner, rest, cell)
		return inner
	}
	key, isList := strings.CutSuffix(key, ListMark)
	if !isList {
		object[key] = child(object[key], cell)
		return
	}
	list, _ := object[key].([]any)
	for i, item := range bytes.Split(cell, []byte{ListSeparator}) {
		if len(cell) == 0 {
			break
		} else if i == len(list) {
			list = append(list, nil)
		}
		list[i] = child(list[i], item)
	}
	object[key] = list
}

// anyJSON starts an object or a list. A list of texts, numbers or lists can be read only by a Reshaper.
var anyJSON = regexp.MustCompile(`^(\{\s*["}]|\[\s*(["\[\]{]|\d+\s*[,\]]))`)

// reshapeJSON reports whether the text is JSON that the options reshape. Its records
// are then the values as written: those at the top, or the items of a list at the top.
func (f *File) reshapeJSON(w *window, opts Options) bool {
	head := bytes.TrimLeft(w.rest(), jsonSpace)
	if opts.ReshapeFor == nil || !anyJSON.Match(head) {
		return false
	}
	with := opts.ReshapeFor(leadingPaths(head))
	if with == nil {
		return false
	}
	w.skip(len(w.rest()) - len(head))
	w.maxLine = max(w.maxLine, maxDocument)
	j := &jsonRows{w: w, inArray: head[0] == '['}
	if j.inArray {
		w.skip(1)
	} else {
		// Unless the first value ends its line, a line that is an object may be part of a larger one.
		line, _ := cutLine(head)
		j.byLine = valueEnd(head) == len(bytes.TrimRight(line, ", \t"))
	}
	if f.Format = "json"; j.byLine {
		f.Format = "jsonl"
	}
	f.reshape(with, j.nextValue)
	return true
}

// leadingPaths lists the paths in the first values, even if the last of them is cut off.
func leadingPaths(head []byte) (paths []string) {
	var f flattener
	head = bytes.TrimPrefix(head, []byte("["))
	for range leadingValues {
		head = bytes.TrimLeft(head, jsonSpace+",")
		end := valueEnd(head)
		if end < 0 {
			end = len(head)
		}
		f.flatten(head[:end])
		head = head[end:]
	}
	var visit func(*node)
	visit = func(n *node) {
		for _, child := range n.children {
			paths = append(paths, child.path)
			visit(child)
		}
		if n.items != nil {
			paths = append(paths, n.items.path)
			visit(n.items)
		}
	}
	visit(&f.root)
	return paths
}

func (j *jsonRows) nextValue(rec *Record) (any, error) {
	ended, err := j.nextText(rec)
	if err != nil {
		return nil, err
	}
	j.data, j.pos = bytes.TrimPrefix(rec.Raw, utf8BOM), 0
	value, ok := j.decode(0)
	j.accept(',')
	if j.peek(); !ok || j.pos < len(j.data) {
		rec.Malformed, rec.Truncated = fmt.Sprintf("the JSON is not valid at byte %d of the row", j.pos+1), !ended && valueEnd(rec.Raw) < 0
	} else if !utf8.Valid(rec.Raw) {
		rec.Malformed = "the row is not UTF-8"
	}
	return value, nil
}

// decode reads the JSON that flatten does, as a value.
func (f *flattener) decode(depth int) (any, bool) {
	switch {
	case depth > maxDepth:
		return nil, false
	case f.accept('{'):
		return f.decodeObject(depth)
	case f.accept('['):
		list := []any{}
		for !f.accept(']') {
			item, ok := f.decode(depth + 1)
			if !ok || !f.accept(',') && f.peek() != ']' {
				return nil, false
			}
			list = append(list, item)
		}
		return list, true
	}
	quoted := f.peek() == '"'
	switch text, ok := f.scalar(); {
	case quoted:
		return string(text), ok
	case len(text) == 0:
		return nil, ok
	case text[0] == 't' || text[0] == 'f':
		return text[0] == 't', ok
	default:
		return json.Number(text), ok
	}
}

func (f *flattener) decodeObject(depth int) (any, bool) {
	object := map[string]any{}
	for !f.accept('}') {
		key, ok := f.string()
		if !ok || !f.accept(':') {
			return nil, false
		}
		if object[string(key)], ok = f.decode(depth + 1); !ok || !f.accept(',') && f.peek() != '}' {
			return nil, false
		}
	}
	return object, true
}
