package store

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
)

// The most that one site's list can hold.
const (
	MaxEntries   = 2_000_000
	MaxListBytes = 512 << 20
)

// ErrListTooLarge means that a change would take a site past [MaxEntries] or [MaxListBytes].
var ErrListTooLarge = message.New("store.list-too-large").Count("entries", MaxEntries).Size("size", MaxListBytes).Err()

// Entry is one URL of a site, before any filter. The names of its fields are stored.
type Entry struct {
	Key  string // the same for every spelling of the URL
	JSON []byte // a sitemap entry

	// What a crawl saw.
	Fingerprint uint64
	NoIndex     engine.Set
	LeftOut     pipeline.Reason // why the page itself can't be listed
	Detail      message.Message
	Crawled     bool   // no one gave it through the API
	PageJSON    []byte // the page's own entry, if the API gave one too

	// Stamp, if set, is what builds compare in place of Fingerprint. It changes when the page or the API's entry
	// does, and not when the two first meet.
	Stamp uint64

	arrival int32 // for sorting
}

// Counts is false for a URL that is kept only to tell why a crawl left it out.
func (e Entry) Counts() bool { return !e.Crawled || e.LeftOut == "" }

// Guard may refuse a new list, given the site as it was and how many entries it would have.
type Guard func(site Site, entries int64) error

// ReplaceEntries makes entries the site's list. Pages that only a crawl found stay while crawls are scheduled.
// Like [Store.AddEntries], it keeps the first of entries with one key, and adds to each that it stores
// what crawls saw at its URL.
func (s *Store) ReplaceEntries(ctx context.Context, id int64, entries []*Entry, guard Guard) (Site, error) {
	entries = sorted(entries)
	chunks := pack(entries) // before the transaction, which other writers wait for
	return s.changeEntries(ctx, id, guard, func(tx *transaction, site Site) {
		var kept []*Entry
		isStale := false
		for _, lastKey := range tx.chunkKeys(id) {
			crawled, changed := inherit(entries, tx.takeChunk(id, lastKey), site.Crawl)
			isStale = isStale || changed
			if site.Crawl != Off {
				kept = append(kept, crawled...)
			}
		}
		if isStale || len(kept) > 0 {
			chunks = pack(sorted(append(kept, entries...)))
		}
		tx.insertChunks(id, chunks)
	})
}

// RewriteEntries lets a run make a site's next list from the present one, while no one else can change it.
func (s *Store) RewriteEntries(ctx context.Context, run Run, rewrite func(Site, []*Entry) ([]*Entry, error)) (Site, error) {
	return s.changeEntries(ctx, run.Args.Site, nil, func(tx *transaction, _ Site) {
		site := tx.lockRun(run)
		tx.rewrite(&site, func(entries []*Entry) []*Entry {
			entries, tx.err = rewrite(site, entries)
			return entries
		})
	})
}

// AddEntries adds entries to the site's list, in place of those with the same keys.
func (s *Store) AddEntries(ctx context.Context, id int64, entries []*Entry) (Site, error) {
	entries = sorted(entries)
	return s.changeEntries(ctx, id, nil, func(tx *transaction, site Site) {
		lastKeys := tx.chunkKeys(id)
		if len(lastKeys) == 0 {
			tx.insertChunks(id, pack(entries))
			return
		}
		for rest := entries; len(rest) > 0; {
			lastKey := chunkFor(rest[0].Key, lastKeys)
			n := slices.IndexFunc(rest, func(e *Entry) bool { return chunkFor(e.Key, lastKeys) != lastKey })
			if n < 0 {
				n = len(rest)
			}
			old := tx.takeChunk(id, lastKey)
			inherit(rest[:n], old, site.Crawl)
			tx.insertChunks(id, pack(sorted(slices.Concat(rest[:n], old))))
			rest = rest[n:]
		}
		if site.Crawl != Off && slices.ContainsFunc(entries, (*Entry).HasVerdict) {
			tx.request(Job{Site: id, Task: Crawl}, time.Now().Add(time.Hour)) // the page may have just been published
		}
	})
}

// RemoveEntry takes an entry off the site's list.
func (s *Store) RemoveEntry(ctx context.Context, id int64, key string) (Site, error) {
	return s.changeEntries(ctx, id, nil, func(tx *transaction, _ Site) {
		var old []*Entry
		if lastKeys := tx.chunkKeys(id); len(lastKeys) > 0 {
			old = tx.takeChunk(id, chunkFor(key, lastKeys))
		}
		kept := slices.DeleteFunc(old, func(e *Entry) bool { return e.Key == key })
		if len(kept) == len(old) {
			tx.fail(ErrNotFound)
		}
		tx.insertChunks(id, pack(kept))
	})
}

func (s *Store) changeEntries(ctx context.Context, id int64, guard Guard, change func(*transaction, Site)) (site Site, err error) {
	err = s.write(ctx, func(tx *transaction) {
		site = tx.lockSite(id)
		change(tx, site)
		count := tx.countEntries(id)
		if count > MaxEntries || tx.number(`SELECT coalesce(sum(size), 0) FROM entries WHERE site_id = $1`, id) > MaxListBytes {
			tx.fail(ErrListTooLarge)
		}
		if guard != nil && tx.err == nil {
			tx.fail(guard(site, count))
		}
		site.Entries = count
		tx.revise(&site)
	})
	return site, err
}

// Entries yields a site's list as it is at one moment, a chunk at a time, in the order of the keys.
func (s *Store) Entries(ctx context.Context, id int64) iter.Seq2[[]*Entry, error] {
	return each(ctx, s.reader, scanChunk, `SELECT packed FROM entries WHERE site_id = $1 ORDER BY last_key`, id)
}

// EntriesAfter returns at most limit of the entries whose keys follow the given one.
func (s *Store) EntriesAfter(ctx context.Context, id int64, after string, limit int) (page []*Entry, err error) {
	for len(page) < limit {
		// A zero byte on the end makes the very next key, and keeps an empty one from being sent as NULL.
		chunk, err := scanChunk(s.reader.QueryRowContext(ctx,
			`SELECT packed FROM entries WHERE site_id = $1 AND last_key >= $2 ORDER BY last_key LIMIT 1`, id, []byte(after+"\x00")))
		if errors.Is(err, ErrNotFound) {
			return page, nil
		} else if err != nil {
			return nil, err
		}
		for _, entry := range chunk {
			if entry.Key > after && entry.Counts() {
				page = append(page, entry)
			}
		}
		after = chunk[len(chunk)-1].Key
	}
	return page[:limit], nil
}
