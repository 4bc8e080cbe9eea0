// Package source reads a site's entries from where they are kept: a folder of pages, a live site, a
// list, a table, JSON, a database or another sitemap. Each source streams [pipeline.Items]. A row that
// is wrong is an invalid item, after which the source goes on; an error means that it can't.
package source

import (
	"fmt"

	"github.com/signpost/signpost/internal/pipeline"
)

// emit hands on an item, and reports whether more are wanted.
type emit func(pipeline.Item) bool

// stream makes a source of a function that emits items and then succeeds or fails.
func stream(read func(emit) error) pipeline.Items {
	return func(yield func(pipeline.Item, error) bool) {
		wanted := true
		err := read(func(item pipeline.Item) bool {
			wanted = yield(item, nil)
			return wanted
		})
		if err != nil && wanted {
			yield(pipeline.Item{}, err)
		}
	}
}

func errorAt(place pipeline.Place, err error) error {
	return fmt.Errorf("%s: %w", place, err)
}
