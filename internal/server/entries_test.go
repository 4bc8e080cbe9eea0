package server

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/testenv"
	"github.com/signpost/signpost/sitemap"
)

const entriesOfA = "/api/sites/a.example/entries"

func TestEntriesPassTheFilterAgainWhenTheRulesChange(t *testing.T) {
	s := start(t)
	s.save("a.example", "robotsText", "User-agent: *\nDisallow: /cart/", "exclude", []string{"/drafts/**"})
	got := s.putEntries("a.example", entryLines("/a", "https://a.example/a", "/cart/1", "/drafts/x", "https://b.example/", "新闻 & R.html"))
	equal(t, got.LeftOut, map[pipeline.Reason]int{pipeline.Duplicate: 1, pipeline.Blocked: 1, pipeline.Excluded: 1, pipeline.OutsideBase: 1})
	equal(t, got.Live, true)
	news := "https://a.example/%E6%96%B0%E9%97%BB%20&amp;%20R.html"
	equal(t, s.listed("a.example"), []string{news, "https://a.example/a"})
	lacks(t, s.get("a.example", "/sitemap.xml").body, "lastmod") // the first list knows no dates

	site := s.save("a.example", "robotsText", "User-agent: *\nDisallow: /")
	equal(t, s.listed("a.example"), nil)
	contains(t, site.Tasks.Build.Last.Summary, "Lists 0 pages", "3 blocked by robots.txt")
	s.save("a.example", "robotsText", "", "scheme", "http")
	equal(t, s.listed("a.example"), []string{strings.Replace(news, "https", "http", 1), "http://a.example/a", "http://a.example/cart/1"})
}

func TestAListIsTakenWholeOrNotAtAll(t *testing.T) {
	s := start(t)
	s.save("a.example", "robotsText", "User-agent: *\nDisallow: /blocked")
	s.putEntries("a.example", entryLines("/kept"))
	for line, want := range map[string]string{
		`{"url": "/b"`:                            "line 3",
		`{"url": "/b", "priority": 7}`:            "priority",
		`{"url": "/b", "lastModified": "soon"}`:   "soon",
		`{"url": "ftp://a.example/b"}`:            "line 3",
		`{"priority": 1}`:                         "line 3",
		object("url", strings.Repeat("/a", 2000)): "line 3",
	} {
		for _, method := range []string{"PUT", "POST"} {
			contains(t, s.call(400, method, entriesOfA, numbered("/", 2)+line+"\n"+entryLines("/z")), want)
		}
	}
	equal(t, s.listed("a.example"), []string{"https://a.example/kept"})

	// As in a build, what a rule leaves out is not checked. It must not stop later builds.
	s.putEntries("a.example", entryLines("/kept")+`{"url": "/blocked", "lastModified": "2026", "videos": [{"title": "T"}]}`)
	equal(t, s.save("a.example", "robotsText", "").Tasks.Build.Last.Counts, map[string]int{"urls": 1, "invalid": 1})
	s.call(404, "PUT", "/api/sites/none.example/entries", entryLines("/a"))
}

func TestABodyPastTheCapIsRefusedUnread(t *testing.T) {
	s := start(t)
	s.save("a.example")
	for _, path := range []string{entriesOfA, "/api/sites/a.example"} {
		request := must(http.NewRequest(http.MethodPut, s.admin+path, strings.NewReader("")))
		request.Header = s.with("Expect", "100-continue").header
		request.Body, request.ContentLength = must(os.Open(os.DevNull)), maxListBody+1
		got := send(request)
		equal(t, got.status, 413)
		contains(t, got.body, "over the limit")
	}
}

func TestTheShrinkGuard(t *testing.T) {
	s := start(t)
	s.save("a.example")
	s.putEntries("a.example", numbered("/", 300))
	for _, list := range []string{numbered("/", 100), numbered("https://typo.example/", 300), strings.Repeat(entryLines("/same"), 300), ""} {
		contains(t, s.call(409, "PUT", entriesOfA, list), "allowShrink=true")
	}
	s.call(409, "PUT", entriesOfA+"?allowShrink=false", numbered("/", 100))
	s.call(400, "PUT", entriesOfA+"?allowShrink=perhaps", numbered("/", 100))
	equal(t, len(s.listed("a.example")), 300)

	s.putEntries("a.example", numbered("/", 150))
	s.call(200, "PUT", entriesOfA+"?allowShrink=true", numbered("/", 2))
	s.call(409, "PUT", entriesOfA, "\n")
	s.call(200, "PUT", entriesOfA+"?allowShrink", "")
	equal(t, s.listed("a.example"), []string{"https://a.example/"})
}

func TestSingleEntriesAreAddedListedAndRemoved(t *testing.T) {
	s := start(t)
	s.save("a.example")
	var clients sync.WaitGroup
	for _, path := range []string{"/a", "/b?x=1&y=2", "/Каталог", "/c"} {
		clients.Go(func() { s.call(200, "POST", entriesOfA, entryLines(path)) })
	}
	clients.Wait()
	equal(t, len(s.listed("a.example")), 4)
	s.call(200, "POST", entriesOfA, `{"loc": "https://a.example/c", "lastmod": "2026-04-20", "priority": 0}`)
	contains(t, s.get("a.example", "/sitemap.xml").body, "<lastmod>2026-04-20</lastmod>", "<priority>0")

	var all []string
	for page := (entryList{Next: ""}); ; {
		page = decode[entryList](s.call(200, "GET", entriesOfA+"?limit=3&after="+url.QueryEscape(page.Next), ""))
		for _, entry := range page.Entries {
			all = append(all, entry.URL)
		}
		if page.Next == "" {
			break
		}
	}
	equal(t, all, []string{"https://a.example/Каталог", "https://a.example/a", "https://a.example/b?x=1&y=2", "https://a.example/c"})

	for _, spelling := range []string{"https://A.example/a", "/b?x=1&y=2", "/%d0%9aаталог"} {
		s.call(204, "DELETE", entriesOfA+"?url="+url.QueryEscape(spelling), "")
	}
	s.call(404, "DELETE", entriesOfA+"?url=/a", "")
	s.call(400, "DELETE", entriesOfA, "")
	equal(t, s.listed("a.example"), []string{"https://a.example/c"})
}

func TestALargeSiteIsBuiltInTheBackgroundAndSplit(t *testing.T) {
	s := start(t)
	s.save("a.example", "baidu", true)
	equal(t, s.putEntries("a.example", numbered("/", sitemap.MaxURLs+1)).Live, false)
	s.call(409, "PUT", entriesOfA, numbered("/", 5)) // even before the build
	eventually(t, "the build", func() bool { return len(s.listed("a.example")) == 2 })
	equal(t, s.listed("a.example"), []string{"https://a.example/sitemap-pages-1.xml", "https://a.example/sitemap-pages-2.xml"})
	equal(t, len(locs(s.get("a.example", "/sitemap-pages-1.xml").body)), sitemap.MaxURLs)
	contains(t, strings.Join(s.site("a.example").Sitemaps, " "), "https://a.example/sitemap-baidu-")

	s.call(200, "PUT", entriesOfA+"?allowShrink=true", numbered("/", 5))
	equal(t, s.get("a.example", "/sitemap-pages-1.xml").status, 404)
}

func TestWhatIsServedPassesTheSchemas(t *testing.T) {
	s := start(t)
	s.save("a.example")
	s.putEntries("a.example", `{"url": "/a", "section": "posts", "images": ["/a.jpg"], "alternates": {"languages": {"de": "/de/a"}}}
{"url": "/v", "videos": [{"title": "<T>", "thumbnail_loc": "/t.jpg", "description": "D", "content_loc": "/v.mp4", "view_count": 0}]}`)
	contains(t, s.get("a.example", "/sitemap-pages-1.xml").body, "<video:view_count>0<")
	var files []string
	for _, address := range s.site("a.example").Sitemaps {
		name := filepath.Base(address)
		files = append(files, filepath.Join(t.TempDir(), name))
		must(0, os.WriteFile(files[len(files)-1], []byte(s.get("a.example", "/"+name).body), 0o600))
	}
	equal(t, len(files), 3)
	testenv.ValidateSitemaps(t, files...)
}
