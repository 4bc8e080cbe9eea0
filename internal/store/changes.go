package store

import "context"

func (tx *transaction) tick() int64 {
	return tx.number(`UPDATE server SET clock = clock + 1 RETURNING clock`)
}

// announce tells every server that what a site serves has changed.
func (tx *transaction) announce(id int64) {
	tx.exec(`UPDATE sites SET changed = $2 WHERE id = $1`, id, tx.tick())
}

// Changes reports the sites that were deleted, and then those that changed, since the clock showed
// the given value; from 0, that is every site. It returns the value to pass next time.
func (s *Store) Changes(ctx context.Context, since int64, deleted func(id int64), changed func(Site)) (int64, error) {
	now, err := scanValue[int64](s.reader.QueryRowContext(ctx, `SELECT clock FROM server`))
	if err != nil || now == since {
		return since, err
	}
	for id, err := range each(ctx, s.reader, scanValue[int64], `SELECT site_id FROM deleted_sites WHERE changed > $1`, since) {
		if err != nil {
			return since, err
		}
		deleted(id)
	}
	for site, err := range each(ctx, s.reader, scanSite, `SELECT `+siteColumns+` FROM sites WHERE changed > $1 ORDER BY changed`, since) {
		if err != nil {
			return since, err
		}
		changed(site)
	}
	return now, nil
}
