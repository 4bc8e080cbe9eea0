package signpost

import (
	"context"
	"net/url"
	"reflect"
	"strings"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/served"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/robots"
)

// robotsFile is one host's robots.txt.
type robotsFile struct {
	served *served.File
	parsed *robots.File
}

// rulesFor returns the cache for a request's Host header.
func (h *Handler) rulesFor(header string) *cache[*robotsFile] {
	if h.config.RobotsFor == nil {
		return h.rules
	}
	host, _ := urls.Host(strings.TrimSuffix((&url.URL{Host: header}).Hostname(), ".")) // "" if it is no name
	if host == urls.Hostname(h.base.String()) {
		return h.rules
	}
	if known, ok := h.hosts.Get(host); ok {
		return known
	}
	added := h.newRulesCache(host)
	if known, raced, _ := h.hosts.PeekOrAdd(host, added); raced {
		return known
	}
	return added
}

func (h *Handler) newRulesCache(host string) *cache[*robotsFile] {
	generate := func(ctx context.Context) (*robotsFile, error) { return h.makeRobots(ctx, host) }
	return &cache[*robotsFile]{freshness: &h.fresh, what: "robots.txt for " + host, generate: generate}
}

func (h *Handler) makeRobots(ctx context.Context, host string) (_ *robotsFile, err error) {
	config := h.config.Robots
	if h.config.RobotsFor != nil {
		if config, err = h.config.RobotsFor(ctx, host); err != nil {
			return nil, err
		}
	}
	sitemapURL := ""
	if h.hasSitemaps() && !reflect.DeepEqual(config, Closed()) {
		sitemapURL = h.urlOf(sitemapName)
	}
	text, warnings, err := pipeline.Render(config, sitemapURL)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		h.fresh.logger.WarnContext(ctx, "signpost: "+warning, "host", host)
	}
	return &robotsFile{served.New(robotsName, text), robots.Parse(text)}, nil
}
