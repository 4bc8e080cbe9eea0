package lint

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/robots"
)

// checkDirectives looks for lines that are well written, but that engines skip or cut.
func (c *robotsCheck) checkDirectives() {
	var host *draft
	for _, d := range c.drafts {
		c.checkLength(d)
		switch {
		case d.field != robots.Host || d.field.Check(d.value) != nil:
		case host == nil:
			host = d
			c.add(d, slip{
				code: RobotsIgnoredDirective, severity: Note, text: d.text[len(d.indent):d.valueAt],
				message: "no engine reads Host any more; Yandex stopped in 2018",
				help:    "send a 301 redirect from the other hosts to the main one",
			})
		default:
			c.add(d, repeatedHost(d, host))
		}
	}
	for _, s := range c.stanzas {
		c.checkCrawlDelay(s)
	}
	c.checkRuleCount()
}

func repeatedHost(d, first *draft) slip {
	s := slip{
		code: RobotsRepeatedHost, severity: Warning, text: d.value, help: "keep one Host line",
		message: fmt.Sprintf("Host is for the whole file, and only the first counts: %.60q at line %d", first.value, first.Number),
	}
	if d.value == first.value {
		s.severity = Note
	}
	return s
}

func (c *robotsCheck) checkCrawlDelay(s *stanza) {
	i := slices.IndexFunc(s.fields, func(d *draft) bool { return d.field == robots.CrawlDelay && len(d.slips) == 0 })
	if i < 0 {
		return
	}
	var ignoring engine.Set
	someObey := false
	for _, agent := range s.agents {
		switch crawler := engine.Identify(agent.agent()); {
		case isAnyCrawler(crawler):
			ignoring, someObey = ignoring|engine.SetOf(engine.Google, engine.Yandex), true
		case crawler.Engine.Dialect().IgnoresCrawlDelay:
			ignoring |= engine.SetOf(crawler.Engine)
		default:
			someObey = true
		}
	}
	if ignoring &= c.Engines; ignoring == 0 {
		return
	}
	found := slip{
		code: RobotsIgnoredDirective, severity: Warning, engines: ignoring,
		message: enginesDo(ignoring, "ignore") + " Crawl-delay",
		help:    "to slow Google down, answer 429 or 503 for a while; Yandex has a setting in its Webmaster tools",
	}
	if someObey {
		found.severity, found.message = Note, found.message+"; Bing and some others obey it"
	}
	c.add(s.fields[i], found)
}

func (c *robotsCheck) checkLength(d *draft) {
	const yandexRule, baiduRule = 1024, 250
	s := slip{code: RobotsTooLarge, text: d.value, help: `shorten the line: a rule matches every path that begins with it`}
	switch length, limit := utf8.RuneCountInString(d.Value), engine.Google.Dialect().LineLimit; {
	case d.field > robots.Unknown && d.ValueAt+len(d.Value) > limit:
		s.severity, s.engines = Error, engine.SetOf(engine.Google)
		s.message = fmt.Sprintf("Google cuts a line after %s bytes, and obeys what is left", english.Number(limit))
	case !d.field.IsRule():
		return
	case length > yandexRule && c.Engines.Has(engine.Yandex):
		s.severity, s.engines = Warning, engine.SetOf(engine.Yandex)
		s.message = "Yandex's checker rejects a rule of over 1,024 characters"
	case length > baiduRule && c.Engines.Has(engine.Baidu):
		s.severity, s.engines = Note, engine.SetOf(engine.Baidu)
		s.message = "Baidu's checker is said to take no more than 250 characters of a path"
	default:
		return
	}
	c.add(d, s)
}

func (c *robotsCheck) checkRuleCount() {
	const most = 2048
	yandex, count := c.file.For(engine.Yandex.Crawler()), 0
	for _, d := range c.drafts {
		if !d.field.IsRule() || !c.Engines.Has(engine.Yandex) || !yandex.Addresses(d.Number) {
			continue
		}
		if count++; count > most {
			c.add(d, slip{
				code: RobotsTooLarge, severity: Note, engines: engine.SetOf(engine.Yandex),
				message: "Yandex's checker reports a file with over 2,048 rules, and this is the first past that",
				help:    "use fewer rules: one for a folder, or with a wildcard, can stand for many",
			})
			return
		}
	}
}
