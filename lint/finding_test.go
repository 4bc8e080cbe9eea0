package lint_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/lint"
)

func TestAFindingAlwaysHasTheDocumentedJSONFields(t *testing.T) {
	got, err := json.Marshal(lint.Finding{Code: "site/orphan", Severity: lint.Note, Message: "bad \xff byte"})
	want := `{"code":"site/orphan","severity":"note","message":"bad � byte","file":"","line":0,"column":0,"url":"","engines":[]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestAFindingSurvivesJSON(t *testing.T) {
	want := lint.Finding{
		Code: "sitemap/bad-date", Severity: lint.Warning, Message: "m", Help: "h",
		File: "sitemap.xml", Line: 2, Column: 300, Width: 4, Excerpt: "昨天", Skipped: 290, URL: "https://example.com/",
		Engines: engine.Default, Count: 9, Examples: []string{"line 3"},
	}
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got lint.Finding
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\n%s", data, diff)
	}
}
