package pipeline

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/signpost/signpost/internal/ordered"
	"github.com/signpost/signpost/internal/rebuild"
	"github.com/signpost/signpost/sitemap"
)

// batch is a chunk on its way to the files.
type batch struct {
	items   []Item
	judged  []judged
	encoded rebuild.Batch[sitemap.Entry]
	locs    []string
}

// feed takes chunks here. Each is made, judged and encoded on any core, and written in its turn from the same one,
// which still has it in its cache.
func (r *run) feed(ctx context.Context, chunks Chunks) (err error) {
	working := make(chan struct{}, ordered.Ahead())
	batches := sync.Pool{New: func() any { return &batch{encoded: r.hook.NewBatch()} }} // a core gets back the one in its cache
	var writeErr error
	var failed atomic.Bool
	written := make(chan struct{}) // closed when all so far are
	close(written)
	defer func() { // also when the source panics
		<-written
		err = cmp.Or(writeErr, err, ctx.Err()) // the first is about an earlier item
	}()
	for chunk, err := range chunks {
		if err != nil || ctx.Err() != nil || failed.Load() {
			return err
		}
		working <- struct{}{}
		turn, done := written, make(chan struct{})
		written = done
		go func() {
			b := batches.Get().(*batch)
			r.prepare(b, chunk)
			<-turn
			if writeErr == nil {
				writeErr = r.writeBatch(b)
				failed.Store(writeErr != nil)
			}
			batches.Put(b)
			close(done)
			<-working
		}()
	}
	return nil
}

func (r *run) prepare(b *batch, chunk Chunk) {
	b.items, b.judged = chunk(b.items[:0]), b.judged[:0]
	b.encoded.Reset()
	for i := range b.items {
		b.judged = append(b.judged, judged{Item: &b.items[i]})
		j := &b.judged[i]
		r.judge(j)
		if j.LeftOut == "" && j.Invalid == nil && !r.awaitsDate(j) {
			j.number = b.encoded.Encode(&j.Entry, j.Location.checked())
		}
	}
}

// awaitsDate reports whether an item can be encoded only once the memory has dated it.
func (r *run) awaitsDate(j *judged) bool { return r.Memory != nil && j.LastModified.IsZero() }

func (r *run) writeBatch(b *batch) error {
	b.encoded.Expect()
	if r.Memory != nil {
		b.locs = b.locs[:0]
		for i := range b.items {
			b.locs = append(b.locs, b.items[i].Location.loc)
		}
		r.Memory.Expect(b.locs)
	}
	for i := range b.judged {
		if err := r.write(&b.judged[i], b.encoded); err != nil {
			return err
		}
	}
	return nil
}
