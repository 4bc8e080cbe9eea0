package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/robots"
)

// draft is a line as a person reads it, which is how its author meant it. The
// checks repair its parts as they go: joined, they are the repaired line.
type draft struct {
	robots.Line
	text    string            // Line.Text, decoded
	charset encoding.Encoding // nil for UTF-8
	field   robots.Field      // the one that was meant
	stanza  *stanza           // nil before the first User-agent line

	indent, name, separator, value, tail string

	valueAt int      // where the value starts in text
	more    []string // lines that the repair puts after this one
	guess   string   // a likely value, where the slip is not plain enough to repair
	slips   []slip
}

func newDraft(line robots.Line) *draft {
	d := &draft{Line: line, text: line.Text}
	if !utf8.ValidString(d.text) {
		d.decode()
	}
	body, _, _ := strings.Cut(d.text, "#")
	trimmed := strings.TrimLeftFunc(body, isUnseen)
	d.indent = body[:len(body)-len(trimmed)]
	if !d.findField(trimmed) {
		d.checkStrayText(strings.TrimRightFunc(trimmed, isUnseen))
		return d
	}
	d.checkMark()
	d.checkName()
	d.checkSeparator()
	d.checkSpaces()
	d.checkValue()
	return d
}

// decode makes the punctuation of a line in a legacy encoding readable. Only
// Chinese text has many bytes below 0xC0, where Windows-1251 has no letters.
func (d *draft) decode() {
	d.charset = charmap.Windows1251
	if slices.ContainsFunc([]byte(d.text), func(c byte) bool { return c > 0xA0 && c < 0xC0 && c != 0xA8 && c != 0xB8 }) {
		d.charset = simplifiedchinese.GBK
	}
	text, err := d.charset.NewDecoder().String(d.text)
	if back, _ := d.charset.NewEncoder().String(text); err != nil || back != d.text {
		d.charset = charmap.ISO8859_1 // keeps any byte
		text, _ = d.charset.NewDecoder().String(d.text)
	}
	d.text = text
}

// isUnseen reports whether a character is a space, or shows as nothing.
func isUnseen(r rune) bool {
	return r <= ' ' || r >= 0x7F && (unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Cc))
}

// isOddSpace reports whether a character is unseen, but no space to an engine.
func isOddSpace(r rune) bool { return isUnseen(r) && r != ' ' && (r < '\t' || r > '\r') }

func (d *draft) report(s slip) { d.slips = append(d.slips, s) }

func (d *draft) repair(s slip) {
	s.repaired = true
	d.report(s)
}

// locate returns the offset of a part of the line. For a slip in the value, it looks there first.
func (d *draft) locate(part string, code Code) int {
	if at := strings.Index(d.text[d.valueAt:], part); at >= 0 && code != RobotsMisspelledField && code != RobotsBadSeparator {
		return d.valueAt + at
	}
	return max(strings.Index(d.text, part), 0)
}

// stakes is the severity of a slip that makes an engine miss the line.
func (d *draft) stakes() Severity {
	if d.field == robots.UserAgent || d.field.IsRule() && d.value != "" {
		return Error
	}
	return Warning
}

// misread says which engines fail to read the line as the field that was meant.
func (d *draft) misread() (engine.Set, string) {
	switch {
	case d.Field != d.field:
		return engine.All, "every engine ignores the line"
	case d.Value != d.value:
		return engine.All, "no engine reads the line as it was meant"
	default:
		return engine.All &^ engine.SetOf(engine.Google), "Google reads the line, but Bing, Yandex and the others ignore it"
	}
}

func (d *draft) checkMark() {
	if mark := strings.TrimSuffix(strings.TrimRight(d.Raw, "\r\n"), d.Text); mark != "" && mark != "\uFEFF" {
		engines, outcome := d.misread()
		d.repair(slip{
			code: RobotsBadWhitespace, severity: d.stakes(), engines: engines,
			message: "the file starts with part of a byte-order mark: " + outcome, help: "delete the bytes before the first field",
		})
	}
}

func (d *draft) checkName() {
	right := d.field.String()
	if len(d.name) == len(right) && strings.EqualFold(d.name, right) {
		return
	}
	engines, outcome := d.misread()
	s := slip{code: RobotsMisspelledField, severity: d.stakes(), engines: engines, text: d.name, help: fmt.Sprintf("write %q", right)}
	s.message = fmt.Sprintf("%.40q is not how %s is spelled: %s", d.name, right, outcome)
	if at := strings.IndexFunc(d.name, func(r rune) bool { return r >= utf8.RuneSelf }); at >= 0 {
		s.message = fmt.Sprintf("%.40q holds %s: %s", d.name, describeRune(d.name[at:]), outcome)
	}
	if meantField(d.name) != d.field { // it only begins like the field
		d.report(s)
		return
	}
	d.name = right
	d.repair(s)
}

func (d *draft) checkSeparator() {
	sign := strings.TrimFunc(d.separator, isUnseen)
	if sign == ":" {
		return
	}
	engines, outcome := d.misread()
	s := slip{code: RobotsBadSeparator, severity: d.stakes(), engines: engines, text: sign, help: `put one ASCII ":" after the name`}
	switch {
	case sign == "":
		s.message = "the colon is missing: " + outcome
	case sign[0] >= utf8.RuneSelf:
		s.message = fmt.Sprintf("%s is not the ASCII colon: %s", describeRune(sign), outcome)
	default:
		s.message = fmt.Sprintf("%.20q stands where one colon should: %s", sign, outcome)
	}
	if d.separator = ": "; d.value == "" {
		d.separator = ":"
	}
	d.repair(s)
}

func (d *draft) checkSpaces() {
	after, comment, hasComment := strings.Cut(d.tail, "#")
	around := d.indent + d.separator + after
	at := strings.IndexFunc(around, isOddSpace)
	if at < 0 {
		return
	}
	odd, _ := utf8.DecodeRuneInString(around[at:])
	engines, outcome := d.misread()
	if d.Strict && d.Field == d.field && d.Value == d.value { // a NUL, which ends the line
		engines, outcome = engine.All, "engines may differ on what the line says"
	}
	d.repair(slip{
		code: RobotsBadWhitespace, severity: d.stakes(), engines: engines, text: string(odd),
		message: fmt.Sprintf("%s is no space to an engine: %s", describeRune(around[at:]), outcome),
		help:    "delete it, or type an ASCII space",
	})
	if strings.ContainsFunc(d.indent, isOddSpace) {
		d.indent = ""
	}
	if strings.ContainsFunc(d.separator, isOddSpace) {
		d.separator = ": "
	}
	if strings.ContainsFunc(after, isOddSpace) {
		if d.tail = ""; hasComment {
			d.tail = " #" + comment
		}
	}
}

// checkStrayText looks at a line that is no known field.
func (d *draft) checkStrayText(text string) {
	name, _, hasColon := strings.Cut(text, ":")
	d.field, d.name = robots.Junk, strings.TrimSpace(name)
	if hasColon {
		d.field = robots.Unknown
	}
	s := slip{code: RobotsIgnoredDirective, severity: Note, text: text}
	switch key := fieldSkeleton(d.name); {
	case text == "":
		d.field = robots.Blank
		return
	case hasColon && isOtherField(d.name):
		return
	case hasColon && (key == "noindex" || key == "nofollow" || key == "noarchive" || key == "nosnippet"):
		s.severity, s.text = Warning, d.name
		s.message = fmt.Sprintf("no engine obeys %s in robots.txt; Google stopped in 2019", d.name)
		s.help = "use a robots meta tag or an X-Robots-Tag header, on pages that are not blocked"
	case hasColon && isEitherRule(key):
		s.code, s.severity, s.text = RobotsMisspelledField, Error, d.name
		s.message = fmt.Sprintf("%.40q is neither Allow nor Disallow: every engine ignores the line", d.name)
		s.help = `write "Allow" or "Disallow"`
	case text[0] == '/' && !strings.HasPrefix(text, "//") && !strings.ContainsAny(text, " \t"):
		s.code, s.severity = RobotsBadPath, Warning
		s.message = "this path has no field before it: every engine ignores the line"
		s.help = `start the line with "Disallow:" or "Allow:"`
	case hasColon && !strings.ContainsAny(d.name, " </"):
		s.text = d.name
		s.message = fmt.Sprintf("no engine knows the field %.40q", d.name)
		s.help = "remove the line, unless some other program reads it"
	default:
		s.message = "this line is neither a field nor a comment: every engine ignores it"
		s.help = `start it with "#", or remove it`
	}
	d.report(s)
}

// describeRune names the character that s starts with, since it may look like another or like nothing.
func describeRune(s string) string {
	r, _ := utf8.DecodeRuneInString(s)
	switch {
	case r == '\u3000':
		return "the full-width space U+3000"
	case r == '\u00A0':
		return "the no-break space U+00A0"
	case isUnseen(r):
		return fmt.Sprintf("the invisible character %U", r)
	case unicode.Is(unicode.Cyrillic, r):
		return fmt.Sprintf("the Cyrillic letter %q (%U)", string(r), r)
	case r >= '\uFF01' && r <= '\uFF5E':
		return fmt.Sprintf("the full-width %q (%U)", string(r), r)
	default:
		return fmt.Sprintf("the character %q (%U)", string(r), r)
	}
}
