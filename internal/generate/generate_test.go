package generate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/state"
	"github.com/signpost/signpost/sitemap"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func row(url, date string) pipeline.Item {
	return pipeline.Item{Entry: sitemap.Entry{URL: url, LastModified: must(sitemap.ParseDate(date))}, From: pipeline.Place{Source: "list", Number: 1}}
}

func page(path string, fingerprint uint64) pipeline.Item {
	return pipeline.Item{Entry: sitemap.Entry{URL: "https://example.com" + path}, Fingerprint: fingerprint, Crawled: true}
}

func leftOut(path string, reason pipeline.Reason) pipeline.Item {
	item := page(path, 0)
	item.LeftOut = reason
	return item
}

func source(name string, items ...pipeline.Item) Source {
	return Source{Name: name, Chunks: pipeline.ChunksOf(pipeline.ItemsOf(items))}
}

func numbered(name string, n int) Source {
	var items []pipeline.Item
	for i := range n {
		items = append(items, row(fmt.Sprint("/", name, "/", i), ""))
	}
	return source(name, items...)
}

// history is a site whose builds are a day apart, and share a state.
type history struct {
	*testing.T
	Options
	file    state.File
	day     int
	sitemap string // the last one published
}

func newHistory(t *testing.T) *history {
	h := &history{T: t, file: state.File(filepath.Join(t.TempDir(), "state"))}
	h.setBase("https://example.com")
	return h
}

func (h *history) setBase(base string) {
	if err := h.Settings.BaseURL.UnmarshalText([]byte(base)); err != nil {
		h.Fatal(err)
	}
}

func (h *history) try(sources ...Source) (Summary, error) {
	h.day++
	files, o := pipeline.Buffers{}, h.Options
	o.Sources, o.Sink, o.Now = sources, files, time.Date(2027, 1, h.day, 0, 0, 0, 0, time.UTC)
	o.State = must(state.Load(h.Context(), h.file))
	o.Publish = func(pipeline.Tally) error {
		h.sitemap = string(files["sitemap.xml"])
		return nil
	}
	return Run(h.Context(), o)
}

func (h *history) build(sources ...Source) Summary {
	h.Helper()
	summary, err := h.try(sources...)
	if err != nil {
		h.Fatal(err)
	}
	return summary
}

func (h *history) wantRefusal(id message.ID, sources ...Source) {
	h.Helper()
	before := h.sitemap
	if _, err := h.try(sources...); message.Of(err).ID != id || h.sitemap != before {
		h.Errorf("got %v, want %s and nothing published", err, id)
	}
}

func (h *history) want(entries ...string) {
	h.Helper()
	var got []string
	for entry, err := range sitemap.NewReader(strings.NewReader(h.sitemap), sitemap.ReaderOptions{}).Entries() {
		if err != nil {
			h.Fatal(err)
		}
		line := fmt.Appendf(nil, "%s %.10s", strings.TrimPrefix(entry.URL, "https://example.com"), entry.LastModified.String())
		for _, image := range entry.Images {
			line = fmt.Append(line, " ", filepath.Base(image.URL))
		}
		got = append(got, strings.Join(strings.Fields(string(line)), " "))
	}
	slices.Sort(got)
	if diff := cmp.Diff(entries, got); diff != "" {
		h.Errorf("(-want +got):\n%s", diff)
	}
}

// settle returns IndexNow's queue, and empties it.
func (h *history) settle() (urls []string) {
	s := must(state.Load(h.Context(), h.file))
	for _, change := range s.Pending(state.IndexNow) {
		urls = append(urls, change.URL)
	}
	s.Settle(state.IndexNow, urls)
	if err := s.Save(h.Context()); err != nil {
		h.Fatal(err)
	}
	return urls
}

func TestSourcesMergeInAnyOrder(t *testing.T) {
	pictured, hidden, listed := page("/both", 1), page("/hidden", 1), row("/both", "2026-04-20")
	pictured.Images, pictured.LastModified = []sitemap.Image{{URL: "/page.jpg"}}, must(sitemap.ParseDate("2027-01-01"))
	listed.Images = []sitemap.Image{{URL: "/list.jpg"}, {URL: "/page.jpg"}}
	hidden.NoIndex = engine.All
	all := []Source{
		source("site", pictured, hidden, leftOut("/copy", pipeline.Canonical), leftOut("/a.pdf", pipeline.Document), leftOut("/dead", pipeline.Broken)),
		source("list", listed, row("/hidden", ""), row("copy", ""), row("/a.pdf", ""), row("/dead", ""), row("/%7Erow", "")),
		source("dates", row("/~row", "2026-05-05"), row("/~row", "2026-06-06")),
	}
	for _, order := range [][3]int{{0, 1, 2}, {1, 0, 2}, {1, 2, 0}} {
		for large := range 4 {
			var sources []Source
			for position, i := range order {
				sources = append(sources, all[i])
				sources[position].Large = i == large
			}
			h := newHistory(t)
			summary := h.build(sources...)
			h.sitemap = strings.ReplaceAll(h.sitemap, "%7E", "~")
			h.want("/a.pdf", "/both 2026-04-20 list.jpg page.jpg", "/~row 2026-05-05")
			want := map[pipeline.Reason]int{pipeline.NoIndex: 1, pipeline.Canonical: 1, pipeline.Broken: 1, pipeline.Duplicate: 7}
			if diff := cmp.Diff(want, summary.LeftOut); diff != "" {
				t.Errorf("order %v, large %d: %s", order, large, diff)
			}
		}
	}
}

func TestAnUnknownPageKeepsItsEntry(t *testing.T) {
	h, pictured := newHistory(t), page("/a", 2)
	pictured.Images = []sitemap.Image{{URL: "/a.jpg"}}
	h.build(source("site", page("/", 1), page("/a", 1)))
	h.build(source("site", page("/", 1), pictured))
	h.settle()
	before := h.sitemap

	summary := h.build(source("site", page("/", 1), leftOut("/a", pipeline.Unknown), leftOut("/new", pipeline.Unknown)))
	if h.sitemap != before || *summary.Changes != (state.Changes{}) || len(summary.Unknown) != 2 || summary.Unknown[0].Reason != "" {
		t.Errorf("%+v\n%s", summary, h.sitemap)
	}
	h.build(source("site", page("/", 1), leftOut("/a", pipeline.Unknown)), source("list", row("/a", "")))
	h.build(source("site", page("/", 1), pictured))
	h.want("/", "/a 2027-01-02 a.jpg")
	if queue := h.settle(); queue != nil {
		t.Errorf("queued %q", queue)
	}
}

func TestAnEntryKeptFromASitemapIsNoChangeOnceItsPageIsSeen(t *testing.T) {
	h := newHistory(t)
	h.Previous = must(NewListing(pipeline.ItemsOf([]pipeline.Item{row("https://example.com/a", "2026-04-20")})))
	h.build(Source{Chunks: pipeline.ChunksOf(WithUnreached(pipeline.ItemsOf([]pipeline.Item{page("/", 1)}), h.Previous.All()))})
	h.Previous = nil
	h.build(source("site", page("/", 1), page("/a", 7)))
	h.want("/", "/a 2026-04-20")
	if queue := h.settle(); queue != nil {
		t.Errorf("queued %q", queue)
	}
}

func TestAPageThatComesBackHasItsOldDateOrNone(t *testing.T) {
	h := newHistory(t)
	h.build(source("site", page("/", 1), page("/undated", 1), page("/edited", 1)))
	h.build(source("site", page("/", 1), page("/undated", 1), page("/edited", 1), page("/dated", 1)))
	h.build(source("site", page("/", 1)))
	h.settle()
	for range 2 {
		h.build(source("site", page("/", 1), page("/undated", 1), page("/edited", 2), page("/dated", 1)))
		h.want("/", "/dated 2027-01-02", "/edited 2027-01-04", "/undated")
	}
	if queue := h.settle(); len(queue) != 3 {
		t.Errorf("queued %q", queue)
	}
}

func TestEachSourceIsGuarded(t *testing.T) {
	h, news := newHistory(t), numbered("news", 500)
	news.MayBeEmpty = true
	h.build(numbered("pages", 100), numbered("shop", 30), news)
	news.Chunks = pipeline.ChunksOf(pipeline.ItemsOf(nil))

	h.wantRefusal("generate.empty-source", numbered("pages", 100), numbered("shop", 0), news)
	h.wantRefusal("generate.empty-source", numbered("pages", 100), source("shop", row("https://other.example/", "")), news)
	h.wantRefusal("generate.source-shrank", numbered("shop", 14), numbered("pages", 100), news)
	h.wantRefusal("generate.source-shrank", numbered("pages", 100), numbered("shop-today", 14), news)
	h.wantRefusal("generate.source-shrank", numbered("pages", 100), source("shop", slices.Repeat([]pipeline.Item{row("/a", "")}, 30)...), news)
	h.wantRefusal("generate.shrank", numbered("shop", 30), news)
	h.build(numbered("pages", 100), numbered("shop", 15), news)
	h.AllowShrink = true
	h.build(numbered("pages", 1), numbered("shop", 15), news)
}

func TestOnlySourcesThatMayBeEmptyGiveAnEmptySitemap(t *testing.T) {
	h, news := newHistory(t), numbered("news", 0)
	if _, err := h.try(news); !errors.Is(err, sitemap.ErrEmpty) {
		t.Error(err)
	}
	news.MayBeEmpty = true
	h.build(news)
	h.want()
	if !h.build(numbered("news", 50)).FirstBuild || h.build(news).Changes.Removed != 50 {
		t.Error("the state did not start with the first list")
	}
}

func TestAStateFollowsOnlyASiteThatHasMoved(t *testing.T) {
	h := newHistory(t)
	h.setBase("http://old.example/shop")
	h.build(source("list", row("/", "")))
	h.build(source("list", row("/", ""), row("/a", "")))
	h.settle()

	h.setBase("https://example.com")
	h.wantRefusal("generate.other-base", source("list", row("/", ""), row("/a", "")))
	h.SiteMoved = true
	h.build(source("list", row("/a", ""), row("/", "")))
	h.want("/", "/a 2027-01-02")
	if diff := cmp.Diff([]string{"https://example.com/a", "https://example.com/"}, h.settle()); diff != "" {
		t.Error(diff)
	}
}

func TestAnUnseenPageThatWasNotListedStaysOut(t *testing.T) {
	h := newHistory(t)
	list := source("list", row("/hidden", ""), row("/shown", ""))
	must(h.try(source("crawl", page("/", 1), leftOut("/hidden", pipeline.NoIndex)), list))
	for _, reason := range []pipeline.Reason{pipeline.Unknown, pipeline.Forbidden} {
		summary := must(h.try(source("crawl", page("/", 1), leftOut("/hidden", reason), leftOut("/shown", reason)), list))
		if strings.Contains(h.sitemap, "/hidden") || !strings.Contains(h.sitemap, "/shown") || len(summary.Unknown) != 1 {
			t.Errorf("%s: named %v, and wrote %s", reason, summary.Unknown, h.sitemap)
		}
	}
}

func TestAnotherBuildsStateIsRefused(t *testing.T) {
	h := newHistory(t)
	must(h.try(numbered("posts", 3)))
	h.Settings.SitemapName = "products.xml"
	if _, err := h.try(numbered("products", 3)); err == nil || message.Of(err).ID != "generate.other-builds-state" {
		t.Errorf("other URLs under another name: %v", err)
	}
	if _, err := h.try(numbered("posts", 3)); err != nil {
		t.Errorf("the same URLs under another name: %v", err)
	}
}

func TestLongSourcesInAnyOrderAreTheSameURLs(t *testing.T) {
	const n = 5000
	var shuffled []pipeline.Item
	for i := range n {
		shuffled = append(shuffled, row(fmt.Sprint("/a/", i*1237%n), ""))
	}
	h := newHistory(t)
	must(h.try(numbered("a", n), numbered("b", n)))
	summary := must(h.try(source("a", shuffled...), numbered("b", n)))
	if summary.URLs != 2*n || *summary.Changes != (state.Changes{}) {
		t.Errorf("%d URLs, %+v", summary.URLs, summary.Changes)
	}
	if strings.Index(h.sitemap, "/a/1237<") > strings.Index(h.sitemap, "/a/1<") {
		t.Error("the order is not the source's")
	}
}
