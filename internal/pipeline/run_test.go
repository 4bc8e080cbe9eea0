package pipeline

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/site"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

func example(t *testing.T) (s site.Settings) {
	if err := s.BaseURL.UnmarshalText([]byte("https://example.com")); err != nil {
		t.Fatal(err)
	}
	return s
}

func at(url string) Item { return Item{Entry: sitemap.Entry{URL: url}} }

func TestTheFilterGivesEachItemOneReason(t *testing.T) {
	settings := example(t)
	settings.Exclude = []string{"/drafts/**"}
	filter := FilterFor(settings, robots.Parse([]byte("User-agent: *\nDisallow: /admin\n\nUser-agent: Yandex\nDisallow: /admin\nDisallow: /en")))
	allButYandex := engine.SetOf(engine.Google, engine.Bing)
	for _, c := range []struct {
		url     string
		leftOut Reason
		noIndex engine.Set
		want    Reason
	}{
		{"/", "", 0, ""},
		{"/en", "", 0, ""},
		{"/", "", allButYandex, ""},
		{"/en", "", allButYandex, NoIndex},
		{"/admin", "", 0, Blocked},
		{"/admin", Unknown, 0, Blocked},
		{"/a", Unknown, 0, Unknown},
		{"/drafts/a", Unknown, 0, Excluded},
		{"https://m.example.com/", "", 0, OutsideBase},
		{" ", "", 0, Invalid},
	} {
		item := at(c.url)
		item.LeftOut, item.NoIndex = c.leftOut, c.noIndex
		if got := filter.Judge(item).Reason; got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestPathRulesFillWhatAnEntryLacks(t *testing.T) {
	options := Options{Settings: example(t)}
	options.Settings.Paths = []site.PathRule{{Match: "/blog/**", Priority: new(0.8)}, {Match: "/**", Priority: new(0.1), ChangeFrequency: sitemap.Daily}, {Match: "/none"}}
	var warnings []message.ID
	options.Warn = func(m message.Message) { warnings = append(warnings, m.ID) }
	own := at("/blog/own")
	own.Priority = new(0.3)
	files := Buffers{}
	if _, err := Run(t.Context(), options, ChunksOf(ItemsOf([]Item{own, at("/blog/a")})), files); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"own</loc><changefreq>daily</changefreq><priority>0.3<", "a</loc><changefreq>daily</changefreq><priority>0.8<"} {
		if !strings.Contains(string(files["sitemap.xml"]), want) {
			t.Errorf("%s lacks %s", files["sitemap.xml"], want)
		}
	}
	if diff := cmp.Diff([]message.ID{"pipeline.unused-pattern"}, warnings); diff != "" {
		t.Error(diff)
	}
}

func TestInvalidEntriesStopTheRunOrAreCounted(t *testing.T) {
	items := []Item{at("/good")}
	for row := range 3000 {
		bad := at(fmt.Sprint("/", row))
		bad.Priority, bad.From = new(float64(row+2)), Place{Source: "shop", Unit: Row, Number: row + 1}
		items = append(items, bad)
	}
	options := Options{Settings: example(t)}
	_, err := Run(t.Context(), options, ChunksOf(ItemsOf(items)), Discard)
	if invalid, ok := errors.AsType[*InvalidError](err); !ok || !strings.HasPrefix(invalid.Error(), "shop, row 1: ") {
		t.Error(err)
	}
	var warnings []string
	options.SkipInvalid = true
	options.Warn = func(m message.Message) { warnings = append(warnings, m.String()) }
	result, err := Run(t.Context(), options, ChunksOf(ItemsOf(items)), Discard)
	if err != nil || result.URLs != 1 || result.LeftOut[Invalid] != 3000 || len(warnings) != 6 || !strings.HasPrefix(warnings[5], "and 2,995 more") {
		t.Errorf("%+v, %v, %q", result, err, warnings)
	}
}

func TestEachEntryOfABatchIsEncodedByItself(t *testing.T) {
	huge := at("https://example.com/huge")
	huge.Images = []sitemap.Image{{URL: "/a.png", Title: strings.Repeat("t", 4<<20)}}
	items := []Item{at("https://example.com/a"), huge}
	for _, path := range []string{"a&b", "%D1%8F", "%d1%8f", "o'clock", "%61", "b"} {
		items = append(items, at("https://example.com/"+path))
	}
	files := Buffers{}
	result, err := Run(t.Context(), Options{Settings: example(t), SkipInvalid: true}, ChunksOf(ItemsOf(items)), files)
	if err != nil || result.LeftOut[Invalid] != 1 || result.LeftOut[Duplicate] != 2 {
		t.Fatalf("%+v, %v", result, err)
	}
	var want []string
	for _, path := range []string{"a", "a&amp;b", "%D1%8F", "o&apos;clock", "b"} {
		want = append(want, "<url><loc>https://example.com/"+path+"</loc></url>")
	}
	lines := strings.Split(string(files["sitemap.xml"]), "\n")
	if diff := cmp.Diff(append(want, "</urlset>", ""), lines[2:]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOldNewsLosesOnlyItsMetadata(t *testing.T) {
	published := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	item := at("/story")
	item.News = &sitemap.News{Name: "N", Language: "en", Title: "T", PublicationDate: sitemap.DateOf(published)}
	for hours, old := range map[time.Duration]int{47: 0, 49: 1} {
		result, err := Run(t.Context(), Options{Settings: example(t), Now: published.Add(hours * time.Hour)}, ChunksOf(ItemsOf([]Item{item})), Discard)
		if err != nil || result.URLs != 1 || result.OldNews != old {
			t.Errorf("after %d hours: %+v, %v", hours, result, err)
		}
	}
}

func TestShrinks(t *testing.T) {
	for sizes, want := range map[[2]int]bool{{100, 1}: true, {100, 50}: false, {100, 49}: true, {10, 1}: false, {11, 1}: true, {0, 5}: false} {
		if Shrinks(sizes[0], sizes[1]) != want {
			t.Errorf("%v: want %v", sizes, want)
		}
	}
}
