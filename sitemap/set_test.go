package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/signpost/signpost/internal/rebuild"
)

// memory is a Sink. It fails once it has taken room bytes, if that is set.
type memory struct {
	files map[string]string
	order []string
	room  int
}

type memoryFile struct {
	bytes.Buffer
	sink *memory
}

var errDiskFull = errors.New("disk full")

func (m *memory) Create() (File, error) { return &memoryFile{sink: m}, nil }

func (f *memoryFile) Write(p []byte) (int, error) {
	if f.sink.room > 0 && f.Len()+len(p) > f.sink.room {
		return 0, errDiskFull
	}
	return f.Buffer.Write(p)
}

func (f *memoryFile) Commit(name string) error {
	f.sink.files[name], f.sink.order = f.String(), append(f.sink.order, name)
	return nil
}

type hookedSink struct {
	*memory
	*rebuild.Hook[Entry, FileInfo]
}

func (s hookedSink) place(e Entry, last rebuild.Placement) (rebuild.Placement, error) {
	batch := s.NewBatch()
	return batch.Place(batch.Encode(&e, rebuild.Loc{}), last)
}

// built is one build, and what the next must remember of it.
type built struct {
	*memory
	infos  []FileInfo
	places map[string]rebuild.Placement
}

func build(t *testing.T, options SetOptions, entries []Entry) built {
	t.Helper()
	return built{}.again(t, options, entries)
}

func (last built) again(t *testing.T, options SetOptions, entries []Entry) built {
	t.Helper()
	b := built{memory: &memory{files: map[string]string{}}, places: map[string]rebuild.Placement{}}
	options.BaseURL = site
	sink := hookedSink{b.memory, &rebuild.Hook[Entry, FileInfo]{Previous: last.infos}}
	set := must(NewSet(sink, options))
	for _, e := range entries {
		b.places[e.URL] = must(sink.place(e, last.places[e.URL]))
	}
	b.infos = must(set.Close())
	return b
}

func (last built) counts() string {
	var counts []string
	for _, info := range last.infos {
		counts = append(counts, fmt.Sprintf("%s:%d", info.Name, info.URLs))
	}
	return strings.Join(counts, " ")
}

func (last built) changedIn(next built) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(next.files)), func(name string) bool { return last.files[name] == next.files[name] })
}

func pages(n int, change func(n int, e *Entry)) []Entry {
	entries := make([]Entry, n)
	for i := range entries {
		if entries[i] = page(i); change != nil {
			change(i, &entries[i])
		}
	}
	return entries
}

func TestASetSplitsByItself(t *testing.T) {
	news := fullEntry().News
	inSections := func(names ...string) []Entry {
		return pages(len(names), func(n int, e *Entry) { e.Section = names[n] })
	}
	for _, tt := range []struct {
		options SetOptions
		entries []Entry
		want    string
	}{
		{SetOptions{}, pages(MaxURLs, nil), "sitemap.xml:50000"},
		{SetOptions{}, pages(MaxURLs+1, nil), "sitemap-pages-1.xml:50000 sitemap-pages-2.xml:1 sitemap.xml:2"},
		{SetOptions{}, pages(2002, func(n int, e *Entry) {
			if n%2 == 0 {
				e.News = news
			}
		}), "sitemap-pages-1.xml:2000 sitemap-pages-2.xml:2 sitemap.xml:2"},
		{SetOptions{}, inSections("", "pages"), "sitemap.xml:2"},
		{SetOptions{}, inSections("posts"), "sitemap-posts-1.xml:1 sitemap.xml:1"},
		{SetOptions{}, inSections("新闻", "Posts", "", "posts"), "sitemap-Posts-1.xml:2 sitemap-pages-1.xml:1 sitemap-新闻-1.xml:1 sitemap.xml:3"},
		{SetOptions{Gzip: true}, pages(1, nil), "sitemap-pages-1.xml.gz:1 sitemap.xml:1"},
		{SetOptions{Name: "ours.xml"}, inSections("a"), "ours-a-1.xml:1 ours.xml:1"},
		{SetOptions{Extra: []string{site + "/blog/s.xml", site + "/blog/s.xml", site + "/sitemap.xml"}}, pages(1, nil), "sitemap-pages-1.xml:1 sitemap.xml:2"},
		{SetOptions{ChildName: func(s string, n int) string { return fmt.Sprint("sitemap/", s, n) }}, inSections("a"), "sitemap/a1:1 sitemap.xml:1"},
	} {
		b := build(t, tt.options, tt.entries)
		if b.counts() != tt.want || b.order[len(b.order)-1] != b.infos[len(b.infos)-1].Name {
			t.Errorf("got %s, committed as %v; want %s with the index last", b.counts(), b.order, tt.want)
		}
		for _, info := range b.infos {
			if got := read(b.files[info.Name], ReaderOptions{Validate: true}); len(got.entries) != info.URLs || got.faults != nil || got.err != nil {
				t.Errorf("%s has %d entries, faults %v, error %v", info.Name, len(got.entries), got.faults, got.err)
			}
		}
	}
}

func TestASetFillsFilesToTheirByteLimits(t *testing.T) {
	long := strings.Repeat("x", 2000)
	b := build(t, SetOptions{Baidu: &BaiduOptions{}}, pages(27_000, func(_ int, e *Entry) { e.URL += long }))
	for name, limit := range map[string]int{"sitemap-pages-1.xml": MaxBytes, "sitemap-baidu-1.txt": BaiduMaxBytes} {
		if size := len(b.files[name]); size > limit || size < limit-2100 {
			t.Errorf("%s has %d bytes, want just under %d", name, size, limit)
		}
	}
}

func TestTheIndex(t *testing.T) {
	options := SetOptions{Extra: []string{site + "/a b.xml?x&y"}, LastModified: func(FileInfo) Date { return mustDate("2026-04-20") }}
	got := build(t, options, []Entry{{URL: site, Section: "新闻"}}).files["sitemap.xml"]
	want := `<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<sitemap><loc>https://example.com/sitemap-%E6%96%B0%E9%97%BB-1.xml</loc><lastmod>2026-04-20</lastmod></sitemap>
<sitemap><loc>https://example.com/a%20b.xml?x&amp;y</loc></sitemap>
</sitemapindex>
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	validate(t, got)
}

func TestGzipGivesOneMemberWithThePlainBytes(t *testing.T) {
	entries := pages(30_000, func(n int, e *Entry) { e.Section = []string{"a", "b"}[n%2] })
	plain, packed := build(t, SetOptions{}, entries), build(t, SetOptions{Gzip: true}, entries)
	for _, name := range []string{"sitemap-a-1.xml", "sitemap-b-1.xml"} {
		r := must(gzip.NewReader(strings.NewReader(packed.files[name+".gz"])))
		r.Multistream(false)
		if string(must(io.ReadAll(r))) != plain.files[name] {
			t.Errorf("%s differs when packed", name)
		}
	}
	if changed := packed.changedIn(build(t, SetOptions{Gzip: true}, entries)); len(changed) > 0 {
		t.Errorf("the same input changed %v", changed)
	}
}

func TestASetRefusesDuplicatesAndBadSectionsAndGoesOn(t *testing.T) {
	set := must(NewSet(&memory{files: map[string]string{}}, SetOptions{BaseURL: site}))
	for _, section := range []string{"../x", "a b", "Baidu", "ｂａｉｄｕ", strings.Repeat("s", 101)} {
		if fault, ok := errors.AsType[*Fault](set.Add(Entry{URL: site + "/新~", Section: section})); !ok || fault.Field.Name != "section" {
			t.Errorf("section %q: %v", section, fault)
		}
	}
	for i, url := range []string{site + "/新~", site + "/%e6%96%b0%7E", "HTTPS://EXAMPLE.com:443/新~#top"} {
		if err := set.Add(Entry{URL: url}); errors.Is(err, ErrDuplicate) != (i > 0) {
			t.Errorf("%s: %v", url, err)
		}
	}
	if files, err := set.Close(); err != nil || files[0].URLs != 1 {
		t.Errorf("got %v, %v", files, err)
	}
}

func TestASetFailsForGoodWithItsSink(t *testing.T) {
	for _, packed := range []bool{false, true} {
		sink := &memory{files: map[string]string{}, room: 1000}
		set := must(NewSet(sink, SetOptions{BaseURL: site, Gzip: packed}))
		for _, e := range pages(10_000, nil) {
			_ = set.Add(e)
		}
		if _, err := set.Close(); !errors.Is(err, errDiskFull) || len(sink.files) > 0 {
			t.Errorf("got %v, with %v committed", err, sink.order)
		}
	}
	if _, err := must(NewSet(&memory{}, SetOptions{BaseURL: site})).Close(); !errors.Is(err, ErrEmpty) {
		t.Errorf("with no entries: %v", err)
	}
}

func TestASetWarnsOfALinkThatIsNotReturned(t *testing.T) {
	var warnings []string
	links := Alternates{{"en", page(0).URL}, {"fr", page(1).URL}, {"de", page(2).URL}, {"ru", site + "/unlisted"}}
	build(t, SetOptions{Warn: func(err error) { warnings = append(warnings, err.Error()) }}, pages(3, func(n int, e *Entry) {
		if n < 2 {
			e.Alternates = links
		}
	}))
	want := []string{`https://example.com/page/0: hreflang "https://example.com/page/2" does not link back, so Google will ignore the pair (and 1 more like it)`}
	if diff := cmp.Diff(want, warnings); diff != "" {
		t.Error(diff)
	}
}

func TestAURLStaysInItsChild(t *testing.T) {
	options := SetOptions{Baidu: &BaiduOptions{}}
	entries := pages(2*MaxURLs+10, nil)
	first := build(t, options, entries)
	steps := []struct {
		change  func()
		changed string
	}{
		{func() {}, ""},
		{func() { entries = slices.Insert(entries, 0, page(-1)) }, "sitemap-baidu-3.xml sitemap-pages-3.xml"},
		{func() { entries = slices.Delete(entries, 7, 8) }, "sitemap-baidu-1.xml sitemap-pages-1.xml"},
		{func() { entries = slices.Insert(entries, 0, page(-2)) }, "sitemap-baidu-1.xml sitemap-pages-1.xml"},
		{func() { entries[MaxURLs+9].Section = "posts" }, "sitemap-pages-2.xml sitemap-posts-1.xml sitemap.xml"},
	}
	for i, step := range steps {
		step.change()
		next := first.again(t, options, entries)
		if got := strings.Join(first.changedIn(next), " "); got != step.changed {
			t.Errorf("step %d changed %q, want %q", i, got, step.changed)
		}
		first = next
	}
}

func TestAURLMovesWhenItsChildHasNoRoomForIt(t *testing.T) {
	entries := pages(MaxNews+1, nil)
	first := build(t, SetOptions{}, entries)
	for i := range entries {
		entries[i].News = fullEntry().News
	}
	second := first.again(t, SetOptions{}, entries)
	if want := "sitemap-pages-1.xml:1000 sitemap-pages-2.xml:1 sitemap.xml:2"; second.counts() != want {
		t.Errorf("got %s, want %s", second.counts(), want)
	}
	if got := second.again(t, SetOptions{}, entries[MaxNews:]).counts(); got != "sitemap.xml:1" {
		t.Errorf("with one child left: %s", got)
	}
}

func TestBaiduGetsEachURLOnceInTheFormatThatTakesIt(t *testing.T) {
	longest := site + "/" + strings.Repeat("x", BaiduMaxURLBytes-len(site)-1)
	rich := fullEntry()
	rich.Mobile = MobileTag
	entries := []Entry{
		rich,
		{URL: site + "/site"},
		{URL: site + "/section", Section: "m"},
		{URL: site + "/own", Section: "m", Mobile: MobileAdaptive},
		{URL: site + "/я/%E6%96%B0", Mobile: Desktop},
		{URL: longest, Mobile: Desktop},
		{URL: longest + "x"},
		{URL: site + "/thin", Section: "Tags"},
		{URL: "https://例子.example.com/%E6%96%B0/新 闻\u2028€𠀀?q=中#文"},
	}
	options := BaiduOptions{Mobile: MobileResponsive, SectionMobile: map[string]Mobile{"m": MobileOnly}, TextSections: []string{"tags"}}
	b := build(t, SetOptions{Baidu: &options, Gzip: true}, entries)
	wantXML := `<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:mobile="http://www.baidu.com/schemas/sitemap-mobile/1/">
<url><loc>https://example.com/a?x=1&amp;y=2</loc><lastmod>2026-04-20</lastmod><changefreq>weekly</changefreq><priority>0.0</priority><mobile:mobile/></url>
<url><loc>https://example.com/site</loc><mobile:mobile type="pc,mobile"/></url>
<url><loc>https://example.com/section</loc><mobile:mobile type="mobile"/></url>
<url><loc>https://example.com/own</loc><mobile:mobile type="htmladapt"/></url>
<url><loc>https://example.com/%D1%8F/%E6%96%B0</loc></url>
<url><loc>` + longest + "</loc></url>\n</urlset>\n"
	wantText := longest + "x\n" + site + "/thin\nhttps://xn--fsqu00a.example.com/%E6%96%B0/新%20闻%E2%80%A8€𠀀?q=中\n"
	if diff := cmp.Diff(wantXML+wantText, b.files["sitemap-baidu-1.xml"]+b.files["sitemap-baidu-1.txt"]); diff != "" {
		t.Error(diff)
	}
	if strings.Contains(b.files["sitemap.xml"], "baidu") {
		t.Errorf("the index lists Baidu's files:\n%s", b.files["sitemap.xml"])
	}

	options.GBK = true
	gbk := build(t, SetOptions{Baidu: &options}, entries).files["sitemap-baidu-1.txt"]
	wantText = strings.Replace(wantText, "€𠀀", "%E2%82%AC%F0%A0%80%80", 1)
	if diff := cmp.Diff(wantText, must(simplifiedchinese.GBK.NewDecoder().String(gbk))); diff != "" {
		t.Error(diff)
	}
}

func TestOmitKeepsAnEntryOutOfOneSet(t *testing.T) {
	sink := hookedSink{&memory{files: map[string]string{}}, new(rebuild.Hook[Entry, FileInfo])}
	set := must(NewSet(sink, SetOptions{BaseURL: site, Baidu: &BaiduOptions{}}))
	must(sink.place(page(1), rebuild.Placement{Baidu: rebuild.Omit}))
	must(sink.place(page(2), rebuild.Placement{Standard: rebuild.Omit}))
	must(set.Close())
	for name, want := range map[string]Entry{"sitemap.xml": page(1), "sitemap-baidu-1.xml": page(2)} {
		if got := read(sink.files[name], ReaderOptions{}).urls(); !slices.Equal(got, []string{want.URL}) {
			t.Errorf("%s lists %v", name, got)
		}
	}
}

func TestStylesheetChangesOnlyTheStartOfTheStandardFiles(t *testing.T) {
	entries := []Entry{page(1), page(2)}
	entries[1].Section = "posts"
	plain := build(t, SetOptions{Baidu: &BaiduOptions{}}, entries)
	for name, styled := range build(t, SetOptions{Baidu: &BaiduOptions{}, Stylesheet: true}, entries).files {
		want := plain.files[name]
		if !strings.Contains(name, "baidu") {
			want = strings.Replace(want, "?>\n", "?>\n"+stylesheet, 1)
		}
		if styled != want {
			t.Errorf("%s is %s", name, styled)
		}
	}
}
