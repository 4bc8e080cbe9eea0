package cli

import (
	"strings"
	"testing"

	"github.com/signpost/signpost/internal/testenv"
)

func TestEveryCommandNamesTheLimitThatAFilePasses(t *testing.T) {
	const start = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`
	t.Chdir(t.TempDir())
	for want, content := range map[string]string{
		"larger than 256 MiB":       testenv.Gzip(start) + strings.Repeat(testenv.Gzip(strings.Repeat(" ", 1<<20)), 2048),
		"nested more than 100 deep": start + strings.Repeat("<a>", 3_000_000),
		"which is never expanded":   `<!DOCTYPE urlset [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>` + start + "<url><loc>/&b;</loc></url></urlset>",
	} {
		testenv.WriteFiles(t, ".", map[string]string{"input.xml": content})
		expectMessage(t, want, exitFailed, "urls", "input.xml")
		expectMessage(t, want, exitFound, "check", "input.xml")
		expectMessage(t, want, exitFailed, "build", "input.xml", "--base-url=https://example.com", "--out=out")
	}

	testenv.WriteFiles(t, ".", map[string]string{"index.html": "", "robots.txt": "User-agent: *\n" + strings.Repeat("# a remark\n", 1<<20) + "Disallow: /\n"})
	expectMessage(t, "over 500 KiB", exitOK, "test", "robots.txt", "--expect=allowed")
	expectMessage(t, "over 500 KiB", exitFound, "check", "robots.txt")
	expectMessage(t, "over 1 MiB", exitFailed, "fix", "robots.txt")
	expectMessage(t, "10 MiB", exitFailed, "build", ".", "--base-url=https://example.com")
}

func expectMessage(t *testing.T, want string, status int, args ...string) {
	t.Helper()
	if got := run(t, "", args...); got.status != status || !strings.Contains(got.stdout+got.stderr, want) {
		t.Errorf("%v: want status %d and %q, got %+v", args, status, want, got)
	}
}
