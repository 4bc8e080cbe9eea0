package sitemap

import (
	"html"
	"strconv"
	"strings"
)

// unescape returns the text in a span with its references replaced. used says whether anyone will
// read the result.
func (s *scanner) unescape(at span, used bool) string {
	raw := s.text[at.start:at.end]
	if strings.IndexByte(raw, '&') < 0 {
		return normalizeNewlines(raw)
	}
	var out strings.Builder
	out.Grow(len(raw))
	for {
		plain, _, found := strings.Cut(raw, "&")
		out.WriteString(normalizeNewlines(plain))
		if !found {
			return out.String()
		}
		raw = raw[len(plain):]
		text, length := s.reference(raw, at.end-len(raw), used)
		out.WriteString(text)
		raw = raw[length:]
	}
}

// reference reads the reference that raw starts with, and returns its text and its length.
func (s *scanner) reference(raw string, start int, used bool) (string, int) {
	length := 1 + nameLength(raw[1:])
	if strings.HasPrefix(raw, "&#") {
		length = len(raw) - len(strings.TrimLeft(raw[2:], digits+"xabcdefABCDEF"))
	}
	if length == 1 || length == len(raw) || raw[length] != ';' {
		s.slip(span{start, start + 1}, "", "a bare & is not allowed in XML: write it as &amp;")
		return "&", 1
	}
	whole, at := raw[:length+1], span{start, start + length + 1}
	switch whole {
	case "&amp;":
		return "&", len(whole)
	case "&lt;":
		return "<", len(whole)
	case "&gt;":
		return ">", len(whole)
	case "&quot;":
		return `"`, len(whole)
	case "&apos;":
		return "'", len(whole)
	}
	if whole[1] == '#' {
		return s.character(whole, at), len(whole)
	}
	return s.entity(whole, at, used), len(whole)
}

func (s *scanner) character(reference string, at span) string {
	code, base := reference[len("&#"):len(reference)-1], 10
	if hex, ok := strings.CutPrefix(code, "x"); ok {
		code, base = hex, 16
	}
	if r, err := strconv.ParseInt(code, base, 32); err == nil && isXMLChar(rune(r)) {
		return string(rune(r))
	}
	s.slip(at, reference, "is not a character that XML can hold")
	return ""
}

// entity handles a name that XML does not predefine.
func (s *scanner) entity(reference string, at span, used bool) string {
	if s.ownEntities {
		if used {
			s.stop(at.start, &Fault{Kind: MalformedXML, Value: reference, Cause: "is an entity of the file's own, which is never expanded: write the text itself"})
		}
		return ""
	}
	// HTML also knows some names by their start alone, and then leaves the rest.
	if text := html.UnescapeString(reference); !strings.HasSuffix(text, ";") {
		s.slip(at, reference, "is an HTML entity, which XML lacks: write the character itself")
		return text
	}
	s.slip(at, reference, "is not an entity: write & as &amp;")
	return reference
}

func normalizeNewlines(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
