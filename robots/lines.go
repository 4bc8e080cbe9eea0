package robots

import (
	"iter"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
)

const byteOrderMark = "\xEF\xBB\xBF"

// lines are some lines of a text, by index. Each is read only when it is needed.
type lines struct {
	text   string
	starts []uint32 // of each, and then where the last ends
}

func linesOf(text string) *lines {
	return &lines{text, appendLineStarts(make([]uint32, 0, strings.Count(text, "\n")+6), text, markLength(text))}
}

// markLength returns where a text's first line starts: after a byte-order mark, or after as much of one as there is.
func markLength(text string) (n int) {
	for n < min(len(text), len(byteOrderMark)) && text[n] == byteOrderMark[n] {
		n++
	}
	return n
}

func (l *lines) count() int { return len(l.starts) - 1 }

// indexAt returns the index of the line that starts at an offset, or the count for the end of the last.
func (l *lines) indexAt(offset int32) int {
	i, _ := slices.BinarySearch(l.starts, uint32(offset))
	return i
}

// between yields the indexes of the lines from one offset up to another.
func (l *lines) between(from, to int32) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := l.indexAt(from); l.starts[i] < uint32(to); i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// raw returns the bytes of the line at index i, with its line end.
func (l *lines) raw(i int) string { return l.text[l.starts[i]:l.starts[i+1]] }

func (l *lines) record(i int) record { return lastRecord(l.text[:l.starts[i+1]], int(l.starts[i])) }

func (l *lines) read(i int, d *engine.Dialect) record {
	return readLast(l.text[:l.starts[i+1]], int(l.starts[i]), d)
}

// initial returns the first byte of the line at index i that is no space, in lower case if it is a
// letter. It tells most lines that are not some field from those that may be.
func (l *lines) initial(i int) byte {
	for at := l.starts[i]; at < l.starts[i+1]; at++ {
		if c := l.text[at]; c > ' ' {
			return c | 0x20
		}
	}
	return 0
}

// record is what a line says, with offsets into the text.
type record struct {
	valueStart, valueEnd uint32
	field                Field
	form                 form
}

// lastRecord returns the whole of a text's last line, as the most lenient engine reads it.
func lastRecord(text string, start int) record {
	comment := indexFrom(text, start, '#')
	r := split(text, start, indexFrom(text[:comment], start, 0))
	if r.field == Blank && comment < len(text) {
		r.field = Comment
	}
	if start > 0 && start < len(byteOrderMark) && start == markLength(text) {
		r.form = max(r.form, misnamed)
	}
	return r
}

// readLast returns a text's last line as an engine of the given dialect sees it.
func readLast(text string, start int, d *engine.Dialect) record {
	r := lastRecord(text, start)
	if cut := min(start+d.LineLimit, engine.MaxRobotsSize); d.LineLimit > 0 && int(r.valueEnd) > cut {
		r = split(text, start, cut)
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

// indexFrom returns where c first occurs from start on, or else the text's length.
func indexFrom(text string, start int, c byte) int {
	if i := strings.IndexByte(text[start:], c); i >= 0 {
		return start + i
	}
	return len(text)
}
