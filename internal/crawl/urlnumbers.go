package crawl

import (
	"slices"
	"strconv"
	"time"

	"github.com/signpost/signpost/internal/urls"
)

// urlNumbers is what a URL's numbers say about its page.
type urlNumbers struct {
	values   []int64   // those in it, and the parts of the dates next to its own
	date     time.Time // zero if it has none
	position int64     // in its family: a count of days or months, or its last number
}

// numberSpans returns where the numbers of a request target start and end. It passes over the digits of percent-escapes.
func numberSpans(target string) (spans [][2]int) {
	for i := 0; i < len(target); i++ {
		start := i
		for i < len(target) && target[i]-'0' < 10 {
			i++
		}
		if i > start {
			spans = append(spans, [2]int{start, i})
		}
		if i+2 < len(target) && target[i] == '%' {
			i += 2
		}
	}
	return spans
}

func numbersIn(url string) (u urlNumbers) {
	_, target := urls.Split(url)
	isDated := isCalendar(urls.Decode(target))
	if isDated {
		target = monthPattern().ReplaceAllStringFunc(target, monthNumber)
	}
	for _, span := range numberSpans(target) {
		u.position, _ = strconv.ParseInt(target[span[0]:span[1]], 10, 64) // one that is too long predicts nothing
		u.values = append(u.values, u.position)
	}
	if len(u.values) > 0 && isDated {
		u.readDate()
	}
	return u
}

func monthNumber(name string) string {
	first, _ := time.Parse("Jan", name[:3])
	return strconv.Itoa(int(first.Month()))
}

func isYear(n int64) bool { return 1000 <= n && n <= 9999 }

func (u *urlNumbers) readDate() {
	parts := u.values
	if last := parts[len(parts)-1]; isYear(last / 10000) { // 20270102
		parts = []int64{last / 10000, last / 100 % 100, last % 100}
	} else if last >= 1e9 && last < 1e10 { // Unix time
		at := time.Unix(last, 0).UTC()
		parts = []int64{int64(at.Year()), int64(at.Month()), int64(at.Day())}
	}
	at := slices.IndexFunc(parts, isYear)
	if at < 0 {
		return
	}
	year, rest := parts[at], slices.Concat(parts[at+1:], parts[:at], []int64{0, 0})
	month, day := rest[0], rest[1]
	if month > 12 {
		month, day = day, month
	}
	u.date = time.Date(int(year), time.Month(max(month, 1)), int(max(day, 1)), 0, 0, 0, 0, time.UTC)
	if u.position = year*12 + month; day > 0 {
		u.position = u.date.Unix() / (24 * 60 * 60)
	}
	for _, near := range []time.Time{u.date.AddDate(0, 0, -1), u.date, u.date.AddDate(0, 0, 1), u.date.AddDate(0, 1, 0)} {
		_, week := near.ISOWeek()
		u.values = append(u.values, int64(near.Year()), int64(near.Month()), int64(near.Day()), int64(week))
	}
}

// predicts reports whether a page would show a number whatever it holds: its own, or its neighbour's.
func (u *urlNumbers) predicts(n int64) bool {
	return slices.ContainsFunc(u.values, func(own int64) bool { return own-1 <= n && n <= own+1 })
}

// farFrom returns a URL of the same family that no site which ends would have, or "" if the URL has no number.
func farFrom(url string) string {
	const sameCalendar = 28 // years after which the weekdays come round
	origin, target := urls.Split(url)
	spans, isDated := numberSpans(target), !numbersIn(url).date.IsZero()
	for i, span := range spans {
		n, _ := strconv.ParseInt(target[span[0]:span[1]], 10, 64)
		switch {
		case isDated && isYear(n):
			n += 2 * sameCalendar
		case i == len(spans)-1:
			n = n*10 + 100_000
		default:
			continue
		}
		return origin + target[:span[0]] + strconv.FormatInt(n, 10) + target[span[1]:]
	}
	return ""
}
