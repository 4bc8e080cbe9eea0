package packaging

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/signpost/signpost/internal/testenv"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = ".."
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func TestPublicPackagesLinkNoDatabaseCommandOrJobCode(t *testing.T) {
	heavy := regexp.MustCompile(`(?m)^.*(database/sql$|sqlite|pgx|mysql|goose|river|cobra|pflag|progressbar|chromedp|prometheus|/internal/(cli|server|store|source)$).*`)
	linked := output(t, "go", "list", "-deps", ".", "./engine", "./robots", "./sitemap", "./lint", "./polite")
	if found := heavy.FindAllString(linked, -1); found != nil {
		t.Errorf("the public packages link %s", strings.Join(found, ", "))
	}
	if !heavy.MatchString(output(t, "go", "list", "-deps", "./cmd/signpost")) {
		t.Error("the pattern misses what the command links")
	}
}

// go install refuses a module that has either directive.
func TestModuleCanBeInstalled(t *testing.T) {
	module, err := os.ReadFile("../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if directive := regexp.MustCompile(`(?m)^(replace|exclude)\b.*`).Find(module); directive != nil {
		t.Errorf("go.mod has %s", directive)
	}
}

func TestReleaseConfiguration(t *testing.T) {
	output(t, testenv.Tool(t, "goreleaser"), "check")
}
