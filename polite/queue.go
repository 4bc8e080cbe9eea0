package polite

import (
	"context"
	"time"

	"github.com/signpost/signpost/internal/fetch"
)

// queue lets one origin's requests start a Crawl-delay apart, in the order they came.
// It holds when the last one started; whoever has taken that is next.
type queue chan time.Time

func newQueue() queue {
	q := make(queue, 1)
	q <- time.Time{}
	return q
}

// wait returns when a request may start. One that gives up costs the others no time.
func (q queue) wait(ctx context.Context, delay time.Duration) error {
	if delay <= 0 {
		return nil
	}
	select {
	case last := <-q:
		err := fetch.Sleep(ctx, time.Until(last.Add(delay)))
		if err == nil {
			last = time.Now()
		}
		q <- last
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
