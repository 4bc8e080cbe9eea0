package server

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/signpost/signpost/internal/store"
)

// website is a.example on loopback, behind a proxy that sends robots.txt and sitemaps to the server.
type website struct {
	url string
	sync.Mutex
	pages    map[string]string // an empty one answers 500
	requests int
}

func (s running) website(pages map[string]string) *website {
	site := &website{pages: pages}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.Lock()
		defer site.Unlock()
		site.requests++
		switch page, found := site.pages[r.URL.Path]; {
		case found && page == "":
			http.Error(w, "broken", http.StatusInternalServerError)
		case found:
			fmt.Fprint(w, "<!doctype html><title>Page</title>", page)
		default:
			r.Host = "a.example"
			s.server.serveFile(w, r)
		}
	}))
	s.Cleanup(web.Close)
	site.url = web.URL
	return site
}

func (w *website) change(pages map[string]string) {
	w.Lock()
	defer w.Unlock()
	maps.Copy(w.pages, pages)
}

func allowLoopback(o *Options) { o.Network.Allow = []string{"127.0.0.1"} }

// finished waits until a task of a.example is neither due nor running, and returns it.
func (s running) finished(kind store.Kind) (task store.Task) {
	s.Helper()
	id := must(s.server.store.Site(s.Context(), "a.example")).ID
	eventually(s.T, string(kind), func() bool {
		task = must(s.server.store.Tasks(s.Context(), id))[kind]
		return !task.Running && (task.Due.IsZero() || time.Until(task.Due) > 10*time.Second)
	})
	return task
}

func (s running) runNow(kind store.Kind) store.Outcome {
	s.Helper()
	s.call(202, "POST", "/api/sites/a.example/tasks/"+string(kind), "")
	return *s.finished(kind).Last
}

func TestAScheduledCrawlFillsTheSitemap(t *testing.T) {
	s := start(t, allowLoopback)
	web := s.website(map[string]string{
		"/":       `<a href="/a">a</a> <a href="/secret">s</a> <a href="/cart/1">c</a> <a href="/gone">g</a>`,
		"/a":      "<p>A",
		"/secret": `<meta name="robots" content="noindex">`,
		"/cart/1": "<p>Cart",
	})
	s.save("a.example", "origin", web.url, "robotsText", "User-agent: *\nDisallow: /cart/", "crawl", "daily")
	if next := time.Until(s.finished(store.Crawl).Due); next < 23*time.Hour || next > 24*time.Hour {
		t.Errorf("the next crawl is in %v", next)
	}
	equal(t, s.listed("a.example"), []string{"https://a.example/", "https://a.example/a"})
	lacks(t, s.get("a.example", "/sitemap.xml").body, "lastmod")

	web.change(map[string]string{"/a": "<p>Another text"})
	equal(t, s.runNow(store.Crawl).Failed, false)
	equal(t, strings.Count(s.get("a.example", "/sitemap.xml").body, "<lastmod>"), 1)

	web.change(map[string]string{"/a": ""})
	contains(t, s.runNow(store.Crawl).Summary, "The sitemap is unchanged", "cut short")
	equal(t, len(s.listed("a.example")), 2)
	equal(t, s.save("a.example", "crawl", "off").Tasks.Crawl.Due, time.Time{})
}

func TestACrawlThatLosesMostOfTheSiteChangesNothing(t *testing.T) {
	s := start(t, allowLoopback)
	pages := map[string]string{}
	for i := range 120 {
		pages["/"] += fmt.Sprintf(`<a href="/page-%c%c">link</a>`, 'a'+i/20, 'a'+i%20)
		pages[fmt.Sprintf("/page-%c%c", 'a'+i/20, 'a'+i%20)] = fmt.Sprint("<p>Page ", i)
	}
	web := s.website(pages)
	s.save("a.example", "origin", web.url)
	equal(t, s.runNow(store.Crawl).Summary, "Found 121 pages")
	web.change(map[string]string{"/": "<p>Back soon"})
	contains(t, s.runNow(store.Crawl).Summary, "from 121 pages to 1")
	equal(t, len(s.listed("a.example")), 121)

	s.call(202, "POST", "/api/sites/a.example/tasks/crawl?allowShrink=true", "")
	equal(t, s.finished(store.Crawl).AllowShrink, false)
	equal(t, len(s.listed("a.example")), 1)
}

func TestAPrivateAddressNeedsTheOperatorsLeave(t *testing.T) {
	s := start(t)
	web := s.website(map[string]string{"/": "<p>Home"})
	s.save("a.example", "origin", web.url)
	contains(t, s.runNow(store.Crawl).Summary, "--allow-address")
	s.runNow(store.Audit)
	equal(t, web.requests, 0)
}

func TestAnAuditKeepsItsReport(t *testing.T) {
	s := start(t, allowLoopback)
	s.save("a.example", "origin", s.website(map[string]string{"/": "<p>Home"}).url)
	s.call(404, "GET", "/api/sites/a.example/findings", "")
	equal(t, s.runNow(store.Audit).Summary, "No problems found")

	s.putEntries("a.example", entryLines("/", "/gone"))
	s.save("a.example", "audit", "weekly")
	equal(t, s.finished(store.Audit).Last.Counts["errors"], 1)
	contains(t, s.call(200, "GET", "/api/sites/a.example/findings", ""), "site/broken-in-sitemap", "https://a.example/gone")
	contains(t, s.call(200, "GET", "/", ""), "1 error")
	page := s.try("GET", "/sites/a.example/audit", "")
	contains(t, page.body, "a.example/gone")
	contains(t, page.header.Get("Content-Security-Policy"), "sandbox")
}

// engines stands in for IndexNow and Baidu.
type engines struct {
	sync.Mutex
	indexNow    []string
	baidu       []string
	keyLocation string
	down        bool
	meanwhile   func() // runs once, before IndexNow answers
}

func (e *engines) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.Lock()
	defer e.Unlock()
	body := string(must(io.ReadAll(r.Body)))
	switch {
	case e.down:
		http.Error(w, "down", http.StatusInternalServerError)
	case r.URL.Path == "/indexnow":
		sent := decode[struct {
			KeyLocation string   `json:"keyLocation"`
			URLs        []string `json:"urlList"`
		}](body)
		e.indexNow, e.keyLocation = append(e.indexNow, sent.URLs...), sent.KeyLocation
		if e.meanwhile != nil {
			e.meanwhile()
			e.meanwhile = nil
		}
	case r.URL.Query().Get("token") == "baidu-secret":
		e.baidu = append(e.baidu, strings.Fields(body)...)
		fmt.Fprintf(w, `{"success": %d, "remain": 100}`, len(strings.Fields(body)))
	}
}

func (e *engines) do(change func()) {
	e.Lock()
	defer e.Unlock()
	change()
}

func TestEnginesAreToldWhatChanged(t *testing.T) {
	e := &engines{}
	services := httptest.NewServer(e)
	t.Cleanup(services.Close)
	s := start(t, allowLoopback, func(o *Options) { o.IndexNowEndpoint, o.BaiduEndpoint = services.URL+"/indexnow", services.URL+"/urls" })
	told := func() (indexNow, baidu []string) {
		s.finished(store.Notify)
		e.do(func() { indexNow, baidu, e.indexNow, e.baidu = e.indexNow, e.baidu, nil, nil })
		slices.Sort(indexNow)
		return indexNow, baidu
	}
	s.save("a.example", "origin", s.website(nil).url)
	s.call(400, "POST", "/api/sites/a.example/tasks/notify", "")
	s.putEntries("a.example", entryLines("/kept", "/old"))
	equal(t, s.save("a.example", "indexNow", true, "baiduToken", "baidu-secret").BaiduToken, hiddenSecret)
	equal(t, s.finished(store.Notify).Last.Summary, "No changed page is waiting")

	e.do(func() { e.down = true })
	s.putEntries("a.example", entryLines("/kept", "/new"))
	if task := s.finished(store.Notify); !task.Last.Failed || task.Due.IsZero() {
		t.Errorf("after a failure: %+v", task)
	}
	lacks(t, s.call(200, "GET", "/api/sites/a.example", "")+s.call(200, "GET", "/api/sites/a.example/versions/2", ""), "baidu-secret")

	// A page that changes again while it is being sent is sent again.
	e.do(func() {
		e.down, e.meanwhile = false, func() { s.try("POST", entriesOfA, `{"url": "/new", "priority": 1}`) }
	})
	s.runNow(store.Notify)
	indexNow, baidu := told()
	equal(t, indexNow, []string{"https://a.example/new", "https://a.example/new", "https://a.example/old"})
	equal(t, slices.Compact(baidu), []string{"https://a.example/new"})
	keyFile := strings.TrimPrefix(e.keyLocation, "https://a.example")
	equal(t, keyFile, "/sitemap-indexnow-"+s.get("a.example", keyFile).body+".txt")

	s.call(202, "POST", "/api/sites/a.example/tasks/notify?all=true", "")
	indexNow, _ = told()
	equal(t, indexNow, []string{"https://a.example/kept", "https://a.example/new"})
	s.save("a.example", "indexNow", false)
	equal(t, s.get("a.example", keyFile).status, 404)
}
