package polite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// web answers every host's requests in memory, so that the tests can run on a fake clock.
type web struct {
	robots http.HandlerFunc // answers all but /page and /private

	mu    sync.Mutex
	asked []string // for robots.txt: the origin and the User-Agent
	pages []time.Time
}

func serving(text string) *web {
	return &web{robots: func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }}
}

func (w *web) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	isPage := r.URL.Path == "/page" || r.URL.Path == "/private"
	w.mu.Lock()
	if isPage {
		w.pages = append(w.pages, time.Now())
	} else if r.URL.Path == robotsPath {
		w.asked = append(w.asked, r.URL.Scheme+"://"+r.URL.Host+" "+r.UserAgent())
	}
	w.mu.Unlock()
	if !isPage {
		w.robots(answer, r)
	} else if r.URL.RawQuery != "" {
		http.Redirect(answer, r, r.URL.RawQuery, http.StatusFound)
	}
	return answer.Result(), r.Context().Err()
}

const agent = "Mozilla/5.0 (compatible; FooBot/2.1; +https://example.com/bot)"

func get(ctx context.Context, transport *Transport, url string) error {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	request.Header.Set("User-Agent", agent)
	response, err := (&http.Client{Transport: transport}).Do(request)
	if err == nil {
		response.Body.Close()
	}
	return err
}

func isBlocked(err error) bool {
	_, blocked := errors.AsType[*BlockedError](err)
	return blocked
}

const rules = "User-agent: *\nDisallow: /\n\nUser-agent: FooBot\nDisallow: /private\n"

func TestABlockedRequestIsNotSent(t *testing.T) {
	site := serving(rules)
	transport := &Transport{Base: site}
	blocked, _ := errors.AsType[*BlockedError](get(t.Context(), transport, "https://me:secret@a.test/private"))
	if blocked == nil || blocked.Verdict.Line != 5 || blocked.Verdict.Rule != "Disallow: /private" || blocked.URL != "https://a.test/private" {
		t.Fatalf("got %#v", blocked)
	}
	if err := get(t.Context(), transport, "https://A.test:443/page?/private"); !isBlocked(err) || len(site.pages) != 1 {
		t.Errorf("a redirect to a blocked page gave %v after %d requests", err, len(site.pages))
	}
	if want := []string{"https://a.test " + agent}; !slices.Equal(site.asked, want) {
		t.Errorf("robots.txt was asked for by %q", site.asked)
	}

	other := &Transport{Base: site, Agent: "BarBot"}
	if !isBlocked(get(t.Context(), other, "https://a.test/page")) || get(t.Context(), other, "https://a.test/robots.txt") != nil {
		t.Error("another agent must be kept from all but robots.txt")
	}
}

func TestStatuses(t *testing.T) {
	for status, allowed := range map[int]bool{200: false, 203: false, 304: true, 401: true, 403: true, 404: true, 429: true, 500: false, 503: false} {
		site := &web{robots: func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, rules)
		}}
		err := get(t.Context(), &Transport{Base: site}, "https://a.test/private")
		if isBlocked(err) == allowed || status >= 500 && !strings.Contains(err.Error(), strconv.Itoa(status)) {
			t.Errorf("%d: got %v", status, err)
		}
	}
}

func TestFiveRedirectsAreFollowedAcrossHosts(t *testing.T) {
	for hops, allowed := range map[int]bool{5: false, 6: true} {
		site := &web{robots: func(w http.ResponseWriter, r *http.Request) {
			if hop, _ := strconv.Atoi(r.URL.Path[1:]); hop < hops {
				http.Redirect(w, r, fmt.Sprint("https://b.test/", hop+1), http.StatusMovedPermanently)
			} else if r.UserAgent() == agent {
				fmt.Fprint(w, rules)
			}
		}}
		if err := get(t.Context(), &Transport{Base: site}, "https://a.test/private"); isBlocked(err) == allowed {
			t.Errorf("%d redirects: got %v", hops, err)
		}
	}
}

func TestTheStartOfAHugeFileCounts(t *testing.T) {
	site := serving(rules + strings.Repeat("# filler\n", 1<<17) + "Disallow: /page\n")
	transport := &Transport{Base: site}
	if !isBlocked(get(t.Context(), transport, "https://a.test/private")) || get(t.Context(), transport, "https://a.test/page") != nil {
		t.Error("want the first 500 KiB obeyed, and no more")
	}
}

func TestOneFetchServesAllWhoWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &web{robots: func(http.ResponseWriter, *http.Request) { time.Sleep(10 * time.Second) }}
		transport := &Transport{Base: site}
		hurried, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := get(hurried, transport, "https://a.test/page"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the request that gave up got %v", err)
		}
		var requests sync.WaitGroup
		for i := range 100 {
			requests.Go(func() {
				_ = get(t.Context(), transport, [...]string{"https://a.test", "http://a.test", "https://a.test:8443"}[i%3]+"/page")
			})
		}
		requests.Wait()
		if len(site.asked) != 3 || len(site.pages) != 100 {
			t.Errorf("got %d pages, and fetches %q", len(site.pages), site.asked)
		}
	})
}

func TestExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var status int
		site := &web{robots: func(w http.ResponseWriter, r *http.Request) {
			if status == 0 {
				<-r.Context().Done()
				return
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, rules)
		}}
		transport := &Transport{Base: site}
		for _, step := range []struct {
			name    string
			wait    time.Duration
			status  int
			fetches int
			allowed bool
		}{
			{"no answer", 0, 0, 1, false},
			{"the failure is kept a little", 30 * time.Second, 200, 1, false},
			{"back up", time.Minute, 200, 2, true},
			{"kept for a day", 23 * time.Hour, 503, 2, true},
			{"the old copy stands in", 2 * time.Hour, 503, 3, true},
			{"but not for ever", 30 * 24 * time.Hour, 503, 4, false},
		} {
			time.Sleep(step.wait)
			status = step.status
			if err := get(t.Context(), transport, "https://a.test/page"); isBlocked(err) == step.allowed || len(site.asked) != step.fetches {
				t.Errorf("%s: got %v after %d fetches", step.name, err, len(site.asked))
			}
		}
	})
}

func TestTheCacheIsBounded(t *testing.T) {
	site := serving("")
	transport := &Transport{Base: site, MaxOrigins: 2}
	for _, host := range "abacab" { // c pushes out b
		_ = get(t.Context(), transport, "https://"+string(host)+".test/page")
	}
	if len(site.asked) != 4 {
		t.Errorf("got fetches %q", site.asked)
	}

	transport = &Transport{Base: serving(strings.Repeat("#", 500<<10))}
	for i := range 100 {
		_ = get(t.Context(), transport, fmt.Sprintf("https://%d.test/page", i))
	}
	if got, want := transport.cache.sites.Len(), maxCachedBytes/(500<<10); got != want {
		t.Errorf("%d large files are kept, want %d", got, want)
	}
}

func TestCrawlDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := serving("User-agent: *\nCrawl-delay: 2.5\nDisallow: /private\n")
		transport := &Transport{Base: site}
		start := time.Now()
		var requests sync.WaitGroup
		for _, url := range []string{"a.test/page", "a.test/private", "a.test/page", "b.test/page", "a.test/page"} {
			requests.Go(func() { _ = get(t.Context(), transport, "https://"+url) })
		}
		synctest.Wait()
		hurried, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_ = get(hurried, transport, "https://a.test/page")
		requests.Wait()

		var got []time.Duration
		for _, at := range site.pages {
			got = append(got, at.Sub(start))
		}
		if want := []time.Duration{0, 0, 2500 * time.Millisecond, 5 * time.Second}; !slices.Equal(got, want) {
			t.Errorf("pages were fetched at %v, want %v", got, want)
		}
	})
}
