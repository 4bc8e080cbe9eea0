package polite

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"
)

const (
	defaultMaxOrigins = 10_000
	maxCachedBytes    = 32 << 20 // of robots.txt text, however many origins there are
)

// cache holds the sites most recently used.
type cache struct {
	fetches singleflight.Group

	mu    sync.Mutex
	sites *simplelru.LRU[string, *site]
	bytes int
}

// get returns an origin's site. If there is none, or it has expired, one call of renew serves all who ask meanwhile.
func (c *cache) get(ctx context.Context, origin string, maxOrigins int, renew func(old *site) *site) (*site, error) {
	if s, fresh := c.lookUp(origin); fresh {
		return s, nil
	}
	renewed := c.fetches.DoChan(origin, func() (any, error) {
		s, fresh := c.lookUp(origin) // another fetch may have ended just now
		if !fresh {
			s = renew(s)
			c.store(origin, s, cmp.Or(max(maxOrigins, 0), defaultMaxOrigins))
		}
		return s, nil
	})
	select {
	case result := <-renewed:
		return result.Val.(*site), nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (c *cache) lookUp(origin string) (s *site, fresh bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sites == nil {
		// store evicts, since bytes count too. NewLRU fails only on a size below 1.
		c.sites, _ = simplelru.NewLRU(math.MaxInt, func(_ string, evicted *site) { c.bytes -= evicted.size })
	}
	s, found := c.sites.Get(origin)
	return s, found && time.Now().Before(s.expires)
}

func (c *cache) store(origin string, s *site, maxOrigins int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sites.Remove(origin)
	c.sites.Add(origin, s)
	c.bytes += s.size
	for c.sites.Len() > maxOrigins || c.bytes > maxCachedBytes {
		c.sites.RemoveOldest()
	}
}
