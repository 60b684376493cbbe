package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
)

const jsonSpace = " \t\r\n"

var (
	jsonStart = regexp.MustCompile("^(?:\\s|(?://|#|```).*\\n)*(\\[\\s*(?:[{\\]]|//)|\\{\\s*[\"}/])")
	// An object around the rows: {"players": [{... or {"count": 2, "data": [{...
	envelope = regexp.MustCompile(`^\{\s*(?:"[^"]*"|[^\[]*"(?i:data|rows|records|items|results|events|logs|entries)")\s*:\s*\[\s*\{`)
	// lostInEnvelope matches data outside the list of rows that would be dropped: a server, or a second list.
	lostInEnvelope = regexp.MustCompile(`(?i)"(server|realm)\w*"\s*:|\[\s*\{`)
)

// jsonRows reads JSON Lines, an array of objects, or concatenated objects.
type jsonRows struct {
	w *window
	flattener
	// byLine lets a broken line be one bad row. Otherwise brackets delimit rows.
	byLine, inArray, inEnvelope bool
}

func startsJSON(head []byte) bool { return jsonStart.Match(head) || hasObjectLine(head) }

// hasObjectLine detects JSON Lines even if the first line is broken.
func hasObjectLine(head []byte) bool {
	for range 5 {
		var line []byte
		line, head = cutLine(head)
		if line = bytes.TrimRight(line, ", \t"); len(line) > 2 && line[0] == '{' && json.Valid(line) {
			return true
		}
	}
	return false
}

func cutLine(data []byte) (line, rest []byte) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	next := min(end+1, len(data))
	if i := bytes.IndexByte(data[:end], '\r'); i >= 0 {
		if i < end-1 {
			next = i + 1
		}
		end = i
	}
	return data[:end], data[next:]
}

func (f *File) openJSON(w *window) error {
	j := &jsonRows{w: w}
	if at := jsonStart.FindSubmatchIndex(w.rest()); at != nil {
		w.skip(at[2])
	}
	head := w.rest()
	wrapper, end := envelope.Find(head), valueEnd(head)
	switch {
	case jsonStart.Match(head) && head[0] == '[':
		j.inArray = true
		w.skip(1)
	case wrapper != nil && (end < 0 || blank(head[end:])):
		j.inArray, j.inEnvelope = true, true
		if err := checkEnvelope(wrapper[:len(wrapper)-1]); err != nil {
			return err
		}
		w.skip(len(wrapper) - 1)
	default:
		// A first row that ends its line is JSON Lines, whatever else is odd about it.
		line, _ := cutLine(head)
		j.byLine = hasObjectLine(head) || end == len(bytes.TrimRight(line, ", \t"))
	}
	f.Source, f.Format, f.TooManyFields = j, "json", func() bool { return j.full }
	if j.byLine {
		f.Format = "jsonl"
	}
	j.discoverColumns()
	return nil
}

// discoverColumns scans the buffered rows for field names, since a row may omit its empty fields.
func (j *jsonRows) discoverColumns() {
	start, inArray := *j.w, j.inArray
	j.w.eof = true
	var err error
	for rec := new(Record); err == nil; {
		err = j.Next(rec) // Any error recurs when the rows are read.
	}
	*j.w, j.inArray = start, inArray
}

func checkEnvelope(outside []byte) error {
	if lostInEnvelope.Match(outside) {
		return errors.New("the object around the rows also holds a server or a second list; give one list of rows a file, with the server in each row")
	}
	return nil
}

func (j *jsonRows) Next(rec *Record) error {
	ended, err := j.nextText(rec)
	if err != nil {
		return err
	}
	if rec.Cells, rec.Malformed = j.flatten(rec.Raw); rec.Malformed != "" {
		rec.Truncated = !ended && rec.Raw[0] == '{' && valueEnd(rec.Raw) < 0
	}
	return nil
}

// nextText sets the next record's Line and Raw, and reports whether a line end follows it.
func (j *jsonRows) nextText(rec *Record) (ended bool, _ error) {
	for w := j.w; ; {
		length, next, err := j.frame()
		if err != nil {
			return false, err
		}
		if length < 0 {
			if err := w.more(); err != nil {
				return false, err
			}
			continue
		}
		if length > w.maxLine {
			return false, w.tooLong()
		}
		*rec = Record{Line: w.line, Raw: w.rest()[:length]}
		if w.skip(next); !blank(rec.Raw) && !isComment(rec.Raw) {
			return next > length, nil
		}
	}
}

func isComment(line []byte) bool {
	return line[0] == '#' || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("```"))
}

// frame finds the next row. Its length is negative if the window holds only part of it.
func (j *jsonRows) frame() (length, next int, err error) {
	w := j.w
	if w.skipBlankLines(); !j.byLine {
		gap := len(w.rest()) - len(bytes.TrimLeft(w.rest(), jsonSpace+","))
		if gap == len(w.rest()) && !w.eof {
			w.skip(len(bytes.TrimSuffix(w.rest(), []byte("\r")))) // It may be half a line end.
			return -1, 0, nil
		}
		w.skip(gap)
	}
	data := w.rest()
	switch {
	case len(data) == 0 && !w.eof:
		return -1, 0, nil
	case len(data) == 0 && !j.inArray:
		return 0, 0, io.EOF
	case len(data) > 0 && (j.byLine || isComment(data)):
		// Searching a long window for a line feed that is not there would be quadratic.
		line, rest := cutLine(data[:firstLineBound(data)])
		if next = firstLineBound(data) - len(rest); next == len(data) && !w.eof {
			return -1, 0, nil
		}
		return len(line), next, nil
	case len(data) > 0 && data[0] == ']' && j.inArray:
		return j.closeArray()
	case len(data) > 0 && data[0] == '[' && !j.inArray:
		j.inArray = true // Concatenated files.
		return 0, 1, nil
	}
	if length = valueEnd(data); length < 0 && w.eof {
		return 0, 0, fmt.Errorf("%w: the JSON at line %d never closes", ErrCutShort, w.line)
	}
	return length, length, nil
}

// firstLineBound returns the length of a prefix of data that includes its first line end.
func firstLineBound(data []byte) int {
	for n := 256; n < len(data); n *= 2 {
		if head := data[:n-1]; bytes.IndexByte(head, '\n') >= 0 || bytes.IndexByte(head, '\r') >= 0 {
			return n + 1
		}
	}
	return len(data)
}

func (j *jsonRows) closeArray() (length, next int, err error) {
	switch {
	case !j.inEnvelope:
		j.inArray = false
		return 0, 1, nil
	case !j.w.eof:
		return -1, 0, nil
	}
	j.inArray = false
	return 0, len(j.w.rest()), checkEnvelope(j.w.rest())
}

// valueEnd returns the length of the value that data starts with, or -1 if it
// does not end. It matches brackets and checks nothing else.
func valueEnd(data []byte) int {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			if i = stringEnd(data, i); i < 0 {
				return -1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return max(i, 1)
			} else if depth == 0 {
				return i + 1
			}
		case ',', '\n':
			if depth == 0 {
				return max(i, 1)
			}
		}
	}
	return -1
}

// stringEnd returns where the string that opens at data[i] closes, or -1.
func stringEnd(data []byte, i int) int {
	for i++; i < len(data); i++ {
		switch data[i] {
		case '"':
			return i
		case '\\':
			i++
		}
	}
	return -1
}
