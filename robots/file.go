// Package robots reads, explains, compares and writes robots.txt files.
//
// [Parse] takes any bytes. [File.For] then picks the rules that one crawler
// obeys, the way its search engine would, as a [Policy] that answers for any
// number of URLs. [Diff] proves what an edit changes, and [Config] writes a
// file that means the same to every engine.
//
// The package uses no network. To fetch and obey a site's file, see polite.
package robots

import (
	"iter"
	"strings"
	"sync/atomic"

	"github.com/signpost/signpost/engine"
)

// File is a parsed robots.txt. It never changes, and is safe to share.
type File struct {
	text   string
	status int
	size   int // of the lines that start within engine.MaxRobotsSize

	// One check needs only the User-agent lines and one group, so the others are found when they are first needed.
	allLines atomic.Pointer[lines]
}

const statusOK = 200 // net/http would bring over a hundred packages with it

// Parse reads a robots.txt. It never fails: a line that an engine doesn't
// understand means nothing to that engine. The file keeps its own copy of data.
func Parse(data []byte) *File { return ParseResponse(statusOK, data) }

// ParseResponse reads the answer to a request for robots.txt. Its policies
// follow each engine's reading of the status, as [engine.Engine.Access] has it.
func ParseResponse(status int, body []byte) *File {
	if engine.RFC.Access(status) != engine.ByRules {
		body = nil
	}
	text := string(body)
	read := len(text)
	if read > engine.MaxRobotsSize { // the last line that starts in time is read to its end
		read = min(indexFrom(text, engine.MaxRobotsSize-1, '\n'), indexFrom(text, engine.MaxRobotsSize-1, '\r'), read-1) + 1
	}
	return &File{text: text, status: status, size: read}
}

// Line is one line of a file.
type Line struct {
	Number int    // from 1
	Raw    string // all its bytes, with the line end and any byte-order mark
	Text   string // without those two
	Field  Field  // as the most lenient engine reads it
	Strict bool   // the field has its right name and a colon, so every engine reads it

	Value   string // without the comment and the spaces around it
	ValueAt int    // in bytes from the start of Text
}

// Lines yields every line. Their Raw fields, joined, are the parsed bytes.
func (f *File) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		whole := linesOf(f.text)
		if len(whole.starts) == 1 && f.text != "" { // nothing but a byte-order mark
			whole.starts = append(whole.starts, whole.starts[0])
		}
		for i, from := 0, uint32(0); i < whole.count(); i, from = i+1, whole.starts[i+1] {
			r := whole.record(i)
			line := Line{
				Number: i + 1, Raw: f.text[from:whole.starts[i+1]], Text: strings.TrimRight(whole.raw(i), "\r\n"),
				Field: r.field, Strict: r.form == strict,
				Value: f.value(r), ValueAt: int(r.valueStart - whole.starts[i]),
			}
			if !yield(line) {
				return
			}
		}
	}
}

func (f *File) value(r record) string { return f.text[r.valueStart:r.valueEnd] }

// lines returns those that start within engine.MaxRobotsSize.
func (f *File) lines() *lines {
	all := f.allLines.Load()
	if all == nil {
		all = linesOf(f.text[:f.size])
		f.allLines.Store(all)
	}
	return all
}
