package records

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// maxWorkbookBytes bounds a workbook once unzipped, because the library holds much of it in memory.
const maxWorkbookBytes = 1 << 30

var (
	shownAsDate = regexp.MustCompile(`(?i)\d[-/.]\d+[-/.]\d|^\d+[-/]\d+$|\d[年月]|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
	shownAsTime = regexp.MustCompile(`\d:\d\d`)
)

// workbook is an Excel file in the .xlsx format.
type workbook struct {
	*excelize.File
	from1904 bool
}

// openWorkbook writes one sheet as CSV and reads that, so that titles, totals
// and repeated headers are handled as in any delimited file.
func (f *File) openWorkbook(in io.Reader, opts Options) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Excel workbook is damaged: %v", cause)
		}
	}()
	limit := min(opts.MaxBytes, maxWorkbookBytes)
	file, err := excelize.OpenReader(&limitedReader{r: in, max: limit, cancelled: f.cancelled},
		excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: min(limit, spoolMemory)})
	if err != nil {
		return fmt.Errorf("this is a zip archive, and not a whole Excel workbook of up to %d bytes: %w", limit, err)
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if file.SheetCount == 0 {
		return errors.New("this is a zip archive, and not an Excel workbook; unpack it first")
	}
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return err
	}
	book := workbook{file, properties.Date1904 != nil && *properties.Date1904}
	sheet, err := f.chooseSheet(book, opts)
	if err != nil {
		return err
	}
	text, err := f.sheetAsCSV(book, sheet, limit)
	if err != nil {
		return fmt.Errorf("sheet %q: %w", sheet, err)
	}
	w := &window{r: text, maxLine: opts.MaxLine, line: 1}
	if err := w.preload(); err != nil {
		return err
	}
	if err := f.openDelimited(w, ",", opts); err != nil {
		return err
	}
	f.Source.(*delimited).ragged, f.Format = true, "xlsx"
	return nil
}

// chooseSheet returns the sheet that the user named, or the only one that holds a log.
func (f *File) chooseSheet(book workbook, opts Options) (string, error) {
	sheets := book.GetSheetList()
	if opts.Sheet != "" {
		if !slices.ContainsFunc(sheets, func(s string) bool { return strings.EqualFold(s, opts.Sheet) }) {
			return "", fmt.Errorf("--sheet: the workbook has no sheet %q, only %q", opts.Sheet, sheets)
		}
		return opts.Sheet, nil
	}
	var logs, filled []string
	for _, sheet := range sheets {
		rows, score := 0, 0
		// A sheet that cannot be read, such as a chart, holds no log.
		_ = book.eachRow(sheet, func(cells []string) bool {
			if len(cells) > 0 {
				rows, score = rows+1, max(score, opts.Score(cells))
			}
			return rows < maxTitleRows && score < opts.CompleteScore
		})
		if score >= opts.CompleteScore {
			logs = append(logs, sheet)
		}
		if rows > 0 {
			filled = append(filled, sheet)
		}
	}
	if len(logs) > 1 {
		return "", fmt.Errorf("the workbook has logs in the sheets %q; sync each with --sheet NAME", logs)
	}
	sheet := slices.Concat(logs, filled, sheets)[0]
	if len(filled) > 1 {
		f.Notes = append(f.Notes, fmt.Sprintf("Only the sheet %q is read. To read another, give --sheet.", sheet))
	}
	return sheet, nil
}

func (f *File) sheetAsCSV(book workbook, sheet string, limit int64) (io.Reader, error) {
	saved := &spool{}
	f.closers = append(f.closers, saved.close)
	out := csv.NewWriter(saved)
	merged, err := book.mergedDown(sheet)
	if err != nil {
		return nil, err
	}
	var failed error
	var above []string
	row := 0
	err = book.eachRow(sheet, func(cells []string) bool {
		row++
		for _, column := range merged[row] {
			if column < len(above) && len(cells) > 0 {
				cells = append(cells, make([]string, max(0, column+1-len(cells)))...)
				cells[column] = above[column]
			}
		}
		if len(cells) > 0 {
			above = cells
		}
		if failed = errors.Join(out.Write(cells), f.cancelled()); saved.size > limit {
			failed = tooLarge(limit)
		}
		return failed == nil
	})
	out.Flush()
	if err := errors.Join(err, failed, out.Error()); err != nil {
		return nil, err
	}
	return saved.contents()
}

// mergedDown returns, by row, the columns whose cell is merged with the one above. Only the top one holds the value.
func (b workbook) mergedDown(sheet string) (map[int][]int, error) {
	areas, err := b.GetMergeCells(sheet, true)
	merged := map[int][]int{}
	for _, area := range areas {
		column, top, badStart := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, badEnd := excelize.CellNameToCoordinates(area.GetEndAxis())
		if err := cmp.Or(badStart, badEnd); err != nil {
			return nil, err
		}
		for row := top + 1; row <= bottom; row++ {
			merged[row] = append(merged[row], column-1)
		}
	}
	return merged, err
}

// isRounded reports whether a cell is a number of more digits than a spreadsheet keeps. Text of that length is exact.
func (b workbook) isRounded(sheet, stored string, column, row int) bool {
	if len(stored) < len("1E+15") {
		return false
	} else if number, err := strconv.ParseFloat(stored, 64); err != nil || number < 1e15 {
		return false
	}
	name, _ := excelize.CoordinatesToCellName(column+1, row) // Both are positive.
	kind, _ := b.GetCellType(sheet, name)
	return kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber
}

// eachRow calls visit with each row's cells until it returns false. A cell's
// stored value is exact, but only its displayed text shows that it is a date or
// a time, so the sheet is read both ways.
func (b workbook) eachRow(sheet string, visit func([]string) bool) (err error) {
	stored, err := b.Rows(sheet)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stored.Close()) }()
	displayed, err := b.Rows(sheet)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, displayed.Close()) }()
	for row := 1; stored.Next() && displayed.Next(); row++ {
		cells, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		shown, shownErr := displayed.Columns()
		if err := errors.Join(storedErr, shownErr); err != nil {
			return err
		}
		for i := range min(len(cells), len(shown)) {
			if b.isRounded(sheet, cells[i], i, row) {
				number, _ := strconv.ParseFloat(cells[i], 64)
				cells[i] = strconv.FormatFloat(number, 'E', 14, 64) // It is still a number, and is refused as an id.
			} else {
				cells[i] = b.cellText(cells[i], shown[i])
			}
		}
		if !visit(cells) {
			break
		}
	}
	return stored.Error()
}

func (b workbook) cellText(stored, shown string) string {
	if stored == shown {
		return stored
	}
	const day, firstDate = 24 * time.Hour, 1000 // A smaller number of days is a duration.
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case shown == "TRUE" || shown == "FALSE":
		return shown
	case number >= 0 && number < firstDate && shownAsTime.MatchString(shown):
		seconds := int(math.Round(number * day.Seconds()))
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	case shownAsDate.MatchString(shown) || shownAsTime.MatchString(shown):
		if t, err := excelize.ExcelDateToTime(number, b.from1904); err == nil {
			return strings.TrimSuffix(t.Round(time.Second).Format(time.DateTime), " 00:00:00")
		}
	case strings.HasPrefix(shown, "0") && strings.TrimLeft(shown, "0") == stored:
		return shown // An id that its format pads with zeros.
	}
	if !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	// A spreadsheet keeps 15 digits, and writes 17.
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return strconv.FormatFloat(number, 'f', -1, 64)
}
