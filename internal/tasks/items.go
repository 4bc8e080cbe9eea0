package tasks

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// EntryOf returns an item as it is stored. A URL under the base is kept as a path, so that it follows
// a change of scheme.
func EntryOf(base urls.Base, item pipeline.Item) (store.Entry, error) {
	item.URL = base.Join(item.URL)
	key, err := EntryKey(base, item.URL)
	if err != nil {
		return store.Entry{}, err
	}
	if _, path := urls.Split(item.URL); key[0] == '/' && !strings.HasPrefix(path, "//") {
		item.URL = path
	}
	text, err := json.Marshal(&item.Entry, jsontext.AllowInvalidUTF8(true))
	return store.Entry{
		Key: strings.Clone(key), JSON: text,
		Fingerprint: item.Fingerprint, NoIndex: item.NoIndex, LeftOut: item.LeftOut, Detail: item.Detail, Crawled: item.Crawled,
	}, err
}

// EntryKey names an absolute URL in the store: by its path, if it is under the base. The protocol's limit on
// its length holds even for a URL that is left out, which is still a key.
func EntryKey(base urls.Base, url string) (string, error) {
	loc, err := urls.Loc(url)
	switch {
	case err != nil:
		return "", message.New("tasks.bad-url").Text("url", Shorten(urls.Redact(url))).Cause("cause", err).Err()
	case len(loc) > urls.MaxLength:
		return "", message.New("tasks.long-url").Text("url", Shorten(loc)).Count("most", urls.MaxLength).Err()
	case base.Contains(loc):
		_, loc = urls.Split(loc)
	}
	return urls.Key(loc), nil
}

// Shorten cuts what a client sent to a length that an error can quote.
func Shorten(text string) string {
	const most = 200
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Chunks yields what a build of the site starts from: its entries, or its home page if it has none.
func (r *Runner) Chunks(ctx context.Context, site store.Site) pipeline.Chunks {
	if site.Entries == 0 {
		return pipeline.ChunksOf(pipeline.ItemsOf([]pipeline.Item{{Entry: sitemap.Entry{URL: "/"}}}))
	}
	return func(yield func(pipeline.Chunk, error) bool) {
		for entries, err := range r.store.Entries(ctx, site.ID) {
			chunk := func(items []pipeline.Item) []pipeline.Item {
				for _, entry := range entries {
					items = append(items, entry.Item())
				}
				return items
			}
			if !yield(chunk, err) {
				return
			}
		}
	}
}
