package textfile

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signpost/signpost/internal/message"
)

// MaxLine is the length of the longest line, in bytes.
const MaxLine = 4 << 20

var errLongLine = message.New("textfile.long-line").Size("limit", MaxLine).Err()

// A Line is a line of text without its line end.
type Line struct {
	Text   string
	Number int // from 1
}

// Lines are whole lines, with LF for every line end.
type Lines struct {
	Text   string
	Before int // how many lines come before them
}

// Cut takes off the first line.
func (l *Lines) Cut() Line {
	text := l.Text
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		text, l.Text = text[:end], text[end+1:]
	} else {
		l.Text = ""
	}
	l.Before++
	return Line{text, l.Before}
}

// A Scanner cuts text into lines, which end in LF, CRLF or CR.
//
// Lines share the memory of the block that they were read in, which saves an
// allocation for each: clone a part of a line in order to keep it for long.
type Scanner struct {
	in    io.Reader
	block Lines  // that are yet to be returned
	rest  []byte // what was read after block
	err   error  // what follows rest
}

// NewScanner returns a Scanner of text, which is what [NewReader] returned.
func NewScanner(text io.Reader) *Scanner {
	return &Scanner{in: text}
}

// Next returns the next line, or io.EOF. With any other error, the Line holds
// the number of the line at fault.
func (s *Scanner) Next() (Line, error) {
	if !s.hasLines() {
		return Line{Number: s.block.Before + 1}, s.err
	}
	return s.block.Cut(), nil
}

// Peek returns some of the next lines, and no more than most. With none, [Scanner.Next] has an error.
func (s *Scanner) Peek(most int) Lines {
	s.hasLines()
	lines := s.block
	for strings.Count(lines.Text, "\n") > most {
		half := len(lines.Text) / 2
		end := strings.LastIndexByte(lines.Text[:half], '\n')
		if end < 0 {
			end = strings.IndexByte(lines.Text, '\n')
		}
		lines.Text = lines.Text[:end+1]
	}
	return lines
}

// Skip passes over what [Scanner.Peek] has just returned.
func (s *Scanner) Skip(lines Lines) {
	s.block.Text = s.block.Text[len(lines.Text):]
	s.block.Before += strings.Count(strings.TrimSuffix(lines.Text, "\n"), "\n") + 1
}

func (s *Scanner) hasLines() bool {
	for s.block.Text == "" && s.err == nil {
		s.fill()
	}
	return s.block.Text != ""
}

// fill reads once, and moves the lines that are then whole from rest to block.
func (s *Scanner) fill() {
	searched := max(len(s.rest)-1, 0)
	s.rest = slices.Grow(s.rest, blockSize)
	n, err := s.in.Read(s.rest[len(s.rest):][:blockSize])
	s.rest = s.rest[:len(s.rest)+n]
	s.err = err

	fresh := s.rest[searched:]
	if first := bytes.IndexAny(fresh, "\r\n"); searched+first > MaxLine || first < 0 && len(s.rest) > MaxLine {
		s.err = errLongLine
		return
	}
	if err == nil {
		fresh = bytes.TrimSuffix(fresh, []byte("\r")) // an LF may follow
	}
	end := len(s.rest)
	if !errors.Is(err, io.EOF) {
		last := bytes.LastIndexAny(fresh, "\r\n")
		if last < 0 {
			return
		}
		end = searched + last + 1
	}
	s.block.Text = string(s.rest[:end])
	if strings.Contains(s.block.Text, "\r") {
		s.block.Text = strings.ReplaceAll(strings.ReplaceAll(s.block.Text, "\r\n", "\n"), "\r", "\n")
	}
	s.rest = append(s.rest[:0], s.rest[end:]...)
}

// List yields the items of a text list: its lines, trimmed, less those that are
// empty or start with #. An error comes last, with the number of its line.
func List(r io.Reader, enc Encoding) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		lines := NewScanner(NewReader(r, enc))
		for {
			line, err := lines.Next()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(line, err)
				}
				return
			}
			line.Text = Trim(line.Text)
			if line.Text != "" && line.Text[0] != '#' && !IsFence(line.Text) && !yield(line, nil) {
				return
			}
		}
	}
}

// IsFence reports whether text is the code fence that comes along when a file is
// copied from Markdown.
func IsFence(text string) bool {
	return strings.HasPrefix(text, "```")
}

// Trim removes what can't be seen from both ends of text: space, padding, and
// the byte-order marks that are left when files are joined.
func Trim(text string) string {
	if IsTrimmed(text) {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\uFEFF' || r == '\u200B'
	})
}

// IsTrimmed reports whether it is plain at a glance that [Trim] would leave text as it is.
func IsTrimmed(text string) bool {
	return text == "" || isPlain(text[0]) && isPlain(text[len(text)-1])
}

func isPlain(b byte) bool {
	return b-'!' < utf8.RuneSelf-'!'
}

// Shorten cuts text to as much as a message shows.
func Shorten(text string) string {
	const most = 200
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}
