package urls

import "strings"

// class is a set of kinds of byte.
type class uint8

const (
	unsent   class = 1 << iota // bytes that no client puts on the wire
	percent                    // encoded only where it starts no escape
	unwise                     // bytes that clients send but RFC 3986 forbids
	question                   // with hash, what a URL would misread in a file's name
	hash
	dot
	colon
	markup // what XML escapes, of the bytes that a URL may hold

	forbidden = unsent | percent | unwise
)

var classes = func() (table [256]class) {
	for c := range table {
		if c <= ' ' || c >= 0x7F {
			table[c] = unsent
		}
	}
	for kind, chars := range map[class]string{unsent: `"<>`, percent: "%", unwise: "[]{}|\\^`", question: "?", hash: "#", dot: ".", colon: ":", markup: "&'"} {
		for _, c := range chars {
			table[c] = kind
		}
	}
	return table
}()

// classesIn lets most URLs skip most of the work: it has no branch for each byte.
func classesIn(s string) (found class) {
	const step = 16
	if len(s) < step {
		for i := range len(s) {
			found |= classes[s[i]]
		}
		return found
	}
	for end := step; end < len(s)+step; end += step {
		s := s[min(end, len(s))-step:][:step] // the last may overlap the one before
		found |= classes[s[0]] | classes[s[1]] | classes[s[2]] | classes[s[3]] | classes[s[4]] | classes[s[5]] | classes[s[6]] | classes[s[7]] |
			classes[s[8]] | classes[s[9]] | classes[s[10]] | classes[s[11]] | classes[s[12]] | classes[s[13]] | classes[s[14]] | classes[s[15]]
	}
	return found
}

// Encode percent-encodes what a crawler could not send: spaces, control characters, quotes, angle
// brackets and all that is not ASCII. Escapes that are there stay as they are.
func Encode(target string) string { return encode(target, unsent) }

// IsEncoded reports whether [Encode] would leave a URL as it is.
func IsEncoded(url string) bool { return classesIn(url)&unsent == 0 }

func encode(s string, wanted class) string {
	if classesIn(s)&wanted == 0 {
		return s
	}
	var out []byte
	copied := 0
	for i := range len(s) {
		c := s[i]
		if classes[c]&wanted == 0 || isEscape(s, i) {
			continue
		}
		if out == nil {
			out = make([]byte, 0, len(s)+2*(len(s)-i))
		}
		out = appendEscape(append(out, s[copied:i]...), c)
		copied = i + 1
	}
	if out == nil {
		return s
	}
	return string(append(out, s[copied:]...))
}

// encodeFileName encodes the ASCII bytes of a file's path that mean something else in a URL.
func encodeFileName(name string) string {
	out := make([]byte, 0, len(name))
	for _, c := range []byte(name) {
		if c < 0x80 && classes[c]&(forbidden|question|hash) != 0 {
			out = appendEscape(out, c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// Decode undoes percent-encoding. A % that starts no escape stays.
func Decode(s string) string { return decodeSome(s, func(byte) bool { return true }) }

// Key returns one string for all the spellings of a normalized URL that name the same resource:
// %e4 and %E4, %7E and ~, [ and %5B. It is for comparing, not for showing or fetching.
func Key(url string) string {
	if classesIn(url)&(forbidden|hash) == 0 {
		return url
	}
	origin, target := Split(url)
	key := decodeSome(encode(target, forbidden), isUnreserved)
	if key == url[len(origin):] {
		return url
	}
	return origin + key
}

// KeyOfLoc is [Key], but quicker, for a URL that [Loc] returned.
func KeyOfLoc(loc string) string { return decodeSome(loc, isUnreserved) }

// decodeSome decodes the escapes of the wanted bytes, and puts the others in upper case.
func decodeSome(s string, wanted func(byte) bool) string {
	first := strings.IndexByte(s, '%')
	if first < 0 {
		return s
	}
	out := append(make([]byte, 0, 512), s[:first]...)
	for i := first; i < len(s); i++ {
		if !isEscape(s, i) {
			out = append(out, s[i])
			continue
		}
		if c := unhex(s[i+1])<<4 | unhex(s[i+2]); wanted(c) {
			out = append(out, c)
		} else {
			out = appendEscape(out, c)
		}
		i += 2
	}
	if string(out) == s {
		return s
	}
	return string(out)
}

func appendEscape(out []byte, c byte) []byte {
	const digits = "0123456789ABCDEF"
	return append(out, '%', digits[c>>4], digits[c&0xF])
}

// hasOddPercent reports whether a % in s starts no escape, or that of a dot, which may make a dot segment.
func hasOddPercent(s string) bool {
	for i := strings.IndexByte(s, '%'); i >= 0 && i < len(s); i++ {
		if s[i] != '%' {
			continue
		}
		if !isEscape(s, i) || s[i+1] == '2' && s[i+2]|0x20 == 'e' {
			return true
		}
		i += 2
	}
	return false
}

// escapesAreKeyed reports whether each % in s starts an escape, and one that [Key] would leave as it is.
func escapesAreKeyed(s string) bool {
	for i := strings.IndexByte(s, '%'); i >= 0 && i < len(s); i++ {
		if s[i] != '%' {
			continue
		}
		if !isEscape(s, i) || max(s[i+1], s[i+2]) >= 'a' || s[i+1] < '8' && isUnreserved(unhex(s[i+1])<<4|unhex(s[i+2])) {
			return false
		}
		i += 2
	}
	return true
}

func isEscape(s string, i int) bool {
	return s[i] == '%' && i+2 < len(s) && isHex(s[i+1]) && isHex(s[i+2])
}

func isHex(c byte) bool { return isDigit(c) || c|0x20-'a' < 6 }

func unhex(c byte) byte {
	if isDigit(c) {
		return c - '0'
	}
	return c | 0x20 - 'a' + 10
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func isUnreserved(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '-' || c == '.' || c == '_' || c == '~'
}
