// Package dates reads dates as people and programs write them, and keeps each as exact as it was given.
package dates

import (
	"strings"
	"time"
)

// W3C is a prefix of 2006-01-02T15:04:05, or empty for no date. A time may go on with a fraction and a zone.
type W3C string

// maxDecimals is a nanosecond's. More are cut, so that a date always fits where dates are stored.
const maxDecimals = 9

const (
	dateLayout  = "2006-01-02"
	clockLayout = "2006-01-02T15:04:05"
)

// Of returns t to the second, in its own zone. The zero time gives no date.
func Of(t time.Time) W3C {
	if t.IsZero() {
		return ""
	}
	if _, offset := t.Zone(); offset%60 != 0 || max(offset, -offset) > 14*3600 {
		t = t.UTC() // the schema can't hold such a zone
	}
	return W3C(t.Format(time.RFC3339))
}

// Time returns the date's first instant. A date with no zone is taken to be in zone,
// or in UTC if that is nil. No date gives the zero time.
func (d W3C) Time(zone *time.Location) time.Time {
	if d == "" {
		return time.Time{}
	}
	if zone == nil {
		zone = time.UTC
	}
	layout := time.RFC3339
	if !d.hasZone() {
		layout = clockLayout[:min(len(d), len(clockLayout))]
	}
	t, _ := time.ParseInLocation(layout, string(d), zone)
	return t
}

// HasFourDigitYear reports whether d can be read back. Only [Of] makes one that can't.
func (d W3C) HasFourDigitYear() bool {
	return len(d) >= 4 && d[0] >= '1' && (len(d) == 4 || d[4] == '-')
}

func (d W3C) hasZone() bool {
	n := len(d)
	return n > len(clockLayout) && (d[n-1] == 'Z' || d[n-3] == ':')
}

// Day returns the date without its time. A year or a month gives its first day.
func (d W3C) Day() W3C {
	if n := len(d); 0 < n && n < len(dateLayout) {
		return d + W3C("0000-01-01"[n:])
	}
	return d[:min(len(d), len(dateLayout))]
}

// Complete returns a form that the schema takes: a day, or a time with seconds and a zone.
func (d W3C) Complete(zone *time.Location) W3C {
	switch {
	case d.hasZone():
		return d
	case len(d) > len(dateLayout) && zone != nil:
		return Of(d.Time(zone))
	}
	return d.Day()
}

// ParseW3C reads exactly the forms of https://www.w3.org/TR/NOTE-datetime.
func ParseW3C(s string) (W3C, bool) {
	day, clock, hasClock := s, "", len(s) > len(dateLayout)
	if hasClock {
		day, clock = s[:len(dateLayout)], s[len(dateLayout):]
	}
	if !isW3CDay(day) {
		return "", false
	}
	if !hasClock {
		return W3C(s), true
	}
	if len(clock) < len("T15:04Z") || clock[0] != 'T' || !isClock(clock[1:6], 23) {
		return "", false
	}
	zone := clock[6:]
	if zone[0] != ':' {
		return W3C(day + clock[:6] + ":00" + zone), isW3CZone(zone)
	}
	if len(zone) < len(":05Z") || uint(twoDigits(zone, 1)) >= 60 {
		return "", false
	}
	zone = zone[3:]
	if len(zone) > 1 && zone[0] == '.' && isDigit(zone[1]) {
		fraction := zone
		zone = strings.TrimLeft(fraction[1:], digits)
		if len(fraction)-len(zone) > len(".")+maxDecimals {
			s = s[:len(clockLayout)+len(".")+maxDecimals] + zone
		}
	}
	return W3C(s), isW3CZone(zone)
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
