package signpost

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/signpost/signpost/internal/generate"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/served"
	"github.com/signpost/signpost/internal/site"
	"github.com/signpost/signpost/internal/urls"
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
	settings site.Settings
	mounts   []string // what a request's path may start with, the longest first
	logger   *slog.Logger

	sitemapsFresh, rulesFresh freshness
	sitemaps                  cache[*sitemapFiles]
	rules                     *cache[*robotsFile] // of the base's host
	hosts                     *lru.Cache[string, *cache[*robotsFile]]

	root         atomic.Pointer[Handler] // that has included this one
	serverProber prober
	mu           sync.Mutex
	parts        []*Handler
}

// New returns a handler, or what is wrong with the configuration. It calls none of its functions.
func New(config Config) (*Handler, error) {
	settings, err := config.settings()
	if err != nil {
		return nil, message.At("signpost", err)
	}
	h := &Handler{config: config, settings: settings, logger: cmp.Or(config.Logger, slog.Default())}
	if err := h.check(); err != nil {
		return nil, message.At("signpost", err)
	}
	// A proxy or http.StripPrefix may have taken off the base's path, or the prefix too.
	_, whole := urls.Split(settings.FilesBase().String())
	h.mounts = []string{urls.Decode(whole), config.prefix(), "/"}

	for _, fresh := range []*freshness{&h.sitemapsFresh, &h.rulesFresh} {
		fresh.lifetime = cmp.Or(config.CacheFor, time.Hour)
		fresh.timeout = cmp.Or(config.Timeout, 5*time.Minute)
		fresh.logger = h.logger
	}
	h.sitemaps = cache[*sitemapFiles]{freshness: &h.sitemapsFresh, what: "the sitemaps", generate: h.makeSitemaps}
	h.rules = h.newRulesCache(h.host())
	h.hosts, _ = lru.New[string, *cache[*robotsFile]](cachedHosts) // it fails only for a size below 1
	h.enterInDirectory()
	return h, nil
}

func (h *Handler) host() string { return urls.Hostname(h.settings.BaseURL.String()) }

func (h *Handler) check() error {
	switch c := h.config; {
	case (c.IDs == nil) != (c.EntriesFor == nil):
		return message.New("handler.ids-need-entries").Err()
	case c.IDs != nil && c.Entries != nil:
		return message.New("handler.entries-and-ids").Err()
	}
	_, _, err := h.config.Robots.Render()
	if err != nil {
		return message.New("handler.bad-robots").Cause("cause", err).Err()
	}
	// A run with no items checks all the other settings.
	nothing := generate.Source{Chunks: pipeline.ChunksOf(pipeline.ItemsOf(nil)), MayBeEmpty: true}
	_, err = generate.Run(context.Background(), generate.Options{Settings: h.settings, Sources: []generate.Source{nothing}, Sink: pipeline.Discard})
	return err
}

// ServeHTTP serves one of the handler's files, or 404.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.route(w, r, h.mounts, http.NotFoundHandler())
}

// Wrap returns a handler that serves h's files, and passes every other request to next.
// With a Prefix, h leaves the root's files to next, which may be another Handler.
func (h *Handler) Wrap(next http.Handler) http.Handler {
	var others prober
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Context().Value(probeKey{}) == nil {
			others.probe(h, next, r)
		}
		h.route(w, r, h.mounts[:2], next)
	})
}

func (h *Handler) route(w http.ResponseWriter, r *http.Request, mounts []string, otherwise http.Handler) {
	sender, isProbe := r.Context().Value(probeKey{}).(*Handler)
	if isProbe {
		h.answerProbe(sender)
	}
	switch name := h.nameIn(r.URL.Path, mounts); {
	case name == "":
		otherwise.ServeHTTP(w, r)
	case !isProbe:
		h.probeServer(r)
		h.serve(w, r, name)
	}
}

// nameIn returns the name of the handler's file at a path, or "".
func (h *Handler) nameIn(path string, mounts []string) string {
	for _, mount := range mounts {
		if name, ok := strings.CutPrefix(path, mount); ok && (name == robotsName || h.isSitemap(name)) {
			return name
		}
	}
	return ""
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
		http.Error(w, message.New("handler.unavailable").String(), http.StatusServiceUnavailable)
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
func (h *Handler) Invalidate() {
	h.rulesFresh.epoch.Add(1)
	h.sitemapsFresh.epoch.Add(1)
	for _, part := range h.includedParts() { // which obey these rules
		part.sitemapsFresh.epoch.Add(1)
	}
}

// Sitemaps returns the URL of each sitemap file, and makes them if need be. Use it to warm the cache,
// or to learn which of Baidu's files to submit, since no index lists those.
func (h *Handler) Sitemaps(ctx context.Context) ([]string, error) {
	if !h.hasSitemaps() {
		return nil, nil
	}
	sitemaps, err := h.sitemaps.get(ctx)
	if err != nil {
		return nil, message.At("signpost", err)
	}
	return slices.Clone(sitemaps.urls), nil
}
