package grid

import (
	"errors"
	"io"
	"strings"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/textfile"
)

// noSeparator cuts a row nowhere, since no line holds it.
const noSeparator = '\n'

const maxColumns = 16384 // as in Excel

var (
	errOpenQuote   = message.New("table.open-quote").Err()
	errManyColumns = message.New("table.many-columns").Count("limit", maxColumns).Err()
)

// rowReader cuts lines into cells. encoding/csv would either refuse the stray quotes that people's
// tables hold or, with LazyQuotes, silently join the rows after one; and it sets a cell no limit.
type rowReader struct {
	head      []textfile.Line // lines that were read ahead
	nextLine  func() (textfile.Line, error)
	separator byte
	cells     []string
	joined    int // how many lines went on with a cell, and so began no row
}

// next returns a row's trimmed cells, which hold until the next call, and, with an error too, the
// number that a spreadsheet shows for the row.
func (r *rowReader) next() (cells []string, number int, err error) {
	line, err := r.line()
	number = line.Number - r.joined
	if err != nil {
		return nil, number, err
	}
	cells = r.cells[:0]
	for rest, more := line.Text, true; more; {
		if len(cells) == maxColumns {
			return nil, number, errManyColumns
		}
		cell := rest
		if start := skipSpaces(rest); start != "" && start[0] == '"' {
			if cell, rest, more, err = r.cutQuoted(start); err != nil {
				return nil, number, err
			}
		} else if end := strings.IndexByte(rest, r.separator); end >= 0 {
			cell, rest = rest[:end], rest[end+1:]
		} else {
			more = false
		}
		if !textfile.IsTrimmed(cell) {
			cell = textfile.Trim(cell)
		}
		cells = append(cells, cell)
	}
	r.cells = cells
	return cells, number, nil
}

func (r *rowReader) line() (textfile.Line, error) {
	if len(r.head) == 0 {
		return r.nextLine()
	}
	line := r.head[0]
	r.head = r.head[1:]
	return line, nil
}

func cutAt(text string, separator byte) (cell, rest string, more bool) {
	if i := strings.IndexByte(text, separator); i >= 0 {
		return text[:i], text[i+1:], true
	}
	return text, "", false
}

// cutQuoted reads the cell at the start of text, which may go on over more lines.
func (r *rowReader) cutQuoted(text string) (cell, rest string, more bool, err error) {
	var earlier strings.Builder // the cell's lines before its last
	last := text[1:]
	end := closingQuote(last)
	for ; end < 0; end = closingQuote(last) {
		earlier.WriteString(last)
		earlier.WriteByte('\n')
		line, err := r.line()
		if errors.Is(err, io.EOF) || earlier.Len() > textfile.MaxLine {
			err = errOpenQuote
		}
		if err != nil {
			return "", "", false, err
		}
		last = line.Text
		r.joined++
	}
	stray, rest, more := cutAt(last[end+1:], r.separator)
	switch {
	case textfile.Trim(stray) == "":
		return strings.ReplaceAll(earlier.String()+last[:end], `""`, `"`), rest, more, nil
	case earlier.Len() == 0: // "Best" shoes: the quotes are part of the text
		return text[:len(`""`)+end+len(stray)], rest, more, nil
	}
	return "", "", false, errOpenQuote
}

// closingQuote returns the index of the first quote that is not doubled, or -1.
func closingQuote(text string) int {
	for from := 0; ; from += len(`""`) {
		i := strings.IndexByte(text[from:], '"')
		if i < 0 {
			return -1
		}
		from += i
		if !strings.HasPrefix(text[from:], `""`) {
			return from
		}
	}
}

func skipSpaces(text string) string {
	for text != "" && text[0] == ' ' {
		text = text[1:]
	}
	return text
}
