package lint

import (
	"strings"

	"github.com/signpost/signpost/sitemap"
)

// A fault is shown at each of its places up to mostShown times; past that it is one finding with
// groupExamples more places.
const (
	mostShown     = 10
	groupExamples = 3
)

// findingGroups gathers findings, and folds the repeats of a fault into one.
type findingGroups struct {
	byKey  map[groupKey]*findingGroup
	groups []*findingGroup
}

// groupKey is what the repeats of a fault have in common.
type groupKey struct {
	code     Code
	severity Severity
	cause    string
}

type findingGroup struct {
	first []Finding
	count int
}

// add counts a fault. It calls describe only if the finding may be shown.
func (g *findingGroups) add(key groupKey, describe func() Finding) {
	if group := g.group(key); group.take() {
		finding := describe()
		finding.Code, finding.Severity, finding.URL = key.code, key.severity, strings.Clone(finding.URL)
		group.first = append(group.first, finding)
	}
}

func (g *findingGroups) group(key groupKey) *findingGroup {
	group := g.byKey[key]
	if group == nil {
		if g.byKey == nil {
			g.byKey = map[groupKey]*findingGroup{}
		}
		group = new(findingGroup)
		g.byKey[key], g.groups = group, append(g.groups, group)
	}
	return group
}

func (g *findingGroup) take() bool {
	g.count++
	return len(g.first) < mostShown
}

// merge adds the findings of another group.
func (g *findingGroup) merge(other *findingGroup) {
	g.count += other.count
	g.first = append(g.first, other.first[:min(len(other.first), mostShown-len(g.first))]...)
}

func (g *findingGroups) findings() (findings []Finding) {
	for _, group := range g.groups {
		if group.count <= mostShown {
			findings = append(findings, group.first...)
			continue
		}
		finding := group.first[0]
		finding.Count = group.count
		for _, other := range group.first[1:min(1+groupExamples, len(group.first))] {
			place := sitemap.Position{File: other.File, Line: other.Line}.Place()
			finding.Examples = append(finding.Examples, strings.TrimSpace(place+" "+other.URL))
		}
		findings = append(findings, finding)
	}
	return findings
}
