package gamelog

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"guildgraph/game"
)

var errAmbiguousNumber = errors.New("could have a decimal mark or a thousands mark")

// The ways to write a number, by decimal mark.
var numberForms = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?([eE][-+]?\d+)?$`),
	',': regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?([eE][-+]?\d+)?$`),
}

func parseNumber(cell []byte, mark byte) (float64, bool) {
	text := strings.Replace(norm.NFKC.String(string(cell)), "\u2212", "-", 1)
	if !numberForms[mark].MatchString(text) {
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.Map(func(r rune) rune {
		switch r {
		case rune(mark):
			return '.'
		case '.', ',', ' ', '\'':
			return -1
		}
		return r
	}, text), 64)
	return x, err == nil
}

// numberReader reads the numbers of one file, and learns its decimal mark.
type numberReader struct {
	cells *cells
	// decimalMark is 0 until the user or a number shows it.
	decimalMark byte
}

// parse reads a cell that may be a number. 1,5 and 1.5 are unambiguous;
// 1,500 and 1.500 take the file's decimal mark.
func (n *numberReader) parse(cell []byte) (float64, bool) {
	if len(cell) == 0 || (cell[0]|0x20)-'a' < 26 {
		return 0, false
	}
	if isPlainNumber(cell) && (n.cells.source.Separator == 0 || n.decimalMark == '.' || bytes.IndexByte(cell, '.') < 0) {
		x, err := strconv.ParseFloat(string(cell), 64)
		return x, err == nil
	}
	point, isPoint := parseNumber(cell, '.')
	comma, isComma := parseNumber(cell, ',')
	switch {
	case isPoint && isComma && point != comma && n.decimalMark == 0:
		n.cells.failf("%s %w", quote(cell), errAmbiguousNumber)
	case isPoint && !isComma && n.decimalMark == 0:
		n.decimalMark = '.'
	case isComma && !isPoint && n.decimalMark == 0 && n.cells.source.Separator != ',' && n.cells.source.Separator != 0:
		n.decimalMark = ','
	}
	if isComma && (!isPoint || n.decimalMark == ',') {
		return comma, true
	}
	return point, isPoint
}

func isPlainNumber(cell []byte) bool {
	for _, c := range cell {
		if c-'0' > 9 && c != '.' && c != '-' {
			return false
		}
	}
	return true
}

// read reads a field that holds a number, or returns otherwise if its cell is empty.
func (n *numberReader) read(field field, otherwise float64) float64 {
	cell := n.cells.cell(field, isMissing)
	if len(cell) == 0 {
		return otherwise
	}
	x, ok := n.parse(cell)
	if !ok {
		n.cells.failf("%s %s is not a number", field, quote(cell))
	}
	return x
}

// canonical writes a number one way, so that 1.234,50 and 1234.5 are the same
// cell. Anything else, and any run of digits, stays as written.
func (n *numberReader) canonical(cell []byte) []byte {
	if len(bytes.TrimLeft(cell, "-0123456789")) == 0 {
		return cell
	}
	// Beyond this a float64 drops digits, and 12e45 is more likely a hash.
	const exact = 1e15
	if x, ok := n.parse(cell); ok && math.Abs(x) < exact && (x != 0 || !bytes.ContainsAny(cell, "123456789")) {
		return strconv.AppendFloat(nil, x, 'f', -1, 64)
	}
	return cell
}

// resolveDecimalMark searches the rest of the file for a number that can be read
// only one way. Failing that it uses the mark that is usual with the file's separator.
func (n *numberReader) resolveDecimalMark() error {
	line, cause := n.cells.rec.Line, n.cells.problem
	columns := []int{n.cells.at[fWeight], n.cells.at[fIntimacy], n.cells.at[fLevel], n.cells.at[fDuration], n.cells.at[fAmount], n.cells.at[fQuantity]}
	for _, a := range n.cells.attrs {
		if a.field == custom || a.field > fName && a.field != fClasses {
			columns = append(columns, a.column)
		}
	}
	commas := false
	err := n.cells.lookAhead(func() bool {
		for _, column := range columns {
			n.cells.problem = nil
			cell := n.cells.raw(column)
			if column == n.cells.at[fAmount] {
				cell, _ = withoutSymbol(cell)
			}
			n.parse(cell)
			commas = commas || errors.Is(n.cells.problem, errAmbiguousNumber) && bytes.IndexByte(cell, ',') >= 0
		}
		return n.decimalMark == 0
	})
	switch separator := n.cells.source.Separator; {
	case err != nil || n.decimalMark != 0:
		return err
	case commas && separator != ',' && separator != 0 || separator == ';':
		// A roster is good without its numbers, so it gets only a note.
		if n.cells.stored != game.Rosters {
			return decimalMarkDoubt(fmt.Sprintf("line %d: %v, and no other row shows which", line, cause))
		}
		n.cells.report.note("Numbers are read with a decimal point, though %v. If that is wrong, give --decimal-mark.", cause)
	}
	n.decimalMark = '.'
	return nil
}
