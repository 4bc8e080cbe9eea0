package store

import (
	"bytes"
	"context"
	"errors"
	"io"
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

// File is a file on its way to the store. It packs what is written to it, so that a build can hold all
// its files in memory.
type File struct {
	packer *s2.Writer
	packed bytes.Buffer
	hasher xxh3.Hasher
}

const fileBlock = 64 << 10

// NewFile returns an empty file.
func NewFile() *File {
	f := &File{}
	f.packer = s2.NewWriter(&f.packed, s2.WriterConcurrency(1), s2.WriterBlockSize(fileBlock))
	return f
}

func (f *File) Write(p []byte) (int, error) {
	_, _ = f.hasher.Write(p) // it never fails
	return f.packer.Write(p)
}

// Files holds files by name.
type Files map[string]*File

// OpenFile returns the content of a site's file, and its hash.
func (s *Store) OpenFile(ctx context.Context, id int64, name string) (content io.Reader, hash uint64, err error) {
	var packed []byte
	var signed int64
	err = s.reader.QueryRowContext(ctx, `SELECT packed, hash FROM files WHERE site_id = $1 AND name = $2`, id, name).Scan(&packed, &signed)
	return s2.NewReader(bytes.NewReader(packed), s2.ReaderMaxBlockSize(fileBlock), s2.ReaderAllocBlock(min(len(packed)+1024, fileBlock))), uint64(signed), notFound(err)
}

// SaveFiles stores files that are neither sitemaps nor the state.
func (s *Store) SaveFiles(ctx context.Context, id int64, files Files) error {
	return s.write(ctx, func(tx *transaction) {
		tx.lockSite(id)
		for name, file := range files {
			tx.saveFile(id, name, file)
		}
	})
}

func (tx *transaction) saveFile(id int64, name string, file *File) {
	tx.fail(file.packer.Close())
	tx.exec(`INSERT INTO files VALUES ($1, $2, $3, $4)
		ON CONFLICT (site_id, name) DO UPDATE SET hash = excluded.hash, packed = excluded.packed`,
		id, name, int64(file.hasher.Sum64()), file.packed.Bytes())
}

// SaveState replaces a site's state, unless it has changed since the site was read.
func (s *Store) SaveState(ctx context.Context, read Site, state *File) error {
	return s.write(ctx, func(tx *transaction) { tx.advanceState(read, state) })
}

// advanceState locks a site and returns it as it is now. A nil state leaves the stored one in place.
func (tx *transaction) advanceState(read Site, state *File) Site {
	site := tx.lockSite(read.ID)
	if site.StateVersion != read.StateVersion {
		tx.fail(ErrOvertaken)
	}
	site.StateVersion++
	tx.exec(`UPDATE sites SET state_version = $2 WHERE id = $1`, site.ID, site.StateVersion)
	if state != nil {
		tx.saveFile(site.ID, StateFile, state)
	}
	return site
}

// Edition is what one build made.
type Edition struct {
	Sitemaps Files
	Listed   int64
	State    *File // nil if it has not changed
	Outcome  Outcome
	Next     time.Time // when to build again though nothing changes; zero for never
}

// Publish replaces a site's sitemaps and its state together, unless the state has changed since the
// site was read. It returns the site as it then is.
func (s *Store) Publish(ctx context.Context, read Site, edition Edition) (site Site, err error) {
	err = s.write(ctx, func(tx *transaction) {
		site = tx.advanceState(read, edition.State)
		hashes := make(map[string]uint64, len(edition.Sitemaps))
		for name, file := range edition.Sitemaps {
			if hashes[name] = file.hasher.Sum64(); site.Sitemaps[name] != hashes[name] {
				tx.saveFile(site.ID, name, file)
			}
		}
		for name := range site.Sitemaps {
			if _, kept := hashes[name]; !kept {
				tx.exec(`DELETE FROM files WHERE site_id = $1 AND name = $2`, site.ID, name)
			}
		}
		site.Built, site.Listed, site.Sitemaps = read.Revision, edition.Listed, hashes
		tx.exec(`UPDATE sites SET built = $2, listed = $3, sitemaps = $4 WHERE id = $1`, site.ID, site.Built, site.Listed, tx.toJSON(hashes))
		tx.record(site.ID, Build, edition.Outcome)
		if site.Revision == read.Revision {
			tx.setDue(site.ID, Build, edition.Next)
		}
		if site.Notifies() && edition.State != nil {
			tx.request(site.ID, Notify, time.Now())
		}
		tx.announce(site.ID)
	})
	return site, err
}
