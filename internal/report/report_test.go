package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/lint"
)

// hostile quotes a file that tries to steer a terminal and to run a workflow command.
var hostile = lint.Finding{
	Code: lint.RobotsBadPath, Severity: lint.Error, File: "a,b/robots.txt", Line: 12, Column: 14, Width: 2,
	Message: "100%\n::stop-commands::x \x1b[2J", Help: "retype it", Excerpt: "Disallow: /目录\u200b/", Count: 2, Examples: []string{"line 13"},
}

func orphan(url string) lint.Finding {
	return lint.Finding{Code: audit.Orphan, Severity: lint.Warning, URL: url, File: "sitemap.xml", Line: 3, Message: "no link", Help: "link it"}
}

func TestText(t *testing.T) {
	var out strings.Builder
	findings := slices.Values([]lint.Finding{hostile, orphan("https://a.test/1"), orphan("https://a.test/2"), orphan("https://a.test/3")})
	if err := Text(&out, findings, TextOptions{PerCode: 2}); err != nil {
		t.Fatal(err)
	}
	const want = `a,b/robots.txt:12:14: error: 100%\n::stop-commands::x \x1b[2J [robots/bad-path]
  12 | Disallow: /目录\u200b/
     |                ^^^^^^^
  2 times in all; also line 13
  help: retype it

https://a.test/1: warning: no link [site/orphan]
https://a.test/2: warning: no link [site/orphan]
  and 1 more: --all lists them, as do the other formats
  help: link it

1 error and 3 warnings.
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestALongLineIsCutAroundItsFault(t *testing.T) {
	e := excerptOf(lint.Finding{Excerpt: strings.Repeat("я", 500) + "BAD" + strings.Repeat("z", 500), Column: 601, Skipped: 100, Width: 3})
	if e.fault != "BAD" || e.before != "…"+strings.Repeat("я", excerptLead) || !strings.HasSuffix(e.after, "z…") {
		t.Errorf("%+v", e)
	}
}

func TestAnAnnotationIsOneCommand(t *testing.T) {
	var out strings.Builder
	if err := GitHub(&out, slices.Values([]lint.Finding{hostile})); err != nil {
		t.Fatal(err)
	}
	const want = `::error file=a%2Cb/robots.txt,line=12,col=14,endColumn=15,title=robots/bad-path::` +
		`100%25%0A::stop-commands::x \x1b[2J%0A2 times in all; also line 13%0Aretype it` + "\n"
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestSARIF(t *testing.T) {
	for _, findings := range [][]lint.Finding{nil, {hostile}} {
		var out strings.Builder
		var log struct {
			Version string
			Runs    [1]struct {
				Tool struct {
					Driver struct{ Rules []struct{ ID string } }
				}
				Results []struct {
					RuleID, Level string
					Locations     [1]struct {
						PhysicalLocation struct {
							ArtifactLocation struct{ URI string }
							Region           map[string]int
						}
					}
				}
			}
		}
		if err := SARIF(&out, slices.Values(findings), "1.0"); err != nil || json.Unmarshal([]byte(out.String()), &log) != nil {
			t.Fatal(err, out.String())
		}
		run := log.Runs[0]
		if log.Version != "2.1.0" || len(run.Tool.Driver.Rules) != len(Codes()) || run.Results == nil || len(run.Results) != len(findings) {
			t.Fatal(out.String())
		}
		for _, result := range run.Results {
			at := result.Locations[0].PhysicalLocation
			if result.RuleID != "robots/bad-path" || result.Level != "error" || at.ArtifactLocation.URI != hostile.File ||
				!cmp.Equal(at.Region, map[string]int{"startLine": 12, "startColumn": 14, "endColumn": 16}) {
				t.Errorf("%+v", result)
			}
		}
	}
}
