// Package timestamp reads times in the formats that logs, databases and spreadsheets use.
package timestamp

import (
	"bytes"
	"errors"
	"time"

	"guildgraph/game"
)

// Order says where the day, month and year are in a date such as 05/03/24.
type Order string

// The orders. The zero value means that the order is not known yet.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

// Errors from Parse. Each message is worded to follow the quoted input.
var (
	ErrNotTime   = errors.New("is not a date and time")
	ErrNoDate    = errors.New("has no date")
	ErrAmbiguous = errors.New("does not show which number is the day")
	ErrOrder     = errors.New("has its day and month the other way round")
	ErrRounded   = errors.New("has been rounded by a spreadsheet")
	ErrZone      = errors.New("has a time zone whose name is used for several; set --time-zone")
)

// Parser reads the times of one file.
type Parser struct {
	// Zone is that of times that state none.
	Zone *time.Location
	// Order is set by the first date that can be read only one way, unless it is set already.
	Order Order
	// MayStartWithYear is set by a date such as 24/03/05, which is read with its year last.
	MayStartWithYear bool
	// Repeated is the first time that was written with no offset in the hour that
	// Zone repeats when its clocks go back.
	Repeated time.Time
	// notSerial is set once a time was not a spreadsheet serial date. From then on
	// a small number is a Unix time in 1970.
	notSerial bool
}

// Parse reads text, which has no space around it.
func (p *Parser) Parse(text []byte) (game.Time, error) {
	if t, numeric, err := p.parseNumber(text); numeric {
		return t, err
	}
	var c civil
	if !c.scan(text) {
		return 0, ErrNotTime
	}
	if c.parts == 0 && c.month == 0 && c.hasClock {
		return 0, ErrNoDate
	}
	if err := p.resolveDate(&c); err != nil {
		return 0, err
	}
	return p.instant(&c)
}

// Dotted reports whether text starts as 05.03.2024 does. Wherever dates are
// written with dots, the day comes first.
func Dotted(text []byte) bool {
	i := bytes.IndexAny(text, "./-")
	return i > 0 && text[i] == '.'
}

// resolveDate decides which of the date's numbers are the year, month and day.
func (p *Parser) resolveDate(c *civil) error {
	a, b, last := c.date[0], c.date[1], c.date[2]
	switch {
	case c.month != 0 && c.parts == 2 && (a.digits == 4 || p.Order == YearFirst && b.digits < 4):
		c.year, c.day = a.year(), b.value
	case c.month != 0 && c.parts == 2:
		c.day, c.year = a.value, b.year()
	case c.month != 0 || c.parts != 3:
		return ErrNotTime
	case a.digits == 4 || p.Order == YearFirst && last.digits < 4:
		c.year, c.month, c.day = a.year(), b.value, last.value
	case last.digits != 2 && last.digits != 4:
		return ErrNotTime
	case p.Order == "" && last.digits == 2 && c.dashed && last.value <= 31:
		return ErrAmbiguous // 24-03-05 starts with the year as often as not.
	default:
		c.year = last.year()
		p.MayStartWithYear = p.MayStartWithYear || last.digits == 2 && a.value > 12
		return p.resolveDayAndMonth(c, a.value, b.value)
	}
	return nil
}

func (p *Parser) resolveDayAndMonth(c *civil, a, b int) error {
	dayFirst, monthFirst := validDate(c.year, b, a), validDate(c.year, a, b)
	switch {
	case !dayFirst && !monthFirst:
		return ErrNotTime
	case a == b:
	case p.Order == "" && dayFirst && monthFirst:
		return ErrAmbiguous
	case p.Order == "" && dayFirst:
		p.Order = DayFirst
	case p.Order == "":
		p.Order = MonthFirst
	case p.Order == YearFirst, p.Order == DayFirst && !dayFirst, p.Order == MonthFirst && !monthFirst:
		return ErrOrder
	}
	c.month, c.day = a, b
	if p.Order == DayFirst {
		c.month, c.day = b, a
	}
	return nil
}

func validDate(year, month, day int) bool {
	if month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= 28 || day <= time.Date(year, time.Month(month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// occursTwice reports whether the clocks of t's zone show its time twice.
func occursTwice(t time.Time) bool {
	_, offset := t.Zone()
	start, end := t.ZoneBounds()
	_, before := start.Add(-time.Second).Zone()
	_, after := end.Zone()
	return !start.IsZero() && t.Sub(start) < time.Duration(before-offset)*time.Second ||
		!end.IsZero() && end.Sub(t) <= time.Duration(offset-after)*time.Second
}

func (p *Parser) instant(c *civil) (game.Time, error) {
	endOfDay := c.hour == 24 && c.minute == 0 && c.second == 0
	if !validDate(c.year, c.month, c.day) || c.hour > 23 && !endOfDay || c.minute > 59 || c.second > 60 {
		return 0, ErrNotTime
	}
	zone := p.Zone
	if c.hasOffset {
		zone = time.UTC
	}
	t := time.Date(c.year, time.Month(c.month), c.day, c.hour, c.minute, c.second, c.micro*1000, zone)
	if c.zoneName != "" && !c.hasOffset {
		if name, _ := t.Zone(); name != c.zoneName {
			return 0, ErrZone
		}
	}
	if c.zoneName == "" && zone != time.UTC && p.Repeated.IsZero() && occursTwice(t) {
		p.Repeated = t
	}
	p.notSerial = true
	return game.TimeOf(t) - game.Time(c.offset)*game.Second, nil
}
