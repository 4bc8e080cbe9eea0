package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mattn/go-runewidth"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
)

// Column is one crawler in a table of verdicts.
type Column struct {
	Agent   string // as the user gave it
	Crawler engine.Crawler
}

// Verdicts writes a row for each URL, with a verdict for each column.
type Verdicts interface {
	Row(url string, verdicts []robots.Verdict) error
	Close() error
}

// Brief returns a finding as one line, for a command whose job is not to check.
func Brief(f lint.Finding) string {
	return printable(fmt.Sprintf("%s: %s [%s]", place(f), f.Message, f.Code))
}

// crawlerTitle names a crawler, and its engine if the name would pick another.
func crawlerTitle(c engine.Crawler) string {
	title := printable(c.Name)
	if c.Name == "*" {
		title = "any other"
	}
	if c.Engine != engine.Identify(c.Name).Engine {
		title += " (" + c.Engine.String() + ")"
	}
	return title
}

func verdictWord(allowed bool) string {
	if allowed {
		return "allowed"
	}
	return "blocked"
}

// verdictLines writes JSON by hand, since a long list of URLs makes millions of lines.
type verdictLines struct {
	out      *bufio.Writer
	crawlers [][]byte // each column's own members
	url      []byte
}

// VerdictLines writes one JSON object for each URL and crawler.
func VerdictLines(w io.Writer, columns []Column) Verdicts {
	v := &verdictLines{out: bufio.NewWriterSize(w, 64<<10)}
	for _, c := range columns {
		members := appendMember(nil, `,"agent":`, c.Agent)
		members = appendMember(members, `,"crawler":`, c.Crawler.Name)
		v.crawlers = append(v.crawlers, appendMember(members, `,"engine":`, c.Crawler.Engine.String()))
	}
	return v
}

func appendMember(line []byte, start, value string) []byte {
	line, _ = jsontext.AppendQuote(append(line, start...), value) // it replaces bytes that are not UTF-8, and says so
	return line
}

func (v *verdictLines) Row(url string, verdicts []robots.Verdict) (err error) {
	v.url = appendMember(v.url[:0], `{"url":`, url)
	for i, verdict := range verdicts {
		line := append(append(v.out.AvailableBuffer(), v.url...), v.crawlers[i]...)
		line = strconv.AppendBool(append(line, `,"allowed":`...), verdict.Allowed)
		line = strconv.AppendInt(append(line, `,"line":`...), int64(verdict.Line), 10)
		line = appendMember(line, `,"rule":`, verdict.Rule)
		line = appendMember(line, `,"group":`, verdict.Group)
		if verdict.Note != "" {
			line = appendMember(line, `,"note":`, verdict.Note)
		}
		_, err = v.out.Write(append(line, "}\n"...))
	}
	return err
}

func (v *verdictLines) Close() error { return v.out.Flush() }

// The width of the URL column is set by the first rows, so that the rest can stream.
const (
	sampleRows = 500
	widestURL  = 60
	cellGap    = 2
)

type verdictRow struct {
	url      string
	verdicts []robots.Verdict
}

type verdictTable struct {
	textWriter
	titles   []string
	widths   []int // of the URL's column, then of each crawler's; nil until the header is out
	held     []verdictRow
	notes    map[string]int
	footer   []string
	disagree bool
}

// VerdictTable writes a table of URLs by crawlers, with the deciding rules.
func VerdictTable(w io.Writer, columns []Column, options TextOptions) Verdicts {
	t := &verdictTable{textWriter: textWriter{Writer: bufio.NewWriterSize(w, 64<<10), TextOptions: options}, notes: map[string]int{}}
	for _, c := range columns {
		t.titles = append(t.titles, crawlerTitle(c.Crawler))
	}
	return t
}

func (t *verdictTable) Row(url string, verdicts []robots.Verdict) error {
	if t.widths != nil {
		return t.writeRow(url, verdicts)
	}
	if t.held = append(t.held, verdictRow{url, slices.Clone(verdicts)}); len(t.held) == sampleRows {
		t.writeHeld()
	}
	return nil
}

func (t *verdictTable) Close() error {
	if t.widths == nil {
		t.writeHeld()
	}
	if t.disagree {
		t.footer = slices.Insert(t.footer, 0, "! the crawlers get different answers")
	}
	if len(t.footer) > 0 {
		fmt.Fprintf(t, "\n%s\n", strings.Join(t.footer, "\n"))
	}
	return t.Flush()
}

func (t *verdictTable) writeHeld() {
	t.widths = []int{len("URL")}
	for _, row := range t.held {
		t.widths[0] = max(t.widths[0], min(runewidth.StringWidth(printable(row.url)), widestURL))
	}
	t.WriteString("  ")
	t.cell(bold, "URL", 0)
	for i, title := range t.titles {
		t.widths = append(t.widths, max(runewidth.StringWidth(title), len("allowed :99")))
		t.cell(bold, title, i+1)
	}
	t.WriteString(t.styled(bold, "Deciding rule") + "\n")
	for _, row := range t.held {
		_ = t.writeRow(row.url, row.verdicts) // the next write, or Flush, fails in the same way
	}
	t.held = nil
}

func (t *verdictTable) cell(style, text string, column int) {
	if style == "" {
		t.WriteString(text)
	} else {
		t.WriteString(t.styled(style, text))
	}
	for range max(t.widths[column]-displayWidth(text), 0) + cellGap {
		t.WriteByte(' ')
	}
}

func displayWidth(s string) int {
	if strings.ContainsFunc(s, func(r rune) bool { return r > '~' }) {
		return runewidth.StringWidth(s)
	}
	return len(s)
}

func (t *verdictTable) writeRow(url string, verdicts []robots.Verdict) error {
	mark := "  "
	if slices.ContainsFunc(verdicts, func(v robots.Verdict) bool { return v.Allowed != verdicts[0].Allowed }) {
		mark, t.disagree = t.styled(severityStyles[lint.Warning], "!")+" ", true
	}
	t.WriteString(mark)
	t.cell("", printable(url), 0)
	for i, v := range verdicts {
		const green, red = "32", "31"
		text, style := verdictWord(v.Allowed), green
		if v.Line > 0 {
			text += " :" + strconv.Itoa(v.Line)
		}
		if !v.Allowed {
			style = red
		}
		t.cell(style, text, i+1)
	}
	t.writeGrounds(verdicts)
	return t.WriteByte('\n')
}

// writeGrounds quotes each deciding rule once, and points to the notes.
func (t *verdictTable) writeGrounds(verdicts []robots.Verdict) {
	separator := ""
	for i, v := range verdicts {
		if v.Line > 0 && !slices.ContainsFunc(verdicts[:i], func(earlier robots.Verdict) bool { return earlier.Line == v.Line }) {
			t.WriteString(separator + "line " + strconv.Itoa(v.Line) + ": " + quoteRule(v.Rule))
			separator = "; "
		}
	}
	if separator == "" {
		t.WriteString("no rule")
	}
	for i, v := range verdicts {
		if v.Note == "" {
			continue
		}
		note := t.titles[i] + ": " + v.Note
		if t.notes[note] == 0 {
			t.notes[note] = len(t.notes) + 1
			t.footer = append(t.footer, fmt.Sprintf("[%d] %s", t.notes[note], note))
		}
		t.WriteString(" [" + strconv.Itoa(t.notes[note]) + "]")
	}
}

func quoteRule(rule string) string {
	const longest = 120
	if len(rule) > longest {
		rule = runewidth.Truncate(rule, longest, "…")
	}
	return printable(rule)
}
