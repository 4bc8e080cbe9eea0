package robots

import (
	"encoding/hex"
	"strings"
	"sync"
	"unsafe"

	"github.com/signpost/signpost/engine"
)

// arena holds respelled patterns and targets end to end. The strings that it
// returns are views of its bytes, and last until it is released.
type arena struct {
	bytes  []byte
	starts []uint32 // room for those of a scan's lines
}

var arenas = sync.Pool{New: func() any { return &arena{bytes: make([]byte, 0, 1<<10)} }}

func borrowArena() *arena { return arenas.Get().(*arena) }

func (a *arena) release() {
	a.bytes = a.bytes[:0]
	arenas.Put(a)
}

func (a *arena) since(start int) string {
	return unsafe.String(unsafe.SliceData(a.bytes[start:]), len(a.bytes)-start)
}

func (a *arena) join(first, second string) string {
	start := len(a.bytes)
	a.bytes = append(append(a.bytes, first...), second...)
	return a.since(start)
}

// byteSet is a set of bytes, as a table for speed.
type byteSet [256]bool

// unusual holds "%" and the ASCII that RFC 9309 compares in its escaped form:
// what can't stand in a URL, and the two signs that patterns keep for themselves.
var unusual = byteSet{
	'%': true, '*': true, '$': true,
	'"': true, '<': true, '>': true, '\\': true, '^': true, '`': true, '{': true, '|': true, '}': true,
}

func isUnusual(c byte) bool { return c-'!' > '~'-'!' || unusual[c] }

func isUnreserved(c byte) bool {
	return isLetter(c) || c-'0' < 10 || c == '-' || c == '.' || c == '_' || c == '~'
}

// isPlain reports whether every engine spells a target as it is.
func isPlain(target string) bool {
	for i := range len(target) {
		if isUnusual(target[i]) {
			return false
		}
	}
	return true
}

// pattern spells a rule's value the way an engine compares it.
func (a *arena) pattern(value string, how engine.Escaping) string {
	if how == engine.EscapeNothing {
		return value
	}
	for i := range len(value) {
		if c := value[i]; isUnusual(c) && !isWildcard(value, i) {
			return a.respell(value, how, true)
		}
	}
	return value
}

func isWildcard(pattern string, i int) bool {
	return pattern[i] == '*' || pattern[i] == '$' && i == len(pattern)-1
}

func (a *arena) respell(s string, how engine.Escaping, isPattern bool) string {
	const digits = "0123456789ABCDEF"
	start := len(a.bytes)
	for i := 0; i < len(s); i++ {
		c, escape := s[i], false
		switch decoded, ok := escapeAt(s, i); {
		case ok:
			c, escape = decoded, how != engine.EscapeBoth || !isUnreserved(decoded)
			i += 2
		case how == engine.EscapeBoth:
			escape = isUnusual(c) && c != '%' && (!isPattern || !isWildcard(s, i))
		default:
			escape = c >= 0x80
		}
		if escape {
			a.bytes = append(a.bytes, '%', digits[c>>4], digits[c&15])
		} else {
			a.bytes = append(a.bytes, c)
		}
	}
	return a.since(start)
}

// escapeAt decodes the percent-escape at s[i], if there is one.
func escapeAt(s string, i int) (byte, bool) {
	if s[i] != '%' || i+2 >= len(s) {
		return 0, false
	}
	var decoded [1]byte
	_, err := hex.Decode(decoded[:], []byte(s[i+1:i+3]))
	return decoded[0], err == nil
}

// respellQuery writes each ":" and "/" in a pattern's query escaped or bare.
// RFC 9309 holds "?to=https://a" and "?to=https%3A%2F%2Fa" to be the same.
func (a *arena) respellQuery(pattern string, escaped bool) string {
	query := strings.IndexByte(pattern, '?')
	if query < 0 || !strings.ContainsAny(pattern[query:], ":/%") {
		return pattern
	}
	start := len(a.bytes)
	a.bytes = append(a.bytes, pattern[:query]...)
	for i := query; i < len(pattern); i++ {
		c := pattern[i]
		if decoded, _ := escapeAt(pattern, i); decoded == ':' || decoded == '/' {
			c = decoded
			i += 2
		}
		switch {
		case escaped && c == ':':
			a.bytes = append(a.bytes, "%3A"...)
		case escaped && c == '/':
			a.bytes = append(a.bytes, "%2F"...)
		default:
			a.bytes = append(a.bytes, c)
		}
	}
	return a.since(start)
}

// requestTarget returns the path and query of a URL. It lacks the leading
// slash only when the URL does, as in "https://example.com?q".
func requestTarget(url string) string {
	url = withoutFragment(url)
	if strings.HasPrefix(url, "/") {
		return url
	}
	if rest, isHTTPS := strings.CutPrefix(url, "https://"); isHTTPS {
		return rest[pathStart(rest):]
	}
	at := pathStart(url)
	if at > 0 && url[at-1] == ':' && strings.HasPrefix(url[at:], "//") {
		url = url[at+2:]
		at = pathStart(url)
	}
	return url[at:]
}

func withoutFragment(url string) string { return url[:indexFrom(url, 0, '#')] }

func pathStart(url string) int {
	for i := range len(url) {
		if c := url[i]; c == '/' || c == '?' || c == ';' {
			return i
		}
	}
	return len(url)
}
