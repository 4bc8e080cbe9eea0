package server

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/signpost/signpost/internal/generate"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/source/table"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/internal/tasks"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

const (
	maxListBody = 256 << 20
	maxWarnings = 20
	bodyName    = "body" // in the place of a file's name
)

// receipt says what became of the entries in a request.
type receipt struct {
	Entries  int64                   `json:"entries"`
	Listed   int                     `json:"listed"`
	LeftOut  map[pipeline.Reason]int `json:"leftOut"`
	Warnings []string                `json:"warnings"`
	Live     bool                    `json:"live"`
}

// countVerdicts moves the entries that a crawl's verdict keeps out from the listed to the left out.
func (got *receipt) countVerdicts(site store.Site, stored []*store.Entry) {
	filter := pipeline.FilterFor(site.Model(), site.Robots())
	for _, entry := range stored {
		if !entry.HasVerdict() {
			continue
		}
		item := entry.Item()
		if reason := filter.Judge(item).Reason; reason != "" && filter.Listed(item.URL, 0) {
			if got.LeftOut == nil {
				got.LeftOut = map[pipeline.Reason]int{}
			}
			got.LeftOut[reason]++
			got.Listed--
		}
	}
}

// receive reads a request's JSON Lines. It tries them in a build whose files it throws away, so that
// it refuses just what a build would.
func (s *Server) receive(w http.ResponseWriter, r request, site store.Site) (entries []*store.Entry, got receipt, err error) {
	body, err := cappedBody(w, r, maxListBody)
	if err != nil {
		return nil, got, err
	}
	base := site.Base()
	keep := func(item pipeline.Item) error {
		entry, err := tasks.EntryOf(base, item)
		if err := cmp.Or(item.Invalid, err); err != nil {
			return item.From.Wrap(err)
		}
		entries = append(entries, &entry)
		if len(entries) > store.MaxEntries {
			return store.ErrListTooLarge
		}
		return nil
	}
	options := tasks.BuildOptions(site, func(yield func(pipeline.Item, error) bool) {
		for item, err := range table.JSONLines(body, bodyName) {
			item.From.Unit = pipeline.BodyLine
			if err == nil {
				err = keep(item)
			}
			if !yield(item, err) {
				return
			}
		}
	})
	options.Sink = pipeline.Discard
	options.Warn = func(m message.Message) {
		if len(got.Warnings) < maxWarnings {
			got.Warnings = append(got.Warnings, r.words(m))
		}
	}
	tried, err := generate.Run(r.Context(), options)
	got.Listed = tried.URLs
	got.LeftOut = tried.LeftOut
	return entries, got, listProblem(err)
}

func listProblem(err error) error {
	if err == nil || errors.Is(err, store.ErrListTooLarge) {
		return err
	}
	if capped, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return bodyProblem(capped)
	}
	return invalid(message.Of(err))
}

func (s *Server) replaceEntries(w http.ResponseWriter, r request, site store.Site) error {
	allowShrink, err := r.flag("allowShrink")
	if err != nil {
		return err
	}
	list, got, err := s.receive(w, r, site)
	if err != nil {
		return err
	}
	site, err = s.store.ReplaceEntries(r.Context(), site.ID, list, func(old store.Site, entries int64) error {
		crawled := max(int(entries)-len(list), 0)
		switch {
		case allowShrink:
		case pipeline.Shrinks(int(old.Entries), int(entries)), len(list) == 0 && old.Entries > 0:
			return shrinks(message.New("api.list-shrinks").Count("before", int(old.Entries)).Count("after", int(entries)))
		case pipeline.Shrinks(int(min(old.Listed, old.Entries)), got.Listed+crawled):
			return shrinks(message.New("api.sitemap-shrinks").Count("before", int(old.Listed)).Count("after", got.Listed+crawled))
		}
		return nil
	})
	return s.acknowledge(w, r, site, list, got, err)
}

func shrinks(m message.Message) error { return newProblem(http.StatusConflict, "shrink", m) }

func (s *Server) addEntries(w http.ResponseWriter, r request, site store.Site) error {
	list, got, err := s.receive(w, r, site)
	if err != nil {
		return err
	}
	if len(list) == 0 {
		return invalid(message.New("api.empty-list"))
	}
	site, err = s.store.AddEntries(r.Context(), site.ID, list)
	return s.acknowledge(w, r, site, list, got, err)
}

func (s *Server) acknowledge(w http.ResponseWriter, r request, site store.Site, stored []*store.Entry, got receipt, err error) error {
	if err != nil {
		return err
	}
	site, _ = s.goLive(r.Context(), site)
	got.countVerdicts(site, stored)
	got.Entries = site.Entries
	got.Live = site.Built >= site.Revision
	return writeJSON(w, http.StatusOK, got)
}

func (s *Server) removeEntry(w http.ResponseWriter, r request, site store.Site) error {
	if r.query("url") == "" {
		return invalid(message.New("api.name-entry"))
	}
	base := site.Base()
	url := base.Join(r.query("url"))
	key, err := tasks.EntryKey(base, url)
	if err != nil {
		return invalid(message.Of(err))
	}
	loc, _ := urls.Loc(url)
	if site, err = s.store.RemoveEntry(r.Context(), site.ID, key); err == nil {
		s.goLive(r.Context(), site)
	}
	return noContent(w, orMissing(err, message.New("api.no-entry").Text("url", loc)))
}

type entryList struct {
	Entries []sitemap.Entry `json:"entries"`
	Next    string          `json:"next,omitempty"`
}

func (s *Server) listEntries(w http.ResponseWriter, r request, site store.Site) error {
	size, err := r.pageSize()
	if err != nil {
		return err
	}
	after, err := base64.RawURLEncoding.DecodeString(r.query("after"))
	if err != nil {
		return errBadCursor
	}
	stored, err := s.store.EntriesAfter(r.Context(), site.ID, string(after), size+1)
	if err != nil {
		return err
	}
	stored, next := cutPage(stored, size, func(e *store.Entry) string { return base64.RawURLEncoding.EncodeToString([]byte(e.Key)) })
	list, base := entryList{make([]sitemap.Entry, len(stored)), next}, site.Base()
	mask := r.maskFor(site, site.Origin)
	for i := range stored {
		entry := &list.Entries[i]
		if err := json.Unmarshal(stored[i].JSON, entry); err != nil {
			return err
		}
		entry.URL = base.Join(entry.URL)
		if stored[i].Crawled {
			entry.URL = mask.text(entry.URL)
		}
	}
	return writeJSON(w, http.StatusOK, list)
}
