package robots

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/signpost/signpost/engine"
)

// record is a line as offsets into the text, so that a whole file is one
// allocation that the garbage collector needn't look into.
type record struct {
	start, valueStart, valueEnd uint32
	field                       Field
	form                        form
}

// mayBeCut is false for a line that every engine reads to its end.
func (r record) mayBeCut() bool {
	const short = 4 << 10
	return r.valueEnd-r.start > short || r.valueEnd > engine.MaxRobotsSize
}

const byteOrderMark = "\xEF\xBB\xBF"

// scanner cuts a text into lines. It finds the bytes that can end one 64 at a
// time, which on lines this short is much quicker than a search for each.
type scanner struct {
	text       string
	next       int    // where the next line starts
	block      int    // where the 64 bytes in hand start
	controls   uint64 // a bit for each of them that is a control character, and not yet seen
	hash       int    // where "#" next occurs
	brokenMark bool
}

func newScanner(text string) scanner {
	s := scanner{text: text, controls: controlBits(text), hash: -1}
	for s.next < min(len(text), len(byteOrderMark)) && text[s.next] == byteOrderMark[s.next] {
		s.next++
	}
	s.brokenMark = s.next > 0 && s.next < len(byteOrderMark)
	return s
}

// scan reads the next line into r, and returns where its text ends.
func (s *scanner) scan(r *record) (end int) {
	text, start := s.text, s.next
	if s.hash < start {
		s.hash = len(text)
		if i := strings.IndexByte(text[start:], '#'); i >= 0 {
			s.hash = start + i
		}
	}
	stop := s.hash // where the field ends: at a comment, a NUL or the line end
	for {
		if end = s.nextControl(); end == len(text) {
			s.next = end
			break
		}
		if c := text[end]; c == '\n' || c == '\r' {
			if s.next = end + 1; c == '\r' && strings.HasPrefix(text[s.next:], "\n") {
				s.next = s.nextControl() + 1
			}
			break
		} else if c == 0 {
			stop = min(stop, end)
		}
	}

	r.split(text, start, min(stop, end))
	if r.field == Blank && s.hash < end {
		r.field = Comment
	}
	if s.brokenMark {
		r.form, s.brokenMark = max(r.form, misnamed), false
	}
	return end
}

// nextControl returns where the next control character is, or else the text's length.
func (s *scanner) nextControl() int {
	for s.controls == 0 {
		if s.block += 64; s.block >= len(s.text) {
			return len(s.text)
		}
		s.controls = controlBits(s.text[s.block:])
	}
	at := s.block + bits.TrailingZeros64(s.controls)
	s.controls &= s.controls - 1
	return at
}

// controlBits sets a bit for each of the first 64 bytes that is "\r" or lower.
func controlBits(s string) (found uint64) {
	if len(s) < 64 {
		for i := range len(s) {
			if s[i] <= '\r' {
				found |= 1 << i
			}
		}
		return found
	}
	s = s[:64]
	return controlsIn(s[0:]) | controlsIn(s[8:])<<8 | controlsIn(s[16:])<<16 | controlsIn(s[24:])<<24 |
		controlsIn(s[32:])<<32 | controlsIn(s[40:])<<40 | controlsIn(s[48:])<<48 | controlsIn(s[56:])<<56
}

// controlsIn tests eight bytes at once. Adding to a byte's low seven bits
// carries into its top bit unless it is small; the product gathers those bits.
func controlsIn(s string) uint64 {
	const each, gather = 0x0101010101010101, 0x0002040810204081
	word := binary.LittleEndian.Uint64([]byte(s[:8]))
	small := ^(word&(0x7F*each) + (0x7F-'\r')*each | word) & (0x80 * each)
	return small * gather >> 56
}
