package lint

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/robots"
)

// checkEffects looks at what the rules do, as the engines read them.
func (c *robotsCheck) checkEffects() {
	var open []*robots.Policy
	shut := map[int]engine.Set{}
	for e := range c.Engines.Each() {
		p := c.file.For(e.Crawler())
		if line := c.lineThatBlocksAll(p); line > 0 {
			shut[line] |= engine.SetOf(e)
		} else {
			open = append(open, p)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(shut)) {
		c.reportShutOut(c.line(line), shut[line])
	}
	c.checkAssets(open)
	c.checkInheritance()
	c.checkDeadRules()
	c.checkDisagreements()
	if c.Engines.Has(engine.Baidu) {
		c.checkOrderForBaidu()
	}
}

// examplePath returns a path that a rule's value matches.
func examplePath(value string) string {
	example := strings.ReplaceAll(strings.TrimRight(strings.TrimSuffix(value, "$"), "*"), "*", "x")
	return urls.Encode("/" + strings.TrimPrefix(example, "/"))
}

// mostExamined bounds the rules that a check tries against each crawler's policy.
const mostExamined = 200

// rulesOf returns a crawler's well-formed rules of one kind.
func (c *robotsCheck) rulesOf(p *robots.Policy, field robots.Field) []*draft {
	var rules []*draft
	for _, d := range c.drafts {
		if d.Field == field && startsPath(d.Value) && p.Addresses(d.Number) {
			rules = append(rules, d)
		}
	}
	return rules
}

func (c *robotsCheck) lineThatBlocksAll(p *robots.Policy) int {
	anyPage := p.Explain("/\n") // only a rule for every path matches this one
	if anyPage.Allowed || p.Allowed("/") {
		return 0
	}
	allows := c.rulesOf(p, robots.Allow)
	if len(allows) > mostExamined || slices.ContainsFunc(allows, func(d *draft) bool {
		example := examplePath(d.Value)
		return example != "/robots.txt" && p.Allowed(example)
	}) {
		return 0
	}
	return anyPage.Line
}

func (c *robotsCheck) reportShutOut(d *draft, engines engine.Set) {
	s := slip{
		code: RobotsBlocksEverything, severity: Error, engines: engines,
		message: "this rule blocks the whole site: " + enginesDo(engines, "crawl") + " no page of it",
		help:    `if the site should be found, remove the rule or narrow its path; to allow everything, write "Disallow:" with nothing after it`,
	}
	// To shut out an engine by name, or all but Google, is more often a choice than a slip.
	byName, fused := true, false
	for e := range engines.Each() {
		v := c.file.For(e.Crawler()).Explain("/")
		byName, fused = byName && v.Group != "*", fused || c.line(v.GroupLine).stanza != d.stanza
		if v.Note != "" {
			s.message += " (" + v.Note + ")"
		}
	}
	switch {
	case fused:
	case byName && !engines.Has(engine.Google):
		s.severity = Note
	case byName || c.file.For(engine.Google.Crawler()).Allowed("/"):
		s.severity = Warning
	}
	c.add(d, s)
}

// checkAssets looks for rules that keep engines from the styles and scripts that pages need.
func (c *robotsCheck) checkAssets(policies []*robots.Policy) {
	examined := 0
	for _, d := range c.drafts {
		asset, severity := assetUnder(d)
		if asset == "" {
			continue
		}
		if examined++; examined > mostExamined {
			return
		}
		var engines engine.Set
		for _, p := range policies {
			if v := p.Explain(asset); !v.Allowed && v.Line == d.Number {
				engines |= engine.SetOf(p.Crawler().Engine)
			}
		}
		if engines != 0 {
			c.add(d, slip{
				code: RobotsBlocksAssets, severity: severity, engines: engines, text: d.value,
				message: fmt.Sprintf("this rule blocks styles or scripts, such as %.80s: %s pages without them", asset, enginesDo(engines, "render")),
				help:    "remove the rule, or allow the files that pages load with a longer one",
			})
		}
	}
}

// assetUnder returns a style sheet or script that a rule may be blocking, and how likely it is that pages need it.
func assetUnder(d *draft) (string, Severity) {
	if d.Field != robots.Disallow || !startsPath(d.Value) {
		return "", 0
	}
	example := examplePath(d.Value)
	if file := strings.TrimSuffix(example, "?"); path.Ext(file) == ".css" || path.Ext(file) == ".js" {
		if path.Dir(file) == "/" && strings.Contains(strings.TrimRight(d.Value, "*"), "*") {
			return example, Warning
		}
		return "", 0
	}
	folder := strings.TrimSuffix(example, "/")
	switch strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(folder, "/x/"), "/")) {
	case "css", "styles", "stylesheets", "static/css", "assets/css", "wp-content", "wp-content/themes", "bitrix/templates":
		return folder + "/site.css", Warning
	case "js", "javascript", "javascripts", "static/js", "assets/js", "_next", "_next/static", "_nuxt", "_astro", "bitrix/js":
		return folder + "/site.js", Warning
	case "assets", "static", "wp-includes", "wp-content/plugins":
		return folder + "/site.js", Note
	}
	return "", 0
}

// checkInheritance looks for search crawlers whose own group frees them from the rules for all.
func (c *robotsCheck) checkInheritance() {
	everyone := c.file.ForEngine(engine.Google, "")
	common := c.rulesOf(everyone, robots.Disallow)
	common = slices.DeleteFunc(common[:min(len(common), mostExamined)], func(d *draft) bool { return everyone.Allowed(examplePath(d.Value)) })
	if len(common) == 0 || !everyone.Allowed("/") { // a site that is closed to all but some means it
		return
	}
	done := map[*stanza]bool{}
	for _, crawler := range searchCrawlers() {
		p := c.file.ForCrawler(crawler)
		agent := c.line(p.Explain("/robots.txt").GroupLine)
		if agent == nil || agent.stanza == nil || done[agent.stanza] || agent.value == "*" || opensEverything(agent.stanza) {
			continue
		}
		done[agent.stanza] = true
		lost := slices.DeleteFunc(slices.Clone(common), func(d *draft) bool { return p.Explain(examplePath(d.Value)).Line > 0 })
		if len(lost) == 0 {
			continue
		}
		s := slip{
			code: RobotsLostInheritance, severity: Note, engines: engine.SetOf(crawler.Engine), text: agent.value,
			message: fmt.Sprintf(`a named group replaces "*", so %s may crawl %.60s, which line %d blocks for the others`, crawler.Name, examplePath(lost[0].Value), lost[0].Number),
			help:    `repeat the rules of "*" in this group; if it should be free of them, say so with an Allow`,
		}
		if len(lost) > 1 {
			s.message += fmt.Sprintf(", and escapes %s", english.Count(len(lost)-1, "more rule"))
		}
		// An author who repeats some of the rules knows that none is inherited.
		if isMainCrawler(crawler) && len(lost) == len(common) {
			s.severity = Warning
		}
		c.add(agent, s)
	}
}

// searchCrawlers lists the catalogue's search crawlers that obey "*".
func searchCrawlers() []engine.Crawler {
	return slices.DeleteFunc(slices.Collect(engine.Crawlers()), func(c engine.Crawler) bool { return c.Purpose != engine.Search || c.OwnGroupOnly })
}

// opensEverything reports whether a group says outright that all is allowed.
func opensEverything(s *stanza) bool {
	return slices.ContainsFunc(s.fields, func(d *draft) bool {
		return d.field == robots.Disallow && d.value == "" || d.field == robots.Allow && isWholeSite(d.value)
	})
}

func (c *robotsCheck) checkDeadRules() {
	for _, dead := range c.file.DeadRules() {
		d, by := c.line(dead.Line), c.line(dead.By)
		if d == nil || len(d.slips) > 0 || d.value == "" || d.stanza == nil {
			continue
		}
		s := slip{code: RobotsDeadRule, severity: Note, text: d.value, help: "remove it: no verdict changes"}
		switch {
		case by == nil && d.field == robots.Allow && !isWholeSite(d.value) && d.stanza.firstBlock() == nil && !opensEverything(d.stanza):
			s.message = "this rule has no effect: whatever no Disallow matches is allowed anyway"
			s.help = `to keep crawlers to the allowed paths, add "Disallow: /"`
		case by == nil || by.value == "" || d.field == robots.Allow && isWholeSite(by.value) && by.field == robots.Allow:
			continue // to spell out what is allowed does no harm
		case by.field == d.field:
			s.message = fmt.Sprintf("this rule adds nothing to %.60q at line %d", by.field.String()+": "+by.value, by.Number)
		default:
			s.severity = Warning
			s.message = fmt.Sprintf("this rule never decides: %.60q at line %d wins wherever it matches", by.field.String()+": "+by.value, by.Number)
			s.help = "remove one of the two, or make this one the longer; Allow wins a tie"
		}
		c.add(d, s)
	}
}

func (c *robotsCheck) checkDisagreements() {
	reported := map[*draft]bool{}
	for _, found := range c.file.Disagreements(c.Engines) {
		allow, block := c.line(found.Allow.Line), c.line(found.Disallow.Line)
		if allow == nil || block == nil || len(allow.slips)+len(block.slips) > 0 {
			continue
		}
		s := slip{
			code: RobotsEnginesDisagree, severity: Note, engines: engine.SetOf(found.Allower, found.Blocker),
			message: fmt.Sprintf("%s allows %.80s by %.60q at line %d, and %s blocks it by %.60q at line %d",
				found.Allower.Title(), found.Path, found.Allow.Rule, allow.Number, found.Blocker.Title(), found.Disallow.Rule, block.Number),
			help: `make the rule that should win the longer one, both with "*" and "$" counted and without: Yandex doesn't count them`,
		}
		switch {
		case allow.field == robots.Disallow:
			s.help = `remove the empty Disallow: Yandex reads it as "Allow: /"`
		case strings.Contains(allow.value, "/index.htm") && strings.HasSuffix(found.Path, "/"):
			s.help = `Google reads an Allow of an index page as one of its folder's URL too; for the others, add a rule that ends in "/$"`
		}
		// Where the two rules only cross, the paths that both match may not exist.
		if found.Path == examplePath(block.value) || found.Path == examplePath(allow.value) {
			s.severity = Warning
		}
		if !reported[allow] || s.severity == Warning {
			reported[allow] = true
			c.add(allow, s)
		}
	}
}

// checkOrderForBaidu looks for rules that would lose if Baidu took the first match, as it once said it did.
func (c *robotsCheck) checkOrderForBaidu() {
	for _, change := range c.file.For(engine.Baidu.Crawler()).OrderMatters() {
		longest, first := c.line(change.Old.Line), c.line(change.New.Line)
		c.add(longest, slip{
			code: RobotsEnginesDisagree, severity: Note, engines: engine.SetOf(engine.Baidu),
			message: fmt.Sprintf("this is the longest rule for %.80s, but %.60q at line %d is the first: Baidu once said that the first decides", change.Path, change.New.Rule, first.Number),
			help:    "put the longer rule first, which suits every engine",
		})
	}
}
