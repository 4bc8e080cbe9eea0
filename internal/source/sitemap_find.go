package source

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

// UsualSitemaps holds the names under which sites keep a sitemap, the commonest first.
var UsualSitemaps = []string{
	"sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml", "sitemap.xml.gz", "sitemap.txt",
}

// IsSitemapURL reports whether a URL's name shows it to be a sitemap or a feed rather than a page.
func IsSitemapURL(url string) bool {
	_, target := urls.Split(strings.ToLower(url))
	file, _, _ := strings.Cut(target, "?")
	return slices.Contains([]string{".xml", ".gz", ".txt", ".rss", ".atom"}, path.Ext(file)) && file != "/robots.txt"
}

// FindSitemaps returns the sitemaps that a URL stands for: itself if it is one, or else those that
// the site's robots.txt names, or else the first that is at a usual path.
func FindSitemaps(ctx context.Context, client *fetch.Client, typed string, warn func(string)) ([]string, error) {
	url, err := fetch.Clean(typed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", urls.Redact(typed), err)
	}
	origin, target := urls.Split(url)
	if target == "/robots.txt" {
		target = "/"
	}
	if IsSitemapURL(url) || target != "/" && holdsSitemap(ctx, client, url) {
		return []string{url}, nil
	}
	named, robotsErr := sitemapsInRobots(ctx, client, origin+"/robots.txt")
	if len(named) > 0 {
		return named, nil
	}
	if robotsErr != nil && !fetch.Is(robotsErr, fetch.BadStatus) && !fetch.Is(robotsErr, fetch.BadRedirect) {
		return nil, robotsErr // the site itself is out of reach
	}
	if robotsErr != nil {
		warn(robotsErr.Error())
	}
	folder, _, _ := strings.Cut(target, "?")
	for _, folder := range slices.Compact([]string{strings.TrimSuffix(folder, "/") + "/", "/"}) {
		for _, name := range UsualSitemaps {
			if holdsSitemap(ctx, client, origin+folder+name) {
				return []string{origin + folder + name}, nil
			}
		}
	}
	return nil, fmt.Errorf("%s: found no sitemap in robots.txt, or at %s; give the sitemap's own URL", url, strings.Join(UsualSitemaps, ", "))
}

// sitemapsInRobots takes a missing robots.txt for an empty one.
func sitemapsInRobots(ctx context.Context, client *fetch.Client, url string) ([]string, error) {
	response, err := client.Get(ctx, url, fetch.Limits{Redirects: fetch.RobotsRedirects, Bytes: 2 * lint.MaxRobots})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.Status == http.StatusNotFound || response.Status == http.StatusGone {
		return nil, nil
	}
	if err := response.Err(); err != nil {
		return nil, err
	}
	data, err := lint.ReadRobots(response.Body)
	var named []string
	for _, value := range robots.Parse(data).Sitemaps() {
		if url, err := urls.Resolve(response.URL, value); err == nil {
			named = append(named, url)
		}
	}
	return named, err
}

// holdsSitemap looks at the content, since many sites answer every path with a page.
func holdsSitemap(ctx context.Context, client *fetch.Client, url string) bool {
	document, err := fetchSitemap(ctx, client, url)
	if err != nil {
		return false
	}
	defer document.Body.Close()
	return IsSitemap(document.Body)
}

// IsSitemap reports whether content starts as a sitemap or a feed does.
func IsSitemap(content io.Reader) bool {
	r := sitemap.NewReader(content, sitemap.ReaderOptions{})
	for range r.Entries() {
		break
	}
	return r.Kind() != ""
}
