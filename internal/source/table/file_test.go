package table

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/source/sourcetest"
	"github.com/signpost/signpost/internal/textfile"
)

// readSaved reads content as the file name, or as standard input if name is "-". Warnings come first.
func readSaved(t testing.TB, name, content string) string {
	t.Helper()
	path, folder := name, ""
	if name != "-" {
		folder = t.TempDir() + string(filepath.Separator)
		path = folder + name
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var warnings string
	options := Options{Stdin: strings.NewReader(content), Warn: func(m message.Message) { warnings += "warning: " + m.String() + "\n" }}
	lines := sourcetest.Transcript(t, File(t.Context(), path, options).Items())
	return strings.ReplaceAll(warnings+lines, folder, "")
}

type savedFile struct{ name, content, want string }

func checkFiles(t *testing.T, tests map[string]savedFile) {
	t.Helper()
	for about, test := range tests {
		sourcetest.Check(t, about, readSaved(t, test.name, test.content), test.want)
	}
}

func TestFormatOfAFile(t *testing.T) {
	const want = `{"url":"https://example.com/a"}`
	const xml = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>https://example.com/a</loc></url></urlset>`
	checkFiles(t, map[string]savedFile{
		"piped list":           {"-", "https://example.com/a\n", want},
		"piped table":          {"-", "name,url\nA,https://example.com/a\n", want},
		"piped array":          {"-", "\uFEFF [" + want + "]", want},
		"piped lines":          {"-", "\n" + want + "\n", want},
		"piped sitemap":        {"-", xml, want},
		"sitemap":              {"a.xml", xml, want},
		"no extension":         {"urls", "https://example.com/a\n", want},
		"capitals":             {"a.CSV", "url\nhttps://example.com/a\n", want},
		"Excel's Unicode text": {"a.txt", "url\tname\nhttps://example.com/a\tA\n", want},
		"empty":                {"a.csv", "", ""},
		"workbook":             {"a.csv", "\xD0\xCF\x11\xE0", "failed: a.csv: this is a zip file, or a workbook that is locked or not .xlsx…"},
		"packed table":         {"a.csv.gz", "\x1F\x8B", "failed: a.csv.gz: the gzip file is damaged…"},
		"other extension":      {"a.list", "# Ours\nhttps://example.com/a\n", want},
		"other file":           {"notes.md", "# Notes\nhello\n", "failed: notes.md: a source is a folder…"},
	})
}

func TestMissingFile(t *testing.T) {
	for _, err := range File(t.Context(), filepath.Join(t.TempDir(), "none.csv"), Options{}).Items() {
		if errors.Is(err, os.ErrNotExist) {
			return
		}
	}
	t.Error("no error says that the file is missing")
}

func TestProgressReachesTheFileSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, []byte(strings.Repeat("/a\n", 100_000)), 0o600); err != nil {
		t.Fatal(err)
	}
	var reports [][2]int
	for range File(t.Context(), path, Options{Progress: func(read, total int) { reports = append(reports, [2]int{read, total}) }}).Items() {
		continue
	}
	if len(reports) < 3 || reports[0][0] == 300_000 || reports[len(reports)-1] != [2]int{300_000, 300_000} {
		t.Errorf("got %v", reports)
	}
}

func TestNamedEncoding(t *testing.T) {
	gbk, err := textfile.ParseEncoding("gbk")
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{"/\xD0\xC2\n", "\xCD\xF8\xD6\xB7,x\n/\xD0\xC2,1\n", "[\"/\xD0\xC2\"]"} {
		items := File(t.Context(), "-", Options{Encoding: gbk, Stdin: strings.NewReader(content)}).Items()
		sourcetest.Check(t, content, sourcetest.Transcript(t, items), `{"url":"/新"}`)
	}
}

func TestCancellingEndsAWaitForInput(t *testing.T) {
	stdin, feed := io.Pipe()
	defer feed.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(feed, "/a")
		cancel()
	}()
	sourcetest.Check(t, "cancelled", sourcetest.Transcript(t, File(ctx, "-", Options{Stdin: stdin}).Items()), "failed: context canceled")
}

// endless repeats a line for ever after a start.
type endless struct{ next, line string }

func (e *endless) Read(p []byte) (int, error) {
	if e.next == "" {
		e.next = strings.Repeat(e.line, 1000)
	}
	n := copy(p, e.next)
	e.next = e.next[n:]
	return n, nil
}

func TestEndlessInputStreams(t *testing.T) {
	for _, input := range []endless{{"", "/a\n"}, {"url,x\n", "/a,1\n"}, {"", "{\"url\":\"/a\"}\n"}, {"[", `{"url":"/a"},`}} {
		count := 0
		for item, err := range File(t.Context(), "-", Options{Stdin: &input}).Items() {
			if err != nil || item.URL != "/a" {
				t.Fatalf("%q: got %v, %v", input.line, item, err)
			}
			if count++; count == 20000 {
				break
			}
		}
	}
}

func TestEndlessEntryIsRefused(t *testing.T) {
	for input, want := range map[endless]string{
		{"/a", "a"}:                     "failed: stdin:1: the line is longer than the limit of 4 MiB",
		{`{"url":"`, "a"}:               "failed: stdin:1: the line is longer than the limit of 4 MiB",
		{`[{"url":"`, "a"}:              "failed: stdin:1: the entry is longer than the limit of 4 MiB",
		{`[{"x":`, "["}:                 "failed: stdin:1: this is not JSON: exceeded max depth",
		{"url,x\n/a,\"", "some text\n"}: "failed: stdin, row 2: a cell starts with a quote that is never closed…",
		{"url,x\n/a,\"", "\n\",\""}:     "failed: stdin, row 2: the row has more than the limit of 16,384 columns",
	} {
		sourcetest.Check(t, input.next, sourcetest.Transcript(t, File(t.Context(), "-", Options{Stdin: new(input)}).Items()), want)
	}
}

// Whatever the input, an item has a URL or is invalid, and has a place.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{
		"/a\n# b\nc d\n", "Title\n\nurl;Last Modified;priority\n\"/a\"\"\n\";20.04.2026;0,5\n", "url,images,news\n/a,a.jpg|b.jpg,\"{\"\"name\"\":1}\"",
		`[{"url":"/a","images":["/b"]},"/c",3]`, "{\"loc\":\"/a\"}\n{\n", "\xFF\xFE/\x00a\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if sniff([]byte(content), formatUnknown) == formatSitemap {
			return
		}
		for item, err := range File(t.Context(), "-", Options{Stdin: strings.NewReader(content), Warn: func(message.Message) {}}).Items() {
			if err != nil {
				return
			}
			if item.URL == "" && item.Invalid == nil || item.From.Number < 1 || item.From.Number > len(content) {
				t.Fatalf("got %+v", item)
			}
		}
	})
}

func TestAPipeThatEndsInALineDrawsAWarning(t *testing.T) {
	long := strings.Repeat("/a.html\n", 1000)
	for _, test := range []struct {
		name, content string
		warns         bool
	}{{"-", long + "/b.ht", true}, {"-", long, false}, {"-", "/a\n/b", false}, {"list.txt", long + "/b.html", false}} {
		if got := readSaved(t, test.name, test.content); strings.Contains(got, "middle of a line") != test.warns {
			t.Errorf("%s, ending in %q: got %.200s", test.name, test.content[len(test.content)-5:], got)
		}
	}
}
