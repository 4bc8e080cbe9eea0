package lint

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/seen"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// sitemapTree is a target with all that it leads to.
type sitemapTree struct {
	authorised string // the origin whose robots.txt names the target
	listed     seen.Map[sitemapListing]
}

// sitemapListing is where a URL was first listed.
type sitemapListing struct {
	file, line, column int32
	holds              entryHolds
}

// entryHolds says what an entry holds besides its URL.
type entryHolds uint8

const (
	holdsImages entryHolds = 1 << iota
	holdsVideos
	holdsNews
	mayHoldLinks // it is in XML that is meant for Google
)

func (c *sitemapCheck) treeOf(document *sitemap.Document) *sitemapTree {
	if document.Index == nil {
		tree := new(sitemapTree)
		for _, target := range c.targets {
			if robots, err := urls.Normalize(target.Robots); err == nil && target.Location == document.Location {
				tree.authorised, _ = urls.Split(robots)
			}
		}
		c.trees = append(c.trees, tree)
	}
	return c.trees[len(c.trees)-1]
}

// checkSpelling looks at a valid URL that is not written as it would be sent.
func (f *sitemapFile) checkSpelling(url string) {
	const encodeIt = "Percent-encode it, as signpost build does."
	rule := sitemapRule{code: SitemapBadURL, severity: Warning, help: encodeIt}
	unsendable := strings.IndexFunc(url, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '"' || r == '<' || r == '>'
	})
	switch {
	case unsendable >= 0:
		rule.message = "the URL holds %q, which no URL may"
		f.report(rule, url, []rune(url[unsendable:])[0])
	case strings.Contains(url, "#"):
		rule.message, rule.help = "the URL has a fragment, which engines drop", "Remove it, or write a # in a file's name as %23."
		f.report(rule, url)
	case strings.Count(url, "%")*2 > len(url)-len(urls.Decode(url)):
		rule.message, rule.help = "the URL has a %% that starts no escape", "Write it as %25."
		f.report(rule, url)
	case !f.forBaidu && strings.ContainsFunc(url, func(r rune) bool { return r > unicode.MaxASCII }):
		rule.severity, rule.message = Note, "the URL is not percent-encoded, as the protocol asks"
		f.report(rule, url)
	}
}

// listingsAtOnce is how many URLs are looked up together, which is quicker than one at a time.
const listingsAtOnce = 128

type pendingListing struct {
	url string // as written
	sitemapListing
}

// checkListing records an entry's URL and its language links.
func (f *sitemapFile) checkListing(e *sitemap.Entry, key string) {
	if f.reader.Kind() == sitemap.Index {
		key = "child " + key // a page of the same URL is no duplicate
	}
	line, column := f.reader.LineAndColumn()
	f.keys = append(f.keys, key)
	f.listings = append(f.listings, pendingListing{e.URL, sitemapListing{f.number, int32(line), int32(column), f.holds(e)}})
	if len(f.keys) == listingsAtOnce {
		f.checkDuplicates()
	}
	if len(e.Alternates) == 0 {
		return
	}
	alternates := make([]string, 0, len(e.Alternates))
	for _, alternate := range e.Alternates {
		if loc, err := urls.Loc(alternate.URL); err == nil {
			alternates = append(alternates, urls.KeyOfLoc(loc))
		}
	}
	f.check.links.Add(key, alternates)
}

func (f *sitemapFile) checkDuplicates() {
	rule := sitemapRule{code: SitemapDuplicateURL, severity: Warning, message: "the URL is listed already, at %s", help: "List it once."}
	f.tree.listed.Expect(f.keys)
	for i, here := range f.listings {
		first, added := f.tree.listed.Add(f.keys[i], here.sitemapListing)
		// A site's image, video and news sitemaps rightly list its pages again.
		if added || first.file != here.file && first.holds != here.holds {
			continue
		}
		f.check.report(rule, f.engines, here.url, func() sitemap.Position {
			at := f.check.positionOf(here.sitemapListing)
			at.Excerpt, at.Skipped, at.Width = here.url, at.Column-1, utf8.RuneCountInString(here.url)
			return at
		}, f.check.positionOf(first).Place())
	}
	f.keys, f.listings = f.keys[:0], f.listings[:0]
}

func (f *sitemapFile) holds(e *sitemap.Entry) (holds entryHolds) {
	if len(e.Images) > 0 {
		holds |= holdsImages
	}
	if len(e.Videos) > 0 {
		holds |= holdsVideos
	}
	if e.News != nil {
		holds |= holdsNews
	}
	if f.reader.Kind() == sitemap.URLSet && !f.forBaidu {
		holds |= mayHoldLinks
	}
	return holds
}

func (c *sitemapCheck) positionOf(l sitemapListing) sitemap.Position {
	return sitemap.Position{File: c.files[l.file].Name, Line: int(l.line), Column: int(l.column)}
}

func (c *sitemapCheck) checkReturnLinks() {
	var found sitemapListing
	isListed := func(url string) bool {
		return slices.ContainsFunc(c.trees, func(tree *sitemapTree) bool {
			found, _ = tree.listed.Get(url)
			return found.holds&mayHoldLinks != 0
		})
	}
	rule := sitemapRule{
		code: SitemapMissingReturnLink, severity: Warning, engines: engine.SetOf(engine.Google),
		message: "the page names %s as an alternate, but that does not link back, so Google will ignore the pair",
		help:    "Give every version of a page the same hreflang links.",
	}
	for page, alternate := range c.links.Unreturned(isListed) {
		c.report(rule, c.engines, page, func() sitemap.Position {
			isListed(page)
			return c.positionOf(found)
		}, alternate)
	}
}
