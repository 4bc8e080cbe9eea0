package sitemap

import (
	"slices"

	"github.com/signpost/signpost/internal/rebuild"
	"github.com/signpost/signpost/internal/seen"
	"github.com/signpost/signpost/internal/urls"
)

// entryBatch is a [rebuild.Batch]: it does the part of a set's work that needs no other entry.
type entryBatch struct {
	set     *Set
	encoder entryEncoder // whose text is that of all the entries
	entries []encodedEntry
	keys    []seen.Hash // by entry
}

type encodedEntry struct {
	*Entry
	loc        string
	start, end int // of its line in the batch's text
	uses       vocabularies
	doubts     *doubts
	refusal    error
}

// doubts are what a set may have to warn of. Few entries have any.
type doubts struct {
	advice []*Fault
	links  []string // the keys of its alternates
}

func (s *Set) newBatch() *entryBatch {
	return &entryBatch{set: s, encoder: newEntryEncoder(s.options.Timezone)}
}

func (b *entryBatch) Reset() {
	b.encoder.reset()
	b.entries, b.keys = b.entries[:0], b.keys[:0]
}

func (b *entryBatch) Encode(e *Entry, loc rebuild.Loc) int {
	x, clean := &b.encoder, *e
	x.urlIsLoc, x.urlIsPlain = loc.URL != "", loc.IsPlain
	if x.urlIsLoc {
		clean.URL = loc.URL
	}
	b.entries = append(b.entries, encodedEntry{})
	encoded := &b.entries[len(b.entries)-1]
	encoded.Entry, encoded.start = e, len(x.line.text)
	encoded.refusal = x.encode(&clean)
	encoded.end = len(x.line.text)
	if encoded.refusal == nil {
		encoded.loc, encoded.uses = clean.URL, x.uses
		if b.set.options.Warn != nil && len(x.faults)+len(clean.Alternates) > 0 {
			encoded.doubts = &doubts{slices.Clone(x.faults), keysOf(clean.Alternates)}
		}
	}
	key := encoded.loc
	if !loc.IsPlain {
		key = urls.KeyOfLoc(key)
	}
	b.keys = append(b.keys, seen.HashOf(key))
	return len(b.entries) - 1
}

func keysOf(alternates Alternates) []string {
	keys := make([]string, len(alternates))
	for i, alternate := range alternates {
		keys[i] = urls.KeyOfLoc(alternate.URL)
	}
	return keys
}

func (b *entryBatch) Expect() { b.set.listed.ExpectHashes(b.keys) }

func (b *entryBatch) Place(n int, last rebuild.Placement) (rebuild.Placement, error) {
	e := &b.entries[n]
	return b.set.place(e, b.keys[n], line{b.encoder.line.text[e.start:e.end], e.uses}, last)
}
