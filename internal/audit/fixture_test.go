package audit_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/testenv"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
)

const origin = "https://site.test"

// files is a site's content by path.
type files map[string]string

// cleanSite has a start page and /a/, which are listed and linked.
func cleanSite() files {
	return files{"robots.txt": robotsWith(""), "sitemap.xml": listing("/", "/a/"), "index.html": linking("/a/"), "a/index.html": linking("/")}
}

func (f files) with(changes files) files {
	maps.Copy(f, changes)
	maps.DeleteFunc(f, func(_, content string) bool { return content == absent })
	return f
}

const absent = "\x00"

func robotsWith(rules string) string {
	return "User-agent: *\nDisallow: /private/\n" + rules + "\nSitemap: " + origin + "/sitemap.xml\n"
}

func listing(paths ...string) string { return sitemapOf("urlset", "url", paths) }
func indexOf(paths ...string) string { return sitemapOf("sitemapindex", "sitemap", paths) }

func sitemapOf(root, entry string, paths []string) string {
	var text strings.Builder
	text.WriteString("<" + root + ` xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + "\n")
	for _, loc := range paths {
		if strings.HasPrefix(loc, "/") {
			loc = origin + loc
		}
		text.WriteString("<" + entry + "><loc>" + loc + "</loc></" + entry + ">\n")
	}
	return text.String() + "</" + root + ">\n"
}

func linking(hrefs ...string) string { return pageWith("", hrefs...) }

func pageWith(head string, hrefs ...string) string {
	var text strings.Builder
	text.WriteString("<!doctype html><html><head><meta charset=utf-8>" + head + "</head><body>")
	for _, href := range hrefs {
		text.WriteString(`<a href="` + href + `">link</a>`)
	}
	return text.String()
}

const noIndex = `<meta name="robots" content="noindex">`

func canonical(href string) string { return `<link rel="canonical" href="` + href + `">` }
func refresh(href string) string   { return `<meta http-equiv="refresh" content="0; url=` + href + `">` }

func withBase(t *testing.T, options audit.Options, base string) audit.Options {
	t.Helper()
	var err error
	if options.Base, err = urls.ParseBase(base); err != nil {
		t.Fatal(err)
	}
	return options
}

func (f files) auditFolder(t *testing.T, options audit.Options) *audit.Result {
	t.Helper()
	if options.Base.IsZero() {
		options = withBase(t, options, origin)
	}
	result, err := audit.Folder(t.Context(), testenv.WriteFiles(t, t.TempDir(), f), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// routes answer for some paths in place of the files.
type routes map[string]http.HandlerFunc

type liveSite struct {
	url    string
	client *fetch.Client

	mu    sync.Mutex
	asked []string
}

func (f files) serve(t *testing.T, special routes) *liveSite {
	t.Helper()
	site := new(liveSite)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.mu.Lock()
		site.asked = append(site.asked, r.URL.Path)
		site.mu.Unlock()
		name := r.URL.Path[1:]
		if strings.HasSuffix(r.URL.Path, "/") {
			name += "index.html"
		}
		if handler := special[r.URL.Path]; handler != nil {
			handler(w, r)
		} else if content, ok := f[name]; ok {
			answer(http.StatusOK, mime.TypeByExtension(path.Ext(name)), content)(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	site.url, site.client = server.URL, newClient(t, server.URL)
	return site
}

// newClient can reach the named server alone: it has no proxy, and its resolver knows no host.
func newClient(t *testing.T, named string) *fetch.Client {
	t.Helper()
	noDNS := func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no name server") }
	client, err := fetch.New(fetch.Options{
		Named: []string{named}, Backoff: time.Millisecond, Resolver: &net.Resolver{PreferGo: true, Dial: noDNS},
		Proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func (s *liveSite) audit(t *testing.T, options audit.Options) *audit.Result {
	t.Helper()
	if options.Concurrency = 4; options.Base.IsZero() {
		options = withBase(t, options, origin)
	}
	result, err := audit.Site(t.Context(), s.client, s.url, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// answer takes headers as pairs of name and value.
func answer(status int, contentType, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		if contentType != "" {
			w.Header().Set("Content-Type", contentType)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func movedTo(location string) http.HandlerFunc {
	return answer(http.StatusMovedPermanently, "", "", "Location", location)
}

// expect compares findings with lines such as "warning site/orphan /a/ [google] | words in the message".
// The engines are left out when they are the default ones, and the words are optional.
func expect(t *testing.T, findings []lint.Finding, want ...string) {
	t.Helper()
	var got, heads []string
	for _, f := range findings {
		line := strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Severity, f.Code, strings.TrimPrefix(f.URL, origin)))
		if f.Engines != engine.Default {
			line += fmt.Sprintf(" %v", slices.Collect(f.Engines.Each()))
		}
		got = append(got, line)
	}
	for _, line := range want {
		head, _, _ := strings.Cut(line, " | ")
		heads = append(heads, head)
	}
	if diff := cmp.Diff(heads, got); diff != "" {
		t.Fatalf("(-want +got)\n%s\n%+v", diff, findings)
	}
	for i, line := range want {
		for _, words := range strings.Split(line, " | ")[1:] {
			if !strings.Contains(findings[i].Message, words) {
				t.Errorf("%s: the message lacks %q: %s", got[i], words, findings[i].Message)
			}
		}
	}
}

// ofSite returns a result's findings, less those that robots.txt and the sitemaps draw on their own.
func ofSite(result *audit.Result) []lint.Finding {
	return slices.DeleteFunc(all(result), func(f lint.Finding) bool { return !strings.HasPrefix(string(f.Code), "site/") })
}

func all(result *audit.Result) []lint.Finding { return slices.Collect(result.Findings()) }
