package server

import (
	"context"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/signpost/signpost/internal/served"
	"github.com/signpost/signpost/internal/store"
)

// cache holds the sitemaps that were asked for most recently.
type cache struct {
	store    *store.Store
	capacity int
	loads    singleflight.Group

	mu    sync.Mutex
	files *simplelru.LRU[fileKey, cachedFile]
	bytes int
}

type fileKey struct {
	site int64
	name string
}

type cachedFile struct {
	*served.File
	hash uint64
}

// size allows for the file's headers, and for a gzip form that a request may add.
func (f cachedFile) size() int { return len(f.Body())*9/8 + 1024 }

func newCache(db *store.Store, capacity int) *cache {
	files, _ := simplelru.NewLRU[fileKey, cachedFile](math.MaxInt, nil) // fails only for a size of 0
	return &cache{store: db, capacity: capacity, files: files}
}

func (c *cache) get(key fileKey) (cachedFile, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.files.Get(key)
}

// load reads a file into the cache, once however many requests wait for it.
func (c *cache) load(key fileKey, wanted uint64) (cachedFile, error) {
	loaded, err, _ := c.loads.Do(fmt.Sprint(key, wanted), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
		defer cancel()
		content, hash, err := c.store.OpenFile(ctx, key.site, key.name)
		if err != nil {
			return cachedFile{}, err
		}
		body, err := io.ReadAll(content)
		if err != nil {
			return cachedFile{}, err
		}
		file := cachedFile{served.New(key.name, body), hash}
		c.put(key, file)
		return file, nil
	})
	return loaded.(cachedFile), err
}

func (c *cache) put(key fileKey, file cachedFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old, found := c.files.Peek(key); found {
		c.bytes -= old.size()
	}
	c.files.Add(key, file)
	for c.bytes += file.size(); c.bytes > c.capacity && c.files.Len() > 1; {
		_, oldest, _ := c.files.RemoveOldest()
		c.bytes -= oldest.size()
	}
}

func (c *cache) size() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}
