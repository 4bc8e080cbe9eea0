package store

import (
	"context"
	"time"
)

// Save says who saved a site's settings, and when.
type Save struct {
	Number int64     `json:"version"`
	Author string    `json:"author"`
	Saved  time.Time `json:"saved"`
}

// Version is a save, with the settings that it held.
type Version struct {
	Save
	Settings
}

func (tx *transaction) saveVersion(site *Site, settings, author string) {
	site.Version++
	tx.exec(`UPDATE sites SET version = $2, settings = $3 WHERE id = $1`, site.ID, site.Version, settings)
	tx.exec(`INSERT INTO versions VALUES ($1, $2, $3, $4, $5)`, site.ID, site.Version, settings, author, time.Now().UnixMilli())
}

// Version returns one version of a site's settings.
func (s *Store) Version(ctx context.Context, id, number int64) (Version, error) {
	v := Version{Settings: DefaultSettings()}
	err := s.reader.QueryRowContext(ctx, `SELECT version, author, saved, settings FROM versions WHERE site_id = $1 AND version = $2`, id, number).
		Scan(&v.Number, &v.Author, fromMillis{&v.Saved}, fromJSON{&v.Settings})
	return v, notFound(err)
}

// Saves returns the saves before the given version, the newest first.
func (s *Store) Saves(ctx context.Context, id, before int64, limit int) ([]Save, error) {
	scan := func(r row) (v Save, err error) {
		err = r.Scan(&v.Number, &v.Author, fromMillis{&v.Saved})
		return v, err
	}
	return collect(each(ctx, s.reader, scan, `SELECT version, author, saved FROM versions
		WHERE site_id = $1 AND version < $2 ORDER BY version DESC LIMIT $3`, id, before, limit))
}
