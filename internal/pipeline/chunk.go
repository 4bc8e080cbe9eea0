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

// Items makes the chunks on every core, and yields their items in order.
func (chunks Chunks) Items() Items {
	type job struct {
		chunk Chunk
		items []Item
	}
	return Stream(func(emit Emit) error {
		queue := ordered.Queue[job]{
			Work: func(j *job) { j.items = j.chunk(j.items[:0]) },
			Use: func(j *job) bool {
				for i := range j.items {
					if !emit(j.items[i]) {
						return false
					}
				}
				return true
			},
		}
		for chunk, err := range chunks {
			if err != nil {
				queue.Drain()
				return err
			}
			queue.Batch().chunk = chunk
			if !queue.Send() {
				return nil
			}
		}
		queue.Drain()
		return nil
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
