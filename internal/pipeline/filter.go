package pipeline

import (
	"cmp"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/domain"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pages"
	"github.com/signpost/signpost/internal/rebuild"
	"github.com/signpost/signpost/internal/site"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

const baiduOnly = engine.Set(1 << engine.Baidu)

// Filter decides which URLs a site's sitemaps list. It is safe for concurrent use.
type Filter struct {
	base     urls.Base
	domain   string     // whose subdomains Baidu's set may list; empty without that set
	targets  engine.Set // the engines that the sitemaps are for
	standard engine.Set // those of them that read the standard set
	access   pages.Access
	exclude  *site.Patterns
}

// FilterFor returns the filter of a site with valid settings. Its robots.txt may be nil.
func FilterFor(settings site.Settings, rules *robots.File) *Filter {
	f := &Filter{base: settings.BaseURL, targets: settings.Targets(), exclude: settings.Patterns(settings.Exclude)}
	f.standard = cmp.Or(f.targets&^baiduOnly, baiduOnly)
	if f.targets.Has(engine.Baidu) {
		f.domain = domain.Of(f.base.String())
	}
	// Baidu is asked even when it is no target, since notify may still push to it.
	f.access = pages.NewAccess(rules, f.targets|baiduOnly)
	return f
}

// Listed reports whether an absolute URL passes, given the engines that its page bars by noindex.
func (f *Filter) Listed(url string, noIndex engine.Set) bool {
	return f.Judge(Item{Entry: sitemap.Entry{URL: url}, NoIndex: noIndex}).Reason == ""
}

// Judge says what becomes of an item, as far as its URL and its page decide. The writer may yet find it a
// duplicate, or one of its values invalid.
func (f *Filter) Judge(item Item) Decision { return f.Examine(&item) }

// Examine is [Filter.Judge] for an item that goes on to a run with this filter, which then need not look at its URL again.
func (f *Filter) Examine(item *Item) Decision {
	if err := f.locate(item); err != nil {
		return Decision{URL: item.URL, Reason: Invalid, Detail: message.Of(err)}
	}
	engines, reason := f.judge(item)
	return Decision{URL: item.Location.loc, Engines: engines & f.targets, Reason: reason, Detail: item.Detail}
}

// BlockingRule names the rule that keeps the first of the engines from a normalized URL, if there is one.
func (f *Filter) BlockingRule(loc string) message.Message {
	line, rule := f.access.Rule(loc)
	if line == 0 {
		return message.Message{}
	}
	return message.New("pipeline.rule").Digits("line", line).Text("rule", urls.Readable(rule))
}

// Location is all that a filter makes of a URL alone.
type Location struct {
	loc                       string     // as a sitemap spells it; empty until it is known
	open                      engine.Set // that robots.txt lets in
	inside, outside, excluded bool       // a subdomain that Baidu's set may list is neither inside nor outside
	isPlain                   bool       // as in [rebuild.Loc]
}

func (l *Location) checked() rebuild.Loc { return rebuild.Loc{URL: l.loc, IsPlain: l.isPlain} }

// locate makes an item's URL absolute, and finds its Location.
func (f *Filter) locate(item *Item) (err error) {
	if item.Location.loc != "" {
		return nil
	}
	l, loc := &item.Location, item.URL
	l.inside, l.isPlain = f.base.HasLoc(loc)
	if !l.inside {
		item.URL = textfile.Trim(item.URL)
		if item.URL != "" {
			item.URL = f.base.Join(item.URL)
		}
		if loc, err = urls.Loc(item.URL); err != nil {
			return err
		}
		if err := urls.CheckDoubledUnder(f.base.String(), loc); err != nil {
			return &sitemap.Fault{
				Kind: sitemap.BadURL, Level: sitemap.Invalid, Field: sitemap.Field{Name: "loc"}, Value: item.URL,
				Reason: message.New("sitemap.bad-url").Cause("cause", err),
			}
		}
		l.inside = f.base.Contains(loc)
	}
	l.loc = loc
	l.outside = !l.inside && !f.isSubdomain(loc)
	l.excluded = !l.outside && f.exclude.Match(loc)
	l.open = baiduOnly // a subdomain has a robots.txt that we can't see
	if l.inside && !l.excluded {
		l.open = f.access.OpenTo(item.URL, loc)
	}
	return nil
}

// judge returns the engines that may index an item that was located, or else why it is left out.
func (f *Filter) judge(item *Item) (engine.Set, Reason) {
	switch {
	case item.Location.outside && item.LeftOut.IsUnseen():
		return 0, OutsideBase
	case item.Location.outside:
		return 0, cmp.Or(item.LeftOut, OutsideBase)
	case item.Location.excluded:
		return 0, Excluded
	case item.LeftOut != "" && !item.LeftOut.IsUnseen():
		return 0, item.LeftOut
	}
	open := item.Location.open
	switch {
	case open&f.targets == 0:
		return 0, Blocked
	case item.LeftOut != "":
		return 0, item.LeftOut
	case open&f.targets&^item.NoIndex == 0:
		return 0, NoIndex
	}
	return open &^ item.NoIndex, ""
}

func (f *Filter) isSubdomain(loc string) bool {
	if f.domain == "" {
		return false
	}
	host := urls.Hostname(loc)
	return host != urls.Hostname(f.base.String()) && strings.HasSuffix("."+host, "."+f.domain)
}
