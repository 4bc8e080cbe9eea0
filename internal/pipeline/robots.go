package pipeline

import (
	"bytes"
	"slices"

	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/robots"
)

// Closed is the robots.txt of a site that no crawler should visit, such as a preview.
func Closed() robots.Config {
	return robots.Config{Rules: []robots.Rule{{Disallow: []string{"/"}}}}
}

// WithSitemap returns a robots.txt that names the sitemap: text itself if it does, or else text with
// one more line. No byte of text changes.
func WithSitemap(text []byte, sitemapURL string) []byte {
	isOurs := func(named string) bool {
		loc, err := urls.Loc(named)
		return err == nil && urls.Key(loc) == urls.Key(sitemapURL)
	}
	if slices.ContainsFunc(robots.Parse(text).Sitemaps(), isOurs) {
		return text
	}
	lineEnd := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	line := "Sitemap: " + sitemapURL + lineEnd
	if len(text) > 0 && !bytes.ContainsAny(text[len(text)-1:], "\r\n") {
		line = lineEnd + line
	}
	return append(slices.Clip(text), line...)
}

// Render writes rules, with a line for the sitemap unless its URL is empty.
func Render(rules robots.Config, sitemapURL string) (text []byte, warnings []string, err error) {
	if sitemapURL != "" && !slices.Contains(rules.Sitemap, sitemapURL) {
		rules.Sitemap = append([]string{sitemapURL}, rules.Sitemap...)
	}
	return rules.Render()
}
