// Package ordered works on batches on every core, and hands them back in the order in which they came.
package ordered

import (
	"runtime"
	"sync"
)

// Ahead is how many batches keep every core busy.
func Ahead() int { return min(2*runtime.GOMAXPROCS(0), 32) }

// Queue is filled by one goroutine. It needs no stopping, so it may be dropped at any time.
type Queue[Batch any] struct {
	Work func(*Batch)      // runs on any goroutine
	Use  func(*Batch) bool // runs on the caller's; it reports whether more are wanted

	filling *job[Batch]
	working []*job[Batch]
}

type job[Batch any] struct {
	batch Batch
	done  sync.WaitGroup
}

// Batch returns the batch to fill, which may be one that was used.
func (q *Queue[Batch]) Batch() *Batch {
	if q.filling == nil {
		q.filling = new(job[Batch])
	}
	return &q.filling.batch
}

// Send starts the work on the batch that was filled. It reports whether more are wanted.
func (q *Queue[Batch]) Send() bool {
	batch, sent := q.Batch(), q.filling
	sent.done.Go(func() { q.Work(batch) })
	q.working = append(q.working, sent)
	q.filling = nil
	return q.useUntil(Ahead())
}

// Drain uses all that was sent. It reports whether more would be wanted.
func (q *Queue[Batch]) Drain() bool { return q.useUntil(0) }

func (q *Queue[Batch]) useUntil(left int) bool {
	for len(q.working) > left {
		oldest := q.working[0]
		q.working = q.working[1:]
		oldest.done.Wait()
		wanted := q.Use(&oldest.batch)
		if !wanted {
			return false
		}
		q.filling = oldest
	}
	return true
}
