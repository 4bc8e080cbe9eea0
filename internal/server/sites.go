package server

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/signpost/signpost/internal/store"
)

// siteSummary is a site in a list.
type siteSummary struct {
	Domain  string    `json:"domain"`
	Name    string    `json:"name"`
	Mirrors []string  `json:"mirrors"`
	Version int64     `json:"version"`
	Entries int64     `json:"entries"`
	Tasks   siteTasks `json:"tasks"`
}

// siteView is a site as the API shows it.
type siteView struct {
	Domain  string            `json:"domain"`
	Names   map[string]string `json:"names"` // each domain as its readers write it
	Version int64             `json:"version"`
	store.Settings
	BaiduToken string    `json:"baiduToken"`
	HasToken   bool      `json:"hasToken"`
	Entries    int64     `json:"entries"`
	Sitemaps   []string  `json:"sitemaps"`
	Tasks      siteTasks `json:"tasks"`
}

type siteTasks struct {
	Build  store.Task `json:"build"`
	Crawl  store.Task `json:"crawl"`
	Audit  store.Task `json:"audit"`
	Notify store.Task `json:"notify"`
}

func (s *Server) tasksOf(ctx context.Context, site store.Site) (siteTasks, error) {
	tasks, err := s.store.Tasks(ctx, site.ID)
	return siteTasks{tasks[store.Build], tasks[store.Crawl], tasks[store.Audit], tasks[store.Notify]}, err
}

func viewOf(site store.Site) siteView {
	view := siteView{
		Domain: site.Domain, Names: map[string]string{}, Version: site.Version, Settings: site.Settings,
		HasToken: site.HasToken, Entries: site.Entries, Sitemaps: sitemapURLs(site),
	}
	for _, domain := range site.Domains() {
		view.Names[domain] = store.UnicodeName(domain)
	}
	if site.BaiduToken != "" {
		view.BaiduToken = hiddenSecret
	}
	return view
}

func (s *Server) showSite(w http.ResponseWriter, r request, status int, site store.Site) (err error) {
	view := viewOf(site)
	if view.Tasks, err = s.tasksOf(r.Context(), site); err != nil {
		return err
	}
	w.Header().Set("ETag", versionTag(site.Version))
	return writeJSON(w, status, view)
}

func versionTag(version int64) string { return fmt.Sprintf(`"%d"`, version) }

// versionMatches reads If-Match. It takes a weak tag too, which is what a proxy that compresses passes on.
func versionMatches(header string, version int64) bool {
	return header == "*" && version > 0 || strings.Contains(header, versionTag(version))
}

func (s *Server) getSite(w http.ResponseWriter, r request, site store.Site) error {
	return s.showSite(w, r, http.StatusOK, site)
}

func (s *Server) putSite(w http.ResponseWriter, r request) error {
	domain, err := r.allowedDomain()
	if err != nil {
		return err
	}
	changes, err := readPatch(w, r)
	if err != nil {
		return err
	}
	return s.save(w, r, domain, func(site *store.Site) error { return r.edit(site, changes) })
}

func (s *Server) save(w http.ResponseWriter, r request, domain string, edit func(*store.Site) error) error {
	status := http.StatusOK
	site, err := s.store.SaveSite(r.Context(), domain, r.String(), func(site *store.Site) error {
		if site.Version == 0 {
			status = http.StatusCreated
		}
		return edit(site)
	})
	if err != nil {
		return err
	}
	s.Log.Info("saved the settings", "site", domain, "version", site.Version, "by", r.String())
	return s.showSite(w, r, status, s.goLive(r.Context(), site))
}

func (s *Server) deleteSite(w http.ResponseWriter, r request, site store.Site) error {
	err := s.store.DeleteSite(r.Context(), site.ID)
	if err == nil {
		s.Log.Info("deleted the site", "site", site.Domain)
		s.building.Delete(site.ID)
		_ = s.directory.refresh(r.Context()) // or else the next poll will
	}
	return noContent(w, err)
}

type siteList struct {
	Sites  []siteSummary `json:"sites"`
	Next   string        `json:"next,omitempty"`
	Search string        `json:"-"`
}

func (s *Server) listSites(w http.ResponseWriter, r request) error {
	list, err := s.findSites(r)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, list)
}

func (s *Server) findSites(r request) (siteList, error) {
	list := siteList{Search: r.text("search")}
	size, err := r.pageSize()
	if err != nil {
		return list, err
	}
	sites, err := s.store.Sites(r.Context(), store.Query{Only: r.domain, Search: list.Search, After: r.text("after"), Limit: size + 1})
	if err != nil {
		return list, err
	}
	sites, list.Next = cutPage(sites, size, func(site store.Site) string { return site.Domain })
	for _, site := range sites {
		tasks, err := s.tasksOf(r.Context(), site)
		if err != nil {
			return list, err
		}
		list.Sites = append(list.Sites, siteSummary{site.Domain, store.UnicodeName(site.Domain), site.Mirrors, site.Version, site.Entries, tasks})
	}
	return list, nil
}
