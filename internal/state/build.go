package state

import (
	"maps"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// Build is the [pipeline.Memory] of one run. It changes its State as it goes, so after a run that
// fails, the State must be dropped and not saved.
type Build struct {
	// Partial says that a crawl was cut short. Set it before the items end.
	Partial bool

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

// Recall returns an item's date, and where it was. The source's date wins. Failing that, an unchanged
// item keeps its date, and any other gets this build's.
func (b *Build) Recall(loc string, item *pipeline.Item) (date sitemap.Date, last sitemap.Placement) {
	t := &b.state.records
	r := &record{flags: removed}
	if b.row = t.find(loc, b.oldRows); b.row >= 0 {
		r = &t.rows[b.row]
		last = sitemap.Placement{Standard: int(r.child), Baidu: int(r.baiduChild)}
	}
	switch {
	case !item.LastModified.IsZero():
		return item.LastModified, last
	case r.is(removed) || r.fingerprint != item.Fingerprint:
		return b.dateOf(b.now), last
	case r.date != 0:
		return t.sourceDate(r), last
	}
	return b.dateOf(r.changed), last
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
func (b *Build) Record(loc string, item *pipeline.Item, at sitemap.Placement, baiduMayIndex bool) {
	t := &b.state.records
	if b.row < 0 {
		b.row, t.rows = len(t.rows), append(t.rows, record{url: keep(t, loc), flags: removed})
	}
	r := &t.rows[b.row]
	before := *r
	date := item.LastModified.String()
	newDate := date != string(t.bytes(r.date))
	changed := r.is(removed) || r.fingerprint != item.Fingerprint || item.DateIsContent() && newDate && date != ""
	switch {
	case r.is(removed):
		b.changes.Added++
	case changed:
		b.changes.Changed++
	}
	if changed {
		r.fingerprint, r.changed = item.Fingerprint, b.now
	}
	if newDate && (changed || date != "") {
		r.date, b.state.dirty = t.replace(r.date, date), true
	}
	r.child, r.baiduChild = uint32(max(at.Standard, 0)), uint32(max(at.Baidu, 0))
	r.flags &^= removed
	b.queue(r, IndexNow, r.child != 0, changed)
	b.queue(r, Baidu, baiduMayIndex, changed)
	if entry := crawledEntry(item); entry != t.entries[b.row] {
		t.setEntry(b.row, entry)
		b.state.dirty = true
	}
	b.state.dirty = b.state.dirty || *r != before
	r.flags |= listed
}

func (b *Build) queue(r *record, service Service, mayIndex, changed bool) {
	switch wanted, pending := service.flags(); {
	case !mayIndex:
		r.flags &^= wanted | pending
	case b.now != 0 && (changed || !r.is(wanted)):
		r.flags |= wanted | pending
	default:
		r.flags |= wanted
	}
}

func crawledEntry(item *pipeline.Item) string {
	if !item.Crawled {
		return ""
	}
	entry, _ := json.Marshal(item.Entry, jsontext.AllowInvalidUTF8(true)) // the set has accepted it
	return string(entry)
}

// Forget keeps a URL that was left out from being taken for one that the crawl did not reach.
func (b *Build) Forget(loc string) {
	if t := &b.state.records; len(t.entries) > 0 {
		if row := t.find(loc, b.oldRows); row >= 0 {
			t.rows[row].flags |= reached
		}
	}
}

// Unreached returns the crawled entries of the last build that a partial crawl did not come to.
func (b *Build) Unreached() pipeline.Items {
	var items []pipeline.Item // collected first, since the run records while it ranges
	t := &b.state.records
	for row := range t.rows {
		r := &t.rows[row]
		if !b.Partial || r.is(listed|reached|removed) || t.entries[row] == "" {
			continue
		}
		item := pipeline.Item{From: pipeline.Place{Source: "the state"}, Fingerprint: r.fingerprint, Crawled: true}
		item.Invalid = json.Unmarshal([]byte(t.entries[row]), &item.Entry)
		if !r.is(forBaidu) {
			item.NoIndex |= engine.SetOf(engine.Baidu)
		}
		if !r.is(forIndexNow) {
			item.NoIndex |= engine.All &^ engine.SetOf(engine.Baidu)
		}
		items = append(items, item)
	}
	return pipeline.ItemsOf(items)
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
	s.base, s.files, s.isNew = base, files, false

	for row := range t.rows {
		r := &t.rows[row]
		if !r.is(listed | removed) {
			b.changes.Removed++
			tell := r.is(forIndexNow)
			*r = record{url: r.url, changed: b.now, flags: removed}
			if tell {
				r.flags |= pendingIndexNow
			}
			t.setEntry(row, "")
			s.dirty = true
		}
		// IndexNow takes a URL only from a host that serves the key, and a site that has moved does not.
		if r.is(removed) && r.is(pendingIndexNow) && urls.Hostname(string(t.bytes(r.url))) != urls.Hostname(base.String()) {
			r.flags, s.dirty = removed, true
		}
		r.flags &^= listed | reached
	}
	return b.changes
}
