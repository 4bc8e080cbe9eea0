package state

import (
	"maps"
	"time"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/rebuild"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// Build is the [pipeline.Memory] of one run. It changes its State as it goes, so after a run that
// fails, the State must be dropped and not saved.
type Build struct {
	state   *State
	now     uint32 // 0 in the first build, which has seen nothing change
	row     int    // of the item last recalled, or -1
	oldRows int    // only these are searched: the run itself drops a URL that comes twice
	changes Changes

	lastChanged uint32 // most records share a few times, so the last one's date is kept
	lastDate    sitemap.Date
}

// Changes counts what one build did to the URLs of the one before.
type Changes struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// Begin starts a build at the given time.
func (s *State) Begin(now time.Time) *Build {
	b := &Build{state: s, oldRows: len(s.records.rows)}
	if !s.isNew {
		b.now = uint32(now.Unix())
	}
	return b
}

// Files returns the last build's files.
func (b *Build) Files() (files []sitemap.FileInfo) {
	for _, file := range b.state.files {
		files = append(files, file.FileInfo)
	}
	return files
}

// Expect prepares for URLs that come in another order than last time.
func (b *Build) Expect(locs []string) { b.state.records.expect(locs, b.oldRows) }

// Recall returns an item's date, and where it was. The source's date wins. Failing that, an unchanged
// item keeps its date, and any other gets this build's.
func (b *Build) Recall(loc string, item *pipeline.Item) (date sitemap.Date, last rebuild.Placement) {
	t := &b.state.records
	var r *record
	b.row = t.find(loc, b.oldRows)
	if b.row >= 0 {
		r = &t.rows[b.row]
		last = rebuild.Placement{Standard: int(r.child), Baidu: int(r.baiduChild)}
	}
	switch {
	case !item.LastModified.IsZero():
		return item.LastModified, last
	case b.row < 0 && item.Kept:
		return sitemap.Date{}, last
	case b.row < 0 || r.differs(item):
		return b.dateOf(b.now), last
	case r.date != 0:
		return t.sourceDate(r), last
	case r.is(removed): // and had no date
		return sitemap.Date{}, last
	}
	return b.dateOf(r.changed), last
}

// differs reports whether an item's content is known to be another than the record's.
func (r *record) differs(item *pipeline.Item) bool {
	return !item.Kept && r.fingerprint != 0 && r.fingerprint != item.Fingerprint
}

func (b *Build) dateOf(changed uint32) sitemap.Date {
	if changed == 0 {
		return sitemap.Date{}
	}
	if changed != b.lastChanged {
		b.lastChanged, b.lastDate = changed, sitemap.DateOf(time.Unix(int64(changed), 0).UTC())
	}
	return b.lastDate
}

// Record keeps the item that was just recalled, and queues it if it is new or has changed.
func (b *Build) Record(loc string, item *pipeline.Item, at rebuild.Placement, baiduMayIndex bool) error {
	t := &b.state.records
	date := item.LastModified.String()
	entry, err := crawledEntry(item)
	if err != nil {
		return item.From.Wrap(err)
	}
	if err := checkLengths(loc, date, entry); err != nil {
		return item.From.Wrap(err)
	}
	isNew := b.row < 0
	if isNew {
		b.row = len(t.rows)
		t.rows = append(t.rows, record{url: keep(t, loc), flags: removed})
	}
	r := &t.rows[b.row]
	before := *r
	if string(t.bytes(r.url)) != loc { // another spelling of the same page
		r.url = keep(t, loc)
	}
	news := b.update(r, item, date, isNew)
	r.child, r.baiduChild = uint32(max(at.Standard, 0)), uint32(max(at.Baidu, 0))
	r.flags &^= removed
	b.queue(r, IndexNow, r.child != 0, news, item.Kept)
	b.queue(r, Baidu, baiduMayIndex, news, item.Kept)
	if entry != t.entries[b.row] {
		t.setEntry(b.row, entry)
		b.state.dirty = true
	}
	b.state.dirty = b.state.dirty || *r != before
	r.flags |= listed
	return nil
}

// update brings a record's content and dates up to an item's, and reports whether engines should hear of it.
func (b *Build) update(r *record, item *pipeline.Item, date string, isNew bool) (news bool) {
	t := &b.state.records
	newDate := date != string(t.bytes(r.date))
	changed := isNew && !item.Kept || r.differs(item) || item.DateIsContent() && newDate && date != ""
	switch {
	case r.is(removed):
		b.changes.Added++
		r.changed = 0 // it held the time of the removal
	case changed:
		b.changes.Changed++
	}
	if changed {
		r.changed = b.now
	}
	if !item.Kept {
		r.fingerprint = item.Fingerprint
	}
	if newDate && (changed || date != "") {
		r.date = t.replace(r.date, date)
		b.state.dirty = true
	}
	return changed || r.is(removed) || b.state.moved
}

func (b *Build) queue(r *record, service Service, mayIndex, news, unseen bool) {
	switch wanted, pending := service.flags(); {
	case !mayIndex:
		r.flags &^= wanted | pending
	case b.now != 0 && !unseen && (news || !r.is(wanted)):
		r.flags |= wanted | pending
	default:
		r.flags |= wanted
	}
}

// FileDate returns the time of the build that last changed a child.
func (b *Build) FileDate(info sitemap.FileInfo) sitemap.Date { return b.dateOf(b.changedAt(info)) }

func (b *Build) changedAt(info sitemap.FileInfo) uint32 {
	if last, known := b.state.files[info.ID]; known && last.Hash == info.Hash {
		return last.Changed
	}
	return b.now
}

// Finish takes the files that the run wrote, and marks as removed the URLs that it did not list.
func (b *Build) Finish(base urls.Base, written []sitemap.FileInfo) Changes {
	s, t := b.state, &b.state.records
	files := map[int]file{}
	for _, info := range written {
		files[info.ID] = file{info, b.changedAt(info)}
	}
	s.dirty = s.dirty || base != s.base || !maps.Equal(files, s.files)
	s.base, s.files = base, files
	s.isNew, s.moved = false, false

	for row := range t.rows {
		r := &t.rows[row]
		if !r.is(listed | removed) {
			b.remove(row)
		}
		// IndexNow takes a URL only from a host that serves the key.
		if r.is(removed) && r.is(pendingIndexNow) && urls.Hostname(string(t.bytes(r.url))) != urls.Hostname(base.String()) {
			r.flags, s.dirty = removed, true
		}
		r.flags &^= listed
	}
	b.forgetOldRemovals()
	return b.changes
}

// remove keeps a URL's fingerprint and date, in case it comes back.
func (b *Build) remove(row int) {
	t := &b.state.records
	r := &t.rows[row]
	gone := record{url: r.url, date: r.date, fingerprint: r.fingerprint, changed: b.now, flags: removed}
	if gone.date == 0 {
		gone.date = keep(t, b.dateOf(r.changed).String())
	}
	if r.is(forIndexNow) {
		gone.flags |= pendingIndexNow
	}
	*r = gone
	t.setEntry(row, "")
	b.changes.Removed++
	b.state.dirty = true
}

// A site with a large turnover must not grow its state without end.
const (
	maxRemovals = 100_000
	removalLife = 90 * 24 * 60 * 60 // in seconds, once there are more than that
)

func (b *Build) forgetOldRemovals() {
	rows := b.state.records.rows
	if len(rows)-b.state.URLs() <= maxRemovals {
		return
	}
	for i := range rows {
		if r := &rows[i]; r.flags == removed && r.changed+removalLife < b.now {
			r.flags |= forgotten
			b.state.dirty = true
		}
	}
}
