package server

import (
	"bytes"
	"html/template"
	"net/http"
	"sync"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/store"
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"count": english.Count[int]}).ParseFS(assets, "templates/*.html"))
})

// page is what a template is given.
type page[T any] struct {
	Title              string
	SignedIn, Operator bool
	Content            T
}

func render[T any](w http.ResponseWriter, status int, name string, data page[T]) error {
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, name, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // a client that went away needs no word
	return nil
}

func (s *Server) sitesPage(w http.ResponseWriter, r request) error {
	if !r.operator {
		http.Redirect(w, r.Request, "/sites/"+r.domain, http.StatusSeeOther)
		return nil
	}
	list, err := s.findSites(r)
	if err != nil {
		return err
	}
	return render(w, http.StatusOK, "sites.html", page[siteList]{"Sites", true, true, list})
}

// settingsPage is the frame of the page. Its script fills it in, and does all else through the API.
func settingsPage(w http.ResponseWriter, r request, site store.Site) error {
	type frame struct{ Domain, Name, RobotsText string }
	name := store.UnicodeName(site.Domain)
	return render(w, http.StatusOK, "settings.html", page[frame]{"SEO settings of " + name, true, r.operator, frame{site.Domain, name, site.RobotsText}})
}
