package records

import "bytes"

// maxCellLines is how many lines a quoted cell may run over before its
// opening quote is treated as a mistake.
const maxCellLines = 200

// splitter splits delimited text into cells. Unlike encoding/csv it allocates
// nothing, accepts any line end, and loses only one line to a stray quote.
type splitter struct {
	separator byte
	special   [256]bool
	cells     [][]byte
	unescaped []byte
}

func newSplitter(separator byte) *splitter {
	s := &splitter{separator: separator}
	for _, c := range []byte{separator, '"', '\n', '\r'} {
		s.special[c] = true
	}
	return s
}

// row is the extent of the record whose cells are in splitter.cells.
type row struct {
	length   int   // without its line end
	next     int   // where the next record starts
	lines    int64 // how many it covers
	unclosed bool  // it has a quote that never closes
}

// split splits the first record of data, or reports that it needs more data.
func (s *splitter) split(data []byte, atEOF bool) (r row, ok bool) {
	s.cells, s.unescaped = s.cells[:0], s.unescaped[:0]
	r.lines = 1
	for i := 0; ; i++ {
		start := i
		for i < len(data) && !s.special[data[i]] {
			i++
		}
		cell := data[start:i]
		if i < len(data) && data[i] == '"' {
			if cell, i, ok = s.cellWithQuote(data, start, i, atEOF, &r); !ok {
				return r, false
			}
		}
		s.cells = append(s.cells, cell)
		if i < len(data) && data[i] == s.separator {
			continue
		}
		r.length, r.next = i, min(i+1, len(data))
		if i < len(data) && data[i] == '\n' {
			return r, true
		}
		if r.next == len(data) {
			return r, atEOF
		}
		if data[r.next] == '\n' {
			r.next++
		}
		return r, true
	}
}

type quoting int

const (
	closed    quoting = iota
	unclosed          // no quote on its line closes it
	literal           // text follows the closing quote, as in "Lucky" Luke
	undecided         // the data ends first
)

// cellWithQuote reads the cell at data[start:], whose first quote is data[quote].
func (s *splitter) cellWithQuote(data []byte, start, quote int, atEOF bool, r *row) (cell []byte, end int, ok bool) {
	if len(bytes.TrimLeft(data[start:quote], " ")) == 0 {
		cell, end, state := s.quoted(data, quote, atEOF, false)
		if state == literal && bytes.Contains(data[quote:end], []byte(`\"`)) {
			cell, end, state = s.quoted(data, quote, atEOF, true)
		}
		switch state {
		case closed:
			r.lines += lineEnds(cell)
			return cell, end, true
		case undecided:
			return nil, 0, false
		case unclosed:
			r.unclosed = true
		case literal:
		}
	}
	end = quote
	for end < len(data) && (!s.special[data[end]] || data[end] == '"') {
		end++
	}
	return data[start:end], end, true
}

// quoted reads a quoted cell. Quotes within are doubled or, as Spark and MySQL
// write them, escaped with a backslash.
func (s *splitter) quoted(data []byte, quote int, atEOF, backslash bool) (cell []byte, end int, state quoting) {
	from, lines := len(s.unescaped), 0
	for i := quote + 1; i < len(data); i++ {
		c := data[i]
		escapes := c == '"' && !backslash || c == '\\' && backslash
		switch {
		case escapes && i+1 < len(data) && (data[i+1] == '"' || data[i+1] == c):
			i++
		case c == '"':
			end, state = s.afterQuote(data, i+1, atEOF)
			if state == literal && lines > 0 {
				state = unclosed
			}
			return s.unescaped[from:], end, state
		case c == '\n' || c == '\r' && data[min(i+1, len(data)-1)] != '\n':
			if lines++; lines > maxCellLines {
				return nil, 0, unclosed
			}
		}
		s.unescaped = append(s.unescaped, data[i])
	}
	if atEOF {
		return nil, 0, unclosed
	}
	return nil, 0, undecided
}

func (s *splitter) afterQuote(data []byte, i int, atEOF bool) (int, quoting) {
	for i < len(data) && data[i] == ' ' && s.separator != ' ' {
		i++
	}
	switch {
	case i == len(data) && !atEOF:
		return i, undecided
	case i == len(data) || s.special[data[i]] && data[i] != '"':
		return i, closed
	}
	return i, literal
}
