package robots

import (
	"github.com/signpost/signpost/engine"
)

// roster holds the groups that name each crawler in one file, as each engine reads it. With it, a file
// that names thousands of crawlers is not searched once for each.
type roster map[engine.Engine]map[string][]group

// policy returns what [File.ForCrawler] does.
func (r *roster) policy(f *File, c engine.Crawler) *Policy {
	p := f.policyWithoutGroups(c, c.Engine.Dialect())
	if p.access != engine.ByRules {
		return p
	}
	if *r == nil {
		*r = roster{}
	}
	if (*r)[c.Engine] == nil {
		(*r)[c.Engine] = f.groupsByName(&p.dialect)
	}
	p.groups = (*r)[c.Engine][lowerASCII(c.Name)]
	switch hasOnlyStar := c.Parent == "" && !c.OwnGroupOnly && p.dialect.Family == "" && p.dialect.Alias == ""; {
	case p.groups == nil && hasOnlyStar:
		p.groups = (*r)[c.Engine]["*"]
	case p.groups == nil || p.dialect.EmptyGroupFalls && !p.hasRules():
		p.chooseGroups()
	}
	return p
}

func (f *File) groupsByName(d *engine.Dialect) map[string][]group {
	named := map[string][]group{}
	var g group
	for line, value := range f.agents(0, d) {
		if line.start >= g.from {
			g = f.openGroup(line, d)
			for next := range f.agents(g.from, d) {
				g.to = next.start
				break
			}
		}
		g.agent = line.start
		name := lowerASCII(agentName(value, d))
		if own := named[name]; name != "" && (own == nil || own[len(own)-1].to != g.to) {
			named[name] = append(own, g)
		}
	}
	return named
}

func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if isLetter(c) {
			lower[i] |= 0x20
		}
	}
	return string(lower)
}
