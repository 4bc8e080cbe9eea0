package sitemap

import (
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

var (
	errNotDate   = errors.New("is not a date: write it as 2026-04-20 or 2026-04-20T12:00:00+08:00")
	errNoSuchDay = errors.New("is not a real date")
	errTwoWays   = errors.New("could be read two ways: write the whole year first, as in 2026-04-20")
)

// spelling collects the parts of a date that is not in W3C form.
type spelling struct {
	rest    string   // what is left to read
	numbers []string // year, month and day, in the order written
	dotted  bool     // a dot follows the first number, as in 20.04.2026
	month   int      // from a month's name

	hasClock             bool
	hour, minute, second int
	fraction             string // with its dot
	halfDay              string // "am" or "pm"
	zone                 string // in W3C form
	unknownZone          bool   // an abbreviation such as CST, which is several zones
}

func parseSpelling(text string) (Date, error) {
	text = strings.ToLower(width.Narrow.String(text))
	if strings.Trim(text, digits) == "" {
		return readDigits(text)
	}
	text, _, _ = strings.Cut(text, " (") // JavaScript ends with the zone's name in brackets
	s := spelling{rest: text, numbers: make([]string, 0, 3)}
	for s.rest != "" {
		if !s.readPart() {
			return Date{}, errNotDate
		}
	}
	day, err := s.day()
	if err != nil || !s.hasClock || s.unknownZone && s.zone == "" {
		return Date{day}, err
	}
	if len(day) < len(dateLayout) || s.halfDay != "" && s.hour > 12 {
		return Date{}, errNotDate
	}
	switch s.halfDay {
	case "am":
		s.hour %= 12
	case "pm":
		s.hour = s.hour%12 + 12
	}
	if s.hour > 23 || s.minute > 59 || s.second > 59 || s.zone != "" && !isW3CZone(s.zone) {
		return Date{}, errNoSuchDay
	}
	return Date{day + "T" + padded(s.hour) + ":" + padded(s.minute) + ":" + padded(s.second) + s.fraction + s.zone}, nil
}

// readDigits reads a year, 20260420, or a Unix time in seconds or milliseconds.
func readDigits(text string) (Date, error) {
	switch len(text) {
	case 4:
		return parseSpelling(text + "-")
	case 8:
		return parseSpelling(text[:4] + "-" + text[4:6] + "-" + text[6:])
	case 10, 13:
		// Ten digits from 2 on are likelier a day and an hour than a time after 2033.
		if seconds, _ := strconv.ParseInt(text[:10], 10, 64); text[0] == '1' {
			return DateOf(time.Unix(seconds, 0).UTC()), nil
		}
	}
	return Date{}, errNotDate
}

// readPart consumes a number, a time, a zone, a word or a separator.
func (s *spelling) readPart() bool {
	if c := s.rest[0]; (c == '+' || c == '-' && s.hasClock) && len(s.rest) > 1 && isDigit(s.rest[1]) {
		return s.readOffset()
	}
	if n := s.take(isASCIIDigit); n != "" {
		if strings.HasPrefix(s.rest, ":") || strings.HasPrefix(s.rest, "时") || strings.HasPrefix(s.rest, "点") {
			return s.readClock(n)
		}
		s.dotted = s.dotted || len(s.numbers) == 0 && strings.HasPrefix(s.rest, ".")
		s.numbers = append(s.numbers, n)
		return len(n) <= 4 && len(s.numbers) <= 3
	}
	if word := s.take(unicode.IsLetter); word != "" {
		return s.readWord(word)
	}
	if unicode.IsSpace(rune(s.rest[0])) && s.rest[0] < 0x80 || strings.IndexByte(",./-", s.rest[0]) >= 0 {
		s.rest = s.rest[1:]
		return true
	}
	return s.take(unicode.IsSpace) != ""
}

func (s *spelling) readClock(hour string) bool {
	if s.hasClock || len(hour) > 2 {
		return false
	}
	s.hasClock, s.hour = true, number(hour)
	for _, part := range []*int{&s.minute, &s.second} {
		if s.take(func(r rune) bool { return strings.ContainsRune(":时点分", r) }) == "" {
			return true
		}
		n := s.take(isASCIIDigit)
		if len(n) > 2 {
			return false
		}
		*part = number(n)
	}
	if len(s.rest) > 1 && (s.rest[0] == '.' || s.rest[0] == ',') && isDigit(s.rest[1]) {
		s.rest = s.rest[1:]
		s.fraction = "." + s.take(isASCIIDigit)
	}
	return true
}

// readOffset reads +8, +08, +0800 or +08:00.
func (s *spelling) readOffset() bool {
	sign := s.rest[:1]
	s.rest = s.rest[1:]
	offset := strings.Replace(s.take(func(r rune) bool { return r == ':' || isASCIIDigit(r) }), ":", "", 1)
	if len(offset) <= 2 {
		offset += "00"
	}
	if len(offset) > 4 || number(offset) < 0 {
		return false
	}
	s.zone = sign + padded(number(offset)/100) + ":" + padded(number(offset)%100)
	return true
}

func (s *spelling) readWord(word string) bool {
	word = strings.TrimLeft(word, "年月日号秒")
	switch word {
	case "", "t", "at", "of", "st", "nd", "rd", "th", "г", "года", "в":
	case "am", "上午":
		s.halfDay = "am"
	case "pm", "下午":
		s.halfDay = "pm"
	default:
		if month := monthNamed(word); month != 0 && s.month == 0 {
			s.month = month
		} else if !isWeekday(word) {
			return s.readZoneName(word)
		}
	}
	return true
}

func (s *spelling) readZoneName(name string) bool {
	if s.zone == "" {
		s.zone = zoneNamed(name)
		s.unknownZone = s.zone == ""
	}
	return s.hasClock && len(name) <= len("aest")
}

// day puts the numbers in order.
func (s *spelling) day() (string, error) {
	n := s.numbers
	if len(n) == 0 {
		return "", errNotDate
	}
	yearFirst, yearLast := len(n[0]) == 4, len(n[len(n)-1]) == 4
	switch {
	case s.month != 0 && len(n) == 1 && yearFirst:
		return joinDay(number(n[0]), s.month)
	case s.month != 0 && len(n) == 2 && yearFirst:
		return joinDay(number(n[0]), s.month, number(n[1]))
	case s.month != 0 && len(n) == 2 && yearLast:
		return joinDay(number(n[1]), s.month, number(n[0]))
	case s.month != 0 && len(n) == 2: // RFC 822, whose years run from 1970 to 2069
		return joinDay(1970+(number(n[1])+30)%100, s.month, number(n[0]))
	case s.month != 0:
		return "", errNotDate
	case yearFirst:
		parts := make([]int, 0, 2)
		for _, part := range n[1:] {
			parts = append(parts, number(part))
		}
		return joinDay(number(n[0]), parts...)
	case len(n) == 2 && yearLast:
		return joinDay(number(n[1]), number(n[0]))
	case len(n) == 3 && yearLast:
		return s.dayBeforeYear(number(n[0]), number(n[1]), number(n[2]))
	case len(n) == 3:
		return "", errTwoWays
	}
	return "", errNotDate
}

// dayBeforeYear reads 20.04.2026 or 4/20/2026. Wherever dates have dots, the day comes first.
func (s *spelling) dayBeforeYear(first, second, year int) (string, error) {
	switch {
	case s.dotted || first > 12 || first == second:
		return joinDay(year, second, first)
	case second > 12:
		return joinDay(year, first, second)
	}
	return "", errTwoWays
}

func joinDay(year int, monthAndDay ...int) (string, error) {
	day := strconv.AppendInt(make([]byte, 0, len(dateLayout)), int64(year), 10)
	for _, part := range monthAndDay {
		day = append(append(day, '-'), padded(part)...)
	}
	if !isW3CDay(string(day)) {
		return "", errNoSuchDay
	}
	return string(day), nil
}

func (s *spelling) take(wanted func(rune) bool) string {
	rest := strings.TrimLeftFunc(s.rest, wanted)
	taken := s.rest[:len(s.rest)-len(rest)]
	s.rest = rest
	return taken
}

func isASCIIDigit(r rune) bool { return '0' <= r && r <= '9' }

func padded(n int) string {
	if n < 10 {
		return "0" + strconv.Itoa(n)
	}
	return strconv.Itoa(n)
}

// monthNamed knows English and Russian names, whole or cut short. It returns 0 for other words.
func monthNamed(word string) int {
	russian := [...]string{"января", "февраля", "марта", "апреля", "мая", "июня", "июля", "августа", "сентября", "октября", "ноября", "декабря"}
	for i, name := range russian {
		if abbreviates(word, strings.ToLower(time.Month(i+1).String())) || abbreviates(word, name) {
			return i + 1
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for day := range time.Weekday(7) {
		if abbreviates(word, strings.ToLower(day.String())) {
			return true
		}
	}
	return false
}

func abbreviates(word, name string) bool {
	return strings.HasPrefix(name, word) && len([]rune(word)) >= 3
}

func zoneNamed(name string) string {
	switch name {
	case "z", "ut", "utc", "gmt":
		return "Z"
	case "msk", "мск":
		return "+03:00"
	case "edt":
		return "-04:00"
	case "est", "cdt":
		return "-05:00"
	case "mdt":
		return "-06:00"
	case "mst", "pdt":
		return "-07:00"
	case "pst":
		return "-08:00"
	}
	return ""
}
