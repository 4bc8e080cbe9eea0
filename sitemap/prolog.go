package sitemap

import (
	"regexp"
	"strings"
	"sync"
)

// declaration is what <?xml ...?> says.
type declaration struct {
	wellFormed bool
	encoding   string
}

var declarationPatterns = sync.OnceValues(func() (whole, encoding *regexp.Regexp) {
	setting := func(name, value string) string {
		return `[ \t\r\n]+` + name + `[ \t\r\n]*=[ \t\r\n]*(?:"` + value + `"|'` + value + `')`
	}
	encodingSetting := setting("encoding", `([A-Za-z][\w.-]*)`)
	return regexp.MustCompile(`^<\?xml` + setting("version", `1\.\d+`) + `(?:` + encodingSetting + `)?(?:` + setting("standalone", `(?:yes|no)`) + `)?[ \t\r\n]*\?>$`),
		regexp.MustCompile(`^<\?xml[^>]*` + encodingSetting)
})

func readDeclaration(text string) declaration {
	if text == xmlDeclaration {
		return declaration{true, "UTF-8"}
	}
	whole, encoding := declarationPatterns()
	d := declaration{wellFormed: whole.MatchString(text)}
	if match := encoding.FindStringSubmatch(text); match != nil {
		d.encoding = match[1] + match[2]
	}
	return d
}

// doctype passes over a DOCTYPE. Nothing in it is fetched or obeyed, and its inside is not checked.
func (s *scanner) doctype() {
	s.pos += len(doctypeStart)
	s.skipSpace()
	s.name("a DOCTYPE needs a name")
	for inSubset := false; !s.stopped; {
		rest := s.text[s.pos:]
		switch {
		case rest == "":
			s.ranOut()
		case strings.HasPrefix(rest, "<!--"):
			s.comment()
		case strings.HasPrefix(rest, "<?"):
			s.through("?>")
		case rest[0] == '"' || rest[0] == '\'':
			s.pos++
			s.through(rest[:1])
		case rest[0] == '>' && !inSubset:
			s.pos++
			return
		case rest[0] == '<' && !inSubset:
			s.fail(s.pos, "the DOCTYPE is not closed with >")
		default:
			inSubset = rest[0] == '[' || inSubset && rest[0] != ']'
			s.ownEntities = s.ownEntities || strings.HasPrefix(rest, "<!ENTITY")
			s.pos++
		}
	}
}

const doctypeStart = "<!DOCTYPE"

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
