package store

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
	"strings"

	"github.com/signpost/signpost/engine"
)

// Entry is one URL of a site, before any filter.
type Entry struct {
	Key  string // the same for every spelling of the URL
	JSON []byte // a sitemap entry

	// What a crawl saw.
	NoIndex     engine.Set
	Fingerprint uint64
}

// Entries is a stream of entries. An error in it undoes the write that reads it.
type Entries = iter.Seq2[Entry, error]

// Guard may refuse a new list, given the site as it was and how many entries it would have.
type Guard func(site Site, entries int64) error

// ReplaceEntries makes entries the site's whole list. Of entries with one key, the first counts.
func (s *Store) ReplaceEntries(ctx context.Context, id int64, entries Entries, guard Guard) (Site, error) {
	return s.changeEntries(ctx, id, guard, func(tx *transaction) int64 {
		return -tx.exec(`DELETE FROM entries WHERE site_id = $1`, id) + tx.insertEntries(id, entries, false)
	})
}

// ReplaceCrawled replaces what the last crawl found. The entries that were given by hand stay as they are.
func (s *Store) ReplaceCrawled(ctx context.Context, id int64, entries Entries, guard Guard) (Site, error) {
	return s.changeEntries(ctx, id, guard, func(tx *transaction) int64 {
		return -tx.exec(`DELETE FROM entries WHERE site_id = $1 AND crawled`, id) + tx.insertEntries(id, entries, true)
	})
}

// AddEntries adds entries to the site's list, in place of those with the same keys.
func (s *Store) AddEntries(ctx context.Context, id int64, entries Entries, guard Guard) (Site, error) {
	return s.changeEntries(ctx, id, guard, func(tx *transaction) (growth int64) {
		all, err := collect(entries)
		tx.fail(err)
		for _, entry := range all {
			growth -= tx.deleteEntry(id, entry.Key)
		}
		return growth + tx.insertEntries(id, Stream(all), false)
	})
}

// RemoveEntry takes an entry off the site's list.
func (s *Store) RemoveEntry(ctx context.Context, id int64, key string) (Site, error) {
	return s.changeEntries(ctx, id, nil, func(tx *transaction) int64 {
		if tx.deleteEntry(id, key) == 0 {
			tx.fail(ErrNotFound)
		}
		return -1
	})
}

// Stream yields the given entries.
func Stream(entries []Entry) Entries {
	return func(yield func(Entry, error) bool) {
		for _, entry := range entries {
			if !yield(entry, nil) {
				return
			}
		}
	}
}

func (s *Store) changeEntries(ctx context.Context, id int64, guard Guard, change func(*transaction) (growth int64)) (site Site, err error) {
	err = s.write(ctx, func(tx *transaction) {
		site = tx.lockSite(id)
		count := site.Entries + change(tx)
		if guard != nil && tx.err == nil {
			tx.fail(guard(site, count))
		}
		site.Entries = count
		tx.revise(&site)
	})
	return site, err
}

func (tx *transaction) deleteEntry(id int64, key string) int64 {
	return tx.exec(`DELETE FROM entries WHERE site_id = $1 AND url_key = $2`, id, []byte(key))
}

// An insert has two parameters for all its rows, and then these for each.
const (
	rowsPerInsert = 64
	argsPerRow    = 4
)

func insertStatement(rows int) string {
	values := make([]string, rows)
	for i := range values {
		n := 2 + i*argsPerRow
		values[i] = fmt.Sprintf("($1, $2, $%d, $%d, $%d, $%d)", n+1, n+2, n+3, n+4)
	}
	return `INSERT INTO entries (site_id, crawled, url_key, entry, noindex, fingerprint) VALUES ` +
		strings.Join(values, ", ") + ` ON CONFLICT DO NOTHING`
}

func (tx *transaction) insertEntries(id int64, entries Entries, crawled bool) (inserted int64) {
	var fullBatch *sql.Stmt // closed with the transaction
	args := []any{id, crawled}
	for entry, err := range entries {
		if tx.fail(err); tx.err != nil {
			return 0
		}
		args = append(args, []byte(entry.Key), entry.JSON, int64(entry.NoIndex), int64(entry.Fingerprint))
		if len(args) < 2+rowsPerInsert*argsPerRow {
			continue
		}
		if fullBatch == nil {
			if fullBatch, tx.err = tx.sql.PrepareContext(tx.ctx, insertStatement(rowsPerInsert)); tx.err != nil {
				return 0
			}
		}
		inserted += tx.rowsChanged(fullBatch.ExecContext(tx.ctx, args...))
		args = args[:2]
	}
	if rest := (len(args) - 2) / argsPerRow; rest > 0 {
		inserted += tx.exec(insertStatement(rest), args...)
	}
	return inserted
}

// Entries yields at most limit of a site's entries, in the order of their keys, from after the given key.
func (s *Store) Entries(ctx context.Context, id int64, after string, limit int64) Entries {
	scan := func(r row) (e Entry, err error) {
		var noIndex, fingerprint int64
		err = r.Scan(&e.Key, &e.JSON, &noIndex, &fingerprint)
		e.NoIndex, e.Fingerprint = engine.Set(noIndex), uint64(fingerprint)
		return e, err
	}
	// A zero byte on the end makes the very next key, and keeps an empty one from being sent as NULL.
	return each(ctx, s.reader, scan, `SELECT url_key, entry, noindex, fingerprint FROM entries
		WHERE site_id = $1 AND url_key >= $2 ORDER BY url_key LIMIT $3`, id, []byte(after+"\x00"), limit)
}
