package grid

import (
	"io"
	"strings"

	"github.com/signpost/signpost/internal/textfile"
)

// A Span is some of a table's rows, which any goroutine may read.
type Span struct {
	// Where a quote may join lines, the rows are cut already.
	cells []string
	rows  []spanRow

	uncut textfile.Lines
	rest  rowReader
}

type spanRow struct{ cells, number int }

// spanBytes bounds a span that is cut already, whose cells may be long or many.
const spanBytes = 96 << 10

// NextSpan returns the next rows, and at most so many. With an error, which is io.EOF after the last row, it
// returns the rows before it, and the number of the row at fault.
func (t *Table) NextSpan(most int) (s *Span, number int, err error) {
	s = &Span{rest: rowReader{separator: t.rows.separator, joined: t.rows.joined}}
	s.rest.nextLine = s.nextLine
	if len(t.rows.head) == 0 {
		if lines := t.lines.Peek(most); lines.Text != "" && t.cannotFail(lines.Text) {
			s.uncut = lines
			t.lines.Skip(lines)
			return s, 0, nil
		}
	}
	s.cells, s.rows = make([]string, 0, most*min(len(t.Names)+1, 8)), make([]spanRow, 0, most)
	for size := 0; size < spanBytes && len(s.rows) < most; {
		cells, number, err := t.rows.next()
		if err != nil {
			return s, number, err
		}
		s.cells, s.rows = append(s.cells, cells...), append(s.rows, spanRow{len(cells), number})
		for _, cell := range cells {
			size += 16 + len(cell)
		}
	}
	return s, 0, nil
}

// cannotFail reports whether each of some lines is sure to be a whole row.
func (t *Table) cannotFail(lines string) bool {
	return strings.IndexByte(lines, '"') < 0 && strings.Count(lines, string(t.rows.separator)) < maxColumns
}

// Next returns a row's cells, which hold until the next call, and its number.
func (s *Span) Next() (cells []string, number int, found bool) {
	if len(s.rows) == 0 {
		cells, number, err := s.rest.next()
		return cells, number, err == nil
	}
	row := s.rows[0]
	cells = s.cells[:row.cells]
	s.cells, s.rows = s.cells[row.cells:], s.rows[1:]
	return cells, row.number, true
}

func (s *Span) nextLine() (textfile.Line, error) {
	if s.uncut.Text == "" {
		return textfile.Line{}, io.EOF
	}
	return s.uncut.Cut(), nil
}
