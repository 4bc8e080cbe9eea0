package robots

import "strings"

// Field is the kind of a line.
type Field uint8

// The kinds of line. Those from Unknown on have a name and a value.
const (
	Blank   Field = iota
	Comment       // nothing but a comment
	Junk          // text that is no field
	Unknown       // a field that this package gives no meaning to
	UserAgent
	Allow
	Disallow
	Sitemap
	CrawlDelay
	Host
	CleanParam
	ContentSignal
)

var fieldNames = [...]string{
	UserAgent: "User-agent", Allow: "Allow", Disallow: "Disallow", Sitemap: "Sitemap",
	CrawlDelay: "Crawl-delay", Host: "Host", CleanParam: "Clean-param", ContentSignal: "Content-Signal",
}

// String returns the field's usual spelling, or "" for a kind that has none.
func (f Field) String() string { return fieldNames[f] }

// IsRule reports whether the field is Allow or Disallow.
func (f Field) IsRule() bool { return f == Allow || f == Disallow }

// lenientNames are the beginnings by which a lenient engine knows a field.
var lenientNames = [...]struct {
	prefix string
	field  Field
}{
	{"user-agent", UserAgent}, {"useragent", UserAgent}, {"user agent", UserAgent},
	{"allow", Allow},
	{"disallow", Disallow}, {"dissallow", Disallow}, {"dissalow", Disallow},
	{"disalow", Disallow}, {"diasllow", Disallow}, {"disallaw", Disallow},
	{"sitemap", Sitemap}, {"site-map", Sitemap},
}

// form says how well a field is written.
type form uint8

const (
	strict form = iota
	misnamed
	colonless
)

// record is a line as offsets into the text, so that a whole file is one
// allocation that the garbage collector needn't look into.
type record struct {
	start, valueStart, valueEnd uint32
	field                       Field
	form                        form
}

const byteOrderMark = "\xEF\xBB\xBF"

// scanner cuts a text into lines. It remembers where each delimiter next
// occurs, so that a rare one costs one search for the file, not one a line.
type scanner struct {
	text              string
	next              int // where the next line starts
	lf, cr, hash, nul int
	brokenMark        bool
}

func newScanner(text string) scanner {
	s := scanner{text: text, lf: -1, cr: -1, hash: -1, nul: -1}
	for s.next < min(len(text), len(byteOrderMark)) && text[s.next] == byteOrderMark[s.next] {
		s.next++
	}
	s.brokenMark = s.next > 0 && s.next < len(byteOrderMark)
	return s
}

// scan reads the next line into r, and returns where its text ends.
func (s *scanner) scan(r *record) (end int) {
	start := s.next
	if s.lf < start {
		s.lf = s.find('\n')
	}
	if s.cr < start {
		s.cr = s.find('\r')
	}
	if s.hash < start {
		s.hash = s.find('#')
	}
	if s.nul < start {
		s.nul = s.find(0)
	}
	end = min(s.lf, s.cr)
	s.next = min(end+1, len(s.text))
	if s.lf == end+1 && s.lf < len(s.text) {
		s.next++
	}

	r.split(s.text, start, min(end, s.hash, s.nul))
	if r.field == Blank && s.hash < end {
		r.field = Comment
	}
	if s.brokenMark {
		r.form, s.brokenMark = max(r.form, misnamed), false
	}
	return end
}

func (s *scanner) find(c byte) int {
	if i := strings.IndexByte(s.text[s.next:], c); i >= 0 {
		return s.next + i
	}
	return len(s.text)
}

// split finds the field and the value of text[start:end], which holds no comment.
func (r *record) split(text string, start, end int) {
	line := trimRight(text[start:end])
	var value string
	// Nine lines in ten of real files start in one of these three ways.
	switch {
	case strings.HasPrefix(line, "Disallow: "):
		r.field, r.form, value = Disallow, strict, line[len("Disallow: "):]
	case strings.HasPrefix(line, "User-agent: "):
		r.field, r.form, value = UserAgent, strict, line[len("User-agent: "):]
	case strings.HasPrefix(line, "Allow: "):
		r.field, r.form, value = Allow, strict, line[len("Allow: "):]
	default:
		r.field, r.form, value = splitAny(trimLeft(line))
	}
	r.start = uint32(start)
	r.valueEnd = uint32(start + len(line))
	r.valueStart = r.valueEnd - uint32(len(trimLeft(value)))
}

func splitAny(line string) (Field, form, string) {
	if line == "" {
		return Blank, strict, ""
	}
	if colon := strings.IndexByte(line, ':'); colon >= 0 {
		name, value := trimRight(line[:colon]), line[colon+1:]
		for field := UserAgent; int(field) < len(fieldNames); field++ {
			if equalFold(name, fieldNames[field]) {
				return field, strict, value
			}
		}
		return lenientField(name), misnamed, value
	}
	if gap := strings.IndexAny(line, " \t"); gap >= 0 {
		if value := strings.TrimLeft(line[gap:], " \t"); !strings.ContainsAny(value, " \t") {
			return lenientField(line[:gap]), colonless, value
		}
	}
	return Junk, colonless, ""
}

func lenientField(name string) Field {
	for _, known := range &lenientNames {
		if hasPrefixFold(name, known.prefix) {
			return known.field
		}
	}
	return Unknown
}

// Engines know only ASCII's spaces and letter case, unlike package strings.

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || '\t' <= c && c <= '\r') }

func trimLeft(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}

func trimRight(s string) string {
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func equalFold(a, b string) bool { return len(a) == len(b) && hasPrefixFold(a, b) }

func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if a, b := s[i], prefix[i]; a != b && (a^b != 0x20 || !isLetter(a)) {
			return false
		}
	}
	return true
}
