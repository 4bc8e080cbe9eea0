package sitemap

import (
	"strconv"
	"testing"
	"time"
)

func TestParseDate(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "",
		"  ":                                "",
		"2026":                              "2026",
		" 2026 ":                            "2026",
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
		if got, err := ParseDate(text); err != nil || got.String() != want {
			t.Errorf("ParseDate(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestParseDateRefuses(t *testing.T) {
	for want, texts := range map[error][]string{
		errTwoWays:   {"03/04/2026", "3-4-2026", "20.04.26", "03/04/2026 10:00"},
		errNoSuchDay: {"2026-02-29", "0000-00-00", "0001-01-01T00:00:00Z", "2026-13", "04.20.2026", "2026-04-20T24:00:00Z", "2026-04-20T12:00:00+15:00"},
		errNotDate:   {"yesterday", "46132", "12:00", "2026-04-20 soon", "2026-04-20-1", "April", "2026-04 12:00", "2026042012"},
	} {
		for _, text := range texts {
			if got, err := ParseDate(text); err == nil || err.Error() != strconv.Quote(text)+" "+want.Error() {
				t.Errorf("ParseDate(%q) = %q, %v; want it quoted with %q", text, got, err, want)
			}
		}
	}
}

func TestDateIsCompletedForTheSchema(t *testing.T) {
	shanghai := time.FixedZone("", 8*3600)
	for _, tt := range []struct {
		text string
		zone *time.Location
		want string
	}{
		{"2026", nil, "2026-01-01"},
		{"2026-04", shanghai, "2026-04-01"},
		{"2026-04-20", shanghai, "2026-04-20"},
		{"2026-04-20 23:30", nil, "2026-04-20"},
		{"2026-04-20 23:30:00.5", shanghai, "2026-04-20T23:30:00+08:00"},
		{"2026-04-20T23:30Z", shanghai, "2026-04-20T23:30:00Z"},
	} {
		if got := mustDate(tt.text).complete(tt.zone); got != tt.want {
			t.Errorf("%q in %v is written as %q, want %q", tt.text, tt.zone, got, tt.want)
		}
	}
}

func TestDateOf(t *testing.T) {
	instant := time.Date(2026, 4, 20, 12, 0, 0, 0, time.FixedZone("", 3*3600))
	if got := DateOf(instant); got.String() != "2026-04-20T12:00:00+03:00" || !got.Time(nil).Equal(instant) {
		t.Errorf("DateOf(%v) = %v, at %v", instant, got, got.Time(nil))
	}
	if !DateOf(time.Time{}).IsZero() || !(Date{}).Time(time.Local).IsZero() {
		t.Error("the zero time and the zero Date differ")
	}
}
