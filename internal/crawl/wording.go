package crawl

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/signpost/signpost/internal/urls"
)

const (
	gistSize   = 400 // bytes of text, which are enough to tell an error's page; a calendar's events may lie anywhere
	maxNumbers = 512
)

// wording is a page's text, reduced to what tells whether it is new.
type wording struct {
	gist uint64 // a hash of its first words, less those of its URL

	// Only for a watched page.
	whole   uint64   // a hash of the path and the text, less its links' queries
	pairs   []uint32 // a hash of each two words in a row, and of each picture
	numbers []number // that its URL doesn't give
	date    time.Time
	pageNumbers
}

// number is a figure or a code in a page's text.
type number struct {
	context uint32 // the word before it, and which number after such a word it is
	pair    uint32 // a hash of it with whatever is before it
	value   int64
	inLink  bool
}

// pageNumbers is the numbers of a page, and the one in its URL that counts the family's pages.
type pageNumbers struct {
	Position int64            `json:"position"`
	Values   map[uint32]int64 `json:"values"` // by context
}

// textReader cuts a page's text into words and numbers.
type textReader struct {
	urlWords []string
	calendar bool

	inLink                bool // the field being read is a path or a URL, which may echo the page's own
	inCode                bool
	gist                  uint64
	pairs                 []uint32
	numbers               []number
	lastWord, lastAnyWord uint64
}

func wordingOf(url, title, text string, watched bool) *wording {
	_, target := urls.Split(url)
	target = urls.Decode(target)
	r := textReader{calendar: isCalendar(target), urlWords: strings.FieldsFunc(strings.ToLower(target), isNoWord)}
	usual := min(len(text), gistSize) / 8
	r.pairs, r.numbers = make([]uint32, 0, 2*usual), make([]number, 0, usual)
	whole := text
	if body := strings.TrimSpace(strings.TrimPrefix(text, title)); body != "" && !r.calendar { // an error may keep the page's title
		r.read(text[:len(text)-len(strings.TrimPrefix(text, title))])
		r.gist, text = 0, body
	}
	inTitle, end := len(r.numbers), len(text)
	if end > gistSize && !r.calendar {
		end = gistSize + max(strings.IndexByte(text[gistSize:], ' '), 0)
	}
	r.read(text[:end])
	w := &wording{gist: r.gistWith(r.numbers[inTitle:])}
	if !watched {
		return w
	}
	r.read(text[end:])
	own := numbersIn(url)
	w.pairs, w.whole, w.date = r.pairs, wholeOf(url, whole), own.date
	w.pageNumbers = pageNumbers{own.position, map[uint32]int64{}}
	numbers := withoutRuns(r.numbers)
	for _, n := range numbers[:min(len(numbers), maxNumbers)] {
		for _, taken := w.Values[n.context]; taken; _, taken = w.Values[n.context] {
			n.context++
		}
		if w.Values[n.context] = n.value; !own.predicts(n.value) {
			w.numbers = append(w.numbers, n)
		}
	}
	return w
}

// hasNumbers is the bit of a gist that says whether its words had numbers among them.
const hasNumbers = 1

// gistWith counts a calendar's numbers, since a table of figures and an empty one may have the same words.
func (r *textReader) gistWith(numbers []number) uint64 {
	count := uint64(len(slices.DeleteFunc(withoutRuns(numbers), func(n number) bool { return n.inLink })))
	gist := r.gist
	if r.calendar {
		gist += count << 8
	}
	return gist&^hasNumbers | 2 | min(count, hasNumbers)
}

func wholeOf(url, text string) uint64 {
	url, _, _ = strings.Cut(url, "?")
	whole := xxh3.HashString(url)
	for field := range strings.FieldsSeq(text) {
		field, _, _ = strings.Cut(field, "?")
		whole = xxh3.HashStringSeed(field, whole)
	}
	return whole
}

func isNoWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (r *textReader) read(text string) {
	for field := range strings.FieldsSeq(text) {
		field, query, _ := strings.Cut(field, "?")
		r.inLink = strings.Contains(field, "/") || query != ""
		r.inCode = isCode(field)
		switch {
		case isPicture(field): // on a page of a daily comic, the only news
			r.pairs = append(r.pairs, uint32(xxh3.HashString(field)))
			r.gist = xxh3.HashStringSeed(field, r.gist)
		case r.calendar && r.inLink && isCalendar(field+"?"+query):
		case isTimeNow(field):
			r.numbers = append(r.numbers, number{})
		default:
			r.readField(field, true)
			r.readField(query, false)
		}
	}
}

// readField takes only the numbers of a link's query, since a filter's words come in endless orders.
func (r *textReader) readField(field string, wantWords bool) {
	for word := range strings.FieldsFuncSeq(field, isNoWord) {
		for word != "" {
			var part string
			part, word = cutPart(word)
			if hasDigit(part) {
				r.addNumber(part)
			} else if wantWords {
				r.addWord(strings.ToLower(part))
			}
		}
	}
}

// cutPart parts digits from Chinese, which has no spaces. A code such as 2RS stays whole.
func cutPart(word string) (part, rest string) {
	isHan := func(r rune) bool { return r >= 0x2E80 }
	startsHan := strings.IndexFunc(word, isHan) == 0
	if end := strings.IndexFunc(word, func(r rune) bool { return isHan(r) != startsHan }); end > 0 {
		return word[:end], word[end:]
	}
	return word, ""
}

func (r *textReader) addWord(word string) {
	if r.calendar && dateWords().MatchString(word) {
		return
	}
	hash := xxh3.HashString(word)
	r.pairs = append(r.pairs, uint32(hash+r.lastWord>>32))
	r.lastWord, r.lastAnyWord = hash, hash
	if !r.inLink && !r.inCode && !slices.Contains(r.urlWords, word) {
		r.gist = xxh3.HashStringSeed(word, r.gist)
	}
}

func (r *textReader) addNumber(text string) {
	hash := xxh3.HashString(text)
	if strings.ContainsFunc(text, unicode.IsLetter) {
		text = ordinalEnding.Replace(text)
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		value = int64(hash >> 1)
	}
	r.numbers = append(r.numbers, number{uint32(r.lastWord), uint32(hash + r.lastAnyWord>>32), value, r.inLink})
	r.lastAnyWord = hash
}

var ordinalEnding = strings.NewReplacer("st", "", "nd", "", "rd", "", "th", "")

// withoutRuns leaves out the numbers that only count, as a calendar's grid and a list's page numbers do.
func withoutRuns(numbers []number) (kept []number) {
	const minRun = 5
	kept = make([]number, 0, len(numbers))
	follows := func(a, b int64) bool { return b == a+1 || b == a-1 || b == 1 && 28 <= a && a <= 31 }
	for start, end := 0, 1; start < len(numbers); start, end = end, end+1 {
		for end < len(numbers) && follows(numbers[end-1].value, numbers[end].value) {
			end++
		}
		if end-start < minRun {
			kept = append(kept, numbers[start:end]...)
		}
	}
	return kept
}

// isCode reports whether a field is an id or a figure, of which some parts may be all letters by chance.
func isCode(field string) bool {
	return hasDigit(field) && !strings.ContainsFunc(field, func(r rune) bool { return r > unicode.MaxASCII })
}

func isPicture(reference string) bool {
	switch strings.ToLower(path.Ext(reference)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif":
		return true
	}
	return false
}

var clockPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d:([0-5]\d):[0-5]\d`) })

// isTimeNow reports whether a field shows the clock, in any time zone.
func isTimeNow(field string) bool {
	if strings.Count(field, ":") < 2 {
		return false
	}
	match := clockPattern().FindStringSubmatch(field)
	if match == nil {
		return false
	}
	minute, _ := strconv.Atoi(match[1])
	return (time.Now().Minute()-minute+61)%15 <= 2
}

// dateWords matches the names of months and weekdays, which a calendar's URL predicts. Those of other languages
// only make a calendar take longer to show itself.
var dateWords = sync.OnceValue(func() *regexp.Regexp {
	const (
		english = months + `|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?`
		russian = `(янв(ар)?|фев(рал)?|мар|март|апр(ел)?|ма|июн|июл|авг(уст)?|сен(т|тябр)?|окт(ябр)?|ноя(б|бр)?|дек(абр)?)[ьяайе]?|` +
			`понедельник|вторник|сред[ау]|четверг|пятниц[ау]|суббот[ау]|воскресенье|пн|вт|ср|чт|пт|сб|вс`
		chinese = `[年月日]?([一二三四五六七八九十]{1,2}月|(星期|周|週)[一二三四五六日天])`
	)
	return regexp.MustCompile(`^(` + english + `|` + russian + `|` + chinese + `)$`)
})
