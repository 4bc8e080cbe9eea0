package crawl

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
)

func number(text string) int {
	n, _ := strconv.Atoi(text[strings.LastIndexAny(text, "/=")+1:])
	return n
}

// word spells a number in letters, as a page's own words.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(n))
}

func month(r *http.Request, layout string) string {
	at, _ := time.Parse(layout, r.RequestURI)
	return at.Format("January 2006") + links(at.AddDate(0, -1, 0).Format(layout), at.AddDate(0, 1, 0).Format(layout))
}

// crawlFrom crawls a site whose home page links to entry.
func crawlFrom(t *testing.T, entry string, page func(*http.Request) string) Result {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.RequestURI {
		case "/":
			fmt.Fprint(w, links(entry))
		case "/robots.txt":
		default:
			fmt.Fprint(w, page(r))
		}
	})
	_, result := walkSite(t, site.URL, Options{MaxPages: 10_000}, Plan{})
	return result
}

func TestMazesEnd(t *testing.T) {
	for name, maze := range map[string]struct {
		entry string
		most  int
		page  func(*http.Request) string
	}{
		"calendar in the path":  {"/events/2027/01/", 100, func(r *http.Request) string { return month(r, "/events/2006/01/") }},
		"calendar in the query": {"/e?y=2027&month=1", 100, func(r *http.Request) string { return month(r, "/e?y=2006&month=1") }},
		"calendar by offset": {"/calendar?m=0", 100, func(r *http.Request) string {
			n := number(r.RequestURI)
			return fmt.Sprint("Month ", n, links(fmt.Sprint("?m=", n-1), fmt.Sprint("?m=", n+1)))
		}},
		"months and their days": {"/m/2027-01", 600, func(r *http.Request) string {
			if day, isDay := strings.CutPrefix(r.RequestURI, "/d/"); isDay {
				return "No events on " + day + links("/m/"+day[:7])
			}
			var page strings.Builder
			page.WriteString(month(r, "/m/2006-01"))
			for day := 10; day <= 28; day++ {
				page.WriteString(links(fmt.Sprint("/d/", r.RequestURI[3:], "-", day)))
			}
			return page.String()
		}},
		"filters": {"/shop?all", 1500, func(r *http.Request) string {
			var page strings.Builder
			page.WriteString("Shoes for " + r.URL.RawQuery)
			for _, filter := range []string{"color=red", "color=blue", "size=s", "size=m", "sort=price", "view=grid"} {
				page.WriteString(links(r.RequestURI + "&" + filter))
			}
			return page.String()
		}},
		"filters in the path": {"/shop/", 1500, func(r *http.Request) string {
			var page strings.Builder
			page.WriteString("Shoes for " + r.URL.Path)
			for filter := range strings.FieldsSeq("red blue small large cheap new wide tall") {
				if !strings.Contains(r.URL.Path, filter) {
					page.WriteString(links(filter + "/"))
				}
			}
			return page.String()
		}},
		"session ids": {"/a?visit=1", 500, func(*http.Request) string {
			return links("/a?visit="+rand.Text(), "/b?visit="+rand.Text(), "/c?visit="+rand.Text())
		}},
		"relative links":    {"/docs/", 500, func(r *http.Request) string { return r.URL.Path + links("a/", "b/", "docs/") }},
		"one relative link": {"/docs/", 10, func(*http.Request) string { return "Help" + links("docs/") }},
		"empty result pages": {"/list?page=1", 2100, func(r *http.Request) string {
			return fmt.Sprint("Page ", number(r.RequestURI), links(fmt.Sprint("?page=", number(r.RequestURI)+1)))
		}},
		"counter": {"/n/1", 2100, func(r *http.Request) string { return links(strconv.Itoa(number(r.RequestURI) + 1)) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if result := crawlFrom(t, maze.entry, maze.page); result.Err() != nil || result.Pruned == 0 || result.Visited > maze.most {
				t.Errorf("got %+v, want it pruned within %d URLs", result, maze.most)
			}
		})
	}
}

func TestLargeSitesAreNoMazes(t *testing.T) {
	day := func(n int) string { return time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC).Format("/comic/2006-01-02") }
	for name, site := range map[string]struct {
		entry string
		pages int
		page  func(*http.Request) string
	}{
		"a novel's chapters": {"/read/1", 2200, func(r *http.Request) string {
			n := number(r.RequestURI)
			return word(n) + links(strconv.Itoa(min(n+1, 2200)))
		}},
		"a daily comic": {day(0), 200, func(r *http.Request) string {
			at, _ := time.Parse("/comic/2006-01-02", r.RequestURI)
			return at.Format(`<img src="/2006-01-02.png">`) + links(day(min(at.YearDay(), 199)))
		}},
		"a shop on one path": {"/index.php?route=product&id=1", 700, func(r *http.Request) string {
			n := number(r.RequestURI)
			return word(n) + links(fmt.Sprint("?route=product&id=", min(n+1, 700)))
		}},
		"look-alikes in a paged list": {"/list?page=0", 1100, func(r *http.Request) string {
			n := number(r.RequestURI)
			var page strings.Builder
			fmt.Fprint(&page, "Page ", n)
			for i := 0; i < 10 && r.URL.Path == "/list"; i++ {
				page.WriteString(links(fmt.Sprint("/item?shop=1&id=", 10*n+i), fmt.Sprint("?page=", min(n+1, 99))))
			}
			return page.String()
		}},
		"a tree of look-alikes": {"/p/0", 3000, func(r *http.Request) string {
			n := number(r.RequestURI)
			return links(strconv.Itoa(min(2*n+1, 2999)), strconv.Itoa(min(2*n+2, 2999)))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if result := crawlFrom(t, site.entry, site.page); result.Pruned > 0 || result.Visited != 1+site.pages {
				t.Errorf("got %+v, want the home page and %d more", result, site.pages)
			}
		})
	}
}
