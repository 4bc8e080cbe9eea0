package robots

import (
	"math"
	"strings"

	"github.com/signpost/signpost/engine"
)

// rule is an Allow or Disallow line as one engine understands it.
type rule struct {
	pattern string // spelled as the engine compares it
	decision
}

// decision is what a rule does when it matches. The zero value stands for no
// rule, which allows, and which every rule outranks.
type decision struct {
	rank  int32
	line  int32 // from 1
	block bool
}

// outranks reports whether d decides when both match.
func (d decision) outranks(other decision) bool {
	switch {
	case d.rank != other.rank:
		return d.rank > other.rank
	case d.block != other.block:
		return other.block
	default:
		return d.line < other.line
	}
}

const (
	robotsPath = "/robots.txt"
	indexPage  = "index.htm"
)

// robotsRule is implied by RFC 9309: the file can't block itself.
var robotsRule = rule{robotsPath + "$", decision{rank: math.MaxInt32}}

// appendRules appends the rules that the line at index i makes: none, one, or
// several when the engine also matches the path in other spellings. Patterns
// that differ from the file's text are kept in room.
func (p *Policy) appendRules(rules []rule, lines *lines, i int, room *arena) []rule {
	d := &p.dialect
	r := lines.read(i, d)
	if !r.field.IsRule() {
		return rules
	}
	value, block := p.file.value(r), r.field == Disallow
	if value == "" && block && d.EmptyDisallowAllows {
		value, block = "/", false
	}
	if value == "" || value[0] != '/' && value[0] != '*' {
		return rules
	}

	pattern := room.pattern(value, d.Escaping)
	made := decision{rank(pattern, value, i, d), int32(i + 1), block}
	rules = append(rules, rule{pattern, made})
	if d.Escaping == engine.EscapeBoth {
		for _, escaped := range [...]bool{false, true} {
			if other := room.respellQuery(pattern, escaped); other != pattern {
				rules = append(rules, rule{other, made})
			}
		}
	}
	if d.IndexAllowsFolder && !block {
		if name := strings.LastIndexByte(pattern, '/') + 1; name > 0 && strings.HasPrefix(pattern[name:], indexPage) {
			folder := room.join(pattern[:name], "$")
			made.rank = rank(folder, folder, i, d)
			rules = append(rules, rule{folder, made})
		}
	}
	return rules
}

// rank returns the weight of the pattern that was made from a value on the line at index i.
func rank(pattern, value string, i int, d *engine.Dialect) int32 {
	switch {
	case d.Ranking == engine.First:
		return int32(engine.MaxRobotsSize - i)
	case d.Ranking == engine.LongestLiteral:
		literal := len(strings.TrimSuffix(pattern, "$")) - strings.Count(pattern, "*")
		if pattern == "*" { // read as "/*"
			literal = 1
		}
		return int32(literal + 1) // so that even "**" outranks no rule
	case d.Escaping == engine.EscapeBoth && pattern != value:
		// An inner "$" became "%24", but it is still one octet.
		return int32(len(pattern) - 2*strings.Count(value[:len(value)-1], "$"))
	default:
		return int32(len(pattern))
	}
}

// rules returns all the policy's rules, in the file's order.
func (p *Policy) rules() []rule {
	lines, most := p.file.lines(), 1
	for _, g := range p.groups {
		most += lines.indexAt(g.to) - lines.indexAt(g.from)
	}
	rules := make([]rule, 0, most)
	if !p.dialect.BlocksRobotsTxt {
		rules = append(rules, robotsRule)
	}
	if p.access == engine.BlockAll {
		rules = append(rules, rule{"/", decision{rank: 1, block: true}})
	}
	var room arena
	for _, g := range p.groups {
		for i := range lines.between(g.from, g.to) {
			rules = p.appendRules(rules, lines, i, &room)
		}
	}
	return rules
}

func (p *Policy) hasRules() bool {
	var room arena
	var few [3]rule
	lines := p.file.lines()
	for _, g := range p.groups {
		for i := range lines.between(g.from, g.to) {
			if len(p.appendRules(few[:0], lines, i, &room)) > 0 {
				return true
			}
		}
	}
	return false
}

// match reports whether a pattern matches a target. Taking the first place
// where each piece between stars occurs leaves the most room for the rest, so
// nothing is ever tried twice.
func match(pattern, target string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	head, rest, wild := strings.Cut(pattern, "*")
	if !strings.HasPrefix(target, head) {
		return false
	}
	if !wild {
		return !anchored || len(target) == len(head)
	}
	return matchAfterStar(rest, target[len(head):], anchored)
}

func matchAfterStar(pattern, target string, anchored bool) bool {
	for {
		star := strings.IndexByte(pattern, '*')
		if star < 0 {
			if anchored {
				return strings.HasSuffix(target, pattern)
			}
			return strings.Contains(target, pattern)
		}
		at := strings.Index(target, pattern[:star])
		if at < 0 {
			return false
		}
		pattern, target = pattern[star+1:], target[at+star:]
	}
}
