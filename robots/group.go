package robots

import (
	"iter"
	"math"
	"strings"

	"github.com/signpost/signpost/engine"
)

// group is a User-agent line and the lines that follow from it, by their offsets.
type group struct {
	agent    int32
	from, to int32 // from just after the group's last User-agent line
}

// fit says how closely a User-agent line addresses a crawler, which obeys all
// the groups of the best fit and no others. A family name fits by its length.
type fit int

const (
	noFit fit = iota
	starFit
	parentFit
	ownFit fit = math.MaxInt32
)

// chooseGroups finds the groups that the policy's crawler obeys.
func (p *Policy) chooseGroups() {
	best := p.choose(ownFit)
	if best > starFit && p.dialect.EmptyGroupFalls && !p.hasRules() {
		p.choose(starFit)
	}
}

// choose takes the groups that fit best, up to a limit, and returns their fit.
func (p *Policy) choose(limit fit) fit {
	best, last := noFit, new(group)
	p.groups = p.fewGroups[:0]
	for line, value := range p.file.agents(0, &p.dialect) {
		isInLast := line.start < last.from
		if !isInLast {
			last.to = min(last.to, line.start)
		}
		fit := p.fit(value)
		if fit == noFit || fit > limit || fit < best || fit == best && isInLast {
			continue
		}
		if fit > best {
			best, p.groups = fit, p.groups[:0]
		}
		p.groups = append(p.groups, p.file.openGroup(line, &p.dialect))
		last = &p.groups[len(p.groups)-1]
	}
	return best
}

func (p *Policy) fit(value string) fit {
	c, d := &p.crawler, &p.dialect
	// Most lines name someone else, and their first letter shows it.
	if value != "" && value[0] != '*' && !sameInitial(value, c.Name) && !sameInitial(value, c.Parent) && d.Alias == "" {
		return noFit
	}
	name := agentName(value, d)
	switch {
	case name == "":
		return noFit
	case equalFold(name, c.Name):
		return ownFit
	case c.OwnGroupOnly:
		return noFit
	case name == "*":
		return starFit
	case d.Family != "" && hasPrefixFold(name, d.Family) && hasPrefixFold(c.Name, name):
		return parentFit + fit(len(name))
	case equalFold(name, c.Parent), equalFold(name, d.Alias) && equalFold(c.Name, c.Engine.Crawler()):
		return parentFit
	default:
		return noFit
	}
}

func sameInitial(a, b string) bool { return b != "" && a[0]|0x20 == b[0]|0x20 }

// AgentName returns the name that an engine finds in the value of a User-agent
// line: "MJ12bot/1.4" is "MJ12bot" to most, and "MJ" to Google.
func AgentName(e engine.Engine, value string) string {
	d := e.Dialect()
	return agentName(value, &d)
}

func agentName(value string, d *engine.Dialect) string {
	if !d.CutsAgent {
		name, _, _ := strings.Cut(value, "/")
		return trimRight(name)
	}
	if strings.HasPrefix(value, "*") && (len(value) == 1 || isSpace(value[1])) {
		return "*"
	}
	end := 0
	for end < len(value) && (isLetter(value[end]) || value[end] == '-' || value[end] == '_') {
		end++
	}
	return value[:end]
}

// extent is where a line starts, and where the next does.
type extent struct{ start, end int32 }

// openGroup returns the group of a User-agent line, as if no other followed it.
func (f *File) openGroup(agent extent, d *engine.Dialect) group {
	text, from := f.text[:f.size], agent.end
	for start := int(from); start < len(text); {
		if isUsualDisallow(text[start:min(len(text), engine.MaxRobotsSize)]) { // as most often, which saves reading it
			break
		}
		end := lineEnd(text, start)
		if field := readLast(text[:end], start, d).field; field == UserAgent {
			from = int32(end)
		} else if endsAgents(field, d) {
			break
		}
		start = end
	}
	return group{agent.start, from, int32(f.size)}
}

// agents yields each User-agent line and its value, from the start of a line on.
func (f *File) agents(from int32, d *engine.Dialect) iter.Seq2[extent, string] {
	return func(yield func(extent, string) bool) {
		text := f.text[:f.size]
		first := max(int(from), markLength(text))
		for at := nextUser(text, first); at < len(text); at = nextUser(text, at) {
			start := at
			for start > first && indents[text[start-1]] {
				start--
			}
			if start > first && text[start-1] != '\n' && text[start-1] != '\r' {
				at++
				continue
			}
			at = lineEnd(text, at)
			if r := readLast(text[:at], start, d); r.field == UserAgent && !yield(extent{int32(start), int32(at)}, f.value(r)) {
				return
			}
		}
	}
}

var indents = byteSet{' ': true, '\t': true, '\v': true, '\f': true}

// endsAgents reports whether a User-agent line after this one starts a new group.
func endsAgents(field Field, d *engine.Dialect) bool {
	switch field {
	case Allow, Disallow:
		return true
	case Blank:
		return d.SplitBy&engine.SplitByBlank != 0
	case Comment:
		return d.SplitBy&engine.SplitByComment != 0
	case Junk:
		return false
	default:
		return d.SplitBy&engine.SplitByField != 0
	}
}
