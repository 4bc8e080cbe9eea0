package pipeline

import (
	"iter"
	"strconv"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/sitemap"
)

// Items is what a source yields. An error ends the build; one bad row is an [Item] that is Invalid.
// A source must not change an item's slices or pointers after it has yielded them.
type Items = iter.Seq2[Item, error]

// ItemsOf returns a source of items that are at hand.
func ItemsOf(items []Item) Items {
	return func(yield func(Item, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

// Item is an entry, with what its source knows about it. Its URL may be relative, and as written.
type Item struct {
	sitemap.Entry
	From        Place
	LeftOut     Reason     // why the source would not list it
	Detail      string     // more about LeftOut, such as the canonical URL or the status
	Invalid     error      // a value that the source could not read
	NoIndex     engine.Set // the engines that the page tells not to index it
	Fingerprint uint64     // of a page's main content; 0 for an item that is only an entry
	Crawled     bool       // a later crawl that is cut short may need this entry again

	SourceSection string // for an entry that gets no section of its own or from a path rule

	bare bool // it is only an entry, and has that entry's fingerprint
}

// DateIsContent reports whether a new date means that the item has changed. For a page it does not,
// since generators stamp pages with the build's time.
func (i *Item) DateIsContent() bool { return i.bare }

// Place is where an item came from.
type Place struct {
	Source string // a file's path, a URL, or words such as "the query"
	Unit   string // what Number counts, such as "row"; lines when empty
	Number int    // from 1; 0 when the source is the whole place
}

func (p Place) String() string {
	switch {
	case p.Number == 0:
		return p.Source
	case p.Unit == "":
		return p.Source + ":" + strconv.Itoa(p.Number)
	}
	return p.Source + ", " + p.Unit + " " + strconv.Itoa(p.Number)
}

// Reason says why a URL is in no sitemap. Its value is the key in a summary's JSON.
type Reason string

// The reasons.
const (
	Blocked      Reason = "blocked"
	NoIndex      Reason = "noindex"
	Canonical    Reason = "canonical"
	Redirect     Reason = "redirect"
	ErrorPage    Reason = "error-page"
	Broken       Reason = "broken"
	Verification Reason = "verification"
	Hidden       Reason = "hidden"
	Excluded     Reason = "excluded"
	Duplicate    Reason = "duplicate"
	OutsideBase  Reason = "outside-base"
	Invalid      Reason = "invalid"
)

// Explain gives the reason in words that follow a URL or a count.
func (r Reason) Explain() string {
	return map[Reason]string{
		Blocked:      "blocked by robots.txt",
		NoIndex:      "marked noindex",
		Canonical:    "canonical is another URL",
		Redirect:     "redirects elsewhere",
		ErrorPage:    "error or fallback page",
		Broken:       "answers with an error",
		Verification: "search engine's verification file",
		Hidden:       "hidden file or folder",
		Excluded:     "matched by exclude",
		Duplicate:    "duplicate",
		OutsideBase:  "outside the base URL",
		Invalid:      "invalid",
	}[r]
}
