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
	"net/http"
	"strings"

	"github.com/signpost/signpost/engine"
)

// File is a parsed robots.txt. It never changes, and is safe to share.
type File struct {
	text    string
	records []record // one for each line that starts within engine.MaxRobotsSize
	status  int
}

// Parse reads a robots.txt. It never fails: a line that an engine doesn't
// understand means nothing to that engine. The file keeps its own copy of data.
func Parse(data []byte) *File { return ParseResponse(http.StatusOK, data) }

// ParseResponse reads the answer to a request for robots.txt. Its policies
// follow each engine's reading of the status, as [engine.Engine.Access] has it.
func ParseResponse(status int, body []byte) *File {
	f := &File{status: status}
	if engine.RFC.Access(status) != engine.ByRules {
		return f
	}
	f.text = string(body)
	read := min(len(f.text), engine.MaxRobotsSize)
	records := make([]record, 0, strings.Count(f.text[:read], "\n")+1)
	s := newScanner(f.text)
	for s.next < read {
		records = append(records, record{})
		s.scan(&records[len(records)-1])
	}
	f.records = records
	return f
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
		s := newScanner(f.text)
		for number, from := 1, 0; from < len(f.text); number, from = number+1, s.next {
			var r record
			end := s.scan(&r)
			line := Line{
				Number: number, Raw: f.text[from:s.next], Text: f.text[r.start:end],
				Field: r.field, Strict: r.form == strict,
				Value: f.value(r), ValueAt: int(r.valueStart - r.start),
			}
			if !yield(line) {
				return
			}
		}
	}
}

func (f *File) value(r record) string { return f.text[r.valueStart:r.valueEnd] }

// read returns the line at index i as an engine of the given dialect sees it.
func (f *File) read(i int, d *engine.Dialect) record {
	r := f.records[i]
	if r.form != strict || r.mayBeCut() {
		return f.readOdd(r, d)
	}
	return r
}

func (f *File) readOdd(r record, d *engine.Dialect) record {
	if cut := min(int(r.start)+d.LineLimit, engine.MaxRobotsSize); d.LineLimit > 0 && int(r.valueEnd) > cut {
		r.split(f.text, int(r.start), cut)
	}
	switch {
	case d.Lenient:
	case r.form == misnamed:
		r.field = Unknown
	case r.form == colonless:
		r.field = Junk
	}
	return r
}
