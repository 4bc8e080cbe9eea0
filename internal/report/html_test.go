package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"

	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/testenv/browser"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
)

// openReport fails the test if the page asks for any other file.
func openReport(t *testing.T, page Page) browser.Tab {
	var html bytes.Buffer
	if err := HTML(&html, page); err != nil {
		t.Fatal(err)
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > 1 {
			t.Errorf("the page asked for %s", r.URL)
		}
		_, _ = w.Write(html.Bytes())
	}))
	t.Cleanup(server.Close)
	return browser.Open(t, server.URL)
}

func savedCSV(t *testing.T, b browser.Tab) [][]string {
	b.Value(`URL.createObjectURL = (blob) => (blob.text().then((text) => (window.saved = text)), "javascript:")`)
	b.Activate("#save")
	b.WaitFor(`"saved" in window`)
	rows, err := csv.NewReader(strings.NewReader(b.Value("saved"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func auditedShop(t *testing.T) *audit.Result {
	const base = "https://tea.example"
	site := fstest.MapFS{"robots.txt": {Data: []byte("User-agent: *\nDisallow: /cart/\nDisallow: /shop/sale\nDisalow: /account/\n\nUser-agent: GPTBot\nDisallow: /blog/\n")}}
	var listed, links strings.Builder
	add := func(count int, pattern, content string, isListed, isLinked bool) {
		for i := range count {
			path := fmt.Sprintf(pattern, i+1)
			if content != "" {
				site[path] = &fstest.MapFile{Data: []byte(content)}
			}
			if isListed {
				fmt.Fprintln(&listed, base+"/"+urls.Encode(path))
			}
			if isLinked {
				fmt.Fprintf(&links, `<a href="/%s"></a>`, path)
			}
		}
	}
	add(180, "shop/tea-%d.html", "Tea", true, true)
	add(24, "shop/sale-%d.html", "Sale", true, true)
	add(7, "shop/gone-%d.html", "", true, false)
	add(60, "blog/post-%d.html", "Post", true, true)
	add(12, "blog/tag-%d.html", `<meta name="robots" content="noindex">`, true, true)
	add(18, "zh/绿茶-%d.html", "绿茶", false, true)
	add(9, "cart/%d.html", "Cart", false, true)
	site["sitemap.txt"] = &fstest.MapFile{Data: []byte(base + "/\n" + listed.String())}
	site["index.html"] = &fstest.MapFile{Data: []byte(links.String())}

	server := httptest.NewServer(http.FileServerFS(site))
	defer server.Close()
	client, _ := fetch.New(fetch.Options{Named: []string{server.URL}})
	defer client.Close()
	parsed, _ := urls.ParseBase(base)
	result, err := audit.Site(t.Context(), client, server.URL, audit.Options{Base: parsed})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTheReportOfASite(t *testing.T) {
	result := auditedShop(t)
	b := openReport(t, Page{Title: result.Summary.Base, Findings: result.Findings(), Sites: []audit.Summary{result.Summary}})
	b.Sees("#summary", "Some things need fixing")
	b.Sees(".totals", "284\nin the sitemap")
	b.Sees(".totals", "33\nblocked")
	b.Sees(".access", "24 blocked")
	b.Do(chromedp.EmulateViewport(1280, 940))
	b.Picture("report")

	b.ReplaceText("#search", "绿茶-1")
	b.Sees("#shown", "10 of 62")
	b.Sees("#findings", "https://tea.example/zh/绿茶-18.html")
	b.Picture("report-findings")
	if rows := savedCSV(t, b); len(rows) != 11 || rows[1][1] != string(audit.MissingFromSitemap) {
		t.Errorf("%q", rows)
	}

	b.Do(chromedp.EmulateViewport(360, 1400))
	b.Value("scrollTo(0, 0)")
	b.Picture("report-phone")
	b.WaitFor("document.documentElement.scrollWidth <= 360")
}

func TestAFindingStaysTextInThePageAndInASpreadsheet(t *testing.T) {
	const markup = `</script><img src="/x" onerror="document.title=1">`
	finding := lint.Finding{Code: audit.Orphan, Severity: lint.Error, URL: "javascript:alert(1)", Message: "=1+1" + markup, Help: markup, Excerpt: markup}
	b := openReport(t, Page{Title: markup, Findings: slices.Values([]lint.Finding{finding})})
	b.Sees("#findings li", "=1+1"+markup)
	if got := b.Value(`document.querySelectorAll("img, li a[href^=javascript]").length`); got != "0" {
		t.Errorf("%s elements came from the finding", got)
	}
	if rows := savedCSV(t, b); rows[1][7] != "'=1+1"+markup {
		t.Errorf("%q", rows)
	}
}

func TestOnlyAFewOfManyFindingsAreDrawn(t *testing.T) {
	b := openReport(t, Page{Findings: func(yield func(lint.Finding) bool) {
		for i := range 100_000 {
			if !yield(orphan(fmt.Sprint("https://a.test/", i, "/"))) {
				return
			}
		}
	}})
	b.Sees("#shown", "100,000")
	b.WaitFor(`document.querySelectorAll("#findings li").length === 10`)
	t.Log("loaded after", b.Value(`Math.round(performance.getEntriesByType("navigation")[0].duration)`), "ms")
	b.ReplaceText("#search", "/99999/")
	b.Sees("#shown", "1 of 100,000")
}
