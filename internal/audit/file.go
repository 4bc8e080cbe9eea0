package audit

import (
	"context"
	"errors"
	"fmt"

	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/sitemap"
)

// Robots checks the robots.txt at a URL, or that of the site whose root the URL is, and fetches nothing else.
func Robots(ctx context.Context, client *fetch.Client, url string, options Options) ([]lint.Finding, error) {
	a, host, url, err := openFile(client, url, options)
	if err != nil {
		return nil, err
	}
	if origin, target := urls.Split(url); target == "/" {
		url = origin + "/robots.txt"
	}
	findings, err := a.fetchRobots(ctx, host, url)
	if failure, ok := errors.AsType[*unreadable](err); ok {
		return []lint.Finding{a.robotsFailure(failure)}, nil
	}
	return findings, err
}

// Sitemap checks the sitemap at a URL, or those of the site whose root the URL is, and fetches no page.
func Sitemap(ctx context.Context, client *fetch.Client, url string, options Options) ([]lint.Finding, error) {
	a, host, url, err := openFile(client, url, options)
	if err != nil {
		return nil, err
	}
	// robots.txt may block the sitemap, or widen its scope. Its own faults are not what was asked about.
	if _, err := a.fetchRobots(ctx, host, a.Base.Origin()+"/robots.txt"); ctx.Err() != nil {
		return nil, err
	}
	var targets []lint.SitemapTarget
	if _, target := urls.Split(url); target != "/" {
		targets = []lint.SitemapTarget{{Location: url, Robots: a.vouchedBy(ctx, url)}}
	} else if targets = a.findSitemaps(ctx); len(targets) == 0 && len(a.findings) == 0 {
		return nil, fmt.Errorf("%s: found no sitemap in robots.txt or at the usual paths; give the sitemap's own URL", url)
	}
	err = a.readSitemaps(ctx, targets, nil)
	return a.findings, err
}

// vouchedBy returns the URL of robots.txt if that names a sitemap, itself or through an index; or else "".
func (a *auditor) vouchedBy(ctx context.Context, url string) string {
	named := a.namedSitemaps()
	for _, target := range named {
		if urls.Key(target.Location) == urls.Key(url) {
			return target.Robots
		}
	}
	for _, target := range named {
		if a.indexLists(ctx, target.Location, url) {
			return target.Robots
		}
	}
	return ""
}

func (a *auditor) indexLists(ctx context.Context, index, child string) bool {
	document, _, err := a.host.open(ctx, index)
	if err != nil {
		return false
	}
	defer document.Body.Close()
	r := sitemap.NewReader(document.Body, sitemap.ReaderOptions{})
	for entry, err := range r.Entries() {
		if err != nil || r.Kind() != sitemap.Index {
			break
		}
		if listed, err := urls.Normalize(entry.URL); err == nil && urls.Key(listed) == urls.Key(child) {
			return true
		}
	}
	return false
}

// openFile starts the audit of one file. It returns the file's URL under the base, if another server stands in for that.
func openFile(client *fetch.Client, typed string, options Options) (a *auditor, host *server, url string, err error) {
	if url, err = fetch.Clean(typed); err != nil {
		return nil, nil, "", fmt.Errorf("%s is not a valid URL: %w", urls.Redact(typed), err)
	}
	origin, _ := urls.Split(url)
	if options.Base.IsZero() {
		options.Base, err = urls.ParseBase(origin)
	} else {
		client, err = client.StandIn(options.Base.Origin(), origin)
	}
	if err != nil {
		return nil, nil, "", err
	}
	host = &server{client: client, base: options.Base}
	return newAuditor(host, options), host, client.Reported(url), nil
}
