package lint

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/robots"
)

func (d *draft) checkValue() {
	d.splitRunOnFields()
	if at := d.noteStart(); at >= 0 {
		d.makeComment(at)
	}
	switch d.field {
	case robots.Allow, robots.Disallow:
		d.checkPath()
	case robots.UserAgent:
		d.checkAgent()
	case robots.Sitemap:
		d.checkSitemapURL()
	default:
		d.checkOtherValue()
	}
}

// splitRunOnFields parts fields that have lost the line breaks between them.
func (d *draft) splitRunOnFields() {
	var cuts []int
	for i := range len(d.value) {
		if (i == 0 || d.value[i-1] == ' ' || d.value[i-1] == '\t') && startsField(d.value[i:]) {
			cuts = append(cuts, i)
		}
	}
	if len(cuts) == 0 {
		return
	}
	s := slip{
		code: RobotsBadSeparator, severity: Error, text: d.value[cuts[0]:],
		message: "another field follows on the same line: engines take it for part of the first one's value",
		help:    "give each field a line of its own",
	}
	if cuts[0] == 0 { // a name typed twice, or an empty value
		d.report(s)
		return
	}
	for i, cut := range cuts {
		end := len(d.value)
		if i+1 < len(cuts) {
			end = cuts[i+1]
		}
		d.more = append(d.more, d.indent+strings.TrimRightFunc(d.value[cut:end], isUnseen))
	}
	d.value = strings.TrimRightFunc(d.value[:cuts[0]], isUnseen)
	d.repair(s)
}

func startsField(s string) bool {
	name, _, found := strings.Cut(s[:min(len(s), len("Content-Signal:"))], ":")
	for field := robots.UserAgent; found && field <= robots.ContentSignal; field++ {
		if strings.EqualFold(name, field.String()) {
			return true
		}
	}
	return false
}

// makeComment turns the remark that starts at an offset in the value into a comment.
func (d *draft) makeComment(at int) {
	value, note := strings.TrimRightFunc(d.value[:at], isUnseen), d.value[at:]
	s := slip{
		code: RobotsTrailingNote, severity: d.stakes(), text: note,
		message: fmt.Sprintf(`only "#" starts a comment: engines take %.60q for part of the value`, note),
		help:    `put "#" before the note`,
	}
	if d.field.IsRule() && value != "" {
		s.message += fmt.Sprintf(", so the rule misses %.60s", value)
	}
	d.value, d.tail = value, " # "+strings.TrimPrefix(note, "＃")+d.tail
	d.repair(s)
}

// noteStart finds where a remark plainly begins in the value, or returns -1.
func (d *draft) noteStart() int {
	if d.field == robots.UserAgent && strings.Contains(d.value, "/") {
		return -1 // a whole header, whose brackets are its own
	}
	previous, asciiSoFar := ' ', true
	for i, r := range d.value {
		rest := d.value[i:]
		switch spaced := isUnseen(previous); {
		case i == 0 && !d.field.IsRule():
		case r == '＃':
			return i
		case spaced && i > 0 && startsRemark(rest, d.value[:i]):
			return i
		case !strings.ContainsRune("(（【[", r) || !isBracketed(rest):
		// "/wiki/北京（城市）", "/wiki/Go_(game)" and "/files/Report (1)" are paths.
		case spaced && (!d.field.IsRule() || strings.ContainsFunc(rest, unicode.IsLetter) && !d.hasSpaceBefore(i)):
			return i
		case !isASCIIText(rest) && previous != '_' && previous != '=' && (asciiSoFar || previous == '/'):
			return i
		}
		previous, asciiSoFar = r, asciiSoFar && r < utf8.RuneSelf
	}
	return -1
}

// startsRemark reports whether rest opens as comments do in other languages. A
// dash also stands in names, such as "/Report - final.pdf".
func startsRemark(rest, before string) bool {
	startsWith := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(rest, mark) })
	}
	if startsWith("- ", "--", "—", "–") {
		return len(before) < longestRemark && looksWhole(strings.TrimRightFunc(before, isUnseen))
	}
	return startsWith("//", "/* ", "<!--", "<-", "; ")
}

// longestRemark bounds the text that is searched again at each character of a value.
const longestRemark = 400

// hasSpaceBefore reports whether the value up to i is a path with a space in its last name.
func (d *draft) hasSpaceBefore(i int) bool {
	before := strings.TrimRightFunc(d.value[:i], isUnseen)
	return strings.Contains(before[strings.LastIndexByte(before, '/')+1:], " ")
}

// isBracketed reports whether the bracket that s opens with is closed at its very end.
func isBracketed(s string) bool {
	if len(s) > longestRemark {
		return false
	}
	s = strings.TrimRight(s, "。.;；")
	end := strings.IndexAny(s, ")）】]")
	return end > 0 && utf8.RuneCountInString(s[end:]) == 1
}

// splitList gives each of several values a line of its own, if isItem accepts them all.
func (d *draft) splitList(isSeparator func(rune) bool, isItem func(string) bool, s slip) bool {
	items := strings.FieldsFunc(d.value, isSeparator)
	for i := range items {
		items[i] = strings.TrimFunc(strings.TrimRight(items[i], ",，、;；"), isUnseen)
	}
	items = slices.DeleteFunc(items, func(item string) bool { return item == "" })
	if len(items) < 2 || slices.ContainsFunc(items, func(item string) bool { return !isItem(item) }) {
		return false
	}
	s.severity, s.text = d.stakes(), d.value[strings.Index(d.value, items[0])+len(items[0]):]
	s.text = strings.TrimLeftFunc(s.text, isUnseen)
	var lines []string
	for _, item := range items[1:] {
		lines = append(lines, d.indent+d.name+d.separator+item)
	}
	d.value, d.more = items[0], append(lines, d.more...)
	d.repair(s)
	return true
}

func (d *draft) checkSitemapURL() {
	isURL := func(s string) bool { return strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://") }
	d.splitList(isUnseen, isURL, slip{
		code:    RobotsTrailingNote,
		message: "a Sitemap line takes one URL: engines read these as one, which doesn't exist",
		help:    "give each sitemap a line of its own",
	})
	if at := strings.IndexFunc(d.value, isUnseen); at > 0 && slices.Contains([]string{".xml", ".gz", ".txt"}, path.Ext(d.value[:at])) {
		d.makeComment(len(d.value) - len(strings.TrimLeftFunc(d.value[at:], isUnseen)))
	}

	s := slip{code: RobotsBadValue, severity: Error, text: d.value, help: "give the sitemap's whole URL, such as https://example.com/sitemap.xml"}
	switch _, err := urls.Normalize(d.value); {
	case err == nil:
		return
	case d.value == "":
		s.severity, s.message = Warning, "the Sitemap line is empty"
	case errors.Is(err, urls.ErrNotAbsolute) && !strings.Contains(d.value, "://"):
		s.code = RobotsRelativeSitemap
		s.message = fmt.Sprintf("%.80q has no scheme and host of its own: engines want a whole URL, and may never fetch this sitemap", d.value)
	default:
		s.message = fmt.Sprintf("engines can't fetch this sitemap: %v", err)
	}
	d.report(s)
}

func (d *draft) checkOtherValue() {
	err := d.field.Check(d.value)
	if err == nil {
		return
	}
	var example string
	switch d.field {
	case robots.CrawlDelay:
		example = "5"
	case robots.Host:
		example = "example.com"
	case robots.CleanParam:
		example = "ref&sort /catalog/"
	default:
		example = "search=yes, ai-train=no"
	}
	d.report(slip{
		code: RobotsBadValue, severity: Warning, text: d.value,
		message: fmt.Sprintf("crawlers ignore this %s: %v", d.field, err),
		help:    fmt.Sprintf("write it like %q", d.field.String()+": "+example),
	})
}
