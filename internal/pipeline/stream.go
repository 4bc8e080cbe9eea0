package pipeline

import "iter"

// Emit hands on an item, and reports whether more are wanted.
type Emit = func(Item) bool

// Stream makes a source of a function that emits items and then succeeds or fails.
func Stream(read func(Emit) error) Items { return stream(read) }

// StreamChunks is [Stream] for chunks.
func StreamChunks(read func(emit func(Chunk) bool) error) Chunks { return Chunks(stream(read)) }

func stream[T Item | Chunk](read func(emit func(T) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		wanted := true
		err := read(func(next T) bool {
			wanted = yield(next, nil)
			return wanted
		})
		if err != nil && wanted {
			var none T
			yield(none, err)
		}
	}
}
