package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
)

// rules is the site's robots.txt, as each target engine reads it.
type rules struct {
	name     string // a path or a URL; empty when no file was read
	file     *robots.File
	policies []*robots.Policy
}

func newRules(file *robots.File, engines engine.Set) rules {
	r := rules{file: file}
	for e := range engines.Each() {
		r.policies = append(r.policies, file.For(e.Crawler()))
	}
	return r
}

// adoptRobots makes a file the site's robots.txt, and returns its own findings.
func (a *auditor) adoptRobots(name string, status int, data []byte) []lint.Finding {
	a.rules = newRules(robots.ParseResponse(status, data), a.Engines)
	a.rules.name = name
	return lint.Robots(data, lint.RobotsOptions{File: name, Engines: a.Engines})
}

func (r rules) blockedFor(url string) (engines engine.Set) {
	for _, policy := range r.policies {
		if !policy.Allowed(url) {
			engines |= engine.SetOf(policy.Crawler().Engine)
		}
	}
	return engines
}

// explain says which rules block a URL for some engines, and returns the line of the first.
func (r rules) explain(url string, engines engine.Set) (grounds string, line int) {
	type block struct {
		robots.Verdict
		engines engine.Set
	}
	var blocks []block
	for _, policy := range r.policies {
		e := engine.SetOf(policy.Crawler().Engine)
		if e&engines == 0 {
			continue
		}
		verdict := policy.Explain(url)
		if i := slices.IndexFunc(blocks, func(b block) bool { return b.Line == verdict.Line }); i >= 0 {
			blocks[i].engines |= e
		} else {
			blocks = append(blocks, block{verdict, e})
		}
	}
	clauses := make([]string, len(blocks))
	for i, b := range blocks {
		clauses[i] = fmt.Sprintf(`"%.200s" (robots.txt:%d) blocks it for %s`, b.Rule, b.Line, titles(b.engines))
	}
	return strings.Join(clauses, ", and "), blocks[0].Line
}

// sitemapLines returns the number of the first line with each Sitemap value.
func (r rules) sitemapLines() map[string]int {
	lines := map[string]int{}
	for line := range r.file.Lines() {
		if line.Field == robots.Sitemap && lines[line.Value] == 0 {
			lines[line.Value] = line.Number
		}
	}
	return lines
}
