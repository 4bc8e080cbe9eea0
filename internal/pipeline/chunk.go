package pipeline

import (
	"iter"

	"github.com/signpost/signpost/internal/ordered"
)

// ChunkSize is how many plain items are worked on together.
const ChunkSize = 1024

// A Chunk makes some of a source's items, in the room that it is given or in its own. It lets a source
// leave its parsing to the core that goes on to check and encode those items.
type Chunk func(room []Item) []Item

// Chunks is a source in parts. Whoever takes a chunk calls it once, on any goroutine, without waiting for the next.
type Chunks iter.Seq2[Chunk, error]

// ChunksOf gathers a source's items.
func ChunksOf(items Items) Chunks {
	return func(yield func(Chunk, error) bool) {
		spare := make(chan []Item, ordered.Ahead())
		var gathered []Item
		weight := 0
		flush := func() bool {
			full := gathered
			gathered, weight = nil, 0
			select {
			case gathered = <-spare:
			default:
			}
			return yield(func(room []Item) []Item {
				select {
				case spare <- room[:0]:
				default:
				}
				return full
			}, nil)
		}
		for item, err := range items {
			if err != nil {
				_ = flush() && yield(nil, err)
				return
			}
			gathered = append(gathered, item)
			weight += item.weight()
			if weight >= ChunkSize && !flush() {
				return
			}
		}
		flush()
	}
}

// weight is how many plain items an item counts as.
func (i *Item) weight() int {
	return 1 + len(i.Images) + len(i.Videos) + len(i.Alternates) + len(i.URL)/1024
}

// InOrder has work take each chunk on any core, with a batch that it may have had before, and gives the batches to use
// in order, while use wants more.
func InOrder[Batch any](chunks Chunks, work func(Chunk, *Batch), use func(*Batch) bool) (wanted bool, err error) {
	type job struct {
		chunk Chunk
		batch Batch
	}
	queue := ordered.Queue[job]{
		Work: func(j *job) { work(j.chunk, &j.batch) },
		Use:  func(j *job) bool { return use(&j.batch) },
	}
	for chunk, err := range chunks {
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

// Items makes the chunks on every core, and yields their items in order.
func (chunks Chunks) Items() Items {
	return Stream(func(emit Emit) error {
		fill := func(chunk Chunk, items *[]Item) { *items = chunk((*items)[:0]) }
		_, err := InOrder(chunks, fill, func(items *[]Item) bool {
			for i := range *items {
				if !emit((*items)[i]) {
					return false
				}
			}
			return true
		})
		return err
	})
}

// Changed has change called for each item, on any goroutine.
func (chunks Chunks) Changed(change func(*Item)) Chunks {
	return func(yield func(Chunk, error) bool) {
		for chunk, err := range chunks {
			changed := func(room []Item) []Item {
				items := chunk(room)
				for i := range items {
					change(&items[i])
				}
				return items
			}
			if !yield(changed, err) {
				return
			}
		}
	}
}
