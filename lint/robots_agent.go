package lint

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/robots"
)

func (d *draft) checkAgent() {
	d.splitAgents()
	d.cutAgentNote()
	d.checkAgentLetters()

	name := robots.AgentName(engine.RFC, d.value)
	s := slip{code: RobotsUnknownAgent, severity: Warning, text: d.value}
	switch meant := meantCrawler(d.value); {
	case d.value == "":
		s.code, s.message = RobotsBadValue, "the line names no crawler, so none obeys its group"
		s.help = `name a crawler, or write "*" for all`
	case name == "*" || engine.Identify(name).Name == name && engine.Identify(name).Operator != "":
		return
	case meant != "" && !strings.EqualFold(meant, name):
		d.guess = meant
		s.help = fmt.Sprintf("write %q", meant)
		s.message = fmt.Sprintf("no crawler is called %.60q, so %s does not obey this group", d.value, meant)
		if strings.EqualFold(robots.AgentName(engine.Identify(meant).Engine, d.value), meant) {
			if strings.EqualFold(d.value, meant+"*") { // as Google's own help once had it
				return
			}
			s.severity, s.message = Note, fmt.Sprintf("Google cuts the name short, so this group is for %s", meant)
		}
	case strings.EqualFold(name, "Mozilla") && name != d.value:
		s.severity, s.message = Note, "this is a User-Agent header: crawlers look for their name alone, so none obeys this line"
		s.help = "write the crawler's name, or block the header at the web server"
	case strings.Contains(name, "*"):
		s.severity, s.message = Note, `"*" is no wildcard inside a name, so the line addresses no crawler`
		s.help = "write each crawler's whole name"
	default:
		return
	}
	d.report(s)
}

func (d *draft) splitAgents() {
	if strings.ContainsAny(d.value, "(/") {
		return
	}
	s := slip{
		code:    RobotsBadValue,
		message: "a User-agent line takes one name: Google reads only the first, and the others find none",
		help:    "give each crawler a User-agent line of its own",
	}
	isComma := func(r rune) bool { return strings.ContainsRune(",，、;；", r) }
	isKnown := func(name string) bool { return name == "*" || engine.Identify(name).Operator != "" }
	isName := func(name string) bool {
		return isKnown(name) || !strings.ContainsFunc(name, isUnseen) && robots.AgentName(engine.Google, name) != ""
	}
	_ = d.splitList(isComma, isName, s) || d.splitList(isUnseen, isKnown, s)
}

// cutAgentNote finds the words that follow "*", and words in another script that follow a known name.
func (d *draft) cutAgentNote() {
	at := strings.IndexFunc(d.value, isUnseen)
	if at < 0 {
		return
	}
	first, rest := d.value[:at], strings.TrimLeftFunc(d.value[at:], isUnseen)
	if first == "*" || engine.Identify(first).Operator != "" && !isASCIIText(rest) {
		d.makeComment(len(d.value) - len(rest))
	}
}

func (d *draft) checkAgentLetters() {
	at := strings.IndexFunc(d.value, func(r rune) bool { return r >= utf8.RuneSelf })
	if at < 0 {
		return
	}
	meant := strings.Join(strings.FieldsFunc(latinized(d.value), isUnseen), " ")
	if !isASCIIText(meant) {
		return
	}
	d.repair(slip{
		code: RobotsUnknownAgent, severity: Error, text: d.value,
		message: fmt.Sprintf("%.60q holds %s, so the line addresses no crawler", d.value, describeRune(d.value[at:])),
		help:    fmt.Sprintf("write %.60q", meant),
	})
	d.value = meant
}

// excuseSpareNames makes a note of a near miss of a crawler that the file also names rightly.
func (c *robotsCheck) excuseSpareNames(mentions map[string]int) {
	for _, d := range c.drafts {
		if d.field == robots.UserAgent && d.guess != "" && mentions[strings.ToLower(d.guess)] > 0 {
			for i, s := range d.slips {
				if s.code == RobotsUnknownAgent && !s.repaired {
					d.slips[i].severity = Note
				}
			}
		}
	}
}

// meantCrawler returns the crawler in the catalogue that a User-agent value was probably meant for.
func meantCrawler(value string) string {
	const longest = 300
	if len(value) > longest {
		return ""
	}
	if c := engine.Identify(value); c.Operator != "" {
		return c.Name
	}
	name := strings.ToLower(robots.AgentName(engine.RFC, value))
	key := strings.Map(func(r rune) rune {
		if strings.ContainsRune(` -_*"'`, r) {
			return -1
		}
		return r
	}, name)
	switch key {
	case "google", "googlespider":
		return "Googlebot"
	case "bing", "bingspider":
		return "bingbot"
	case "baidu", "baidubot":
		return "Baiduspider"
	case "sogou", "sogouspider":
		return "Sogou web spider"
	case "all":
		return "*"
	}
	if cut := engine.Identify(robots.AgentName(engine.Google, value)); cut.Engine == engine.Google {
		return cut.Name
	}
	return nearestCrawler(key)
}

func nearestCrawler(key string) string {
	const shortest = 7 // many real names are one edit from a shorter one
	nearest := ""
	for _, known := range crawlerKeys() {
		switch {
		case key == known.key:
			return known.name
		case nearest == "" && len(known.key) >= shortest && key != "" && key[0] == known.key[0] && isTypoOf(key, known.key, 1):
			nearest = known.name
		}
	}
	return nearest
}

type crawlerKey struct{ key, name string }

var crawlerKeys = sync.OnceValue(func() (keys []crawlerKey) {
	bare := strings.NewReplacer(" ", "", "-", "")
	for c := range engine.Crawlers() {
		keys = append(keys, crawlerKey{bare.Replace(strings.ToLower(c.Name)), c.Name})
	}
	return keys
})
