// Package report writes findings as text, JSON Lines, SARIF, GitHub annotations or an HTML page.
//
// Findings quote other people's files, so each writer keeps their text from acting as anything but text.
package report

import (
	"bufio"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/lint"
)

// Findings yields findings in the order to show them. A large audit makes each one as it is asked for.
type Findings = iter.Seq[lint.Finding]

// JSONLines writes one JSON object for each finding.
func JSONLines(w io.Writer, findings Findings) error {
	out := bufio.NewWriter(w)
	for f := range findings {
		line, err := f.MarshalJSON()
		if err != nil {
			return err
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}

// tally counts findings by severity.
type tally [lint.Error + 1]int

func (t tally) String() string {
	var counts []string
	for severity := lint.Error; severity >= lint.Note; severity-- {
		if t[severity] > 0 {
			counts = append(counts, english.Count(t[severity], severity.String()))
		}
	}
	if counts == nil {
		return "No findings"
	}
	return english.List(counts, "and")
}

// aboutSite reports whether a finding's subject is its URL. Its file, if it has one, is only where to look.
func aboutSite(f lint.Finding) bool {
	return f.URL != "" && strings.HasPrefix(string(f.Code), "site/")
}

// place returns the subject of a finding: a URL, or file:line:column.
func place(f lint.Finding) string {
	if aboutSite(f) || f.File == "" {
		return f.URL
	}
	at := f.File
	if f.Line > 0 {
		at += ":" + strconv.Itoa(f.Line)
		if f.Column > 0 {
			at += ":" + strconv.Itoa(f.Column)
		}
	}
	return at
}

// repeats says how often a fault occurs, and where else. It is empty for one that occurs once.
func repeats(f lint.Finding) string {
	var parts []string
	if f.Count > 1 {
		parts = append(parts, english.Count(f.Count, "time")+" in all")
	}
	if len(f.Examples) > 0 {
		parts = append(parts, "also "+strings.Join(f.Examples, "; "))
	}
	return strings.Join(parts, "; ")
}

// fullMessage is all that a finding has to say, for formats that have one place for it.
func fullMessage(f lint.Finding) string {
	message := f.Message
	if aboutSite(f) {
		message = f.URL + ": " + message
	}
	for _, more := range [...]string{repeats(f), f.Help} {
		if more != "" {
			message += "\n" + more
		}
	}
	return message
}
