package lint

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/urls"
)

func startsPath(s string) bool { return strings.HasPrefix(s, "/") || strings.HasPrefix(s, "*") }

// looksWhole reports whether a path ends as whole paths do, so that what follows a space is no part of it.
func looksWhole(value string) bool {
	const longestExtension = len(".xhtml")
	extension := path.Ext(value)
	return value != "" && strings.ContainsRune("/*$=?", rune(value[len(value)-1])) ||
		len(extension) > 2 && len(extension) <= longestExtension && isASCIIText(extension)
}

func (d *draft) checkPath() {
	if d.value == "" {
		return
	}
	d.checkFullWidthSigns()
	if !d.checkPathStart() || !d.checkPathSpaces() || !d.checkPathLetters() {
		return
	}
	d.checkPathSigns()
	d.checkPathEncoding()
}

func (d *draft) checkFullWidthSigns() {
	signs := strings.NewReplacer("／", "/", "＊", "*", "＄", "$")
	at := strings.IndexAny(d.value, "／＊＄")
	// In the middle of a Chinese name, such a sign may well be part of it.
	if at < 0 || at > 0 && !isASCIIText(signs.Replace(d.value)) {
		return
	}
	d.repair(slip{
		code: RobotsBadPath, severity: Error, text: d.value[at : at+len("／")],
		message: describeRune(d.value[at:]) + " is not the ASCII sign: for every engine, the rule misses what it was meant for",
		help:    fmt.Sprintf("write %.80q", signs.Replace(d.value)),
	})
	d.value = signs.Replace(d.value)
}

func (d *draft) checkPathStart() (ok bool) {
	if startsPath(d.value) {
		return true
	}
	s := slip{code: RobotsBadPath, severity: Error, text: d.value}
	bare := strings.Trim(d.value, `"'“”«»<>`+"`")
	switch origin, target := urls.Split(bare); {
	case origin != "":
		d.guess, s.message = target, "a rule takes a path, not a whole URL: for every engine, this one matches nothing"
	case strings.HasPrefix(bare, "?") || strings.HasPrefix(bare, "&") || strings.HasPrefix(bare, ".") && !strings.Contains(bare, "/"):
		d.guess = "/*" + bare
	case startsPath(bare):
		d.guess = bare
	default:
		d.guess = "/" + strings.TrimLeft(bare, `./\^`)
	}
	if s.message == "" {
		s.message = `the path starts with neither "/" nor "*": for every engine, the rule matches nothing`
	}
	s.help = fmt.Sprintf("write the path from the site's root, such as %.80q", d.guess)
	if len(d.slips) == 0 || d.slips[len(d.slips)-1].text != d.value { // a run-on field is reported already
		d.report(s)
	}
	return false
}

// checkPathSpaces tells apart what a space in a rule may be: the gap between
// two paths, a stray, the start of a note, or part of a name.
func (d *draft) checkPathSpaces() (ok bool) {
	at := strings.IndexFunc(d.value, isUnseen)
	if at < 0 {
		return true
	}
	first, rest := d.value[:at], strings.TrimLeftFunc(d.value[at:], isUnseen)
	if !strings.ContainsFunc(d.value, unicode.IsSpace) {
		return d.dropInvisibles(at)
	}
	// Read as a path of its own, a lone "/" or "*" would take in the whole site.
	isPath := func(s string) bool { return startsPath(s) && strings.Trim(s, "/*$") != "" }
	if d.splitList(isUnseen, isPath, slip{
		code:    RobotsTrailingNote,
		message: "a rule takes one path: engines read these as one path with a space in it, which no URL has",
		help:    "give each path a line of its own",
	}) {
		return true
	}

	const unmatched = "no URL has a bare space, so for Google and Yandex the rule matches nothing"
	isOneWord := !strings.ContainsFunc(rest, isUnseen)
	isSigns := strings.Trim(rest, "*$") == ""
	restIsPath := strings.ContainsAny(rest, "/*") || looksWhole(rest) && path.Ext(rest) != ""
	switch {
	case isOneWord && (isSigns && isPath(first) || restIsPath && !startsPath(rest) && strings.HasSuffix(first, "/")):
		d.repair(slip{
			code: RobotsBadWhitespace, severity: Error, text: d.value[at : len(d.value)-len(rest)],
			message: "a stray space breaks the path: for every engine, the rule misses what it was meant for",
			help:    fmt.Sprintf("write %.80q", first+rest),
		})
		d.value = first + rest
	case !restIsPath && (isPath(first) && looksWhole(first) || isASCIIText(first) && isPath(first) && !isASCIIText(rest)):
		d.makeComment(len(d.value) - len(rest))
	case restIsPath && !startsPath(rest) && !looksWhole(first) && !strings.ContainsFunc(d.value, isOddSpace):
		d.repair(slip{
			code: RobotsBadPath, severity: Error, engines: unencodedMisses, text: d.value,
			message: unmatched, help: fmt.Sprintf("encode the space: %.80q", urls.Encode(d.value)),
		})
		d.value = strings.ReplaceAll(strings.ReplaceAll(d.value, " ", "%20"), "\t", "%09")
	default:
		d.guess = first
		d.report(slip{
			code: RobotsTrailingNote, severity: Error, text: rest,
			message: fmt.Sprintf("engines take %.60q for part of the path: %s", rest, unmatched),
			help:    `put "#" before a note, or write a space in a name as %20`,
		})
		return false
	}
	return true
}

// unencodedMisses holds the engines that don't encode a rule's ASCII for themselves.
const unencodedMisses engine.Set = 1<<engine.Google | 1<<engine.Yandex

func (d *draft) dropInvisibles(at int) (ok bool) {
	// Between letters of Persian, Hindi or emoji, joiners belong to the name.
	clean := strings.Map(func(r rune) rune {
		if isUnseen(r) {
			return -1
		}
		return r
	}, d.value)
	if isASCIIText(clean) {
		d.repair(slip{
			code: RobotsBadWhitespace, severity: Error, text: string([]rune(d.value[at:])[0]),
			message: "the path holds " + describeRune(d.value[at:]) + ": for every engine, the rule misses what it was meant for",
			help:    "delete it",
		})
		d.value = clean
	}
	return true
}

// checkPathLetters looks for a Latin word with a Cyrillic twin among its letters.
func (d *draft) checkPathLetters() (ok bool) {
	for word := range strings.FieldsFuncSeq(d.value, func(r rune) bool { return !unicode.IsLetter(r) }) {
		at := strings.IndexFunc(word, func(r rune) bool { return unicode.Is(unicode.Cyrillic, r) })
		hasLatin := strings.ContainsFunc(word, func(r rune) bool { return r <= unicode.MaxASCII })
		if at >= 0 && hasLatin && isASCIIText(latinized(word)) {
			d.guess = strings.Replace(d.value, word, latinized(word), 1)
			d.report(slip{
				code: RobotsBadPath, severity: Error, text: word,
				message: fmt.Sprintf("%.40q holds %s among Latin ones: for every engine, the rule misses %.60s", word, describeRune(word[at:]), d.guess),
				help:    "retype it in Latin letters; if the URL does have this letter, percent-encode it",
			})
			return false
		}
	}
	return true
}

var regexpSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\[.d?w/]|\[\^?(0-9|a-z|A-Z)[^\]]*\]|\([\w-]+(\|[\w-]+)+\)|\(\.[*+]\)`)
})

func (d *draft) checkPathSigns() {
	if strings.ContainsAny(d.value, `\[(`) {
		if found := regexpSyntax().FindString(d.value); found != "" {
			d.report(slip{
				code: RobotsBadPath, severity: Warning, text: found,
				message: fmt.Sprintf("a rule is no regular expression: every engine looks for %.40q itself in the URL", found),
				help:    `use only "*" for any run of characters, and a final "$" for the end`,
			})
		}
	}
	fragment, attached := strings.CutPrefix(d.tail, "#")
	if !attached || fragment == "" || strings.ContainsFunc(fragment, isUnseen) || !isASCIIText(fragment) {
		return
	}
	s := slip{
		code: RobotsBadPath, severity: Note, text: d.tail,
		message: fmt.Sprintf(`"#" starts a comment, so every engine reads the rule as %.60q`, d.value),
		help:    `crawlers never send a fragment, so no rule can name one; if this is a comment, put a space before the "#"`,
	}
	if strings.Trim(d.value, "/*") == "" {
		s.severity, s.message = Error, s.message+", which is the whole site"
	} else if fragment[0] == '/' || fragment[0] == '!' {
		s.severity = Warning
	}
	d.report(s)
}

func (d *draft) checkPathEncoding() {
	encoded := urls.Encode(d.value)
	s := slip{code: RobotsBadPath, severity: Warning, text: d.value, help: fmt.Sprintf("percent-encode it: %.200q", encoded)}
	switch {
	case encoded == d.value:
	case isASCIIText(d.value):
		s.engines = unencodedMisses
		s.message = "crawlers percent-encode quotes and angle brackets, so for Google and Yandex the rule matches nothing"
		d.report(s)
	case d.charset != nil:
		d.guess = encoded
		s.severity = Error
		s.message = "the path is not in UTF-8, but probably in GBK or Windows-1251: for every engine, it misses URLs that are in UTF-8"
		s.help = "save the file as UTF-8; if the site's URLs do use these bytes, percent-encode them"
		d.report(s)
	default:
		s.engines = engine.SetOf(engine.Yandex)
		s.message = "the path is not percent-encoded: Google and the others encode it for themselves, but Yandex compares it as written, and finds no match"
		d.value = encoded
		d.repair(s)
	}
}
