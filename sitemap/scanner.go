package sitemap

import (
	"slices"
	"strings"
)

// scanner reads XML from a string, and checks that it is well-formed as it goes. A general lexer
// would leave every token to be read a second time for that.
//
// It stops for good at a fault that it can't read past, or when the text runs out inside a token.
// From then on each method returns at once, so callers need no checks of their own.
type scanner struct {
	text  string
	pos   int
	final bool // nothing follows text

	scope
	attributes []attribute // of the last start tag
	faults     []placedFault

	specials   [len(special)]int // where each next occurs, as last searched for
	plainUntil int               // the first of those

	stopped bool
	fatal   *placedFault // why it stopped; nil if it only needs more text
}

// span is a range of the scanner's text.
type span struct{ start, end int }

type placedFault struct {
	*Fault
	span
}

type token uint8

const (
	noToken token = iota
	startToken
	endToken
	textToken
	cdataToken
	commentToken
	instructionToken
	declarationToken // <!DOCTYPE, or anything else after <!
)

// peek says what comes next, without consuming it.
func (s *scanner) peek() token {
	rest := s.text[s.pos:]
	switch {
	case s.stopped:
		return noToken
	case rest != "" && rest[0] != '<':
		return textToken
	case len(rest) < len("<a>"):
		s.ranOut()
		return noToken
	case rest[1] == '/':
		return endToken
	case rest[1] == '?':
		return instructionToken
	case rest[1] != '!':
		return startToken
	case strings.HasPrefix(rest, "<!--"):
		return commentToken
	case strings.HasPrefix(rest, cdataStart):
		return cdataToken
	case len(rest) < len("<!doctype html"):
		s.ranOut()
		return noToken
	}
	return declarationToken
}

const cdataStart = "<![CDATA["

// child moves to the next element inside parent, and reports false once parent is closed.
// Text on the way is a fault, unless mixed is set.
func (s *scanner) child(parent, child *tag, mixed bool) bool {
	if parent.empty {
		s.leave(parent)
		return false
	}
	for {
		s.skipSpace()
		switch next := s.peek(); next {
		case noToken:
			return false
		case startToken:
			return s.startTag(child, parent.depth+1)
		case endToken:
			s.endTag(parent)
			return false
		default:
			s.passOver(next, mixed)
		}
	}
}

// passOver consumes anything but a tag.
func (s *scanner) passOver(next token, mixed bool) {
	start := s.pos
	if text := strings.TrimSpace(s.content(next, false)); text != "" && !mixed {
		s.report(span{start, s.pos}, &Fault{Level: Tolerated, Value: text, Cause: "is text where only elements belong"})
	}
}

// skip consumes the rest of an element.
func (s *scanner) skip(element *tag) {
	var child tag
	for s.child(element, &child, true) {
		s.skip(&child)
	}
}

// value consumes the rest of an element, and returns its trimmed text and where that lies.
func (s *scanner) value(element *tag) (string, span) {
	start := s.pos
	if element.empty {
		s.leave(element)
		return "", element.span
	}
	var text string
	var joined strings.Builder // for the rare value that comes in pieces
	for {
		end := s.pos
		switch next := s.peek(); next {
		case noToken:
			return "", span{}
		case endToken:
			if s.endTag(element); s.stopped {
				return "", span{}
			} else if joined.Len() > 0 {
				text = joined.String()
			}
			return trimSpace(text), span{start, end}
		case startToken:
			var child tag
			if s.startTag(&child, element.depth+1) {
				s.report(child.span, tolerated(child.name, "is an element where only text belongs: write < as &lt;"))
				s.skip(&child)
			}
		default:
			if piece := s.content(next, true); text == "" {
				text = piece
			} else if joined.Len() == 0 {
				joined.WriteString(text + piece)
			} else {
				joined.WriteString(piece)
			}
		}
	}
}

func trimSpace(s string) string {
	if s != "" && s[0]-'!' <= '~'-'!' && s[len(s)-1]-'!' <= '~'-'!' {
		return s
	}
	return strings.TrimSpace(s)
}

// content consumes anything but a tag, and returns the text that it stands for.
func (s *scanner) content(next token, used bool) string {
	switch next {
	case textToken:
		return s.characters(used)
	case cdataToken:
		s.pos += len(cdataStart)
		return normalizeNewlines(s.through("]]>"))
	case commentToken:
		s.comment()
	case instructionToken:
		s.instruction(false)
	default:
		s.fail(s.pos, "<! starts neither a comment nor a CDATA section")
	}
	return ""
}

// special holds the bytes at which text can't simply be taken as it stands.
const special = "&\r]"

// nextSpecial returns where a special byte next occurs. Most files have few, so each search goes far.
func (s *scanner) nextSpecial() int {
	if s.plainUntil <= s.pos {
		for i := range s.specials {
			if s.specials[i] <= s.pos {
				s.specials[i] = s.pos + lengthBefore(s.text[s.pos:], special[i])
			}
		}
		s.plainUntil = slices.Min(s.specials[:])
	}
	return s.plainUntil
}

func lengthBefore(text string, c byte) int {
	if i := strings.IndexByte(text, c); i >= 0 {
		return i
	}
	return len(text)
}

func (s *scanner) characters(used bool) string {
	start, text := s.pos, s.text
	if end := start + lengthBefore(text[start:], '<'); end < s.nextSpecial() {
		s.pos = end
		return text[start:end]
	}
	if s.through("<"); s.stopped {
		return ""
	}
	s.pos--
	if i := strings.Index(text[start:s.pos], "]]>"); i >= 0 {
		s.slip(span{start + i, start + i + 3}, "", "]]> is not allowed in text: write ]]&gt;")
	}
	return s.unescape(span{start, s.pos}, used)
}

func (s *scanner) comment() {
	s.pos += len("<!--")
	start := s.pos
	if i := strings.Index(s.through("-->")+"-", "--"); i >= 0 {
		s.slip(span{start + i, start + i + 2}, "", "-- is not allowed inside a comment")
	}
}

// instruction consumes a processing instruction or the XML declaration.
func (s *scanner) instruction(atStart bool) {
	start := s.pos
	s.pos += len("<?")
	target := s.name("<? must be followed by a name")
	body := s.through("?>")
	switch whole := (span{start, s.pos}); {
	case s.stopped:
	case body != "" && !isSpace(body[0]):
		s.fail(start, "a space must follow the name after <?")
	case !strings.EqualFold(target, "xml"):
	case !atStart:
		s.slip(whole, "", "the XML declaration must be the very first thing in the file, with not even a space or an empty line before it")
	case !readDeclaration(s.text[start:s.pos]).wellFormed:
		s.slip(whole, "", `the XML declaration should read <?xml version="1.0" encoding="UTF-8"?>`)
	}
}

// through consumes text up to and including end, and returns what came before end.
func (s *scanner) through(end string) string {
	if s.stopped {
		return ""
	}
	text, _, found := strings.Cut(s.text[s.pos:], end)
	if !found {
		s.ranOut()
		return ""
	}
	s.pos += len(text) + len(end)
	return text
}

func (s *scanner) skipSpace() bool {
	start := s.pos
	for s.pos < len(s.text) && isSpace(s.text[s.pos]) {
		s.pos++
	}
	return s.pos > start
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// maxItemFaults keeps one broken entry from filling memory with its faults.
const maxItemFaults = 2000

func (s *scanner) report(at span, fault *Fault) {
	if fault != nil && !s.stopped && len(s.faults) < maxItemFaults {
		s.faults = append(s.faults, placedFault{fault, at})
	}
}

// slip reports XML that is not well-formed, but whose meaning is plain.
func (s *scanner) slip(at span, value, cause string) {
	s.report(at, &Fault{Kind: MalformedXML, Level: Tolerated, Value: value, Cause: cause})
}

func (s *scanner) fail(at int, cause string) { s.stop(at, &Fault{Kind: MalformedXML, Cause: cause}) }

func (s *scanner) stop(at int, fault *Fault) {
	if !s.stopped {
		s.stopped, s.fatal = true, &placedFault{fault, span{at, min(at+1, len(s.text))}}
	}
}

func (s *scanner) ranOut() {
	if s.final {
		s.fail(len(strings.TrimRight(s.text, " \t\r\n")), "the file ends before its elements are closed: it may have been cut short")
	}
	s.stopped = true
}
