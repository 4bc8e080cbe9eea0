package lint

import (
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/domain"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// sitemapScope checks that a file lists only the URLs that it may.
type sitemapScope struct {
	homes []string // the folders that it is served from, before and after redirects

	// Where that is not known, the URLs should at least agree. Each origin's are held as findings
	// until the end shows which origin has the most.
	origins    map[string]*findingGroup
	order      []string
	lastOrigin string
	last       *findingGroup
}

var (
	listOneHost  = message.New("lint-sitemap.list-one-host")
	mixedOrigins = sitemapRule{
		code: SitemapOutOfScope, severity: Warning, advice: listOneHost,
		problem: message.New("lint-sitemap.mixed-origins"),
	}
)

func newSitemapScope(f *sitemapFile) (s sitemapScope) {
	places := []string{f.document.URL, f.document.Location}
	if base := f.check.options.BaseURL; f.document.URL == "" && base == "" {
		return sitemapScope{origins: map[string]*findingGroup{}}
	} else if f.document.URL == "" {
		places = []string{strings.TrimSuffix(base, "/") + "/"}
	}
	for _, url := range places {
		if loc, err := urls.Loc(url); err == nil {
			loc, _, _ = strings.Cut(urls.Key(loc), "?")
			s.homes = append(s.homes, loc[:strings.LastIndexByte(loc, '/')+1])
		}
	}
	return s
}

func (s *sitemapScope) check(f *sitemapFile, loc string) {
	switch {
	case len(s.homes) > 0:
		s.checkHome(f, loc)
	case s.origins != nil && f.reader.Kind() != sitemap.Index:
		s.tally(f, loc)
	}
}

func (s *sitemapScope) checkHome(f *sitemapFile, loc string) {
	if err := urls.CheckDoubledUnder(s.homes[0], loc); err != nil {
		problem := message.New("sitemap.of-field").Text("field", "loc").Part("reason", message.New("sitemap.bad-url").Cause("cause", err))
		f.report(sitemapRule{code: SitemapBadURL, severity: Error, problem: problem}, loc)
		return
	}
	origin, _ := urls.Split(loc)
	if origin == f.tree.allowedOrigin {
		return
	}
	sameOrigin := false
	for _, home := range s.homes {
		if strings.HasPrefix(loc, home) || strings.HasPrefix(urls.Key(loc)+"/", home) {
			return
		}
		sameOrigin = sameOrigin || strings.HasPrefix(home, origin+"/")
	}
	rule := outOfScope(s.homes[0], sameOrigin)
	if f.reader.Kind() == sitemap.Index {
		rule.severity = Warning // the child may be named by the robots.txt of its own host
	}
	if main := domain.Of(loc); main == domain.Of(s.homes[0]) || f.tree.allowedOrigin != "" && main == domain.Of(f.tree.allowedOrigin) {
		rule.engines = engine.All &^ onlyBaidu // to Baidu, a main domain covers its subdomains
	}
	f.report(rule, loc)
}

func outOfScope(folder string, sameOrigin bool) sitemapRule {
	if sameOrigin {
		return sitemapRule{
			code: SitemapOutOfScope, severity: Warning,
			problem: message.New("lint-sitemap.outside-folder").Text("folder", folder),
			advice:  message.New("lint-sitemap.move-up"),
		}
	}
	return sitemapRule{
		code: SitemapOutOfScope, severity: Error, advice: listOneHost,
		problem: message.New("lint-sitemap.other-origin").Text("folder", folder),
	}
}

func (s *sitemapScope) tally(f *sitemapFile, loc string) {
	const mostOrigins = 100
	if len(loc) <= len(s.lastOrigin) || loc[len(s.lastOrigin)] != '/' || !strings.HasPrefix(loc, s.lastOrigin) {
		origin, _ := urls.Split(loc)
		s.lastOrigin = origin
		if f.forBaidu {
			origin = domain.Of(loc)
		}
		if s.origins[origin] == nil && len(s.origins) >= mostOrigins {
			origin = "" // all the rest
		}
		if s.origins[origin] == nil {
			s.origins[origin] = &findingGroup{key: f.check.keyOfRule(mixedOrigins), faultPlaces: f.check.spare}
			f.check.spare = faultPlaces{}
			s.order = append(s.order, origin)
		}
		s.last = s.origins[origin]
	}
	f.addEntry(s.last, &mixedOrigins, loc)
}

func (s *sitemapScope) finish(f *sitemapFile) {
	var commonest *findingGroup
	for _, origin := range s.order {
		if group := s.origins[origin]; commonest == nil || group.count > commonest.count && origin != "" {
			commonest = group
		}
	}
	for _, origin := range s.order {
		if group := s.origins[origin]; group != commonest {
			f.check.group(group.key).merge(group)
		} else {
			f.check.spare = faultPlaces{group.places[:0], group.urls[:0]}
		}
	}
}
