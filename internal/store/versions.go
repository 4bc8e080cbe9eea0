package store

import (
	"context"
	"time"
)

// Version is one save of a site's settings.
type Version struct {
	Number int64     `json:"version"`
	Author string    `json:"author"`
	Saved  time.Time `json:"saved"`
	Settings
}

func (tx *transaction) saveVersion(site *Site, settings, author string) {
	site.Version++
	tx.exec(`UPDATE sites SET version = $2, settings = $3 WHERE id = $1`, site.ID, site.Version, settings)
	tx.exec(`INSERT INTO versions VALUES ($1, $2, $3, $4, $5)`, site.ID, site.Version, settings, author, time.Now().UnixMilli())
}

const selectVersions = `SELECT version, author, saved, settings FROM versions WHERE site_id = $1 `

func scanVersion(r row) (Version, error) {
	v, saved := Version{Settings: DefaultSettings()}, int64(0)
	err := r.Scan(&v.Number, &v.Author, &saved, fromJSON{&v.Settings})
	v.Saved = time.UnixMilli(saved).UTC()
	return v, notFound(err)
}

// Version returns one version of a site's settings.
func (s *Store) Version(ctx context.Context, id, number int64) (Version, error) {
	return scanVersion(s.reader.QueryRowContext(ctx, selectVersions+`AND version = $2`, id, number))
}

// Versions returns the versions before the given one, the newest first.
func (s *Store) Versions(ctx context.Context, id, before int64, limit int) ([]Version, error) {
	return collect(each(ctx, s.reader, scanVersion, selectVersions+`AND version < $2 ORDER BY version DESC LIMIT $3`, id, before, limit))
}
