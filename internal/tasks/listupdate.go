package tasks

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pages"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/snapshot"
	"github.com/signpost/signpost/internal/source/pagesource"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/internal/urls"
)

// namedUnknown is how many of the pages that could not be seen an outcome names.
const namedUnknown = 5

// listUpdate takes what a crawl saw into a site's list. A page that it did not see keeps its entry.
type listUpdate struct {
	allowShrink bool
	counts      map[string]int

	snapshot *snapshot.Snapshot
	filter   *pipeline.Filter
	found    map[string]store.Entry // by key
	unknown  []string               // the listed pages that could not be seen
	warnings []message.Message
}

// read fails if the site's pages can't be right.
func (u *listUpdate) read(site store.Site, s *snapshot.Snapshot) error {
	u.snapshot = s
	u.filter = pipeline.FilterFor(site.Model(), site.Robots())
	u.found = map[string]store.Entry{}
	options := pagesource.Options{
		Settings: site.Model(), Listed: u.filter.Listed, AllowShrink: u.allowShrink,
		Warn: func(m message.Message) { u.warnings = append(u.warnings, m) },
	}
	base := site.Base()
	engines := site.Engines()
	origin := findOrigin(site)
	for item, err := range pagesource.Items(s, options) {
		if wrong, ok := errors.AsType[*pagesource.CanonicalsError](err); ok {
			u.counts["lost"] = wrong.Lost
		}
		if err != nil {
			return err
		}
		if origin.isIn(item.URL) { // no visitor is given this URL, and the sitemap is public
			u.counts["atOrigin"]++
			continue
		}
		item.Detail = origin.hide(item.Detail)
		// A URL that no sitemap can hold is no reason to lose the others.
		entry, err := EntryOf(base, item)
		if err != nil || isListable(u.found[entry.Key], engines) {
			continue
		}
		u.found[entry.Key] = entry
		if isListable(entry, engines) {
			u.counts["pages"]++
		}
		if entry.LeftOut == pipeline.Pruned {
			u.counts["pruned"]++
		}
	}
	if u.counts["pages"] == 0 && !u.allowShrink {
		u.counts["lost"] = int(site.Listed)
		return message.New("tasks.crawl-found-nothing").Err()
	}
	return nil
}

// isListable reports whether a page lets itself be listed. What the site's rules say of it can change with any save.
func isListable(e store.Entry, engines engine.Set) bool {
	return e.Key != "" && e.LeftOut == "" && engines&^e.NoIndex != 0
}

// apply returns the site's next list.
func (u *listUpdate) apply(site store.Site, old []*store.Entry) ([]*store.Entry, error) {
	base := site.Base()
	next := make([]*store.Entry, 0, max(len(old), len(u.found)))
	for _, entry := range old {
		if entry.Crawled && !entry.Counts() {
			continue
		}
		found, wasFound := u.found[entry.Key]
		url := urlOf(base, entry)
		switch {
		case !entry.Crawled:
			if wasFound && u.wasSeen(url) {
				entry = new(entry.WithPage(found))
			}
		case u.wasSeen(url) || wasFound && found.Counts():
			continue
		case u.filter.Listed(url, entry.NoIndex):
			u.unknown = append(u.unknown, url)
		}
		delete(u.found, entry.Key)
		next = append(next, entry)
	}
	for _, entry := range u.found {
		next = append(next, &entry)
	}
	return next, u.guard(site.Engines(), old, next)
}

func (u *listUpdate) wasSeen(url string) bool {
	kind := pages.Unvisited
	if id := u.snapshot.Find(url); id != 0 {
		kind = u.snapshot.Kind(id)
	}
	return kind.Seen()
}

// guard refuses to lose most of the crawled pages, or most of the given ones.
func (u *listUpdate) guard(engines engine.Set, old, next []*store.Entry) error {
	for _, crawled := range []bool{true, false} {
		count := func(entries []*store.Entry) (n int) {
			for _, entry := range entries {
				if entry.Crawled == crawled && isListable(*entry, engines) {
					n++
				}
			}
			return n
		}
		if before, after := count(old), count(next); pipeline.Shrinks(before, after) && !u.allowShrink {
			u.counts["lost"] = before - after
			return siteError{message.New("tasks.crawl-shrinks").Count("before", before).Count("after", after).Err()}
		}
	}
	return nil
}

func (u *listUpdate) outcome() *store.Outcome {
	var notes []message.Message
	if n := len(u.unknown); n > 0 {
		u.counts["unknown"] = n
		notes = append(notes, message.New("tasks.crawl-unknown").Count("n", n).List("urls", u.unknown[:min(n, namedUnknown)]))
	}
	if n := u.counts["pruned"]; n > 0 {
		notes = append(notes, message.New("tasks.crawl-pruned").Count("n", n))
	}
	if n := u.counts["atOrigin"]; n > 0 {
		notes = append(notes, message.New("tasks.crawl-at-origin").Count("n", n))
	}
	notes = append(notes, u.warnings...)
	outcome := succeeded(message.New("tasks.crawled").Count("n", u.counts["pages"]), u.counts)
	if len(notes) > 0 {
		outcome.Message = message.New("tasks.crawled-with-notes").Count("n", u.counts["pages"]).Part("notes", notes...)
	}
	if len(u.unknown)+len(u.warnings) > 0 {
		outcome.Health = store.Warning
	}
	return outcome
}

// urlOf returns an entry's URL, normalized.
func urlOf(base urls.Base, entry *store.Entry) string {
	var stored struct {
		URL string `json:"url"`
	}
	_ = json.Unmarshal(entry.JSON, &stored, jsontext.AllowInvalidUTF8(true)) // EntryOf wrote it
	url, _ := urls.Normalize(base.Join(stored.URL))
	return url
}
