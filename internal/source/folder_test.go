package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/testenv"
	"github.com/signpost/signpost/internal/urls"
)

func baseOf(t testing.TB, url string) urls.Base {
	t.Helper()
	base, err := urls.ParseBase(url)
	if err != nil {
		t.Fatal(err)
	}
	return base
}

// listing gives a line for each item, with the origin cut from its URLs.
func listing(items pipeline.Items, origin string) (lines []string) {
	for item, err := range items {
		line := fmt.Sprint(item.URL, " ", item.LeftOut, " ", item.Detail, " ", item.LastModified)
		for _, alternate := range item.Alternates {
			line += " " + alternate.Language + "=" + alternate.URL
		}
		for _, image := range item.Images {
			line += " image=" + image.URL
		}
		if err != nil {
			line = err.Error()
		}
		lines = append(lines, strings.Join(strings.Fields(strings.ReplaceAll(line, origin, "")), " "))
	}
	return lines
}

func checkFolder(t *testing.T, options PageOptions, files map[string]string, want ...string) {
	t.Helper()
	if options.Base.IsZero() {
		options.Base = baseOf(t, "https://example.com")
	}
	got := listing(Folder(t.Context(), testenv.WriteFiles(t, t.TempDir(), files), options), "https://example.com")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func canonical(href string) string { return `<link rel="canonical" href="` + href + `">` }

func alternate(language, href string) string {
	return `<link rel="alternate" hreflang="` + language + `" href="` + href + `">`
}

func TestFolderURLs(t *testing.T) {
	files := map[string]string{"index.html": "", "a.html": "", "b/index.html": "", "c.htm": "", "myindex.html": "", "style.css": ""}
	checkFolder(t, PageOptions{}, files, "/a.html", "/b/", "/c.htm", "/", "/myindex.html")
	checkFolder(t, PageOptions{CleanURLs: true}, files, "/a", "/b/", "/c.htm", "/", "/myindex")
	checkFolder(t, PageOptions{CleanURLs: true, TrailingSlash: new(true)}, files, "/a/", "/b/", "/c.htm", "/", "/myindex/")
	checkFolder(t, PageOptions{CleanURLs: true, TrailingSlash: new(false)}, files, "/a", "/b", "/c.htm", "/", "/myindex")
	checkFolder(t, PageOptions{TrailingSlash: new(false)}, files, "/a.html", "/b", "/c.htm", "/", "/myindex.html")
	checkFolder(t, PageOptions{Base: baseOf(t, "https://example.com/help")},
		map[string]string{"100%.html": "", "R&D notes.HTML": "", "index.html": "", "新闻.html": canonical("新闻.html")},
		"/help/100%25.html", "/help/R&D%20notes.HTML", "/help/", "/help/新闻.html")
}

func TestFolderCanonicals(t *testing.T) {
	var warnings []string
	checkFolder(t, PageOptions{Warn: func(message string) { warnings = append(warnings, message) }}, map[string]string{
		"a.html":       canonical("https://EXAMPLE.com/a"),
		"b/index.html": canonical("index.html"),
		"c/index.html": canonical("/c#top"),
		"d.html":       canonical("/d/"),
		"d/index.html": canonical("/d/"),
		"e.html":       canonical("http://example.com/e.html"),
		"f.html":       canonical("/f.html?v=2"),
		"g.html":       canonical("file:///usr/share/doc/g.html"),
		"h.html":       canonical("file:///usr/share/doc/h.html"),
		"index.html":   canonical("https://example.com"),
		"i%20j.html":   canonical("/i%2520j"),
	},
		"/a", "/b/index.html", "/c", "/d/", "/d.html canonical /d/", "/e.html canonical http://example.com/e.html",
		"/f.html canonical /f.html?v=2", "/g.html", "/h.html", "/i%2520j", "/")
	if len(warnings) != 1 || !strings.Contains(warnings[0], "2 pages") {
		t.Errorf("want one warning about 2 pages, got %q", warnings)
	}
}

func TestLeftOutByName(t *testing.T) {
	for want, paths := range map[pipeline.Reason]string{
		pipeline.ErrorPage:    "/404.html /404/ /500.htm /200.html /404/index.html /de/404.html /zh-CN/404/ /pt_br/500 /zh-hans/404.html /cn/404.html",
		pipeline.Verification: "/google1a2b3c4d5e6f7a8b.html /yandex_0123456789abcdef.html /baidu_verify_codeva-Ab12Cd.html /docs/google1a2b3c4d5e6f7a8b",
		pipeline.Hidden:       "/.well-known/a.html /a/.cache/b.html /._a.html",
		"": "/ /401.html /4040.html /api/404.html /docs/404.html /faq/500/ /de/docs/404.html /js/404.html /my-blog/404.html " +
			"/google.html /google-analytics.html /googleads.html /yandex_metrika.html /baidu_verify.html /v1.2/a.html",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := LeftOutByName(path); got != want {
				t.Errorf("%s: got %q, want %q", path, got, want)
			}
		}
	}
}

func TestFolderPages(t *testing.T) {
	options := PageOptions{Images: true, Listed: func(url string, noIndex engine.Set) bool {
		return noIndex != engine.All && !strings.Contains(url, "/ru/")
	}}
	checkFolder(t, options, map[string]string{
		".draft/a.html": "",
		"404.html":      "",
		"de/index.html": `<meta property="article:modified_time" content="2026-04-20"><img src="a.png"><img src="data:,">`,
		"en/index.html": alternate("en", "/en/") + alternate("de", "../de/index.html") + alternate("es", "/es/") +
			alternate("fr", "/fr/") + alternate("it", "/old.html") + alternate("ru", "/ru/") + alternate("ja", "https://example.jp/"),
		"fr/index.html": `<meta name="robots" content="noindex">`,
		"old.html":      `<meta http-equiv="refresh" content="0; url=/en/">` + canonical("/en/"),
		"ru/index.html": "",
	},
		"/.draft/a.html hidden", "/404.html error-page", "/de/ 2026-04-20 image=/de/a.png",
		"/en/ en=/en/ de=/de/ ja=https://example.jp/", "/fr/", "/old.html redirect /en/", "/ru/")
}

func TestFolderFollowsLinksButNoLoop(t *testing.T) {
	dir := testenv.WriteFiles(t, t.TempDir(), map[string]string{"v2/a.html": "", "folder.html/b.html": ""})
	for name, target := range map[string]string{"latest": "v2", "v2/up": "..", "copy.html": "v2/a.html", "dangling.html": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	got := listing(Folder(t.Context(), dir, PageOptions{Base: baseOf(t, "https://example.com")}), "https://example.com")
	if want := []string{"/copy.html", "/folder.html/b.html", "/latest/a.html", "/v2/a.html"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMissingFolder(t *testing.T) {
	var last error
	for _, err := range Folder(t.Context(), filepath.Join(t.TempDir(), "public"), PageOptions{Base: baseOf(t, "https://example.com")}) {
		last = err
	}
	if !errors.Is(last, fs.ErrNotExist) {
		t.Errorf("got %v", last)
	}
}

func TestRealFolders(t *testing.T) {
	for name, test := range map[string]struct {
		dir     func(testing.TB) string
		least   int
		leftOut []string
	}{
		"python": {testenv.PythonDocs, 530, nil},
		"java":   {testenv.JavaDocs, 10_000, []string{"/overview-summary.html redirect /index.html"}},
	} {
		t.Run(name, func(t *testing.T) {
			lines := listing(Folder(t.Context(), test.dir(t), PageOptions{Base: baseOf(t, "https://example.com")}), "https://example.com")
			total := len(lines)
			leftOut := slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, " ") })
			if total < test.least || !slices.Equal(leftOut, test.leftOut) {
				t.Errorf("got %d pages, and left out %q", total, leftOut)
			}
		})
	}
}
