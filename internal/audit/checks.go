package audit

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/source"
	"github.com/signpost/signpost/lint"
)

// check looks for one kind of fault in a URL. The zero Finding means that there is none.
type check func(*auditor, *node) lint.Finding

// fault is the URLs for which a check gives one severity.
type fault struct {
	check check
	urls  []id
}

func (a *auditor) findFaults() (faults []fault) {
	checks := [...]check{
		(*auditor).blockedInSitemap, (*auditor).brokenInSitemap, (*auditor).noIndexInSitemap,
		(*auditor).redirectInSitemap, (*auditor).nonCanonicalInSitemap,
		(*auditor).hiddenNoIndex, (*auditor).missingFromSitemap, (*auditor).orphan,
	}
	for _, check := range checks {
		var bySeverity [lint.Error + 1][]id
		for at, n := range a.graph.all() {
			if severity := check(a, n).Severity; severity != 0 {
				bySeverity[severity] = append(bySeverity[severity], at)
			}
		}
		for severity := lint.Error; severity >= lint.Note; severity-- {
			faults = append(faults, fault{check, bySeverity[severity]})
		}
	}
	return faults
}

// urlFindings words each finding as it is asked for, since a million of them would fill memory.
func (a *auditor) urlFindings(yield func(lint.Finding) bool) {
	for _, fault := range a.faults {
		for _, at := range fault.urls {
			if !yield(fault.check(a, a.graph.at(at))) {
				return
			}
		}
	}
}

// gravity makes an error of what bars a URL from all the engines that it is meant for.
func gravity(barred, meant engine.Set) lint.Severity {
	if meant&^barred == 0 {
		return lint.Error
	}
	return lint.Warning
}

// readers returns the target engines whose sitemaps list a URL.
func (a *auditor) readers(n *node) engine.Set { return n.listedFor & a.Engines }

// inSitemap words a finding about a listed URL, and places it at the listing.
func (a *auditor) inSitemap(n *node, f lint.Finding) lint.Finding {
	f.URL, f.File, f.Line = n.url, a.sitemaps.names[n.sitemap], int(n.line)
	f.Message = a.shortPlace(f.File, f.Line) + " lists it, but " + f.Message
	return f
}

// onPage places a finding at a page.
func (a *auditor) onPage(n *node, f lint.Finding) lint.Finding {
	if f.URL = n.url; n.file != "" {
		f.File = filepath.Join(a.dir, filepath.FromSlash(n.file))
	}
	return f
}

// shortPlace names a line of a sitemap by the file's path on the site.
func (a *auditor) shortPlace(file string, line int) string {
	if short, err := filepath.Rel(a.dir, file); err == nil && a.dir != "" {
		file = filepath.ToSlash(short)
	}
	return strings.TrimPrefix(file, a.Base.String()) + ":" + strconv.Itoa(line)
}

func (a *auditor) blockedInSitemap(n *node) (none lint.Finding) {
	barred := n.blocked & a.readers(n)
	if barred == 0 {
		return none
	}
	grounds, _ := a.rules.explain(n.url, barred)
	f := lint.Finding{
		Code: BlockedInSitemap, Severity: gravity(barred, a.readers(n)), Engines: barred, Message: grounds,
		Help: "allow the page in robots.txt, or take it out of the sitemap",
	}
	if f.Severity == lint.Warning {
		f.Help = "allow the page for every engine; if one is kept out on purpose, name the others with --engine"
	}
	return a.inSitemap(n, f)
}

func (a *auditor) brokenInSitemap(n *node) (none lint.Finding) {
	if a.readers(n) == 0 || n.kind != broken {
		return none
	}
	return a.inSitemap(n, lint.Finding{
		Code: BrokenInSitemap, Severity: lint.Error, Engines: a.readers(n), Message: n.detail,
		Help: "restore the page, or take it out of the sitemap",
	})
}

func (a *auditor) noIndexInSitemap(n *node) (none lint.Finding) {
	barred := n.noIndex & a.readers(n)
	if barred == 0 || !n.loads() {
		return none
	}
	return a.inSitemap(n, lint.Finding{
		Code: NoIndexInSitemap, Severity: gravity(barred, a.readers(n)), Engines: barred,
		Message: "it is marked noindex for " + titles(barred),
		Help:    "take the noindex out of the page's robots meta tag or X-Robots-Tag header, or take the page out of the sitemap",
	})
}

func (a *auditor) redirectInSitemap(n *node) (none lint.Finding) {
	if a.readers(n) == 0 || n.kind != redirect {
		return none
	}
	how := "by a refresh"
	if n.status/100 == 3 {
		how = "(" + fetch.StatusText(int(n.status)) + ")"
	}
	f := lint.Finding{
		Code: RedirectInSitemap, Severity: lint.Warning, Engines: a.readers(n),
		Message: fmt.Sprintf("it redirects %s to %s", how, n.detail), Help: "list the URL that the redirects end at",
	}
	if a.followUp(n, &f); f.Severity == lint.Error {
		f.Help = "mend the redirect, or take the URL out of the sitemap"
	}
	return a.inSitemap(n, f)
}

func (a *auditor) nonCanonicalInSitemap(n *node) (none lint.Finding) {
	if a.readers(n) == 0 || n.canonical() == "" {
		return none
	}
	f := lint.Finding{
		Code: NonCanonicalInSitemap, Severity: lint.Warning, Engines: a.readers(n),
		Message: "its canonical is " + n.canonical(), Help: "list the canonical URL in its place, or correct the canonical",
	}
	if a.followUp(n, &f); f.Severity == lint.Error {
		f.Help = "correct the canonical: as it is, engines may index neither URL"
	}
	return a.inSitemap(n, f)
}

// followUp adds where a redirect or a canonical leads in the end. A dead end loses the page, and so is an error.
func (a *auditor) followUp(n *node, f *lint.Finding) {
	at := a.graph.find(n.detail)
	if at == 0 {
		return
	}
	last, loops := a.graph.destination(a.graph.at(at))
	if loops {
		f.Severity, f.Message = lint.Error, f.Message+", and from there the redirects go round in a loop"
		return
	}
	if last.kind == redirect { // to another site
		f.Message += ", which redirects to " + last.detail
	} else if last != a.graph.at(at) {
		f.Message += ", which redirects to " + last.url
	}
	switch last.fate(a.Engines) {
	case Broken:
		f.Severity, f.Message = lint.Error, f.Message+", where "+last.detail
	case Blocked:
		f.Severity, f.Message = lint.Error, f.Message+", which robots.txt blocks"
	case NoIndex:
		f.Severity, f.Message = lint.Error, f.Message+", which is marked noindex"
	}
}

func (a *auditor) hiddenNoIndex(n *node) (none lint.Finding) {
	// An engine that is kept from the whole site is told of once, by robots.txt's own check.
	hidden := n.blocked & n.noIndex
	if hidden != a.Engines {
		hidden &= a.welcome
	}
	if hidden == 0 || !n.loads() || n.twin {
		return none
	}
	grounds, _ := a.rules.explain(n.url, hidden)
	return a.onPage(n, lint.Finding{
		Code: HiddenNoIndex, Severity: lint.Warning, Engines: hidden,
		Message: "it is marked noindex, but " + grounds + ", so the mark goes unread and the URL can still show in results",
		Help:    "to keep a page out of results, let crawlers fetch it and see the noindex",
	})
}

// belongsInSitemap reports whether nothing suggests that a page was left out on purpose.
func (a *auditor) belongsInSitemap(n *node) bool {
	if n.kind != htmlPage || n.twin || n.canonical() != "" || a.welcome == 0 || (n.blocked|n.noIndex)&a.welcome != 0 {
		return false
	}
	path, _ := a.Base.Path(n.url)
	return source.LeftOutByName(path) == "" && a.wanted.Listed(n.url, 0)
}

var laterPage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([/?&]|/comment-)(page|paged|pagen_\d+)[-_/=]?\d+(/|/index\.html|\.html|&.*)?$`)
})

func (a *auditor) missingFromSitemap(n *node) (none lint.Finding) {
	// A page may be in a sitemap that wasn't read; with none at all, one finding says so.
	if n.listedFor != 0 || a.sitemaps.unread || a.sitemaps.inside == 0 || !a.belongsInSitemap(n) {
		return none
	}
	f := lint.Finding{
		Code: MissingFromSitemap, Severity: lint.Warning, Engines: a.welcome, Message: "no sitemap lists this indexable page, " + a.wayTo(n),
		Help: "list it; or, if it is not for search, mark it noindex or give it a canonical",
	}
	if !n.linked || a.isVariant(n) {
		f.Severity, f.Help = lint.Note, "nothing is lost if it is a later page of a list, another view of a listed page, or not meant to be found"
	}
	return a.onPage(n, f)
}

// isVariant reports whether a URL is a later page of a list, or a listed page with a query.
func (a *auditor) isVariant(n *node) bool {
	if bare, hasQuery := cutQuery(n.url); hasQuery {
		if at := a.graph.find(bare); at != 0 && a.graph.at(at).listedFor != 0 {
			return true
		}
	}
	return laterPage().MatchString(n.url)
}

// wayTo names the page that leads to another.
func (a *auditor) wayTo(n *node) string {
	if !n.linked {
		return "and no link that was followed leads to it"
	}
	for at := n.referrer; at != 0; at = a.graph.at(at).referrer {
		if from := a.graph.at(at); from.kind == htmlPage && (n.file == "" || from.file != n.file) {
			return "which " + from.url + " links to"
		}
	}
	return "which is the start page"
}

func (a *auditor) orphan(n *node) (none lint.Finding) {
	engines := a.readers(n) & a.linksSeenFor
	if n.linked || engines == 0 || n.fate(engines) != Indexable {
		return none
	}
	f := lint.Finding{
		Code: Orphan, Severity: lint.Warning, Engines: engines, Message: "no followed link leads to it from the start page",
		Help: "link to it from a related page: engines seldom visit a page that nothing links to, and readers can't find it",
	}
	if a.pruned { // a link may lie in the part of a maze that we didn't see
		f.Severity = lint.Note
	}
	return a.inSitemap(n, f)
}
