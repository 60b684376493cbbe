package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"unicode/utf8"
)

const maxDepth = 64

// flattener turns an object into cells named by dotted paths. It keeps numbers
// as written, which decoding into float64 would not, and allocates nothing for
// a usual row. It also accepts NaN and trailing commas, which common writers emit.
type flattener struct {
	tree
	data []byte
	pos  int
}

func (f *flattener) flatten(object []byte) (cells [][]byte, problem string) {
	f.reset()
	f.data, f.pos = bytes.TrimPrefix(object, utf8BOM), 0
	if f.peek() != '{' {
		return nil, "the row is not a JSON object"
	}
	ok := f.value(&f.root, 0)
	if ok {
		f.accept(',')
	}
	if f.peek(); !ok || f.pos < len(f.data) {
		return nil, fmt.Sprintf("the JSON is not valid at byte %d of the row", f.pos+1)
	}
	return f.cells, ""
}

// peek skips whitespace and comments, and returns 0 at the end.
func (f *flattener) peek() byte {
	for ; f.pos < len(f.data); f.pos++ {
		c := f.data[f.pos]
		if c == '/' && bytes.HasPrefix(f.data[f.pos:], []byte("//")) {
			line, _ := cutLine(f.data[f.pos:])
			f.pos += len(line) - 1
		} else if c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

func (f *flattener) accept(c byte) bool {
	if f.peek() != c {
		return false
	}
	f.pos++
	return true
}

func (f *flattener) value(at *node, depth int) bool {
	switch {
	case depth > maxDepth:
		return false
	case f.accept('{'):
		return f.object(at, depth)
	case f.accept('['):
		return f.array(at, depth)
	}
	text, ok := f.scalar()
	if ok && at != nil {
		f.set(at, text)
	}
	return ok
}

func (f *flattener) object(at *node, depth int) bool {
	for !f.accept('}') {
		key, ok := f.string()
		if !ok || !f.accept(':') || !f.value(f.child(at, key), depth+1) || !f.accept(',') && f.peek() != '}' {
			return false
		}
	}
	return true
}

// Analytics exports write their parameters as a list of these.
var (
	keyAndValue = regexp.MustCompile(`^\{\s*"key"\s*:\s*"([^"\\]*)"\s*,\s*"value"\s*:`)
	valueFirst  = regexp.MustCompile(`^\{\s*"value"\s*:`)
	keyLast     = regexp.MustCompile(`,\s*"key"\s*:\s*"([^"\\]*)"\s*\}$`)
)

// startOfPair returns the key of the pair that data starts with, and where its
// value starts. The offset is 0 if data starts with anything else.
func startOfPair(data []byte) (key []byte, offset int) {
	if pair := keyAndValue.FindSubmatch(data); pair != nil {
		return pair[1], len(pair[0])
	}
	if head := valueFirst.Find(data); head != nil {
		if tail := keyLast.FindSubmatch(data[:max(valueEnd(data), 0)]); tail != nil {
			return tail[1], len(head)
		}
	}
	return nil, 0
}

func (f *flattener) array(at *node, depth int) bool {
	if at != nil && at.items == nil {
		at.items = f.newNode(at.path + ListMark)
	}
	for !f.accept(']') {
		var item *node
		if at != nil {
			item = at.items
		}
		if f.peek() == '{' && at != nil {
			if key, offset := startOfPair(f.data[f.pos:]); offset > 0 {
				f.pos += offset
				if !f.pairValue(f.child(at, key), depth) {
					return false
				}
				f.accept(',')
				continue
			}
		}
		if !f.value(item, depth+1) || !f.accept(',') && f.peek() != ']' {
			return false
		}
	}
	return true
}

// pairValue reads the rest of a pair, whose value has a field for each type.
func (f *flattener) pairValue(at *node, depth int) bool {
	if at != nil {
		at.merged = true
	}
	ok := f.value(at, depth+1)
	f.accept(',')
	return ok && f.object(nil, depth)
}

func (f *flattener) string() ([]byte, bool) {
	if f.peek() != '"' {
		return nil, false
	}
	end := stringEnd(f.data, f.pos)
	if end < 0 {
		return nil, false
	}
	quoted := f.data[f.pos : end+1]
	f.pos = end + 1
	// Unmarshal would replace bad bytes, and the caller must be able to report them.
	if bytes.IndexByte(quoted, '\\') < 0 || !utf8.Valid(quoted) {
		return quoted[1 : len(quoted)-1], true
	}
	var text string
	err := json.Unmarshal(quoted, &text)
	return []byte(text), err == nil
}

func (f *flattener) scalar() ([]byte, bool) {
	if f.peek() == '"' {
		return f.string()
	}
	start, digits := f.pos, true
	for ; f.pos < len(f.data); f.pos++ {
		if c := f.data[f.pos]; c-'0' > 9 {
			if (c|0x20)-'a' >= 26 && c != '-' && c != '+' && c != '.' {
				break
			}
			digits = false
		}
	}
	text := f.data[start:f.pos]
	switch string(text) {
	case "null", "NaN", "Infinity", "-Infinity":
		return nil, true
	}
	return text, digits && len(text) > 0 || json.Valid(text)
}
