// Package audit holds a site's robots.txt, sitemaps and pages against each other.
//
// A live site and a folder differ only in how their files are read. Both fill one graph of URLs, and the
// findings are read off that.
package audit

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
)

// Options configures an audit.
type Options struct {
	Engines engine.Set // those to aim at; engine.Default when empty
	// Base is the URL that the site is served at. A folder needs it. With a URL, that URL's server stands in for it.
	Base     urls.Base
	Exclude  []string // patterns of the pages that the owner leaves out of the sitemap
	Progress func(done, total int)

	// For a live site.
	Agent        string // whose robots.txt group to obey
	IgnoreRobots bool
	Concurrency  int
	MaxPages     int

	// For a folder: how its host spells a page's URL.
	CleanURLs     bool
	TrailingSlash *bool
}

// Result is a finished audit.
type Result struct {
	Summary Summary
	audit   *auditor
}

// Findings yields the findings about robots.txt and the sitemaps, then those about URLs, code by code, and
// last what went unseen. It may be read more than once.
func (r *Result) Findings() iter.Seq[lint.Finding] {
	return func(yield func(lint.Finding) bool) {
		a := r.audit
		for _, part := range [...]iter.Seq[lint.Finding]{slices.Values(a.findings), a.urlFindings, a.assetFindings, slices.Values(a.gaps)} {
			for f := range part {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// auditor is one audit, as it goes.
type auditor struct {
	Options
	host  host
	dir   string // empty for a live site
	start string

	rules    rules
	sitemaps sitemaps
	graph    graph
	assets   blockedAssets
	wanted   *pipeline.Filter // passes the URLs that Exclude doesn't match

	welcome engine.Set // the engines that robots.txt doesn't keep from the start page
	// linksSeenFor holds the engines that can follow no link that we missed. Only they can be said to have orphans.
	linksSeenFor engine.Set
	pruned       bool // the crawl turned back from a maze

	findings []lint.Finding // about files
	faults   []fault        // about URLs
	gaps     []lint.Finding // what went unseen
}

func newAuditor(host host, options Options) *auditor {
	options.Engines = cmp.Or(options.Engines, engine.Default)
	return &auditor{
		Options: options, host: host, start: options.Base.String(), linksSeenFor: options.Engines,
		rules: newRules(robots.Parse(nil), options.Engines), graph: newGraph(), assets: blockedAssets{byURL: map[string]*blockedAsset{}},
	}
}

func (a *auditor) add(findings ...lint.Finding) { a.findings = append(a.findings, findings...) }

// missed records a part of the site that went unseen.
func (a *auditor) missed(severity lint.Severity, message, help string) {
	a.gaps = append(a.gaps, lint.Finding{
		Code: IncompleteCrawl, Severity: severity, URL: a.start, Engines: a.Engines, Message: message, Help: help,
	})
}

// missedLinks is missed for a part whose links might have led anywhere.
func (a *auditor) missedLinks(severity lint.Severity, message, help string) {
	a.linksSeenFor = 0
	a.missed(severity, message+"; so pages that no link leads to are not reported", help)
}

// finish draws the conclusions, once every page is in the graph.
func (a *auditor) finish() (_ *Result, err error) {
	if a.wanted, err = pipeline.NewFilter(pipeline.Options{Base: a.Base, Exclude: a.Exclude}); err != nil {
		return nil, err
	}
	for _, n := range a.graph.all() {
		n.blocked = a.rules.blockedFor(n.url)
	}
	a.welcome = a.Engines &^ a.rules.blockedFor(a.start)
	summary := a.summarize()
	a.checkCoverage(summary.URLs)
	a.faults = a.findFaults()
	summary.Partial = len(a.gaps) > 0
	return &Result{summary, a}, nil
}

// titles words a set of engines: "Google, Bing and Yandex".
func titles(engines engine.Set) string {
	var words []string
	for e := range (engines &^ engine.SetOf(engine.RFC)).Each() {
		words = append(words, e.Title())
	}
	if engines.Has(engine.RFC) {
		words = append(words, "RFC 9309 crawlers")
	}
	return english.List(words, "and")
}

// cutQuery parts a normalized URL from its query.
func cutQuery(url string) (bare string, hasQuery bool) {
	bare, _, hasQuery = strings.Cut(url, "?")
	return bare, hasQuery
}
