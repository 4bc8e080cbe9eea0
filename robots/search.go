package robots

import (
	"math/bits"
	"slices"
	"strings"
)

// The searches in this file test eight bytes at once, which on lines this short is much quicker than a call for each line.
const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// masks is a variable so that its words stay in registers.
var masks = struct {
	lineFeed, u, r uint64
	low            uint64 // seven bits of each byte
	letter         uint64 // the bits that tell letters apart, in either case
	sideBySide     uint64 // times the top bits, puts them all in the top byte
}{'\n' * eachByte, 'U' * eachByte, 'R' * eachByte, 0x7F * eachByte, 0x5F * eachByte, 0x0002040810204081}

// word returns the first eight bytes of a string, the first one lowest. The compiler makes it one load, where a
// conversion for encoding/binary would add a test.
func word(s string) uint64 {
	s = s[:8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// clearTops returns a bit for each byte of a word whose top bit is clear.
func clearTops(w uint64) uint64 { return (^w & topBits) * masks.sideBySide >> 56 }

// appendLineStarts appends where each line of a text starts, from a given one on, and then where the last one ends.
// Lines end in LF, CRLF or CR.
func appendLineStarts(starts []uint32, text string, from int) []uint32 {
	starts = append(starts, uint32(from))
	second := len(starts)
	for block := from; block < len(text); block += 64 {
		ends, at := lineFeeds(text, block), len(starts)
		count := bits.OnesCount64(ends)
		starts = slices.Grow(starts, count+4)[:at+count]
		take := func() (start uint32) {
			start, ends = uint32(block+1+bits.TrailingZeros64(ends)), ends&(ends-1)
			return start
		}
		// They are written four at a time, whether or not there are so many, which saves a guess for each.
		for more := true; more; more, at = ends != 0, at+4 {
			room := starts[at : at+4]
			room[0], room[1], room[2], room[3] = take(), take(), take(), take()
		}
	}
	if hasLoneCR(text, from, starts[second:]) {
		starts = starts[:second]
		for at := from; at < len(text); starts = append(starts, uint32(at)) {
			at = lineEnd(text, at)
		}
	}
	if int(starts[len(starts)-1]) < len(text) {
		starts = append(starts, uint32(len(text)))
	}
	return starts
}

func hasLoneCR(text string, from int, afterLineFeeds []uint32) bool {
	lone := strings.Count(text[from:], "\r")
	for i := 0; i < len(afterLineFeeds) && lone > 0; i++ {
		if at := int(afterLineFeeds[i]); at > from+1 && text[at-2] == '\r' {
			lone--
		}
	}
	return lone > 0
}

// lineFeeds sets a bit for each of 64 bytes that is LF.
func lineFeeds(text string, from int) (found uint64) {
	if len(text) < 64 {
		for i := len(text) - 1; i >= from; i-- {
			found <<= 1
			if text[i] == '\n' {
				found |= 1
			}
		}
		return found
	}
	// Adding to a byte's low seven bits carries into its top bit unless they are zero.
	lineFeed, low, top, sideBySide := masks.lineFeed, masks.low, ^masks.low, masks.sideBySide
	in := func(s string) uint64 {
		rest := word(s) ^ lineFeed
		return top &^ (rest&low + low | rest) * sideBySide >> 56
	}
	start := min(from, len(text)-64)
	s := text[start:][:64]
	found = in(s) | in(s[8:])<<8 | in(s[16:])<<16 | in(s[24:])<<24 | in(s[32:])<<32 | in(s[40:])<<40 | in(s[48:])<<48 | in(s[56:])<<56
	return found >> (from - start)
}

// lineEnd returns where the next line starts.
func lineEnd(text string, at int) int {
	for ; at+8 <= len(text); at += 8 {
		w := word(text[at:])
		if controls := (w - ('\r'+1)*eachByte) &^ w & topBits; controls != 0 {
			at += bits.TrailingZeros64(controls) / 8
			break
		}
	}
	for ; at < len(text); at++ {
		if c := text[at]; c == '\n' || c == '\r' && (at+1 == len(text) || text[at+1] != '\n') {
			return at + 1
		}
	}
	return len(text)
}

// nextUser returns the next place where a User-agent field may start, in any letter case, or else the text's length.
// It goes by the first letter of "user" and the last.
func nextUser(text string, at int) int {
	const step, needed = 32, 32 + len("ser")
	u, r, letters, carry := masks.u, masks.r, masks.letter, masks.low
	unlike := func(s string) uint64 { return ((word(s)^u)|(word(s[3:])^r))&letters + carry }
	rest := text[at:]
	for ; len(rest) >= needed; rest = rest[step:] {
		a, b, c, d := unlike(rest), unlike(rest[8:]), unlike(rest[16:]), unlike(rest[24:])
		if ^(a&b&c&d)&topBits != 0 {
			return len(text) - len(rest) + bits.TrailingZeros64(clearTops(a)|clearTops(b)<<8|clearTops(c)<<16|clearTops(d)<<24)
		}
	}
	for ; len(rest) > len("useragent:"); rest = rest[8:] {
		if found := clearTops(unlike(rest)); found != 0 {
			return len(text) - len(rest) + bits.TrailingZeros64(found)
		}
	}
	if len(rest) == len("useragent:") { // the shortest line that ends a group
		return len(text) - len(rest)
	}
	return len(text)
}
