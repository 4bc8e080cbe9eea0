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
	ContentUsage
)

var fieldNames = [...]string{
	UserAgent: "User-agent", Allow: "Allow", Disallow: "Disallow", Sitemap: "Sitemap",
	CrawlDelay: "Crawl-delay", Host: "Host", CleanParam: "Clean-param", ContentSignal: "Content-Signal",
	ContentUsage: "Content-Usage",
}

// String returns the field's usual spelling, or "" for a kind that has none.
func (f Field) String() string { return fieldNames[f] }

// IsRule reports whether the field is Allow or Disallow.
func (f Field) IsRule() bool { return f == Allow || f == Disallow }

// IsOfGroup reports whether the field holds only for the crawlers that its group names.
func (f Field) IsOfGroup() bool {
	return f.IsRule() || f == CrawlDelay || f == ContentSignal || f == ContentUsage
}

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

// split finds the field and the value of text[start:end], which holds no comment.
func split(text string, start, end int) (r record) {
	line := trimRight(text[start:end])
	var value string
	// Nine lines in ten of real files start in one of these ways.
	switch {
	case isUsualDisallow(line):
		r.field, r.form, value = Disallow, strict, line[len("Disallow: "):]
	case len(line) >= 12 && line[:12] == "User-agent: ":
		r.field, r.form, value = UserAgent, strict, line[len("User-agent: "):]
	case len(line) >= 7 && line[:7] == "Allow: ":
		r.field, r.form, value = Allow, strict, line[len("Allow: "):]
	case line == "":
		r.field, r.form = Blank, strict
	default:
		r.field, r.form, value = splitAny(trimLeft(line))
	}
	r.valueEnd = uint32(start + len(line))
	r.valueStart = r.valueEnd - uint32(len(trimLeft(value)))
	return r
}

// isUsualDisallow, like its neighbours above, compiles to a comparison of words, where strings.HasPrefix would be a call.
func isUsualDisallow(line string) bool { return len(line) >= 10 && line[:10] == "Disallow: " }

// splitAny reads a line that is not empty, and has no space at either end.
func splitAny(line string) (Field, form, string) {
	colon := strings.IndexByte(line, ':')
	if colon >= 0 && !isLetter(line[0]) { // most lines of a page served in the file's place
		return Unknown, misnamed, line[colon+1:]
	}
	if colon >= 0 {
		name, value := trimRight(line[:colon]), line[colon+1:]
		for field := UserAgent; int(field) < len(fieldNames); field++ {
			if equalFold(name, fieldNames[field]) {
				return field, strict, value
			}
		}
		return lenientField(name), misnamed, value
	}
	if isLetter(line[0]) && lenientField(line) != Unknown {
		gap := max(strings.IndexAny(line, " \t"), 0)
		if value := strings.TrimLeft(line[gap:], " \t"); gap > 0 && !strings.ContainsAny(value, " \t") {
			return lenientField(line[:gap]), colonless, value
		}
	}
	return Junk, colonless, ""
}

func lenientField(name string) Field {
	for _, known := range &lenientNames {
		if name != "" && name[0]|0x20 == known.prefix[0] && hasPrefixFold(name, known.prefix) {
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
	if s[:len(prefix)] == prefix {
		return true
	}
	for i := range len(prefix) {
		if a, b := s[i], prefix[i]; a != b && (a^b != 0x20 || !isLetter(a)) {
			return false
		}
	}
	return true
}
