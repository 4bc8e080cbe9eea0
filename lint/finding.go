// Package lint finds the faults in one robots.txt or sitemap.
package lint

import "github.com/signpost/signpost/engine"

// Code names a kind of finding, such as "robots/dead-rule".
type Code string

// Severity says how much a finding matters.
type Severity uint8

const (
	// Note is worth knowing.
	Note Severity = iota + 1
	// Warning is likely unintended.
	Warning
	// Error means that an engine loses URLs, or does the opposite of what the author plainly meant.
	Error
)

// Finding is one fault, with its place and its cure.
type Finding struct {
	Code     Code
	Severity Severity
	Message  string // what is wrong, and what each engine will do
	Help     string // how to put it right

	File    string // a path or a URL
	Line    int    // from 1; 0 when the fault has no line
	Column  int    // in characters, from 1
	Width   int    // characters to underline
	Excerpt string // the text of the line
	URL     string // the page or asset at fault

	Engines  engine.Set // the engines that it bears on
	Count    int        // how many times the fault occurs, when more than once
	Examples []string   // a few of the other occurrences
}
