package polite_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/signpost/signpost/polite"
)

func newSite() *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-agent: FooBot\nDisallow: /admin/\n\nSitemap: https://example.com/sitemap.xml\n")
	})
	mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) {})
	return httptest.NewServer(mux)
}

func Example() {
	site := newSite()
	defer site.Close()

	client := &http.Client{Transport: &polite.Transport{}}

	for _, path := range []string{"/about", "/admin/users"} {
		request, _ := http.NewRequest(http.MethodGet, site.URL+path, nil)
		request.Header.Set("User-Agent", "FooBot/1.0 (+https://example.com/bot)")
		response, err := client.Do(request)
		if blocked, ok := errors.AsType[*polite.BlockedError](err); ok {
			fmt.Println(path, "is blocked by line", blocked.Verdict.Line, "-", blocked.Verdict.Rule)
			continue
		}
		if err != nil {
			panic(err)
		}
		fmt.Println(path, "answers", response.Status)
		response.Body.Close()
	}
	// Output:
	// /about answers 200 OK
	// /admin/users is blocked by line 2 - Disallow: /admin/
}

func ExampleTransport_Robots() {
	site := newSite()
	defer site.Close()

	transport := &polite.Transport{}
	file, err := transport.Robots(context.Background(), site.URL, "FooBot/1.0")
	if err != nil {
		panic(err)
	}
	fmt.Println(file.Sitemaps())
	// Output: [https://example.com/sitemap.xml]
}
