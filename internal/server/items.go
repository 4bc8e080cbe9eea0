package server

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// maxURLLength is the protocol's. It holds here even for a URL that is left out, which is still a key.
const maxURLLength = 2048

// toStore returns an item as it is stored. A URL under the base is kept as a path, so that it follows
// a change of scheme.
func toStore(base urls.Base, item pipeline.Item) (store.Entry, error) {
	item.URL = base.Join(item.URL)
	key, err := entryKey(base, item.URL)
	if err != nil {
		return store.Entry{}, err
	}
	if _, path := urls.Split(item.URL); key[0] == '/' && !strings.HasPrefix(path, "//") {
		item.URL = path
	}
	text, err := json.Marshal(&item.Entry, jsontext.AllowInvalidUTF8(true))
	return store.Entry{Key: strings.Clone(key), JSON: text, Fingerprint: item.Fingerprint, NoIndex: item.NoIndex, Crawled: item.Crawled}, err
}

// entryKey names an absolute URL in the store: by its path, if it is under the base.
func entryKey(base urls.Base, url string) (string, error) {
	loc, err := urls.Loc(url)
	switch {
	case err != nil:
		return "", invalidf("%.200q is not a page's URL: %v", urls.Redact(url), err)
	case len(loc) >= maxURLLength:
		return "", invalidf("%.60q… is too long: a sitemap's URL has under %d characters, once encoded", loc, maxURLLength)
	case base.Contains(loc):
		_, loc = urls.Split(loc)
	}
	return urls.Key(loc), nil
}

// items yields what a build of the site starts from: its entries, or its home page if it has none.
func (s *Server) items(ctx context.Context, site store.Site) pipeline.Items {
	if site.Entries == 0 {
		return pipeline.ItemsOf([]pipeline.Item{{Entry: sitemap.Entry{URL: "/"}}})
	}
	return func(yield func(pipeline.Item, error) bool) {
		for entry, err := range s.store.Entries(ctx, site.ID) {
			item := pipeline.Item{NoIndex: entry.NoIndex, Fingerprint: entry.Fingerprint}
			if err == nil {
				item.Invalid = json.Unmarshal(entry.JSON, &item.Entry)
			}
			if !yield(item, err) {
				return
			}
		}
	}
}
