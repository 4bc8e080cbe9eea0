package crawl

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/signpost/signpost/internal/urls"
)

// How many stale pages in a row a family of URLs may have.
const (
	maxStaleCalendar = 60  // URLs that end in a date
	maxStaleArchive  = 800 // the same, once minArchive of them had news: over a year in each direction
	minArchive       = 20
	maxStaleLoop     = 60   // paths that repeat a segment, as a wrong relative link makes them
	maxStaleStutter  = 3    // paths with a segment three times in a row, which nobody makes on purpose
	maxStaleFilters  = 500  // one path with several parameters, or a path that each link lengthens
	maxStaleQuery    = 2000 // one parameter
	maxStaleChain    = 2000 // numbered paths: the steps from one to the next, however many each links to
)

// family is a kind of URL that a site could make without end.
type family struct {
	id       uint64 // 0 for a URL that is in none
	maxStale uint16 // 0 for numbered paths, whose steps are counted instead
	calendar bool
}

func familyOf(url string) family {
	_, target := urls.Split(url)
	path, query, _ := strings.Cut(target, "?")
	target = urls.Decode(target)
	numbered := hasDigit(target)
	switch {
	case isCalendar(target):
		return family{shapeOf(monthPattern().ReplaceAllString(urls.Decode(path), "0"), "calendar"), maxStaleCalendar, true}
	case repeatsSegment(path):
		first, _, _ := strings.Cut(path[1:], "/")
		if segment := stutterIn(path); segment != "" {
			return family{id: shapeOf(first+"/"+segment, "stutter"), maxStale: maxStaleStutter}
		}
		return family{id: shapeOf(first, "loop"), maxStale: maxStaleLoop}
	case strings.Contains(query, "&"):
		return family{id: shapeOf(urls.Decode(path), "filters"), maxStale: maxStaleFilters}
	case query != "":
		name, _, _ := strings.Cut(query, "=")
		return family{id: shapeOf(name, "query"), maxStale: maxStaleQuery}
	case numbered:
		return family{id: shapeOf(target, "chain")}
	}
	return family{}
}

// areOtherRoutes reports whether each of two URLs has a parameter that the other lacks, as a shop's lists and its
// products do behind one index.php. A filter's link only adds, drops or changes one.
func areOtherRoutes(a, b string) bool {
	namesA, namesB := parameterNames(a), parameterNames(b)
	hasOwn := func(names, others []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(others, name) })
	}
	return len(namesA)+len(namesB) <= 8 && hasOwn(namesA, namesB) && hasOwn(namesB, namesA) && namesA[0] == namesB[0] &&
		firstParameter(a) != firstParameter(b)
}

func firstParameter(url string) string {
	_, query, _ := strings.Cut(url, "?")
	first, _, _ := strings.Cut(query, "&")
	return first
}

func parameterNames(url string) (names []string) {
	_, query, _ := strings.Cut(url, "?")
	for parameter := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(parameter, "=")
		names = append(names, name)
	}
	return names
}

func hasDigit(text string) bool {
	for i := range len(text) {
		if text[i]-'0' < 10 {
			return true
		}
	}
	return false
}

// isCalendar reports whether a decoded request target names a date.
func isCalendar(target string) bool {
	return hasDigit(target) && mayBeCalendar(strings.ToLower(target)) && calendarPattern().MatchString(target)
}

// mayBeCalendar spares most URLs the slow pattern, each of whose forms holds one of these.
func mayBeCalendar(lower string) bool {
	signs := []string{"/19", "/20", "-19", "-20", "=", "cal", "kalend", "year", "month", "week", "day", "date"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}

var calendarPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		date   = `[/=](19|20)\d\d([-/_.]\d\d?){1,2}(/|\.html?)?($|[?&])`
		named  = `[/=]((\d\d?[-/])?(` + months + `)[-/](19|20)\d\d|(19|20)\d\d[-/](` + months + `)([-/]\d\d?)?)/?($|[?&])`
		week   = `[/=](19|20)\d\d[-/]?w\d\d?/?($|[?&])`
		moment = `[?&](time|date|day|start|from)=\d{10}($|&)`
		worded = `\b(calendar|kalend[ae]r|cal|year|month|week|day|date)\b[^a-z]*(\b[a-z]{1,6}=[^a-z]*)*\d[^a-z]*($|&)`
	)
	return regexp.MustCompile(`(?i)` + date + `|` + worded + `|` + named + `|` + week + `|` + moment)
})

const months = `jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?`

var monthPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(` + months + `)\b`) })

// shapeOf hashes text with each number, signed or not, as one digit.
func shapeOf(text, kind string) uint64 {
	shape := append(make([]byte, 0, 128), kind...)
	for _, c := range []byte(text) {
		if c == '-' || c-'0' < 10 {
			c = '0'
		}
		if c != '0' || shape[len(shape)-1] != '0' {
			shape = append(shape, c)
		}
	}
	return max(xxh3.Hash(shape), 1)
}

// repeatsSegment reports whether a path has some word twice, or is deeper than any made by hand.
func repeatsSegment(path string) bool {
	var buffer [16]string
	seen := buffer[:0]
	for segment := range strings.SplitSeq(strings.TrimSuffix(path[1:], "/"), "/") {
		if len(seen) == len(buffer) || slices.Contains(seen, segment) && !hasDigit(segment) {
			return true
		}
		seen = append(seen, segment)
	}
	return false
}

// stutterIn returns a word that a path has three times in a row.
func stutterIn(path string) string {
	var last, beforeLast string
	for segment := range strings.SplitSeq(path, "/") {
		if segment == last && last == beforeLast && len(segment) > 1 && !hasDigit(segment) {
			return segment
		}
		last, beforeLast = segment, last
	}
	return ""
}
