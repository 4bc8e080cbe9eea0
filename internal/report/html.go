package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/lint"
)

var (
	//go:embed page/report.html
	pageFiles embed.FS
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

// Page is what an HTML report shows.
type Page struct {
	Title    string    // what was checked
	Date     time.Time // when; left out if zero
	Findings Findings  // read twice
	Sites    []audit.Summary
}

// HTML writes one page that needs no other file. The findings go in as data, and the page's script draws
// only those in view, so that it stays quick with any number of them.
func HTML(w io.Writer, page Page) error {
	parts, err := template.New("").Funcs(template.FuncMap{
		"number": english.Number[int], "count": english.Count[int],
	}).ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return err
	}
	view, out := newPageView(page), bufio.NewWriter(w)
	if err := parts.ExecuteTemplate(out, "page", view); err != nil {
		return err
	}
	if err := writeRows(out, page.Findings, view.Groups); err != nil {
		return err
	}
	if _, err := out.WriteString("<script>" + pageScript + "</script>\n</body>\n</html>\n"); err != nil {
		return err
	}
	return out.Flush()
}

type pageView struct {
	Page
	Style      template.CSS
	ScriptHash string
	Severities []severityCount
	Worst      lint.Severity
	Groups     []*group
	Sites      []siteView
}

type severityCount struct {
	Severity lint.Severity
	Count    int
}

// cause is what the findings of a group share.
type cause struct {
	Code     lint.Code
	Severity lint.Severity
}

type group struct {
	cause
	Title, Manual string
	Count         int
	Help          string // when all its findings have the same
}

func newPageView(page Page) pageView {
	hash := sha256.Sum256([]byte(pageScript))
	view := pageView{
		Page: page, Style: template.CSS(pageStyle), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Groups: groupsOf(page.Findings),
	}
	var total tally
	for _, g := range view.Groups {
		total[g.Severity] += g.Count
		view.Worst = max(view.Worst, g.Severity)
	}
	for severity := lint.Error; severity >= lint.Note; severity-- {
		view.Severities = append(view.Severities, severityCount{severity, total[severity]})
	}
	for _, site := range page.Sites {
		view.Sites = append(view.Sites, siteView{site})
	}
	return view
}

// groupsOf counts findings by cause, the gravest and then the commonest first.
func groupsOf(findings Findings) (groups []*group) {
	byCause := map[cause]*group{}
	for f := range findings {
		key := cause{f.Code, f.Severity}
		g := byCause[key]
		if g == nil {
			g = &group{cause: key, Title: titleOf(f.Code), Manual: manualPage(f.Code), Help: f.Help}
			byCause[key], groups = g, append(groups, g)
		}
		if g.Count++; g.Help != f.Help {
			g.Help = ""
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Count, a.Count))
	})
	return groups
}

// row is a finding as the page's script reads it. The names are short because they recur in every row.
type row struct {
	Group   int      `json:"g"`
	Message string   `json:"m"`
	Help    string   `json:"h,omitzero"` // unless the group has it
	URL     string   `json:"u,omitzero"`
	File    string   `json:"f,omitzero"`
	Line    int      `json:"l,omitzero"`
	Column  int      `json:"c,omitzero"`
	Engines string   `json:"e,omitzero"`
	Excerpt []string `json:"x,omitzero"` // before the fault, the fault, and after it
	Repeats string   `json:"r,omitzero"`
}

func writeRows(out *bufio.Writer, findings Findings, groups []*group) error {
	numbers := map[cause]int{}
	for i, g := range groups {
		numbers[g.cause] = i
	}
	// With "<" escaped, no finding can end the element.
	rows := jsontext.NewEncoder(out, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	if _, err := out.WriteString(`<script id="rows" type="application/jsonl">`); err != nil {
		return err
	}
	for f := range findings {
		number := numbers[cause{f.Code, f.Severity}]
		r := row{
			Group: number, Message: printable(f.Message), Help: printable(strings.TrimPrefix(f.Help, groups[number].Help)),
			URL: printable(f.URL), File: printable(f.File), Line: f.Line, Column: f.Column, Repeats: printable(repeats(f)),
		}
		for e := range f.Engines.Each() {
			r.Engines = strings.TrimSpace(r.Engines + " " + e.String())
		}
		if f.Excerpt != "" {
			e := excerptOf(f)
			r.Excerpt = []string{e.before, e.fault, e.after}
		}
		if err := json.MarshalEncode(rows, r); err != nil {
			return err
		}
	}
	_, err := out.WriteString("</script>\n")
	return err
}
