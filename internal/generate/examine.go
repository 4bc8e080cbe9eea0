package generate

import (
	"github.com/signpost/signpost/internal/ordered"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/seen"
	"github.com/signpost/signpost/internal/urls"
)

// examined is some of a source's items, with what the filter makes of each by itself.
type examined struct {
	chunk   pipeline.Chunk
	items   []pipeline.Item
	reasons []pipeline.Reason
	keys    []seen.Hash // the same for the items of one URL
}

// noKey is the key of an invalid item, which joins no other.
var noKey seen.Hash

// examine takes a source through the filter on every core, and gives it to use in order, while use wants more.
func (m *merger) examine(source int, use func(*examined) bool) (wanted bool, err error) {
	queue := ordered.Queue[examined]{Work: m.examineChunk, Use: use}
	for chunk, err := range m.read(source) {
		if err != nil {
			return queue.Drain(), err
		}
		queue.Batch().chunk = chunk
		if !queue.Send() {
			return false, nil
		}
	}
	return queue.Drain(), nil
}

func (m *merger) examineChunk(b *examined) {
	b.items, b.reasons, b.keys = b.chunk(b.items[:0]), b.reasons[:0], b.keys[:0]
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
