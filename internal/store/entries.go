package store

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/signpost/signpost/engine"
)

// The most that one site's list can hold.
const (
	MaxEntries   = 2_000_000
	MaxListBytes = 512 << 20
)

// ErrListTooLarge means that a change would take a site past [MaxEntries] or [MaxListBytes].
var ErrListTooLarge = errors.New("the list is too large")

// Entry is one URL of a site, before any filter. The names of its fields are stored.
type Entry struct {
	Key  string // the same for every spelling of the URL
	JSON []byte // a sitemap entry

	// What a crawl saw.
	Fingerprint uint64
	NoIndex     engine.Set
	Crawled     bool

	arrival int32 // for sorting
}

// Guard may refuse a new list, given the site as it was and how many entries it would have.
type Guard func(site Site, entries int64) error

// ReplaceEntries makes entries the site's whole list. Like the other changes it takes the slice for its
// own, and of entries with one key it keeps the first.
func (s *Store) ReplaceEntries(ctx context.Context, id int64, entries []Entry, guard Guard) (Site, error) {
	chunks := pack(sorted(entries)) // before the transaction, which other writers wait for
	return s.changeEntries(ctx, id, guard, func(tx *transaction) {
		tx.exec(`DELETE FROM entries WHERE site_id = $1`, id)
		tx.insertChunks(id, chunks)
	})
}

// ReplaceCrawled replaces what the last crawl found. The other entries stay as they are.
func (s *Store) ReplaceCrawled(ctx context.Context, id int64, found []Entry, guard Guard) (Site, error) {
	return s.changeEntries(ctx, id, guard, func(tx *transaction) {
		var given []Entry
		for _, lastKey := range tx.chunkKeys(id) {
			given = append(given, slices.DeleteFunc(tx.takeChunk(id, lastKey), func(e Entry) bool { return e.Crawled })...)
		}
		tx.insertChunks(id, pack(sorted(append(given, found...))))
	})
}

// AddEntries adds entries to the site's list, in place of those with the same keys.
func (s *Store) AddEntries(ctx context.Context, id int64, entries []Entry) (Site, error) {
	return s.changeEntries(ctx, id, nil, func(tx *transaction) {
		lastKeys := tx.chunkKeys(id)
		if len(lastKeys) == 0 {
			tx.insertChunks(id, pack(sorted(entries)))
			return
		}
		byChunk := map[string][]Entry{}
		for _, entry := range entries {
			lastKey := chunkFor(entry.Key, lastKeys)
			byChunk[lastKey] = append(byChunk[lastKey], entry)
		}
		for lastKey, added := range byChunk {
			tx.insertChunks(id, pack(sorted(append(added, tx.takeChunk(id, lastKey)...))))
		}
	})
}

// RemoveEntry takes an entry off the site's list, under the first of the keys that is there.
func (s *Store) RemoveEntry(ctx context.Context, id int64, keys ...string) (Site, error) {
	return s.changeEntries(ctx, id, nil, func(tx *transaction) {
		lastKeys := tx.chunkKeys(id)
		for _, key := range keys {
			if len(lastKeys) == 0 {
				break
			}
			old := tx.takeChunk(id, chunkFor(key, lastKeys))
			kept := slices.DeleteFunc(old, func(e Entry) bool { return e.Key == key })
			if tx.insertChunks(id, pack(kept)); len(kept) < len(old) {
				return
			}
		}
		tx.fail(ErrNotFound)
	})
}

func (s *Store) changeEntries(ctx context.Context, id int64, guard Guard, change func(*transaction)) (site Site, err error) {
	err = s.write(ctx, func(tx *transaction) {
		site = tx.lockSite(id)
		change(tx)
		count := tx.number(`SELECT coalesce(sum(count), 0) FROM entries WHERE site_id = $1`, id)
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

// Entries yields a site's list as it is at one moment, in the order of the keys.
func (s *Store) Entries(ctx context.Context, id int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for chunk, err := range each(ctx, s.reader, scanChunk, `SELECT packed FROM entries WHERE site_id = $1 ORDER BY last_key`, id) {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, entry := range chunk {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// EntriesAfter returns at most limit of the entries whose keys follow the given one.
func (s *Store) EntriesAfter(ctx context.Context, id int64, after string, limit int) (page []Entry, err error) {
	for len(page) < limit {
		// A zero byte on the end makes the very next key, and keeps an empty one from being sent as NULL.
		chunk, err := scanChunk(s.reader.QueryRowContext(ctx,
			`SELECT packed FROM entries WHERE site_id = $1 AND last_key >= $2 ORDER BY last_key LIMIT 1`, id, []byte(after+"\x00")))
		if errors.Is(err, ErrNotFound) {
			return page, nil
		} else if err != nil {
			return nil, err
		}
		page = append(page, slices.DeleteFunc(chunk, func(e Entry) bool { return e.Key <= after })...)
		after = page[len(page)-1].Key
	}
	return page[:limit], nil
}
