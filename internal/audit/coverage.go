package audit

import (
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
)

// checkCoverage reports sitemaps that cover none of the site, or more than was audited.
func (a *auditor) checkCoverage(census Census) {
	s, indexable := &a.sitemaps, census.With(Indexable)
	none := lint.Finding{Code: MissingFromSitemap, Severity: lint.Warning, URL: a.start, Engines: a.Engines}
	pages := english.Count(indexable, "indexable page")
	switch {
	case s.inside > 0 && s.beside > 0:
		a.missedLinks(lint.Note, "the sitemap lists "+english.Count(s.beside, "URL")+" outside "+a.Base.String()+
			", where the check doesn't go", "check the site from its root to include them")
	case s.inside > 0 || s.unread:
	case s.firstOutside != "" && s.beside == 0:
		none.Message = "the sitemap lists no page of this site, but those of another address, such as " + s.firstOutside
		none.Help = "build the sitemap with the right base URL; or" + previewHelp(s.firstOutside)
		a.add(none)
	case indexable == 0:
	case s.read == 0:
		none.Severity, none.Message = lint.Note, "found no sitemap for the site's "+pages+", in robots.txt or at the usual paths"
		none.Help = "signpost build writes one; if there is one already, name it in a Sitemap line of robots.txt"
		a.add(none)
	default:
		none.Message, none.Help = "the sitemap lists none of the site's "+pages, "signpost build writes one that lists them"
		a.add(none)
	}
}

// previewHelp is for a site whose files name another one.
func previewHelp(url string) string {
	origin, _ := urls.Split(url)
	return ", if this is a preview of that site, pass --base-url " + origin
}
