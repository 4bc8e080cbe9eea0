package robots

import (
	"fmt"
	"net/http"
	"slices"
	"sort"

	"github.com/signpost/signpost/engine"
)

// Verdict is an answer for one URL, with its grounds.
type Verdict struct {
	Allowed bool
	Rule    string // the deciding line as written, such as "Disallow: /a"; empty when no rule matches
	Line    int    // the rule's line, from 1; 0 when no rule matches

	Group     string // the User-agent value by which the crawler obeys the rule, or else its first group
	GroupLine int    // that value's line; 0 when no group addresses the crawler

	// Note gives grounds that lie outside the rules, such as the file's HTTP
	// status, or an unconfirmed reading that would reverse the verdict.
	Note string
}

// Explain is [Policy.Allowed] with the grounds for the answer.
func (p *Policy) Explain(url string) Verdict {
	found := p.decide(url)
	v := Verdict{Allowed: !found.block, Line: int(found.line), Note: p.note(url, found)}
	if found.line > 0 {
		r := p.file.read(v.Line-1, &p.dialect)
		v.Rule = trimLeft(p.file.text[p.file.starts[v.Line-1]:r.valueEnd])
	}
	if len(p.groups) > 0 {
		g := p.groups[sort.Search(len(p.groups), func(i int) bool { return p.groups[i].to >= found.line })]
		v.Group, v.GroupLine = p.file.value(p.file.record(int(g.agent))), int(g.agent)+1
	}
	return v
}

// Addresses reports whether a line, counted from 1, lies in a group that the crawler obeys.
func (p *Policy) Addresses(line int) bool {
	i := sort.Search(len(p.groups), func(i int) bool { return int(p.groups[i].to) >= line })
	return i < len(p.groups) && int(p.groups[i].agent) < line
}

func (p *Policy) note(url string, found decision) string {
	switch {
	case found == robotsRule.decision:
		return "/robots.txt is always allowed"
	case p.access != engine.ByRules:
		return p.accessNote()
	}
	for _, d := range p.loadDoubts() {
		if other := d.policy.decide(url); other.block != found.block {
			return d.note(other)
		}
	}
	return ""
}

func (p *Policy) accessNote() string {
	outcome := "everything is allowed"
	if p.access == engine.BlockAll {
		outcome = "nothing is crawled for now"
	}
	switch status := p.file.status; {
	case status == engine.NoAnswer:
		return "robots.txt could not be fetched, so " + outcome
	case status == http.StatusOK:
		return "robots.txt is over 500 KiB, so " + outcome
	case status/100 == 3:
		return "the redirects of robots.txt lead to no file, so " + outcome
	default:
		return fmt.Sprintf("robots.txt answers %d, so %s", status, outcome)
	}
}

// doubt is the policy that an unconfirmed reading would give.
type doubt struct {
	claim  string
	policy *Policy
}

func (d doubt) note(found decision) string {
	outcome := "allowed"
	if found.block {
		outcome = "blocked"
	}
	if found.line > 0 {
		outcome = fmt.Sprintf("%s by line %d", outcome, found.line)
	}
	return fmt.Sprintf("%s if %s, which is unconfirmed", outcome, d.claim)
}

func (p *Policy) loadDoubts() []doubt {
	if loaded := p.doubts.Load(); loaded != nil {
		return *loaded
	}
	var doubts []doubt
	for _, d := range p.crawler.Engine.Doubts() {
		other := p.file.policy(p.crawler, d.Dialect)
		if d.Dialect.Ranking != p.dialect.Ranking || !slices.Equal(other.groups, p.groups) {
			doubts = append(doubts, doubt{d.Claim, other})
		}
	}
	p.doubts.Store(&doubts)
	return doubts
}
