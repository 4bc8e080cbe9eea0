package lint_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/signpost/signpost/lint"
)

// outline gives each finding as "line:column severity code".
func outline(findings []lint.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprintf("%d:%d %s %s", f.Line, f.Column, f.Severity, path.Base(string(f.Code))))
	}
	return strings.Join(parts, ", ")
}

func aboveNote(f lint.Finding) bool { return f.Severity > lint.Note }

// hasCode takes line 0 for any line.
func hasCode(findings []lint.Finding, code lint.Code, line int) bool {
	return slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Code == code && (line == 0 || f.Line == line) })
}

func testLabelledCases(t *testing.T, file string, check func(text string) []lint.Finding) {
	cases, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		var c struct {
			Text string
			Want []struct {
				Code lint.Code
				Line int
			}
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		got := check(c.Text)
		for _, want := range c.Want {
			if !hasCode(got, want.Code, want.Line) {
				t.Errorf("%q: got %s, want %v", c.Text, outline(got), want)
			}
		}
		if len(c.Want) == 0 && slices.ContainsFunc(got, aboveNote) {
			t.Errorf("%q: got %s", c.Text, outline(got))
		}
	}
}
