package sitemap

import (
	"strings"
	"time"
)

// Date is a date as exact as its source gave it: a year, a month, a day, or a time with or
// without a zone. The zero Date is no date. Dates are equal when they are written alike.
type Date struct {
	// w3c is a prefix of 2006-01-02T15:04:05; a time may go on with a fraction and a zone.
	w3c string
}

const (
	dateLayout  = "2006-01-02"
	clockLayout = "2006-01-02T15:04:05"
)

// DateOf returns t to the second, in its own zone. The zero time gives the zero Date.
func DateOf(t time.Time) Date {
	if t.IsZero() {
		return Date{}
	}
	if _, offset := t.Zone(); offset%60 != 0 || max(offset, -offset) > 14*3600 {
		t = t.UTC() // the schema can't hold such a zone
	}
	return Date{t.Format(time.RFC3339)}
}

// ParseDate reads a W3C date, or a date as people and programs write one: 2026/4/20,
// 20.04.2026, 2026年4月20日, 20 Apr 2026 12:00 +0300, or a Unix time. It refuses a date that
// could be read two ways, such as 03/04/2026. Empty text gives the zero Date.
func ParseDate(text string) (date Date, err error) {
	if text = strings.TrimSpace(text); text != "" {
		err = date.set(text).refusal()
	}
	return date, err
}

// IsZero reports whether d is no date.
func (d Date) IsZero() bool { return d.w3c == "" }

// String returns the date in W3C form, as exact as it is known.
func (d Date) String() string { return d.w3c }

// Time returns the date's first instant. A date with no zone is taken to be in zone,
// or in UTC if that is nil. The zero Date gives the zero time.
func (d Date) Time(zone *time.Location) time.Time {
	if d.IsZero() {
		return time.Time{}
	}
	if zone == nil {
		zone = time.UTC
	}
	layout := time.RFC3339
	if !d.hasZone() {
		layout = clockLayout[:min(len(d.w3c), len(clockLayout))]
	}
	t, _ := time.ParseInLocation(layout, d.w3c, zone)
	return t
}

// MarshalText returns what String does.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.w3c), nil }

// UnmarshalText reads a date as [ParseDate] does.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}

func (d Date) hasZone() bool {
	n := len(d.w3c)
	return n > len(clockLayout) && (d.w3c[n-1] == 'Z' || d.w3c[n-3] == ':')
}

// day returns the date without its time. A year or a month gives its first day.
func (d Date) day() string {
	if n := len(d.w3c); 0 < n && n < len(dateLayout) {
		return d.w3c + "0000-01-01"[n:]
	}
	return d.w3c[:min(len(d.w3c), len(dateLayout))]
}

// complete returns a form that the schema takes: a day, or a time with seconds and a zone.
func (d Date) complete(zone *time.Location) string {
	switch {
	case d.hasZone():
		return d.w3c
	case len(d.w3c) > len(dateLayout) && zone != nil:
		return DateOf(d.Time(zone)).w3c
	}
	return d.day()
}

// parseW3C reads exactly the forms of https://www.w3.org/TR/NOTE-datetime.
func parseW3C(s string) (Date, bool) {
	day, clock, hasClock := s, "", len(s) > len(dateLayout)
	if hasClock {
		day, clock = s[:len(dateLayout)], s[len(dateLayout):]
	}
	if !isW3CDay(day) {
		return Date{}, false
	}
	if !hasClock {
		return Date{s}, true
	}
	if len(clock) < len("T15:04Z") || clock[0] != 'T' || !isClock(clock[1:6], 23) {
		return Date{}, false
	}
	zone := clock[6:]
	if zone[0] != ':' {
		return Date{day + clock[:6] + ":00" + zone}, isW3CZone(zone)
	}
	if len(zone) < len(":05Z") || uint(twoDigits(zone, 1)) >= 60 {
		return Date{}, false
	}
	zone = zone[3:]
	if len(zone) > 1 && zone[0] == '.' && isDigit(zone[1]) {
		zone = strings.TrimLeft(zone[1:], digits)
	}
	return Date{s}, isW3CZone(zone)
}

func isW3CDay(s string) bool {
	if len(s) == len("2006") || len(s) == len("2006-01") {
		s += "0000-01-01"[len(s):]
	}
	if len(s) != len(dateLayout) || s[4] != '-' || s[7] != '-' {
		return false
	}
	century, year, month, day := twoDigits(s, 0), twoDigits(s, 2), twoDigits(s, 5), twoDigits(s, 8)
	return century >= 10 && year >= 0 && 1 <= month && month <= 12 && day >= 1 && (day <= 28 || day <= daysIn(100*century+year, month))
}

func isW3CZone(s string) bool {
	if s == "Z" {
		return true
	}
	return len(s) == len("+07:00") && (s[0] == '+' || s[0] == '-') && (isClock(s[1:], 13) || s[1:] == "14:00")
}

// isClock reports whether the five bytes of s are hours and minutes.
func isClock(s string, lastHour int) bool {
	return uint(twoDigits(s, 0)) <= uint(lastHour) && s[2] == ':' && uint(twoDigits(s, 3)) < 60
}

func daysIn(year, month int) int {
	return time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
}

const digits = "0123456789"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// number returns the value of a few digits, or -1 if s holds anything else.
func number(s string) int {
	n := 0
	for i := range len(s) {
		if !isDigit(s[i]) {
			return -1
		}
		n = n*10 + int(s[i]-'0')
	}
	return n
}

// twoDigits is number for the two bytes at i.
func twoDigits(s string, i int) int {
	if tens, ones := s[i]-'0', s[i+1]-'0'; tens < 10 && ones < 10 {
		return int(10*tens + ones)
	}
	return -1
}
