package store

import (
	"context"
	"database/sql"
	"time"
)

// Kind is a kind of work that is done for a site in the background.
type Kind string

// The kinds of task.
const (
	Build  Kind = "build"
	Crawl  Kind = "crawl"
	Audit  Kind = "audit"
	Notify Kind = "notify"
)

// Task is the state of one kind of work for one site. It becomes due in the transaction that calls
// for it, and stays so until a run has finished: a crash can only delay it.
type Task struct {
	Running bool      `json:"running"`
	Due     time.Time `json:"due,omitzero"`
	Last    *Outcome  `json:"last,omitzero"`

	AllowShrink bool `json:"allowShrink,omitzero"` // for the next run alone
}

// Outcome is how a run ended.
type Outcome struct {
	At      time.Time      `json:"at"`
	Failed  bool           `json:"failed"`
	Summary string         `json:"summary"`
	Counts  map[string]int `json:"counts,omitempty"`
}

// Tasks returns a site's tasks, less those that were never called for.
func (s *Store) Tasks(ctx context.Context, id int64) (map[Kind]Task, error) {
	type keyed struct {
		kind Kind
		Task
	}
	scan := func(r row) (t keyed, err error) {
		err = r.Scan(&t.kind, &t.Running, fromMillis{&t.Due}, fromJSON{&t.Last}, &t.AllowShrink)
		return t, err
	}
	tasks := map[Kind]Task{}
	for t, err := range each(ctx, s.reader, scan, `SELECT kind, lease > $2, due, outcome, allow_shrink FROM tasks WHERE site_id = $1`, id, time.Now().UnixMilli()) {
		if err != nil {
			return nil, err
		}
		tasks[t.kind] = t.Task
	}
	return tasks, nil
}

// Request makes a task due now.
func (s *Store) Request(ctx context.Context, id int64, kind Kind, allowShrink bool) error {
	return s.write(ctx, func(tx *transaction) {
		tx.lockSite(id)
		tx.request(id, kind, time.Now())
		tx.exec(`UPDATE tasks SET allow_shrink = $3 WHERE site_id = $1 AND kind = $2`, id, string(kind), allowShrink)
	})
}

// request makes a task due no later than the given time.
func (tx *transaction) request(id int64, kind Kind, at time.Time) {
	tx.exec(`INSERT INTO tasks (site_id, kind, due) VALUES ($1, $2, $3) ON CONFLICT (site_id, kind) DO UPDATE
		SET requests = tasks.requests + 1, due = CASE WHEN tasks.due < $3 THEN tasks.due ELSE $3 END`,
		id, string(kind), at.UnixMilli())
}

func (tx *transaction) reschedule(id int64, kind Kind, old, schedule Schedule) {
	switch schedule {
	case old:
	case Off:
		tx.setDue(id, kind, time.Time{})
	default:
		tx.request(id, kind, time.Now())
	}
}

// setDue overrules whatever a run in progress would have chosen.
func (tx *transaction) setDue(id int64, kind Kind, at time.Time) {
	tx.exec(`UPDATE tasks SET requests = requests + 1, due = $3, allow_shrink = FALSE WHERE site_id = $1 AND kind = $2`, id, string(kind), orNever(at))
}

func (tx *transaction) record(id int64, kind Kind, outcome Outcome) {
	tx.exec(`UPDATE tasks SET outcome = $3 WHERE site_id = $1 AND kind = $2`, id, string(kind), tx.toJSON(outcome))
}

func orNever(at time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: at.UnixMilli(), Valid: !at.IsZero()}
}

// Turn names the next run of a task. Only one of those who try to take it can.
type Turn struct {
	SiteID int64 `json:"site"`
	Task   Kind  `json:"task"`
	Run    int64 `json:"run"`
}

// DueTurns returns the tasks of a kind that are due and that nobody is running, the oldest first.
func (s *Store) DueTurns(ctx context.Context, kind Kind, limit int) ([]Turn, error) {
	scan := func(r row) (t Turn, err error) {
		err = r.Scan(&t.SiteID, &t.Task, &t.Run)
		return t, err
	}
	return collect(each(ctx, s.reader, scan, `SELECT site_id, kind, runs + 1 FROM tasks
		WHERE kind = $1 AND due <= $2 AND lease <= $2 ORDER BY due LIMIT $3`, string(kind), time.Now().UnixMilli(), limit))
}

// Unbuilt returns the ids of the sites whose sitemaps are out of date, the smallest site first.
func (s *Store) Unbuilt(ctx context.Context) ([]int64, error) {
	return collect(each(ctx, s.reader, scanValue[int64], `SELECT id FROM sites WHERE built < revision ORDER BY entries`))
}

// Lease is the right to run a task. It lapses unless it is renewed.
type Lease struct {
	Turn
	requests int64
}

// Take starts a turn, and holds it until the given time. It returns [ErrNotFound] if the turn was
// taken, or is no longer due.
func (s *Store) Take(ctx context.Context, turn Turn, until time.Time) (Lease, error) {
	requests, err := scanValue[int64](s.writer.QueryRowContext(ctx, `UPDATE tasks SET runs = $3, lease = $4
		WHERE site_id = $1 AND kind = $2 AND runs + 1 = $3 AND due <= $5 AND lease <= $5 RETURNING requests`,
		turn.SiteID, string(turn.Task), turn.Run, until.UnixMilli(), time.Now().UnixMilli()))
	return Lease{turn, requests}, err
}

// Renew holds a lease until the given time; a time in the past gives the task back unfinished.
// It returns [ErrNotFound] if the site is gone, or another run has taken over.
func (s *Store) Renew(ctx context.Context, lease Lease, until time.Time) error {
	return s.write(ctx, func(tx *transaction) { tx.hold(lease, until.UnixMilli()) })
}

func (tx *transaction) hold(lease Lease, until int64) {
	if tx.exec(`UPDATE tasks SET lease = $4 WHERE site_id = $1 AND kind = $2 AND runs = $3`, lease.SiteID, string(lease.Task), lease.Run, until) == 0 {
		tx.fail(ErrNotFound)
	}
}

// Finish ends a run, and sets when the next is due (zero for never) unless that was decided meanwhile.
// A nil outcome keeps the last one.
func (s *Store) Finish(ctx context.Context, lease Lease, outcome *Outcome, next time.Time) error {
	return s.write(ctx, func(tx *transaction) {
		tx.hold(lease, 0)
		if outcome != nil {
			tx.record(lease.SiteID, lease.Task, *outcome)
		}
		tx.exec(`UPDATE tasks SET due = $4, allow_shrink = FALSE WHERE site_id = $1 AND kind = $2 AND requests = $3`,
			lease.SiteID, string(lease.Task), lease.requests, orNever(next))
	})
}
