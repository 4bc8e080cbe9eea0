package state

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/site"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

const origin = "https://example.com"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func entry(path, date string) pipeline.Item {
	return pipeline.Item{Entry: sitemap.Entry{URL: path, LastModified: must(sitemap.ParseDate(date))}}
}

func page(path, date string, fingerprint uint64) pipeline.Item {
	item := entry(path, date)
	item.Fingerprint = fingerprint
	return item
}

type built struct {
	Changes
	Dates map[string]string // by path
}

// build runs a build on the given day of January 2027, and saves the state.
func build(t *testing.T, storage Storage, day int, items ...pipeline.Item) built {
	t.Helper()
	s, files := must(Load(t.Context(), storage)), pipeline.Buffers{}
	options := pipeline.Options{Settings: site.Settings{BaseURL: must(urls.ParseBase(origin))}}
	memory := s.Begin(time.Date(2027, 1, day, 0, 0, 0, 0, time.UTC))
	options.Memory = memory
	result := must(pipeline.Run(t.Context(), options, pipeline.ChunksOf(pipeline.ItemsOf(items)), files))
	got := built{memory.Finish(options.Settings.BaseURL, result.Files), map[string]string{}}
	if err := s.Save(t.Context()); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(files["sitemap.xml"])) {
		if _, rest, isURL := strings.Cut(line, "<loc>"+origin); isURL {
			path, rest, _ := strings.Cut(rest, "</loc>")
			date, dated := strings.CutPrefix(rest, "<lastmod>")
			if got.Dates[path] = ""; dated {
				got.Dates[path] = date[:len("2006-01-02")]
			}
		}
	}
	return got
}

func newFile(t *testing.T) File { return File(filepath.Join(t.TempDir(), "state")) }

func pending(t *testing.T, storage Storage, service Service) (paths []string) {
	for _, change := range must(Load(t.Context(), storage)).Pending(service) {
		path := strings.TrimPrefix(change.URL, origin)
		if change.Removed {
			path = "-" + path
		}
		paths = append(paths, path)
	}
	return paths
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDatesFollowContent(t *testing.T) {
	file := newFile(t)
	wantEqual(t,
		build(t, file, 1, page("/same", "", 1), page("/edited", "", 1), page("/stamped", "2026-01-01", 1), entry("/row", "2026-01-01"), entry("/gone", "")),
		built{Changes{Added: 5}, map[string]string{"/same": "", "/edited": "", "/stamped": "2026-01-01", "/row": "2026-01-01", "/gone": ""}})
	wantEqual(t, pending(t, file, IndexNow), nil)

	wantEqual(t,
		build(t, file, 2, entry("/new", ""), entry("/row", "2026-02-02"), page("/same", "", 1), page("/edited", "", 2), page("/stamped", "2026-02-02", 1)),
		built{Changes{1, 2, 1}, map[string]string{"/same": "", "/edited": "2027-01-02", "/stamped": "2026-02-02", "/row": "2026-02-02", "/new": "2027-01-02"}})

	// The sources' dates go missing, as in a shallow clone, and a removed URL comes back.
	wantEqual(t,
		build(t, file, 3, entry("/new", ""), entry("/row", ""), page("/edited", "", 2), page("/stamped", "", 1), entry("/gone", "")),
		built{Changes{1, 0, 1}, map[string]string{"/edited": "2027-01-02", "/stamped": "2026-02-02", "/row": "2026-02-02", "/new": "2027-01-02", "/gone": ""}})
	wantEqual(t, pending(t, file, IndexNow), []string{"-/same", "/row", "/edited", "/new", "/gone"})
	wantEqual(t, pending(t, file, Baidu), []string{"/row", "/edited", "/new", "/gone"})
}

func TestEachServiceHasItsOwnQueue(t *testing.T) {
	file, barred := newFile(t), entry("/barred", "")
	barred.NoIndex = engine.SetOf(engine.Baidu)
	build(t, file, 1, entry("/old", ""), entry("/gone", ""))
	build(t, file, 2, entry("/old", ""), entry("/a", ""), barred)

	s := must(Load(t.Context(), file))
	s.Settle(IndexNow, []string{origin + "/a", origin + "/gone", origin + "/unknown"})
	s.QueueAll(Baidu)
	wantEqual(t, s.Save(t.Context()), nil)
	wantEqual(t, pending(t, file, IndexNow), []string{"/barred"})
	wantEqual(t, pending(t, file, Baidu), []string{"/a", "/old"})
}

func TestAFailureToPublishKeepsTheOldState(t *testing.T) {
	file, failure := newFile(t), errors.New("no")
	build(t, file, 1, entry("/a", ""))
	s := must(Load(t.Context(), file))
	s.QueueAll(Baidu)
	if err := s.SaveAfter(t.Context(), func() error { return failure }); !errors.Is(err, failure) {
		t.Error(err)
	}
	wantEqual(t, pending(t, file, Baidu), nil)
}

func TestLockKeepsASecondBuildOut(t *testing.T) {
	file := newFile(t)
	unlock := must(file.Lock())
	if _, err := file.Lock(); err == nil || !strings.Contains(err.Error(), "is locked") {
		t.Error(err)
	}
	unlock()
	must(file.Lock())()
}

// fixtureItems has every kind of fingerprint, so the fixture also proves that those have not changed.
func fixtureItems() []pipeline.Item {
	rich, crawled := entry("/rich", "2026-04-20"), page("/新闻", "", 7)
	rich.Priority, rich.ChangeFrequency = new(0.8), sitemap.Weekly
	rich.Images = []sitemap.Image{{URL: "/a.jpg", Title: "A"}}
	rich.Videos = []sitemap.Video{{Title: "T", Description: "D", ThumbnailURL: "/t.jpg", ContentURL: "/v.mp4", ViewCount: new(int64(0))}}
	rich.Alternates = sitemap.Alternates{{Language: "en", URL: "/rich"}}
	crawled.Crawled = true
	return []pipeline.Item{entry("/", ""), rich, crawled}
}

func TestFormat1OpensWhole(t *testing.T) {
	file := newFile(t)
	wantEqual(t, os.WriteFile(string(file), must(os.ReadFile("testdata/format-1.state")), 0o600), nil)
	wantEqual(t, pending(t, file, IndexNow), []string{"/rich", "-/gone", "/%E6%96%B0%E9%97%BB"})
	wantEqual(t, build(t, file, 3, fixtureItems()...),
		built{Dates: map[string]string{"/": "", "/rich": "2026-04-20", "/%E6%96%B0%E9%97%BB": "2027-01-02"}})
}

type stored []byte

func (s stored) Open(context.Context) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(s)), nil
}
func (stored) Replace(context.Context, func(io.Writer) error) error { return errors.ErrUnsupported }

func TestAnyDamageIsAnError(t *testing.T) {
	good := must(os.ReadFile("testdata/format-1.state"))
	damaged := []stored{append(bytes.Clone(good), 0)}
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 0x10
		damaged = append(damaged, good[:i], flipped)
	}
	for _, content := range damaged {
		if _, err := Load(t.Context(), content); err == nil || !strings.Contains(err.Error(), "delete it") {
			t.Fatalf("%q gave %v", content, err)
		}
	}
	if _, err := Load(t.Context(), stored("signpost state 2\n")); err == nil || !strings.Contains(err.Error(), "upgrade Signpost") {
		t.Error(err)
	}
}

// FuzzRecord goes behind the checksums, which would stop a fuzzer of whole files.
func FuzzRecord(f *testing.F) {
	f.Add(append(make([]byte, 21), 1, 0, 1, 0, 1, 0, 0, 0, 'a', 'b', 'c'))
	f.Fuzz(func(t *testing.T, in []byte) {
		var s State
		rest, err := s.readRecord(in)
		if err == nil && !bytes.Equal(s.records.appendRecord(nil, 0)[1:], in[1:len(in)-len(rest)]) {
			t.Error("the record is written back otherwise")
		}
	})
}

func TestWhatCannotBeReadBackIsNotRecorded(t *testing.T) {
	memory := must(Load(t.Context(), newFile(t))).Begin(time.Now())
	item, url := entry("/", ""), origin+"/"+strings.Repeat("a", 70_000)
	_, last := memory.Recall(url, &item)
	if err := memory.Record(url, &item, last, true); err == nil || !strings.Contains(err.Error(), "too long") {
		t.Errorf("%.100v", err)
	}
}

func TestOnlyAFloodOfRemovalsIsForgotten(t *testing.T) {
	file := newFile(t)
	flood := []pipeline.Item{entry("/", "")}
	for i := range maxRemovals + 1 {
		flood = append(flood, entry("/"+strconv.Itoa(i), ""))
	}
	build(t, file, 1, flood...)
	build(t, file, 2, flood[0])
	s := must(Load(t.Context(), file))
	for row := range s.records.rows {
		s.records.rows[row].flags &^= pendingIndexNow
	}
	s.dirty = true
	wantEqual(t, s.Save(t.Context()), nil)
	for _, c := range []struct{ day, records int }{{3, len(flood)}, {100, 1}} {
		build(t, file, c.day, flood[0])
		wantEqual(t, len(must(Load(t.Context(), file)).records.rows), c.records)
	}
}

func TestAnotherSpellingOfAURLIsTheSamePage(t *testing.T) {
	file := newFile(t)
	build(t, file, 1, entry("/a", ""))
	build(t, file, 2, entry("/a", ""), entry("/я", ""), entry("/~me", ""))
	got := build(t, file, 3, entry("/%7Eme", ""), entry("/a", ""), entry("/%d1%8f", ""))
	want := built{Dates: map[string]string{"/a": "", "/%d1%8f": "2027-01-02", "/%7Eme": "2027-01-02"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]string{"/%d1%8f", "/%7Eme"}, pending(t, file, IndexNow)); diff != "" {
		t.Errorf("pending (-want +got):\n%s", diff)
	}
}
