package publish

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
)

const key = "0123456789abcdef"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string, options Options) *Folder {
	t.Helper()
	f, err := Open(dir, options)
	check(t, err)
	return f
}

func draftSitemaps(f *Folder, names ...string) error {
	for _, name := range names {
		file, err := f.Create()
		if err != nil {
			return err
		}
		if _, err := io.WriteString(file, name); err != nil {
			return err
		}
		if err := file.Commit(name); err != nil {
			return err
		}
	}
	return nil
}

// build publishes sitemaps, of which the first is the index, and whatever more drafts.
func build(t *testing.T, dir string, more func(*Folder), names ...string) {
	t.Helper()
	f := open(t, dir, Options{Sitemap: names[0], Force: true})
	defer f.Close()
	check(t, draftSitemaps(f, names...))
	if more != nil {
		more(f)
	}
	_, err := f.Publish(pipeline.Tally{URLs: len(names), Sources: []pipeline.SourceTally{{ID: "a", URLs: 1}}})
	check(t, err)
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(append(want, ManifestName))), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEachSitemapKeepsItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	build(t, dir, func(f *Folder) {
		check(t, f.PutRobots([]byte("first")))
		check(t, f.PutKey(key))
	}, "sitemap.xml", "sitemap-pages-1.xml")
	build(t, dir, func(f *Folder) { check(t, f.AmendRobots([]byte("amended"))) }, "news.xml", "news-pages-1.xml")
	build(t, dir, nil, "news.xml")
	wantFiles(t, dir, "news.xml", "sitemap.xml", "sitemap-pages-1.xml", RobotsName, key+".txt")

	f := open(t, dir, Options{Sitemap: "sitemap.xml", Force: true})
	if diff := cmp.Diff(pipeline.Tally{URLs: 2, Sources: []pipeline.SourceTally{{ID: "a", URLs: 1}}}, f.LastTally()); diff != "" {
		t.Error(diff)
	}
	if f.Claim("news.xml") == nil || f.IsForeign(RobotsName) {
		t.Error("another build's file can be claimed, or robots.txt has lost its owner")
	}
	f.Close()

	build(t, dir, nil, "sitemap.xml")
	wantFiles(t, dir, "news.xml", "sitemap.xml")

	f = open(t, dir, Options{Sitemap: "sitemap.xml"})
	check(t, f.PutRobots([]byte("closed")))
	_, err := f.PublishAlone()
	check(t, err)
	f.Close()
	wantFiles(t, dir, RobotsName)
}

func TestDraftsOfSeveralGroupsArePublishedOrDiscardedWhole(t *testing.T) {
	for _, count := range []int{groupSize - 2, groupSize - 1, groupSize, 3*groupSize + 1} {
		dir, names := t.TempDir(), make([]string, count)
		for i := range names {
			names[i] = fmt.Sprintf("sitemap-%d.xml", i)
		}
		build(t, dir, nil, names[0])
		failed := open(t, dir, Options{Sitemap: names[0]})
		check(t, draftSitemaps(failed, names...))
		failed.Close()
		wantFiles(t, dir, names[0])

		build(t, dir, nil, names...)
		wantFiles(t, dir, names...)
	}
}

func TestAManifestWithoutHeadingsBelongsToItsIndex(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"all.xml", "all-pages-1.xml", ManifestName} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("# urls: 7\nall-pages-1.xml\nall.xml\n"), 0o600))
	}
	build(t, dir, nil, "sitemap.xml")
	build(t, dir, func(f *Folder) {
		if got := f.LastTally().URLs; got != 7 {
			t.Errorf("the last build had %d URLs", got)
		}
	}, "all.xml")
	wantFiles(t, dir, "all.xml", "sitemap.xml")
}

func TestAFileInTheWayStopsAllButADryRun(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "sitemap.xml"), []byte("theirs"), 0o600))
	f := open(t, dir, Options{Sitemap: "sitemap.xml"})
	if err := draftSitemaps(f, "sitemap.xml"); message.Of(err).ID != "publish.sitemap-in-the-way" {
		t.Error(err)
	}
	f.Close()

	warnings := 0
	f = open(t, dir, Options{Sitemap: "sitemap.xml", DryRun: true, Warn: func(message.Message) { warnings++ }})
	check(t, f.Claim("sitemap.xml"))
	check(t, draftSitemaps(f, "sitemap.xml"))
	_, err := f.Publish(pipeline.Tally{})
	if entries, _ := os.ReadDir(dir); err != nil || warnings != 1 || len(entries) != 1 {
		t.Errorf("%v, %d warnings, files %v", err, warnings, entries)
	}
}

func TestTheKeysDraftHasNoNameToGuess(t *testing.T) {
	var names []string
	for range 2 {
		f := open(t, t.TempDir(), Options{})
		check(t, f.PutKey(key))
		names = append(names, filepath.Base(f.started[0].Name()))
		f.Close()
	}
	if names[0] == names[1] || len(names[0]) < 20 || strings.Contains(names[0], key) {
		t.Error(names)
	}
}
