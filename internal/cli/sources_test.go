package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signpost/signpost/internal/testenv"
	"github.com/signpost/signpost/internal/testenv/testdb"
)

func sourceExample(t *testing.T, language string) string {
	return testenv.Manual(t, "docs/sources.md").Blocks(language)[0]
}

// buildFrom saves content in dir and builds from it, as a source or as the settings. It returns the
// outcome, and all the sitemaps that are then published.
func buildFrom(t *testing.T, dir, name, content string) (outcome, string) {
	t.Helper()
	path, out := filepath.Join(dir, name), filepath.Join(dir, "out")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if strings.HasSuffix(name, ".yaml") {
		path = "--config=" + path
	}
	got := run(t, "", "build", path, "--base-url", "https://example.com", "--out", out)
	files, _ := filepath.Glob(filepath.Join(out, "*.xml"))
	var sitemaps strings.Builder
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		sitemaps.Write(data)
	}
	return got, sitemaps.String()
}

func TestSourceExamplesOfTheManual(t *testing.T) {
	for language, want := range map[string]string{
		"txt":   "<loc>https://example.com/%E6%96%B0%E9%97%BB/R&amp;D%20notes.html</loc>",
		"csv":   "<loc>https://example.com/shoes</loc><lastmod>2026-04-20</lastmod><priority>0.8</priority>",
		"json":  "<image:loc>https://example.com/a.jpg</image:loc>",
		"jsonl": `hreflang="de" href="https://example.com/de/a"`,
	} {
		got, sitemaps := buildFrom(t, t.TempDir(), "pages."+language, sourceExample(t, language))
		if got.status != exitOK || got.stderr != "" || !strings.Contains(sitemaps, want) {
			t.Errorf("%s: got %+v and %s", language, got, sitemaps)
		}
	}
}

func TestDatabaseThatFailsHalfwayLeavesTheOldFiles(t *testing.T) {
	address, db := testdb.Postgres(t)
	if _, err := db.Exec(`CREATE VIEW posts AS SELECT 1 AS id, 'a' AS slug, date '2026-04-20' AS updated, true AS published`); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DATABASE_URL", address)
	dir := t.TempDir()
	got, before := buildFrom(t, dir, "signpost.yaml", sourceExample(t, "yaml"))
	if got.status != exitOK || !strings.Contains(before, "<loc>https://example.com/posts/a</loc><lastmod>2026-04-20</lastmod>") {
		t.Fatalf("got %+v and %s", got, before)
	}

	const cutOff = `SELECT '/' || i AS url FROM generate_series(1, 70000) i WHERE i < 60000 OR pg_terminate_backend(pg_backend_pid())`
	got, after := buildFrom(t, dir, "signpost.yaml", fmt.Sprintf(`sources: [{database: "${DATABASE_URL}", query: "%s"}]`, cutOff))
	if got.status != exitFailed || !strings.Contains(got.stderr, "the query failed") || after != before {
		t.Errorf("got %+v and %.500s", got, after)
	}
}
