package server

import (
	"errors"
	"net/http"
	"strings"

	"github.com/signpost/signpost/internal/served"
	"github.com/signpost/signpost/internal/store"
)

var errNotBuilt = errors.New("the first build has not finished")

// serveFile is the whole of the public listener.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	file, err := s.findFile(r.Host, name)
	switch {
	case err == nil:
		s.metrics.countServed(name)
		file.ServeHTTP(w, r)
	case errors.Is(err, store.ErrNotFound):
		s.metrics.notFound.Inc()
		http.NotFound(w, r)
	default:
		s.metrics.unavailable.Inc()
		w.Header().Set("Retry-After", "30")
		http.Error(w, "the sitemap can't be read just now", http.StatusServiceUnavailable)
	}
}

func (s *Server) findFile(host, name string) (*served.File, error) {
	site := s.directory.find(host)
	if site == nil {
		return nil, store.ErrNotFound
	}
	if name == "robots.txt" {
		return site.robots, nil
	}
	if hash, found := site.sitemaps[name]; found {
		return s.sitemap(fileKey{site.id, name}, hash)
	}
	switch {
	case name == sitemapName:
		return nil, errNotBuilt
	case site.key != "" && name == keyFileName(site.key):
		return served.New(name, []byte(site.key)), nil
	}
	return nil, store.ErrNotFound
}

// sitemap returns the file with the given hash or, while the database is down, an older copy.
func (s *Server) sitemap(key fileKey, hash uint64) (*served.File, error) {
	old, cached := s.cache.get(key)
	if cached && (old.hash == hash || s.directory.down.Load()) {
		return old.File, nil
	}
	fresh, err := s.cache.load(key, hash)
	if err != nil && cached {
		return old.File, nil
	}
	return fresh.File, err
}

// keyFileName names the IndexNow key's file. It starts with "sitemap" so that the proxy sends it
// here, and it lies at the root because a key covers only its own folder.
func keyFileName(key string) string { return "sitemap-indexnow-" + key + ".txt" }
