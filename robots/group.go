package robots

import (
	"math"
	"strings"

	"github.com/signpost/signpost/engine"
)

// group is a User-agent line and the lines that follow from it, as indexes
// into File.records.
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
	if p.choose(ownFit) > starFit && p.dialect.EmptyGroupFalls && !p.hasRules() {
		p.choose(starFit)
	}
}

// choose takes the groups that fit best, up to a limit, and returns their fit.
func (p *Policy) choose(limit fit) fit {
	best, taken := noFit, 0
	p.groups = p.fewGroups[:0]
	records := p.file.records
	for i := range records {
		if records[i].field != UserAgent {
			continue
		}
		r := p.file.read(i, &p.dialect)
		if r.field != UserAgent {
			continue
		}
		fit := p.fit(p.file.value(r))
		if fit == noFit || fit > limit || fit < best || fit == best && i < taken {
			continue
		}
		if fit > best {
			best, p.groups = fit, p.groups[:0]
		}
		g := p.file.groupAt(i, &p.dialect)
		p.groups, taken = append(p.groups, g), int(g.to)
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

// groupAt returns the group of the User-agent line at index agent.
func (f *File) groupAt(agent int, d *engine.Dialect) group {
	from := agent + 1
	i := from
	for ; i < len(f.records); i++ {
		field := f.read(i, d).field
		if field == UserAgent {
			from = i + 1
		} else if endsAgents(field, d) {
			break
		}
	}
	for i < len(f.records) && (f.records[i].field != UserAgent || f.read(i, d).field != UserAgent) {
		i++
	}
	return group{int32(agent), int32(from), int32(i)}
}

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
