package sitemap

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// tag is an element's start tag.
type tag struct {
	name       string // with any prefix
	local      string // without
	vocabulary vocabulary
	empty      bool // as in <a/>
	depth      int
	bindings   int // how many were in scope before this element
	span
}

type attribute struct {
	name, value string
	span
}

// attribute returns the trimmed value that the last start tag gave to name.
func (s *scanner) attribute(name string) string {
	for _, a := range s.attributes {
		if a.name == name {
			return strings.TrimSpace(a.value)
		}
	}
	return ""
}

// startTag consumes a start tag into t, and reports whether it could.
func (s *scanner) startTag(t *tag, depth int) bool {
	*t = tag{depth: depth, bindings: len(s.bindings), span: span{start: s.pos}}
	s.pos++
	t.name = s.name("< starts no tag here: in text, write it as &lt;")
	s.attributes = s.attributes[:0]
	if depth > maxDepth {
		s.stop(t.start, &Fault{Kind: TooLarge, Cause: "elements are nested more than " + strconv.Itoa(maxDepth) + " deep"})
	}
	for !s.stopped && s.text[s.pos] != '>' {
		s.insideTag(t)
	}
	if s.stopped {
		return false
	}
	s.pos++
	t.end = s.pos
	s.resolve(t)
	return !s.stopped
}

// insideTag consumes an attribute, or what comes before a tag's >. Unless the scanner stops, more text follows.
func (s *scanner) insideTag(t *tag) {
	spaced := s.skipSpace()
	switch rest := s.text[s.pos:]; {
	case rest == "" || rest == "/":
		s.ranOut()
	case rest[0] == '>':
	case strings.HasPrefix(rest, "/>"):
		t.empty = true
		s.pos++
	case !spaced:
		s.fail(s.pos, "the tag <"+shorten(t.name)+"> needs a space or > here")
	default:
		s.readAttribute(t)
	}
}

func (s *scanner) readAttribute(t *tag) {
	start := s.pos
	name := s.name("a tag is not closed with >")
	s.skipSpace()
	if s.expect("=", `an attribute needs a value, as in name="value"`) == "" {
		return
	}
	s.skipSpace()
	quote := s.expect(`"'`, "an attribute's value needs straight quotes around it")
	value := span{start: s.pos}
	raw := s.through(quote)
	value.end = value.start + len(raw)
	if i := strings.IndexByte(raw, '<'); i >= 0 {
		s.fail(value.start+i, "< is not allowed in an attribute's value: close the quotes, or write &lt;")
	}
	for _, earlier := range s.attributes {
		if earlier.name == name {
			s.fail(start, "the tag <"+shorten(t.name)+"> has the attribute "+shorten(name)+" twice")
		}
	}
	if len(s.attributes) == maxAttributes {
		s.stop(start, &Fault{Kind: TooLarge, Cause: "a tag has more than " + strconv.Itoa(maxAttributes) + " attributes"})
	}
	if s.pos == len(s.text) {
		s.ranOut()
	}
	if !s.stopped {
		s.attributes = append(s.attributes, attribute{name, s.unescape(value, true), span{start, s.pos}})
	}
}

// expect consumes and returns one of the given bytes.
func (s *scanner) expect(anyOf, otherwise string) string {
	switch {
	case s.stopped:
	case s.pos == len(s.text):
		s.ranOut()
	case strings.IndexByte(anyOf, s.text[s.pos]) < 0:
		s.fail(s.pos, otherwise)
	default:
		s.pos++
		return s.text[s.pos-1 : s.pos]
	}
	return ""
}

func (s *scanner) endTag(open *tag) {
	start := s.pos
	s.pos += len("</")
	if rest, n := s.text[s.pos:], len(open.name); len(rest) > n && rest[n] == '>' && rest[:n] == open.name {
		s.pos += n + 1
	} else if name := s.name("</ must be followed by a name"); name != open.name {
		s.fail(start, "</"+shorten(name)+"> does not close the open element, <"+shorten(open.name)+">")
	} else {
		s.skipSpace()
		s.expect(">", "an end tag is not closed with >")
	}
	s.leave(open)
}

// name consumes an XML name. Unless the scanner stops, more text follows.
func (s *scanner) name(otherwise string) string {
	start := s.pos
	s.pos += nameLength(s.text[start:])
	if rest := s.text[s.pos:]; rest == "" || rest[0] >= utf8.RuneSelf && !utf8.FullRuneInString(rest) {
		s.ranOut()
	} else if s.pos == start {
		s.fail(max(start-1, 0), otherwise)
	}
	return s.text[start:s.pos]
}

func nameLength(s string) int {
	if s == "" || isDigit(s[0]) || s[0] == '-' || s[0] == '.' {
		return 0
	}
	i := 0
	for i < len(s) && s[i]-'a' < 26 { // all of the protocol's own names
		i++
	}
	for i < len(s) {
		switch c := s[i]; {
		case c|0x20-'a' < 26, '-' <= c && c <= ':' && c != '/', c == '_':
			i++
		case c < utf8.RuneSelf:
			return i
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 || !isNameRune(r, i == 0) {
				return i
			}
			i += size
		}
	}
	return len(s)
}

// isNameRune follows XML 1.0, section 2.3, for what is not ASCII.
func isNameRune(r rune, first bool) bool {
	if r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040 {
		return !first
	}
	for _, span := range [...][2]rune{
		{0xC0, 0xD6}, {0xD8, 0xF6}, {0xF8, 0x37D}, {0x37F, 0x1FFF}, {0x200C, 0x200D}, {0x2070, 0x218F},
		{0x2C00, 0x2FEF}, {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF},
	} {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	return false
}
