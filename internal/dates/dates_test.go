package dates

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func parse(text string) (W3C, error) {
	if date, ok := ParseW3C(text); ok {
		return date, nil
	}
	return ParseSpelling(text)
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"2026":                              "2026",
		"2026-04":                           "2026-04",
		"2024-02-29":                        "2024-02-29",
		"2026-04-20T12:00+08:00":            "2026-04-20T12:00:00+08:00",
		"2026-04-20T12:00:00.000Z":          "2026-04-20T12:00:00.000Z",
		"2026-04-20T12:00:00+00:00":         "2026-04-20T12:00:00+00:00",
		"2026-04-20t12:00:00z":              "2026-04-20T12:00:00Z",
		"2026-04-20T12:00:00":               "2026-04-20T12:00:00",
		"2026-04-20+08:00":                  "2026-04-20",
		"2026-04-20 12:00:00.123456+08":     "2026-04-20T12:00:00.123456+08:00",
		"2026-04-20 12:00:00 +0800 CST":     "2026-04-20T12:00:00+08:00",
		"2026-04-20 12:00:00 CST":           "2026-04-20",
		"2026-04-20T12:00:00-0530":          "2026-04-20T12:00:00-05:30",
		"2026/4/20":                         "2026-04-20",
		"2026/4/20 9:05":                    "2026-04-20T09:05:00",
		"2026.4.2":                          "2026-04-02",
		"20260420":                          "2026-04-20",
		"20.04.2026":                        "2026-04-20",
		"03.04.2026":                        "2026-04-03",
		"20.04.2026 г.":                     "2026-04-20",
		"20/04/2026":                        "2026-04-20",
		"20-04-2026":                        "2026-04-20",
		"4/20/2026 12:05 AM":                "2026-04-20T00:05:00",
		"4/20/2026 1:05:09\u202fPM":         "2026-04-20T13:05:09",
		"04/04/2026":                        "2026-04-04",
		"2026年4月20日":                        "2026-04-20",
		"２０２６年４月２０日":                        "2026-04-20",
		"2026年4月":                           "2026-04",
		"2026年4月20日 下午3:05":                 "2026-04-20T15:05:00",
		"2026年4月20日15时5分9秒":                 "2026-04-20T15:05:09",
		"20 апреля 2026 г.":                 "2026-04-20",
		"April 20th, 2026":                  "2026-04-20",
		"20-Apr-26":                         "2026-04-20",
		"Sept 2026":                         "2026-09",
		"Tue, 02 Jan 2024 03:04:05 GMT":     "2024-01-02T03:04:05Z",
		"05 Jan 17 13:34:54 +0100":          "2017-01-05T13:34:54+01:00",
		"Mon Apr 20 12:00:00 EDT 2026":      "2026-04-20T12:00:00-04:00",
		"Mon Apr 20 12:00:00 -0700 2026":    "2026-04-20T12:00:00-07:00",
		"Mon Apr 20 2026 04:21:06 GMT+0800": "2026-04-20T04:21:06+08:00",
		"Mon Apr 20 2026 04:21:06 GMT-0400 (Eastern Daylight Time)": "2026-04-20T04:21:06-04:00",
		"1776686400":    "2026-04-20T12:00:00Z",
		"1776686400123": "2026-04-20T12:00:00Z",
	} {
		if got, err := parse(text); err != nil || string(got) != want {
			t.Errorf("parse(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, texts := range map[error][]string{
		errTwoWays:   {"03/04/2026", "3-4-2026", "20.04.26", "03/04/2026 10:00"},
		ErrNoSuchDay: {"2026-02-29", "0000-00-00", "0001-01-01T00:00:00Z", "2026-13", "04.20.2026", "2026-04-20T24:00:00Z", "2026-04-20T12:00:00+15:00"},
		errNotDate:   {"yesterday", "46132", "12:00", "2026-04-20 soon", "2026-04-20-1", "April", "2026-04 12:00", "2026042012"},
	} {
		for _, text := range texts {
			if got, err := parse(text); !errors.Is(err, want) {
				t.Errorf("parse(%q) = %q, %v; want %q", text, got, err, want)
			}
		}
	}
}

func TestMonthsEndWhenTheCalendarsDo(t *testing.T) {
	for year := 1896; year <= 2104; year++ {
		for month := 1; month <= 12; month++ {
			for day := 28; day <= 32; day++ {
				text := fmt.Sprintf("%d-%02d-%d", year, month, day)
				_, err := time.Parse(time.DateOnly, text)
				if _, ok := ParseW3C(text); ok != (err == nil) {
					t.Errorf("%s: got %v", text, ok)
				}
			}
		}
	}
}

func TestDateIsCompletedForTheSchema(t *testing.T) {
	shanghai := time.FixedZone("", 8*3600)
	for _, tt := range []struct {
		text string
		zone *time.Location
		want W3C
	}{
		{"2026", nil, "2026-01-01"},
		{"2026-04", shanghai, "2026-04-01"},
		{"2026-04-20", shanghai, "2026-04-20"},
		{"2026-04-20 23:30", nil, "2026-04-20"},
		{"2026-04-20 23:30:00.5", shanghai, "2026-04-20T23:30:00+08:00"},
		{"2026-04-20T23:30Z", shanghai, "2026-04-20T23:30:00Z"},
	} {
		date, _ := parse(tt.text)
		if got := date.Complete(tt.zone); got != tt.want {
			t.Errorf("%q in %v is written as %q, want %q", tt.text, tt.zone, got, tt.want)
		}
	}
}

func TestDecimalsPastANanosecondAreCut(t *testing.T) {
	decimals := strings.Repeat("1234567890", 7000)
	for text, want := range map[string]W3C{
		"2026-04-20T12:00:00." + decimals + "+08:00": "2026-04-20T12:00:00.123456789+08:00",
		"2026-04-20T12:00:00.1234567891Z":            "2026-04-20T12:00:00.123456789Z",
		"2026-04-20T12:00:00.123456789Z":             "2026-04-20T12:00:00.123456789Z",
		"20.04.2026 12:00:00," + decimals:            "2026-04-20T12:00:00.123456789",
	} {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%.50s: got %.50s, %v", text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2026-04-20T12:00:00.5+08:00", "20.04.2026", "2026年4月20日 下午3时5分", "Mon, 20 Apr 26 1:05 PM GMT-0400", "1776686400"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		date, err := parse(text)
		if err != nil || date == "" {
			return
		}
		if again, err := parse(string(date)); err != nil || again != date || date.Time(nil).IsZero() {
			t.Errorf("%q gives %q at %v, which gives %q, %v", text, date, date.Time(nil), again, err)
		}
		if _, ok := ParseW3C(string(date.Complete(nil))); !ok {
			t.Errorf("%q is written as %q", text, date.Complete(nil))
		}
	})
}
