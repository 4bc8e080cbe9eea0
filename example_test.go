package signpost_test

import (
	"context"
	"fmt"
	"log"
	"net/http"

	"github.com/signpost/signpost"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

func Example() {
	files, err := signpost.New(signpost.Config{
		BaseURL: "https://example.com",
		Robots:  robots.Config{Rules: []robots.Rule{{Disallow: []string{"/admin/"}}}},
		Entries: func(context.Context) signpost.Entries {
			return signpost.List(sitemap.Entry{URL: "/"}, sitemap.Entry{URL: "/about", Priority: new(0.8)})
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	site := files.Wrap(http.NewServeMux()) // pass this to http.ListenAndServe

	fmt.Print(get(site, "/robots.txt").Body)
	// Output:
	// User-agent: *
	// Disallow: /admin/
	//
	// Sitemap: https://example.com/sitemap.xml
}

func Example_ids() {
	products, err := signpost.New(signpost.Config{
		BaseURL: "https://example.com",
		Prefix:  "/products",
		IDs:     func(context.Context) ([]string, error) { return []string{"0", "1"}, nil },
		EntriesFor: func(_ context.Context, id string) signpost.Entries {
			return signpost.List(sitemap.Entry{URL: "/products/item-" + id})
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/products/sitemap.xml", products)
	mux.Handle("/products/sitemap/", products)

	fmt.Println(get(mux, "/products/sitemap/1.xml").Code, get(mux, "/products/sitemap/2.xml").Code)
	fmt.Println(products.Sitemaps(context.Background()))
	// Output:
	// 200 404
	// [https://example.com/products/sitemap/0.xml https://example.com/products/sitemap/1.xml https://example.com/products/sitemap.xml] <nil>
}

func Example_staging() {
	files, err := signpost.New(signpost.Config{
		BaseURL: "https://example.com",
		RobotsFor: func(_ context.Context, host string) (robots.Config, error) {
			if host != "example.com" {
				return signpost.Closed(), nil
			}
			return robots.Config{}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	fmt.Print(get(files, "https://preview.example.com/robots.txt").Body)
	// Output:
	// User-agent: *
	// Disallow: /
}
