package server

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/signpost/signpost/internal/enginenames"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/internal/tester"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// pageList is some of a site's pages, with what a build makes of each.
type pageList struct {
	Pages  []pageView `json:"pages"`
	Total  int        `json:"total"`
	Counts struct {
		Listed  int `json:"listed"`
		LeftOut int `json:"leftOut"`
	} `json:"counts"` // of the pages that match the search
	Next string `json:"next,omitempty"`
}

type pageView struct {
	URL    string          `json:"url"`
	Path   string          `json:"path"`
	Listed bool            `json:"listed"`
	Reason pipeline.Reason `json:"reason,omitempty"`
	Why    string          `json:"why"`
}

// pageQuery picks some of a site's pages.
type pageQuery struct {
	search          string // folded
	listed, leftOut bool
	skip, size      int
}

func readPageQuery(r request, site store.Site) (q pageQuery, err error) {
	q = pageQuery{search: r.text("search"), listed: true, leftOut: true}
	if target, err := tester.TargetOn(site.Domains(), q.search); err == nil && strings.Contains(q.search, "://") {
		q.search = target
	}
	q.search = fold(q.search)
	if r.query("listed") != "" {
		q.listed, err = r.flag("listed")
		if err != nil {
			return q, err
		}
		q.leftOut = !q.listed
	}
	q.skip, err = strconv.Atoi(cmp.Or(r.query("after"), "0"))
	if err != nil || q.skip < 0 {
		return q, errBadCursor
	}
	q.size, err = r.pageSize()
	return q, err
}

// fold gives one spelling to what a person would take for the same address.
func fold(address string) string {
	return strings.ToLower(norm.NFC.String(strings.ToValidUTF8(urls.Decode(address), "\ufffd")))
}

// listPages runs a build that keeps nothing, so that it can't disagree with a real one.
func (s *Server) listPages(w http.ResponseWriter, r request, site store.Site) error {
	q, err := readPageQuery(r, site)
	if err != nil {
		return err
	}
	var list pageList
	if site.AuditOnly {
		return writeJSON(w, http.StatusOK, list)
	}
	origin := site.Base().Origin()
	options := pipeline.Options{Settings: site.Model(), Robots: site.Robots(), SkipInvalid: true}
	filter := pipeline.FilterFor(options.Settings, options.Robots)
	mask := r.maskFor(site, site.Origin)
	options.Trace = func(d pipeline.Decision) {
		path := d.URL
		if strings.HasPrefix(path, origin+"/") {
			path = path[len(origin):]
		}
		if q.search != "" && !strings.Contains(fold(path), q.search) {
			return
		}
		if list.count(q, d.Reason == "") {
			list.Pages = append(list.Pages, pageView{mask.text(d.URL), urls.Readable(mask.text(path)), d.Reason == "", d.Reason, r.wordsAbout(site, site.Origin, explainDecision(site, filter, d))})
		}
	}
	_, err = pipeline.Run(r.Context(), options, s.tasks.Chunks(r.Context(), site), pipeline.Discard)
	if err != nil && !errors.Is(err, sitemap.ErrEmpty) {
		return err
	}
	if end := q.skip + len(list.Pages); end < list.Total {
		list.Next = strconv.Itoa(end)
	}
	return writeJSON(w, http.StatusOK, list)
}

// count counts a page that matches the search, and reports whether it is one to show.
func (l *pageList) count(q pageQuery, isListed bool) bool {
	isWanted := q.leftOut
	if isListed {
		isWanted = q.listed
		l.Counts.Listed++
	} else {
		l.Counts.LeftOut++
	}
	if isWanted {
		l.Total++
	}
	return isWanted && l.Total > q.skip && len(l.Pages) < q.size
}

func explainDecision(site store.Site, filter *pipeline.Filter, d pipeline.Decision) message.Message {
	switch barred := site.Engines() &^ d.Engines; {
	case d.Reason == "" && barred != 0:
		return message.New("ui-pages.listed-for-some").Part("engines", enginenames.Of(barred)...)
	case d.Reason == "":
		return message.New("ui-pages.listed")
	case d.Reason == pipeline.Excluded:
		model := site.Model()
		var patterns []string
		for i := range model.Patterns(site.Exclude).Matching(d.URL) {
			patterns = append(patterns, site.Exclude[i])
		}
		return message.New("ui-pages.excluded").List("patterns", patterns)
	case d.Reason == pipeline.Blocked && filter.Listed(d.URL, 0):
		return message.New("ui-pages.was-blocked")
	case d.Reason == pipeline.Pruned:
		return message.New("ui-pages.pruned")
	case d.Reason == pipeline.Document:
		return message.New("ui-pages.document")
	case d.Detail.IsZero():
		return d.Reason.Explain()
	}
	return message.New("ui-pages.reason-with-detail").Part("reason", d.Reason.Explain()).Part("detail", d.Detail)
}
