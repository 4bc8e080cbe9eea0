package signpost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/served"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

const (
	robotsName  = "robots.txt"
	sitemapName = "sitemap.xml"
	partsFolder = "sitemap/"
	baiduPrefix = "sitemap-baidu-"

	cachedHosts = 1024 // clients choose the Host header, so its cache needs a bound
)

// Handler serves /robots.txt, /sitemap.xml and the files that it lists. It is safe for concurrent use.
//
// Files are made at the first request and then cached. When a function fails or panics, the handler
// serves the last good copy, or else 503.
type Handler struct {
	config   Config
	base     urls.Base
	files    urls.Base // of the sitemaps
	mounts   []string  // what a request's path may start with, the longest first
	fresh    freshness
	sitemaps cache[*sitemapFiles]
	rules    *cache[*robotsFile] // of the base's host
	hosts    *lru.Cache[string, *cache[*robotsFile]]
}

// New returns a handler, or what is wrong with the configuration. It calls none of its functions.
func New(config Config) (*Handler, error) {
	h := &Handler{config: config}
	h.fresh.lifetime, h.fresh.timeout = cmp.Or(config.CacheFor, time.Hour), cmp.Or(config.Timeout, 5*time.Minute)
	h.fresh.logger = cmp.Or(config.Logger, slog.Default())
	if err := cmp.Or(h.locate(), h.check()); err != nil {
		return nil, fmt.Errorf("signpost: %w", err)
	}
	h.sitemaps.freshness, h.sitemaps.what, h.sitemaps.generate = &h.fresh, "the sitemaps", h.makeSitemaps
	h.rules = h.newRulesCache(urls.Hostname(h.base.String()))
	h.hosts, _ = lru.New[string, *cache[*robotsFile]](cachedHosts) // it fails only for a size below 1
	return h, nil
}

func (h *Handler) locate() (err error) {
	if h.base, err = urls.ParseBase(h.config.BaseURL); err != nil {
		return err
	}
	prefix := strings.TrimSuffix(path.Join("/", h.config.Prefix), "/") + "/"
	if h.files, err = urls.ParseBase(h.base.File(prefix)); err != nil {
		return err
	}
	// A proxy or http.StripPrefix may have taken off the base's path, or the prefix too.
	_, whole := urls.Split(h.files.String())
	h.mounts = []string{urls.Decode(whole), prefix, "/"}
	return nil
}

func (h *Handler) check() error {
	switch c := h.config; {
	case (c.IDs == nil) != (c.EntriesFor == nil):
		return errors.New("IDs and EntriesFor go together")
	case c.IDs != nil && c.Entries != nil:
		return errors.New("give Entries, or IDs with EntriesFor, but not both")
	}
	_, _, err := h.config.Robots.Render()
	if err != nil {
		return fmt.Errorf("in Robots, %w", err)
	}
	// A run with no items checks all the other settings.
	_, err = pipeline.Run(context.Background(), h.options(), pipeline.ItemsOf(nil), pipeline.Buffers{})
	if errors.Is(err, sitemap.ErrEmpty) {
		return nil
	}
	return err
}

// ServeHTTP serves one of the handler's files, or 404.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.route(w, r, h.mounts, http.NotFoundHandler())
}

// Wrap returns a handler that serves h's files, and passes every other request to next.
// With a Prefix, h leaves the root's files to next, which may be another Handler.
func (h *Handler) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { h.route(w, r, h.mounts[:2], next) })
}

func (h *Handler) route(w http.ResponseWriter, r *http.Request, mounts []string, otherwise http.Handler) {
	for _, mount := range mounts {
		if name, ok := strings.CutPrefix(r.URL.Path, mount); ok && (name == robotsName || h.isSitemap(name)) {
			h.serve(w, r, name)
			return
		}
	}
	otherwise.ServeHTTP(w, r)
}

func (h *Handler) hasSitemaps() bool { return h.config.Entries != nil || h.config.IDs != nil }

func (h *Handler) isSitemap(name string) bool {
	return h.hasSitemaps() && (name == sitemapName ||
		strings.HasPrefix(name, partsFolder) && strings.HasSuffix(name, ".xml") ||
		strings.HasPrefix(name, baiduPrefix) && h.config.Baidu != nil)
}

func (h *Handler) serve(w http.ResponseWriter, r *http.Request, name string) {
	switch file, err := h.file(r, name); {
	case err != nil:
		w.Header().Set("Retry-After", "60")
		w.Header().Set("Cache-Control", "no-store")
		http.Error(w, "this file is not available right now", http.StatusServiceUnavailable)
	case file == nil:
		http.NotFound(w, r)
	default:
		file.ServeHTTP(w, r)
	}
}

func (h *Handler) file(r *http.Request, name string) (*served.File, error) {
	if name == robotsName {
		rules, err := h.rulesFor(r.Host).get(r.Context())
		if err != nil {
			return nil, err
		}
		return rules.served, nil
	}
	sitemaps, err := h.sitemaps.get(r.Context())
	if err != nil {
		return nil, err
	}
	return sitemaps.byName[name], nil
}

// Invalidate has the next request make its file anew. The old copy stays as the last good one.
func (h *Handler) Invalidate() { h.fresh.epoch.Add(1) }

// Sitemaps returns the URL of each sitemap file, and makes them if need be. Use it to warm the cache,
// or to learn which of Baidu's files to submit, since no index lists those.
func (h *Handler) Sitemaps(ctx context.Context) ([]string, error) {
	if !h.hasSitemaps() {
		return nil, nil
	}
	sitemaps, err := h.sitemaps.get(ctx)
	if err != nil {
		return nil, fmt.Errorf("signpost: %w", err)
	}
	return slices.Clone(sitemaps.urls), nil
}
