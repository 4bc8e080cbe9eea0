// Package rebuild is the part of a sitemap.Set that only our own builds use. It keeps each URL in the
// file that had it last time, so that one new page changes one file.
package rebuild

// Placement holds the IDs of the files that a URL is in: one of the standard set, and one of
// Baidu's. IDs count from 1 and stay small.
type Placement struct{ Standard, Baidu int }

// Omit in a [Placement] keeps an entry out of that set.
const Omit = -1

// Hook joins a build to its set. The build embeds one in the sink that it gives to sitemap.NewSet.
// Entry and FileInfo are the types of package sitemap, which imports this one.
type Hook[Entry, FileInfo any] struct {
	// Previous is what Close returned in the last build. New URLs take only the room that those files left.
	Previous []FileInfo

	// NewBatch returns an empty batch of the set's. NewSet sets it.
	NewBatch func() Batch[Entry]
}

// Loc is what urls.Loc made of an entry's URL.
type Loc struct {
	URL     string
	IsPlain bool // it is known to be its own key, and to need no escape in XML
}

// Batch is the set's Add in two halves, so that the first can run on every core.
type Batch[Entry any] interface {
	// Encode checks and encodes an entry, and returns its number in the batch. It may run beside the set's other
	// batches. loc may be zero. The entry must not change until it is placed.
	Encode(e *Entry, loc Loc) int
	// Expect says that the batch's entries come next. It changes no result, but makes a set of millions quicker.
	Expect()
	// Place lists an entry. Given where the URL was in the last build (zero if it is new), it keeps
	// the URL there, and returns where it is now.
	Place(n int, last Placement) (Placement, error)
	// Reset empties the batch.
	Reset()
}

// Hooked is a sink that embeds a [Hook].
type Hooked[Entry, FileInfo any] interface {
	RebuildHook() *Hook[Entry, FileInfo]
}

// RebuildHook returns h.
func (h *Hook[Entry, FileInfo]) RebuildHook() *Hook[Entry, FileInfo] { return h }
