package store

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zeebo/xxh3"

	"github.com/signpost/signpost/internal/generate"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/urls"
)

// Item returns what a build makes of an entry.
func (e Entry) Item() pipeline.Item {
	var item pipeline.Item
	item.Invalid = json.Unmarshal(e.JSON, &item.Entry)
	if e.PageJSON != nil && item.Invalid == nil {
		item = generate.WithPage(item, Entry{JSON: e.PageJSON}.Item())
	}
	item.Fingerprint = cmp.Or(e.Stamp, e.Fingerprint)
	item.NoIndex = e.NoIndex
	item.LeftOut = e.LeftOut
	item.Detail = e.Detail
	return item
}

// HasVerdict reports whether a crawl found that the page keeps itself from some engine.
func (e Entry) HasVerdict() bool { return e.NoIndex != 0 || e.isRefusal() }

func (e Entry) isRefusal() bool { return pipeline.Item{LeftOut: e.LeftOut, Crawled: true}.IsRefusal() }

func (e Entry) wasSeen() bool {
	return e.Crawled || e.PageJSON != nil || e.Stamp|e.Fingerprint != 0 || e.HasVerdict()
}

// withVerdictOf lets a page's own refusal overrule an entry, as it does a list's in any build.
func (e Entry) withVerdictOf(page Entry) Entry {
	e.NoIndex = page.NoIndex
	e.LeftOut = ""
	e.Detail = message.Message{}
	if page.isRefusal() {
		e.LeftOut = page.LeftOut
		e.Detail = page.Detail
	}
	return e
}

// WithPage returns an entry that the API gave, with what a crawl has just seen at its URL.
func (e Entry) WithPage(page Entry) Entry {
	if !page.Counts() {
		return e.withVerdictOf(page)
	}
	switch {
	case e.Stamp|e.Fingerprint == 0: // a first sight is no change
		e.Stamp = pipeline.EntryFingerprint(e.Item().Entry)
	case e.Fingerprint != 0 && page.Fingerprint != 0 && e.Fingerprint != page.Fingerprint:
		e.Stamp = 0
	}
	e.Fingerprint = cmp.Or(page.Fingerprint, e.Fingerprint)
	e.PageJSON = page.JSON
	return e.withVerdictOf(page)
}

// inPlaceOf returns an entry that the API has just given, with what crawls saw at its URL.
func (e Entry) inPlaceOf(old Entry, crawl Schedule) Entry {
	given := e.JSON
	e.Fingerprint = old.Fingerprint
	e.Stamp = old.Stamp
	e.PageJSON = old.PageJSON
	if old.Crawled && old.Counts() {
		e.PageJSON = old.JSON
	}
	if bytes.Equal(given, old.JSON) {
		return e.withVerdictOf(old)
	}
	now := Entry{JSON: given}.Item().Entry
	before := Entry{JSON: old.JSON}.Item().Entry
	isRedated := !now.LastModified.IsZero() && now.LastModified.String() != before.LastModified.String()
	isEdited := !old.Crawled && pipeline.EntryFingerprint(now) != pipeline.EntryFingerprint(before)
	if last := cmp.Or(e.Stamp, e.Fingerprint); last != 0 && (isRedated || isEdited) {
		e.Stamp = xxh3.HashSeed(given, last)
	}
	if isRedated && crawl == Off { // the page has changed, and no crawl will come to see it
		return e
	}
	return e.withVerdictOf(old)
}

// inherit gives sorted entries what crawls saw of the old ones. It returns those that only a crawl found, and
// whether any entry has changed.
func inherit(entries, old []*Entry, crawl Schedule) (crawled []*Entry, changed bool) {
	for _, o := range old {
		if !o.wasSeen() {
			continue
		}
		i, isGiven := slices.BinarySearchFunc(entries, o.Key, func(e *Entry, key string) int { return strings.Compare(e.Key, key) })
		if isGiven {
			*entries[i] = entries[i].inPlaceOf(*o, crawl)
			changed = true
		} else if o.Crawled {
			crawled = append(crawled, o)
		}
	}
	return crawled, changed
}

// adaptEntries brings a locked site's list in line with a change of its settings.
func (tx *transaction) adaptEntries(old Site, site *Site) {
	if site.Scheme != old.Scheme {
		tx.rekey(site)
	}
	if site.Crawl == Off && old.Crawl != Off {
		// No crawl will come to lift a verdict, so the list alone decides.
		tx.rewrite(site, func(entries []*Entry) []*Entry {
			entries = slices.DeleteFunc(entries, func(e *Entry) bool { return !e.Counts() })
			for _, e := range entries {
				if !e.Crawled {
					*e = e.withVerdictOf(Entry{})
					e.PageJSON = nil
				}
			}
			return entries
		})
	}
}

// rekey names by their paths the entries that were given under what is now the site's scheme. Where the path has
// an entry already, that one stays.
func (tx *transaction) rekey(site *Site) {
	origin := site.Base().Origin()
	keys := tx.chunkKeys(site.ID)
	if len(keys) == 0 || keys[len(keys)-1] < origin { // paths sort before whole URLs
		return
	}
	tx.rewrite(site, func(entries []*Entry) []*Entry {
		for _, e := range entries {
			if !strings.HasPrefix(e.Key, origin+"/") {
				continue
			}
			e.Key = e.Key[len(origin):]
			item := Entry{JSON: e.JSON}.Item()
			if _, path := urls.Split(item.URL); item.Invalid == nil && !strings.HasPrefix(path, "//") {
				item.URL = path
				e.JSON, _ = json.Marshal(&item.Entry, jsontext.AllowInvalidUTF8(true)) // it came from JSON
			}
		}
		return entries
	})
}

// rewrite makes a locked site's next list from the present one.
func (tx *transaction) rewrite(site *Site, change func([]*Entry) []*Entry) {
	var entries []*Entry
	for _, lastKey := range tx.chunkKeys(site.ID) {
		entries = append(entries, tx.takeChunk(site.ID, lastKey)...)
	}
	if tx.err == nil {
		tx.insertChunks(site.ID, pack(sorted(change(entries))))
	}
	site.Entries = tx.countEntries(site.ID)
}

func (tx *transaction) countEntries(id int64) int64 {
	return tx.number(`SELECT coalesce(sum(count), 0) FROM entries WHERE site_id = $1`, id)
}
