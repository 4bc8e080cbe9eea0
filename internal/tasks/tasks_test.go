package tasks

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/internal/htmlpage"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/notify"
	"github.com/signpost/signpost/internal/pages"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/snapshot"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/sitemap"
)

// The tests of whole tasks are in package server, which has the API to drive them.

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAPauseIsNeverShorterThanAskedAndGrowsEachTime(t *testing.T) {
	for _, x := range []struct {
		asked    time.Duration
		setbacks int
		want     time.Duration
	}{
		{30 * time.Second, 1, 30 * time.Second},
		{30 * time.Second, 3, 2 * time.Minute},
		{0, 1, time.Minute},
		{0, 2, 2 * time.Minute},
		{time.Hour, 1000, longestNotifyWait},
		{48 * time.Hour, 1000, 48 * time.Hour},
	} {
		equal(t, throttleWait(x.asked, x.setbacks), x.want)
	}
}

func TestOnlyLastingTroubleWithAServiceFailsASite(t *testing.T) {
	failure := message.Verbatim("no")
	for _, x := range []struct {
		result   notify.Result
		setbacks int
		health   store.Health
		wait     time.Duration
	}{
		{notify.Result{Pending: 1, Failure: failure}, 0, store.Failing, time.Minute},
		{notify.Result{Pending: 1, Failure: failure, Temporary: true}, 1, store.Warning, 2 * time.Minute},
		{notify.Result{Pending: 1, Failure: failure, Temporary: true}, passingSetbacks, store.Failing, 32 * time.Minute},
		{notify.Result{Pending: 1, Unverified: []string{"a.example"}}, 0, store.OK, time.Minute},
		{notify.Result{Pending: 1, OverQuota: []string{"a.example"}}, 9, store.OK, quotaWait},
	} {
		d := deliveryOf(x.result, x.setbacks)
		equal(t, []any{d.Health, d.NextTry.Sub(d.At)}, []any{x.health, x.wait})
	}
}

func TestACrawlChangesOnlyTheEntriesOfPagesThatItSaw(t *testing.T) {
	site := store.Site{Domain: "a.example", Settings: store.DefaultSettings()}
	site.RobotsText = "User-agent: *\nDisallow: /blocked"
	base := site.Base()
	s := snapshot.New(snapshot.Site{Base: base, Start: base.String(), Want: htmlpage.Fingerprint})
	s.Finished = true
	for path, record := range map[string]pages.Record{
		"":        {Kind: pages.Page, Status: 200, Facts: htmlpage.Facts{Fingerprint: 2}},
		"new":     {Kind: pages.Page, Status: 200, Facts: htmlpage.Facts{Fingerprint: 2}},
		"gone":    {Kind: pages.Dead, Status: 404},
		"failing": {Kind: pages.Failed, Status: 500},
		"blocked": {Kind: pages.Blocked},
		"given":   {Kind: pages.Redirect, Status: 301, Location: base.File("new")},
	} {
		record.URL = base.File(path)
		s.Put(record)
	}
	var old []*store.Entry
	for _, path := range []string{"/", "/gone", "/failing", "/blocked", "/unreached", "/given"} {
		entry, err := EntryOf(base, pipeline.Item{Entry: sitemap.Entry{URL: path}, Fingerprint: 1, Crawled: path != "/given"})
		if err != nil {
			t.Fatal(err)
		}
		old = append(old, &entry)
	}

	update := &listUpdate{counts: map[string]int{}}
	if err := update.read(site, s); err != nil {
		t.Fatal(err)
	}
	next, err := update.apply(site, old)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]any{}
	for _, entry := range next {
		got[entry.Key] = entry.Fingerprint
		if entry.LeftOut != "" {
			got[entry.Key] = entry.LeftOut
		}
	}
	const kept, fresh = uint64(1), uint64(2)
	equal(t, got, map[string]any{
		"/": fresh, "/new": fresh, "/failing": kept, "/blocked": kept, "/unreached": kept, "/gone": pipeline.Broken, "/given": pipeline.Redirect,
	})
	equal(t, slices.Sorted(slices.Values(update.unknown)), []string{"https://a.example/failing", "https://a.example/unreached"})
}
