package store

import (
	"context"
	"errors"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"
)

// The files that a site has besides its sitemaps. They are never served to the public.
const (
	StateFile         = "state"
	AuditPageFile     = "audit.html"
	AuditFindingsFile = "audit.jsonl"
)

// ErrOvertaken means that someone else wrote the site's state first: read it again, and start over.
var ErrOvertaken = errors.New("another build came first")

// File is a file ready to be stored. It is packed, so that a build can hold all its files in memory.
type File struct {
	name   string
	hash   uint64
	packed []byte
}

// NewFile packs a copy of body.
func NewFile(name string, body []byte) File {
	// Encode leaves room for the worst case, which the copy drops.
	return File{name, xxh3.Hash(body), append([]byte(nil), s2.Encode(nil, body)...)}
}

// ReadFile returns a file of a site, and its hash.
func (s *Store) ReadFile(ctx context.Context, id int64, name string) (body []byte, hash uint64, err error) {
	var packed []byte
	var signed int64
	err = s.reader.QueryRowContext(ctx, `SELECT packed, hash FROM files WHERE site_id = $1 AND name = $2`, id, name).Scan(&packed, &signed)
	if err != nil {
		return nil, 0, notFound(err)
	}
	body, err = s2.Decode(nil, packed)
	return body, uint64(signed), err
}

// SaveFiles stores files that are neither sitemaps nor the state.
func (s *Store) SaveFiles(ctx context.Context, id int64, files ...File) error {
	return s.write(ctx, func(tx *transaction) {
		tx.lockSite(id)
		for _, file := range files {
			tx.saveFile(id, file)
		}
	})
}

func (tx *transaction) saveFile(id int64, file File) {
	tx.exec(`INSERT INTO files VALUES ($1, $2, $3, $4)
		ON CONFLICT (site_id, name) DO UPDATE SET hash = excluded.hash, packed = excluded.packed`,
		id, file.name, int64(file.hash), file.packed)
}

// SaveState replaces a site's state, unless it has changed since the site was read.
func (s *Store) SaveState(ctx context.Context, read Site, state []byte) error {
	return s.write(ctx, func(tx *transaction) { tx.advanceState(read, state) })
}

// advanceState locks a site and returns it as it is now. A nil state leaves the stored one in place.
func (tx *transaction) advanceState(read Site, state []byte) Site {
	site := tx.lockSite(read.ID)
	if site.StateVersion != read.StateVersion {
		tx.fail(ErrOvertaken)
	}
	tx.exec(`UPDATE sites SET state_version = state_version + 1 WHERE id = $1`, site.ID)
	if state != nil {
		tx.saveFile(site.ID, NewFile(StateFile, state))
	}
	return site
}

// Edition is what one build made.
type Edition struct {
	Sitemaps []File
	Listed   int64
	State    []byte // nil if the build kept none
	Outcome  Outcome
	Next     time.Time // when to build again though nothing changes; zero for never
}

// Publish replaces a site's sitemaps and its state together, unless the state has changed since the
// site was read.
func (s *Store) Publish(ctx context.Context, read Site, edition Edition) error {
	return s.write(ctx, func(tx *transaction) {
		site := tx.advanceState(read, edition.State)
		hashes := make(map[string]uint64, len(edition.Sitemaps))
		for _, file := range edition.Sitemaps {
			if hashes[file.name] = file.hash; site.Sitemaps[file.name] != file.hash {
				tx.saveFile(site.ID, file)
			}
		}
		for name := range site.Sitemaps {
			if _, kept := hashes[name]; !kept {
				tx.exec(`DELETE FROM files WHERE site_id = $1 AND name = $2`, site.ID, name)
			}
		}
		tx.exec(`UPDATE sites SET built = $2, listed = $3, sitemaps = $4 WHERE id = $1`,
			site.ID, read.Revision, edition.Listed, tx.toJSON(hashes))
		tx.record(site.ID, Build, edition.Outcome)
		if site.Revision == read.Revision {
			tx.setDue(site.ID, Build, edition.Next)
		}
		if site.Notifies() && edition.State != nil {
			tx.request(site.ID, Notify, time.Now())
		}
		tx.announce(site.ID)
	})
}
