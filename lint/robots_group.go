package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/robots"
)

// stanza is a group as a person sees it: User-agent lines with nothing between
// them, and the fields that follow. Engines join one that has no rules to the next.
type stanza struct {
	agents, fields []*draft
	hasRules       bool
	gapAfter       engine.Split // the blank lines and comments before the next stanza
	group          *stanza      // the stanza whose rules this one gets, which may be itself
}

// place adds a line to its stanza. gap holds the kinds of line just before it.
func (c *robotsCheck) place(d *draft, gap engine.Split) {
	var last *stanza
	if len(c.stanzas) > 0 {
		last = c.stanzas[len(c.stanzas)-1]
	}
	switch {
	case d.field == robots.UserAgent && (last == nil || gap != 0 || len(last.fields) > 0 || last.hasRules):
		if last != nil {
			last.gapAfter = gap
		}
		last = &stanza{agents: []*draft{d}}
		c.stanzas = append(c.stanzas, last)
	case d.field == robots.UserAgent:
		last.agents = append(last.agents, d)
	case last == nil:
		return
	case d.field >= robots.Unknown:
		last.fields = append(last.fields, d)
	}
	d.stanza = last
	last.hasRules = last.hasRules || d.field.IsRule() || slices.ContainsFunc(d.more, startsRule)
}

func startsRule(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	return meantField(name).IsRule()
}

// agent returns the name on a User-agent line, without a version.
func (d *draft) agent() string { return robots.AgentName(engine.RFC, d.value) }

func (s *stanza) names(match func(engine.Crawler) bool) bool {
	return slices.ContainsFunc(s.agents, func(d *draft) bool { return match(engine.Identify(d.agent())) })
}

func isAnyCrawler(c engine.Crawler) bool { return c.Name == "*" }

func isMainCrawler(c engine.Crawler) bool {
	return c.Name == c.Engine.Crawler() || c.Name == engine.Yandex.Dialect().Family
}

// firstBlock returns the stanza's first Disallow that has a path, or that of the whole site if there is one.
func (s *stanza) firstBlock() (first *draft) {
	for _, d := range s.fields {
		if d.field == robots.Disallow && d.value != "" && (first == nil || isWholeSite(d.value)) {
			first = d
		}
	}
	return first
}

func isWholeSite(path string) bool {
	return path != "" && strings.Trim(path, "*") == "/" || path == "*"
}

func (c *robotsCheck) findOrphans() {
	for _, d := range c.drafts {
		if d.stanza != nil {
			return
		}
		if !d.field.IsRule() && d.field != robots.CrawlDelay {
			continue
		}
		severity := Warning
		if d.field == robots.Disallow && d.value != "" {
			severity = Error
		}
		d.report(slip{
			code: RobotsRuleOutsideGroup, severity: severity,
			message: "no User-agent line stands before this one, so every engine ignores it",
			help:    `put "User-agent: *" above it`,
		})
	}
}

// mentions counts the User-agent lines for each name, in lower case.
func (c *robotsCheck) mentions() map[string]int {
	mentions := map[string]int{}
	for _, s := range c.stanzas {
		for _, d := range s.agents {
			mentions[strings.ToLower(d.agent())]++
		}
	}
	return mentions
}

func (c *robotsCheck) findFusedGroups(mentions map[string]int) {
	var group *stanza
	var block *draft
	for _, s := range slices.Backward(c.stanzas) {
		if s.hasRules || group == nil {
			group, block = s, s.firstBlock()
		}
		s.group = group
		if s != group && block != nil {
			s.checkFusion(block, mentions)
		}
	}
}

// checkFusion looks at a stanza with no rules, which gets a later one's, such as block.
func (s *stanza) checkFusion(block *draft, mentions map[string]int) {
	last := s.agents[len(s.agents)-1]
	joined := s.group.agents[0]
	found := slip{
		code: RobotsMergedGroups, severity: Warning, engines: engine.All &^ engine.SetOf(engine.Yandex),
		message: fmt.Sprintf("this group has no rules, so it is one with that of %.40s at line %d: Google and RFC 9309 apply %.60q to %.40s too, and Yandex does not",
			joined.value, joined.Number, "Disallow: "+block.value, last.value),
		help: `end this group with an empty "Disallow:"; to share the rules, put the User-agent lines right after each other`,
	}
	if !s.names(func(c engine.Crawler) bool { return c.Engine != engine.Yandex }) {
		if len(s.fields) == 0 {
			found.engines = engine.SetOf(engine.Yandex)
			found.message = fmt.Sprintf("Yandex ends a group at a blank line or a comment, so it does not obey the rules from line %d", block.Number)
			last.report(found)
		}
		return
	}

	forAll := s.names(isAnyCrawler)
	spacedThroughout := s.group.fields[0].Number > s.group.agents[len(s.group.agents)-1].Number+1
	standsApart := len(s.fields) > 0 || forAll && s.gapAfter&engine.SplitByBlank != 0 && !spacedThroughout
	// Parting a crawler from the rules for all would open to it what is closed to the rest.
	keepsCommonRules := s.group.names(isAnyCrawler) && !isWholeSite(block.value)
	switch {
	case keepsCommonRules && forAll:
	case standsApart && !keepsCommonRules:
		if s.names(isMainCrawler) || isWholeSite(block.value) {
			found.severity = Error
		}
		// To Yandex an empty Disallow would also undo "Disallow: /" in a repeat of the group.
		ender := "Disallow:"
		if slices.ContainsFunc(s.agents, func(d *draft) bool { return mentions[strings.ToLower(d.agent())] > 1 }) {
			ender = "Allow:"
		}
		last.more = append(last.more, last.indent+ender)
		last.repair(found)
	case standsApart || forAll || s.names(isMainCrawler) && s.gapAfter&engine.SplitByBlank != 0 && !spacedThroughout:
		last.report(found)
	case s.gapAfter&engine.SplitByBlank != 0 && !spacedThroughout:
		found.severity = Note
		last.report(found)
	}
}

func (c *robotsCheck) checkGroups() {
	first := map[string]*draft{}
	for _, s := range c.stanzas {
		for _, d := range s.agents {
			key := strings.ToLower(d.agent())
			switch earlier := first[key]; {
			case earlier == nil:
				first[key] = d
			case earlier.stanza.group != s.group && key != "" && strings.EqualFold(earlier.value, d.value):
				c.add(d, repeatedGroup(d, earlier))
			}
		}
	}
}

func repeatedGroup(d, earlier *draft) slip {
	s := slip{
		code: RobotsRepeatedGroup, severity: Note, text: d.value,
		message: fmt.Sprintf("%.40s has a group at line %d already: engines merge the two, and some other crawlers read only the first", d.value, earlier.Number),
		help:    "move these rules into the first group",
	}
	if d.value == "*" {
		s.severity = Warning
		s.message = fmt.Sprintf(`"*" has a group at line %d already: Google, Bing and Yandex merge the two, but Yandex's checker reports an error, and Baidu is said to read only one`, earlier.Number)
	}
	return s
}
