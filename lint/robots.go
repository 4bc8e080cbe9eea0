package lint

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/robots"
)

// The codes of the findings in a robots.txt.
const (
	RobotsMisspelledField  Code = "robots/misspelled-field"
	RobotsBadSeparator     Code = "robots/bad-separator"
	RobotsBadWhitespace    Code = "robots/bad-whitespace"
	RobotsTrailingNote     Code = "robots/trailing-note"
	RobotsRuleOutsideGroup Code = "robots/rule-outside-group"
	RobotsBadPath          Code = "robots/bad-path"
	RobotsBadValue         Code = "robots/bad-value"
	RobotsMergedGroups     Code = "robots/merged-groups"
	RobotsRepeatedGroup    Code = "robots/repeated-group"
	RobotsLostInheritance  Code = "robots/lost-inheritance"
	RobotsDeadRule         Code = "robots/dead-rule"
	RobotsBlocksEverything Code = "robots/blocks-everything"
	RobotsBlocksAssets     Code = "robots/blocks-assets"
	RobotsUnknownAgent     Code = "robots/unknown-agent"
	RobotsIgnoredDirective Code = "robots/ignored-directive"
	RobotsRepeatedHost     Code = "robots/repeated-host"
	RobotsRelativeSitemap  Code = "robots/relative-sitemap"
	RobotsEnginesDisagree  Code = "robots/engines-disagree"
	RobotsTooLarge         Code = "robots/too-large"
	RobotsNotRobots        Code = "robots/not-robots"
	RobotsMisplaced        Code = "robots/misplaced"
)

// MaxRobots is how many bytes of a robots.txt are checked or repaired: about
// twice what any engine reads.
const MaxRobots = 1 << 20

// ReadRobots reads a robots.txt, and stops one byte past [MaxRobots]. The rest
// of a longer file changes no verdict and no finding.
func ReadRobots(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, MaxRobots+1)) }

// RobotsOptions configures [Robots].
type RobotsOptions struct {
	File    string     // what the findings call the file
	Engines engine.Set // those to aim at; engine.Default when empty
}

// Robots returns the faults in a robots.txt, in the order of their lines. When
// one kind occurs many times, its last finding stands for the rest.
func Robots(data []byte, options RobotsOptions) []Finding {
	c := newRobotsCheck(data, options)
	if c.readLines() {
		c.checkGroups()
		c.checkDirectives()
		c.checkEffects()
	}
	return c.sortedFindings()
}

// MisplacedRobots returns the finding for a file that looks like a robots.txt,
// but has another name or is not at the site's root.
func MisplacedRobots(file string) Finding {
	return Finding{
		Code: RobotsMisplaced, Severity: Error, File: file, Engines: engine.All,
		Message: "no engine reads this file: they ask only for /robots.txt, in lower case, at the root of the host",
		Help:    "move it to the site's root, name it robots.txt, and write its paths from there",
	}
}

// robotsCheck is one reading of a file: what its author meant, and what is wrong.
type robotsCheck struct {
	RobotsOptions
	data    []byte
	file    *robots.File
	drafts  []*draft // the lines that are neither blank nor comments
	stanzas []*stanza

	findings []Finding
	kinds    map[slipKind]*slipTally
}

func newRobotsCheck(data []byte, options RobotsOptions) *robotsCheck {
	options.Engines = cmp.Or(options.Engines, engine.Default)
	if len(data) > MaxRobots {
		if end := bytes.LastIndexAny(data[:MaxRobots], "\r\n"); end > engine.MaxRobotsSize {
			data = data[:end+1]
		} else {
			data = data[:MaxRobots]
		}
	}
	return &robotsCheck{RobotsOptions: options, data: data, file: robots.Parse(data), kinds: map[slipKind]*slipTally{}}
}

// slip is a fault on one line, before it is worded for the engines aimed at.
type slip struct {
	code     Code
	severity Severity
	engines  engine.Set // those that it bears on; all when empty
	text     string     // the part of the line to underline
	message  string
	help     string
	repaired bool
}

type slipKind struct {
	code     Code
	severity Severity
	help     string
}

// slipTally counts one kind of slip, and knows its latest finding.
type slipTally struct{ count, last int }

// add reports a slip on a line, or on the whole file if d is nil.
func (c *robotsCheck) add(d *draft, s slip) {
	const mostExamples = 3
	if s.engines = cmp.Or(s.engines, engine.All); s.engines&c.Engines == 0 {
		s.severity = Note
	}
	shown := 12
	if s.severity == Note {
		shown = 2
	}
	// What follows a quotation mark differs from one slip of a kind to the next.
	advice, _, _ := strings.Cut(s.help, `"`)
	kind := slipKind{s.code, s.severity, advice}
	if c.kinds[kind] == nil {
		c.kinds[kind] = new(slipTally)
	}
	tally := c.kinds[kind]
	if tally.count++; tally.count <= shown || d == nil {
		tally.last = len(c.findings)
		c.findings = append(c.findings, c.finding(d, s))
		return
	}
	last := &c.findings[tally.last]
	last.Count = max(last.Count, 1) + 1
	if len(last.Examples) < mostExamples {
		last.Examples = append(last.Examples, fmt.Sprintf("line %d: %.100s", d.Number, strings.TrimSpace(d.text)))
	}
}

func (c *robotsCheck) finding(d *draft, s slip) Finding {
	const excerptAfter = 300
	f := Finding{Code: s.code, Severity: s.severity, Message: s.message, Help: s.help, File: c.File}
	f.Engines = cmp.Or(s.engines&c.Engines, s.engines, c.Engines)
	if d == nil {
		return f
	}
	part := cmp.Or(s.text, strings.TrimSpace(d.text))
	at := d.locate(part, s.code)
	f.Line, f.Column = d.Number, utf8.RuneCountInString(d.text[:at])+1
	f.Width = min(utf8.RuneCountInString(part), excerptAfter)
	f.Excerpt = d.text[:at] + fmt.Sprintf("%.*s", excerptAfter, d.text[at:])
	return f
}

func (c *robotsCheck) sortedFindings() []Finding {
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return c.findings
}

// line returns the draft of a line, or nil if it is blank or a comment.
func (c *robotsCheck) line(number int) *draft {
	if i, found := slices.BinarySearchFunc(c.drafts, number, func(d *draft, n int) int { return d.Number - n }); found {
		return c.drafts[i]
	}
	return nil
}

// enginesDo words a sentence about some engines: "Google ignores", "Bing and Yandex ignore".
func enginesDo(engines engine.Set, verb string) string {
	var titles []string
	for e := range (engines &^ engine.SetOf(engine.RFC)).Each() {
		titles = append(titles, e.Title())
	}
	if engines.Has(engine.RFC) {
		titles = append(titles, "other crawlers")
	} else if len(titles) == 1 {
		verb += "s"
	}
	return english.List(titles, "and") + " " + verb
}
