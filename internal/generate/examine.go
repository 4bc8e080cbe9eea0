package generate

import (
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/seen"
	"github.com/signpost/signpost/internal/urls"
)

// examined is some of a source's items, with what the filter makes of each by itself.
type examined struct {
	items   []pipeline.Item
	reasons []pipeline.Reason
	keys    []seen.Hash // the same for the items of one URL
}

// noKey is the key of an invalid item, which joins no other.
var noKey seen.Hash

// examine takes a source through the filter on every core, and gives it to use in order, while use wants more.
func (m *merger) examine(source int, use func(*examined) bool) (wanted bool, err error) {
	return pipeline.InOrder(m.read(source), m.examineChunk, use)
}

func (m *merger) examineChunk(chunk pipeline.Chunk, b *examined) {
	b.items, b.reasons, b.keys = chunk(b.items[:0]), b.reasons[:0], b.keys[:0]
	for i := range b.items {
		decision, key := m.filter.Examine(&b.items[i]), noKey
		if b.items[i].Invalid != nil {
			decision.Reason = pipeline.Invalid
		}
		if decision.Reason != pipeline.Invalid {
			key = seen.HashOf(urls.KeyOfLoc(decision.URL))
		}
		b.reasons = append(b.reasons, decision.Reason)
		b.keys = append(b.keys, key)
	}
}
