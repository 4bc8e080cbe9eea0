package robots

import (
	"math/bits"
	"strings"

	"github.com/signpost/signpost/engine"
)

// scan decides straight from the file's lines, with nothing prepared. For a verdict that may be the only one, it
// finds just the lines of the groups, which then have the right order but not their numbers.
func (p *Policy) scan(target string, isOnly bool) decision {
	if target == robotsPath && !p.dialect.BlocksRobotsTxt {
		return robotsRule.decision
	}
	if p.access == engine.BlockAll {
		return decision{rank: 1, block: true}
	}
	if len(p.groups) == 0 {
		return decision{}
	}
	s := scanner{Policy: p, room: borrowArena(), target: target, plain: plainStart(target)}
	defer s.room.release()
	own := lines{p.file.text, s.room.starts[:0]}
	for _, g := range p.groups {
		if !isOnly {
			all := p.file.lines()
			s.try(all, all.indexAt(g.from), all.indexAt(g.to))
			continue
		}
		from := len(own.starts)
		s.room.starts = appendLineStarts(s.room.starts[:from], own.text[:g.to], int(g.from))
		own.starts = s.room.starts
		s.try(&own, from, own.count())
	}
	return s.best
}

// scanner finds the rule that decides on one target.
type scanner struct {
	*Policy
	room          *arena
	target, plain string
	best          decision
}

// try takes the rules on the lines from one index up to another.
func (s *scanner) try(l *lines, from, to int) {
	var few [3]rule
	start := usualStart(s.plain)
	for ; from < to; from += 64 {
		for left := l.sift(from, min(from+64, to), start); left != 0; left &= left - 1 {
			i := from + bits.TrailingZeros64(left)
			if !l.mayDecide(i, s.target, s.plain) {
				continue
			}
			s.room.bytes = s.room.bytes[:0]
			for _, r := range s.appendRules(few[:0], l, i, s.room) {
				if r.outranks(s.best) && match(r.pattern, s.target) {
					s.best = r.decision
				}
			}
		}
	}
}

// plainStart returns a target up to its first byte that, in a rule, would not just stand for itself.
func plainStart(target string) string {
	for i := range len(target) {
		if !partsWays[target[i]] {
			return target[:i]
		}
	}
	return target
}

// usualStart returns the eight bytes that follow "Disallow" in a rule for a target that starts plainly so.
func usualStart(plain string) uint64 {
	if len(plain) >= 8 {
		return word(plain)<<16 | ' '<<8 | ':'
	}
	return word(": " + plain + "xxxxxx") // past its end, any plain byte parts from the target as well
}

// sift sets a bit for each of up to 64 lines, except for most of those that can't decide: the ones that start as no
// rule does, or that say "Disallow: " and then part from the target at a plain byte. It has no branch to guess.
func (l *lines) sift(from, to int, start uint64) (left uint64) {
	text := l.text[:min(len(l.text), engine.MaxRobotsSize)]
	for i, at := range l.starts[from:to] {
		var isOther uint64
		if int(at)+16 <= len(text) {
			line := text[at : at+16]
			next := word(line[8:])
			unlike := next ^ start
			isUsual := word(line)^word("Disallow")|unlike&0xFFFF == 0
			parting := byte(next >> (bits.TrailingZeros64(unlike) &^ 7)) // zero if there is none
			isOther = bit(isUsual)&bit(partsWays[parting]) | bit(!mayStartRule[line[0]])
		}
		left |= (isOther ^ 1) << (i & 63)
	}
	return left
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

var mayStartRule = byteSet{'A': true, 'a': true, 'D': true, 'd': true, ' ': true, '\t': true, '\v': true, '\f': true}

// partsWays holds the bytes that every engine takes for themselves alone.
var partsWays = func() (set byteSet) {
	for c := range byte(0x80) {
		set[c] = isLiteral(c) && c != '?'
	}
	return set
}()

// mayDecide is false for most lines that don't match a target: those that are written as usual, and
// part from it before any byte that is a wildcard, ends the value, or that an engine might respell.
func (l *lines) mayDecide(i int, target, plain string) bool {
	const short = 4 << 10 // no engine cuts such a line
	value, isAllow := l.raw(i), false
	switch isWhole := len(value) <= short && l.starts[i+1] <= engine.MaxRobotsSize; {
	case isWhole && len(value) >= 9 && value[:9] == "Disallow:":
		value = trimLeft(value[9:])
	case isWhole && len(value) >= 6 && value[:6] == "Allow:":
		value, isAllow = trimLeft(value[6:]), true
	default:
		initial := l.initial(i)
		return initial == 'd' || initial == 'a'
	}
	at := commonLength(l.text[int(l.starts[i+1])-len(value):], plain) // plain has no line end, so this stays in the line
	if at >= len(value) {
		return true
	}
	switch c := value[at]; {
	case c == '*':
		return mayFollowStar(value[at+1:], target[at:], isAllow)
	case startsBeyondASCII(value[at:]): // which no engine respells as a plain byte
		return at < len(target) && !isLiteral(target[at])
	case !isLiteral(c):
		return true
	case c == '?':
		return at < len(target) && target[at] == '?'
	}
	return isAllow && at == len(target) && strings.HasPrefix(value[at:], indexPage)
}

// startsBeyondASCII reports whether a text starts with such a byte, as it is or escaped.
func startsBeyondASCII(s string) bool {
	escaped, _ := escapeAt(s, 0)
	return s[0] >= 0x80 || escaped >= 0x80
}

// mayFollowStar looks in a target for as much of a pattern as every engine takes just as it is written.
func mayFollowStar(pattern, target string, isAllow bool) bool {
	if pattern == "" || !isLiteral(pattern[0]) {
		return true
	}
	if strings.IndexByte(target, pattern[0]) < 0 {
		return false
	}
	end := 1
	for end < len(pattern) && isUnreserved(pattern[end]) {
		end++
	}
	return isAllow || strings.Contains(target, pattern[:end]) // an Allow of an index page also matches its folder
}

func isLiteral(c byte) bool { return !isUnusual(c) && c != '#' }
