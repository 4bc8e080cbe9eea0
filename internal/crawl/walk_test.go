package crawl

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/urls"
)

// server is a site of the test's own, which notes what it was asked for.
type server struct {
	*httptest.Server
	mu    sync.Mutex
	asked []string
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked = append(s.asked, r.RequestURI)
		s.mu.Unlock()
		w.Header().Set("Content-Type", "text/html")
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// pages answers with HTML, or with a status such as "404" or "301 /new". HOST stands for the server's.
func pages(answers map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, ok := answers[r.RequestURI]
		if !ok {
			answer = "404"
		}
		answer = strings.ReplaceAll(answer, "HOST", r.Host)
		code, location, _ := strings.Cut(answer, " ")
		if status, err := strconv.Atoi(code); err == nil {
			w.Header().Set("Location", location)
			w.WriteHeader(status)
			return
		}
		if strings.HasSuffix(r.URL.Path, ".pdf") {
			w.Header().Set("Content-Type", "application/pdf")
		}
		fmt.Fprint(w, answer)
	}
}

func links(hrefs ...string) string {
	return `<a href="` + strings.Join(hrefs, `">link</a> <a href="`) + `">link</a>`
}

func open(t *testing.T, start string, options Options) (*Site, error) {
	client, err := fetch.New(fetch.Options{Named: []string{start}, Backoff: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	options.Concurrency = 4
	return Open(t.Context(), client, start, options)
}

func walkSite(t *testing.T, start string, options Options, plan Plan) (visits []Visit, result Result) {
	t.Helper()
	site, err := open(t, start, options)
	if err == nil {
		result, err = site.Walk(t.Context(), plan, func(v Visit) error {
			visits = append(visits, v)
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return visits, result
}

func checkVisits(t *testing.T, visits []Visit, origin string, want ...string) {
	t.Helper()
	var got []string
	for _, v := range visits {
		line := fmt.Sprint(v.URL, " ", v.Status, " ", v.Location, v.Rule)
		if !v.Linked {
			line += " unlinked"
		}
		got = append(got, strings.Join(strings.Fields(strings.ReplaceAll(line, origin, "")), " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("visits (-want +got):\n%s", diff)
	}
}

func baseOf(url string) urls.Base {
	base, _ := urls.ParseBase(url)
	return base
}

func TestWalk(t *testing.T) {
	elsewhere := serve(t, pages(nil))
	site := serve(t, pages(map[string]string{
		"/robots.txt":     "User-agent: *\nDisallow: /docs/private\n",
		"/docs":           "301 /docs/",
		"/docs/":          links("a?utm_source=x", "a;jsessionid=1", "%61", "old", "gone", "private", "book.pdf", "/blog", elsewhere.URL, "away"),
		"/docs/a":         `<link rel=canonical href=b><link rel=alternate hreflang=de href=de><meta name=robots content=nofollow>` + links("unfollowed"),
		"/docs/old":       "302 new",
		"/docs/away":      "302 " + elsewhere.URL + "/",
		"/docs/new":       `<meta http-equiv=refresh content="0;url=newer">`,
		"/docs/book.pdf":  links("unread"),
		"/docs/orphan":    links("a", "its-child"),
		"/docs/its-child": "",
	}))
	seeds := slices.Values([]string{site.URL + "/docs/orphan", site.URL + "/docs/a", site.URL + "/blog"})
	visits, result := walkSite(t, site.URL+"/docs", Options{}, Plan{Seeds: seeds})
	checkVisits(t, visits, site.URL,
		"/docs 301 /docs/", "/docs/ 200", "/docs/a 200", "/docs/old 302 /docs/new", "/docs/gone 404",
		"/docs/private 0 Disallow: /docs/private", "/docs/book.pdf 200", "/docs/away 302 "+elsewhere.URL+"/",
		"/docs/b 404", "/docs/de 404", "/docs/new 200", "/docs/newer 404", "/docs/orphan 200 unlinked", "/docs/its-child 200 unlinked")
	if result.Err() != nil || visits[4].Referrer != site.URL+"/docs/" {
		t.Errorf("got %+v, and referrer %q", result, visits[4].Referrer)
	}
	// robots.txt takes the place of the blocked URL.
	if len(site.asked) != len(visits) || slices.Contains(site.asked, "/docs/private") || len(elsewhere.asked) > 0 {
		t.Errorf("want each allowed URL fetched once, got %q and %q", site.asked, elsewhere.asked)
	}
}

func TestOrderDoesNotDependOnTiming(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(rand.N(2 * time.Millisecond))
		n, _ := strconv.Atoi(r.URL.Path[1:])
		fmt.Fprint(w, links(strconv.Itoa(2*n+1), strconv.Itoa(2*n+2)))
	})
	visits, _ := walkSite(t, site.URL, Options{MaxPages: 300}, Plan{})
	want := []string{"/ 200"}
	for n := 1; n < 300; n++ {
		want = append(want, fmt.Sprintf("/%d 200", n))
	}
	checkVisits(t, visits, site.URL, want...)
}

func TestAgentAndIgnoreRobots(t *testing.T) {
	site := serve(t, pages(map[string]string{
		"/robots.txt": "User-agent: Signpost\nDisallow: /a\n\nUser-agent: Googlebot\nDisallow: /b\n",
		"/":           links("a", "b"),
	}))
	visits, _ := walkSite(t, site.URL, Options{}, Plan{})
	checkVisits(t, visits, site.URL, "/ 200", "/a 0 Disallow: /a", "/b 404")
	visits, _ = walkSite(t, site.URL, Options{Agent: "Googlebot-Image"}, Plan{})
	checkVisits(t, visits, site.URL, "/ 200", "/a 404", "/b 0 Disallow: /b")
	visits, _ = walkSite(t, site.URL, Options{IgnoreRobots: true}, Plan{})
	checkVisits(t, visits, site.URL, "/ 200", "/a 404", "/b 404")
}

func TestCrawlDelayIsObeyed(t *testing.T) {
	site := serve(t, pages(map[string]string{"/robots.txt": "User-agent: *\nCrawl-delay: 0.1\n", "/": links("a", "b", "c")}))
	start := time.Now()
	if walkSite(t, site.URL, Options{}, Plan{}); time.Since(start) < 300*time.Millisecond {
		t.Errorf("four pages took only %v", time.Since(start))
	}
}

func TestBase(t *testing.T) {
	site := serve(t, pages(map[string]string{"/": "302 /en/"}))
	moved := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, site.URL+r.RequestURI, http.StatusMovedPermanently)
	})
	for start, want := range map[string]string{
		site.URL:                         "/",
		site.URL + "/docs/index.php?a=1": "/docs/",
		site.URL + "/v1.2":               "/v1.2/",
		moved.URL + "/docs/":             "/docs/",
	} {
		if got, err := open(t, start, Options{}); err != nil || got.Base.String() != site.URL+want {
			t.Errorf("%s: got %+v, %v", start, got, err)
		}
	}
	if got, err := open(t, moved.URL, Options{Base: baseOf(site.URL)}); err != nil || got.StandIn {
		t.Errorf("a start that redirects to the base can't stand in for it: got %+v, %v", got, err)
	}
	if !sameSite("http://example.com/", "https://www.example.com/") || sameSite("https://example.com/", "https://login.example.com/") {
		t.Error("a site is the same under https and www alone")
	}

	login := strings.Replace(site.URL, "127.0.0.1", "localhost", 1) + "/login"
	if _, err := open(t, serve(t, pages(map[string]string{"/": "302 " + login})).URL, Options{}); err == nil || !strings.Contains(err.Error(), login) {
		t.Errorf("a redirect to another site gave %v", err)
	}
}

func TestStandIn(t *testing.T) {
	live := serve(t, pages(nil))
	base := strings.Replace(live.URL, "127.0.0.1", "localhost", 1)
	preview := serve(t, pages(map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /docs/private\n",
		"/docs/":      links(base+"/docs/a", "http://HOST/docs/b", "private"),
		"/docs/a":     "301 http://HOST/docs/a/",
	}))
	visits, _ := walkSite(t, preview.URL, Options{Base: baseOf(base + "/docs")}, Plan{})
	checkVisits(t, visits, base, "/docs/ 200", "/docs/a 301 /docs/a/", "/docs/b 404", "/docs/private 0 Disallow: /docs/private", "/docs/a/ 404")
	if len(live.asked) > 0 {
		t.Errorf("the live site was asked for %q", live.asked)
	}
}

func TestWhatCutsACrawlShort(t *testing.T) {
	const script = "<script src=/app.js></script>"
	chain := map[string]string{"/": "301 /1"}
	for n := 1; n < 20; n++ {
		chain[fmt.Sprint("/", n)] = fmt.Sprint("301 /", n+1)
	}
	for name, test := range map[string]struct {
		answers  map[string]string
		maxPages int
		want     string
	}{
		"dead links":           {map[string]string{"/": links("a", "b", "c"), "/b": "403", "/c": "301 /c"}, 0, ""},
		"limit just met":       {map[string]string{"/": links("a", "b"), "/robots.txt": "User-agent: *\nDisallow: /b"}, 2, ""},
		"one plain page":       {map[string]string{"/": `Hello <script type="application/ld+json">{}</script>`}, 0, ""},
		"one page and a count": {map[string]string{"/": script + strings.Repeat("word ", 99) + links("https://example.org/")}, 0, ""},
		"limit passed":         {map[string]string{"/": links("a", "b")}, 2, "--max-pages stopped it at 2 URLs, with 1 more known"},
		"server error":         {map[string]string{"/": links("a"), "/a": "500"}, 0, "/a: the server answered 500"},
		"too many requests":    {map[string]string{"/": links("a"), "/a": "429"}, 0, "429"},
		"server down":          {map[string]string{"/": "502"}, 0, "502 Bad Gateway"},
		"robots.txt down":      {map[string]string{"/": "", "/robots.txt": "500"}, 0, "robots.txt is unreachable"},
		"robots.txt throttled": {map[string]string{"/": "", "/robots.txt": "429"}, 0, "robots.txt is unreachable"},
		"app":                  {map[string]string{"/": "302 /app", "/app": script + links("#top", "/app", "https://example.org/")}, 0, "runs no JavaScript"},
		"start blocked":        {map[string]string{"/robots.txt": "User-agent: *\nDisallow: /"}, 0, `blocks the start page`},
		"start needs a login":  {map[string]string{"/": "401"}, 0, "401 Unauthorized"},
		"start loops":          {map[string]string{"/": "302 /a", "/a": "302 /"}, 0, "loop"},
		"start never arrives":  {chain, 0, "more than 10 times"},
	} {
		_, result := walkSite(t, serve(t, pages(test.answers)).URL, Options{MaxPages: test.maxPages}, Plan{})
		if got := strings.Join(result.CutShort, "\n"); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAFailingServerIsLeftAlone(t *testing.T) {
	var many []string
	for n := range 1000 {
		many = append(many, strconv.Itoa(n))
	}
	for retryAfter, want := range map[string]string{"": "failures in a row", "3600": "come back later"} {
		site := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/" && r.URL.Path != "/robots.txt" {
				w.Header().Set("Retry-After", retryAfter)
				w.WriteHeader(http.StatusBadGateway)
			}
			fmt.Fprint(w, links(many...))
		})
		_, result := walkSite(t, site.URL, Options{}, Plan{})
		if result.Unvisited < 990 || !strings.Contains(fmt.Sprint(result.Err()), want) {
			t.Errorf("got %+v, want %q", result, want)
		}
	}
}

func TestABrokenAnswerIsFetchedAgain(t *testing.T) {
	var once sync.Once
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/a" {
			once.Do(func() { w.Header().Set("Content-Length", "999") })
		}
		fmt.Fprint(w, links("a"))
	})
	if visits, result := walkSite(t, site.URL, Options{}, Plan{}); result.Err() != nil || !visits[1].HTML {
		t.Errorf("got %+v, %v", visits, result.Err())
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	site, _ := open(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if fmt.Fprint(w, links("slow")); r.URL.Path == "/slow" {
			cancel()
			<-r.Context().Done()
		}
	}).URL, Options{})
	if _, err := site.Walk(ctx, Plan{}, func(Visit) error { return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
