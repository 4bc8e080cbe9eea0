package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/source/grid"
	"github.com/signpost/signpost/internal/xlsx"
)

const maxWorkbook = 100 << 20

var errOtherWorkbook = message.New("table.workbook").Err()

// errUnnamed is for a sheet whose URLs have no known header, where another sheet's have.
var errUnnamed = errors.New("the sheet names no URL column")

// readWorkbook reads each sheet in sight that holds URLs, as the table that saving it as text would give.
func (f *fileReader) readWorkbook(content io.Reader, name string) error {
	file, err := io.ReadAll(io.LimitReader(content, maxWorkbook+1))
	if err != nil {
		return message.At(name, err)
	}
	if len(file) > maxWorkbook {
		return message.At(name, message.New("table.large-workbook").Size("limit", maxWorkbook).Err())
	}
	limit := unpackedLimit(len(file))
	book, err := xlsx.Open(bytes.NewReader(file), int64(len(file)), int64(limit))
	if errors.Is(err, xlsx.ErrNotWorkbook) {
		err = errOtherWorkbook
	}
	if err != nil {
		return message.At(name, err)
	}
	hasNamed := len(book.Sheets) > 1 && f.hasNamedSheet(book, limit)
	var read, skipped, unnamed []string
	for _, sheet := range book.Sheets {
		place := name
		if len(book.Sheets) > 1 {
			place += " [" + sheet.Name + "]"
		}
		switch err := f.withText(book, sheet, &limit, func(text io.Reader) error { return f.readSheet(text, place, hasNamed) }); {
		case errors.Is(err, errUnnamed):
			unnamed = append(unnamed, sheet.Name)
		case errors.Is(err, grid.ErrNoURLs):
			skipped = append(skipped, sheet.Name)
		case errors.Is(err, io.EOF): // it is empty
		case err != nil || f.stopped:
			return err
		default:
			read = append(read, sheet.Name)
		}
	}
	if len(unnamed) > 0 {
		f.Warn(message.New("table.unnamed-sheets").Text("source", name).List("skipped", unnamed))
	}
	switch {
	case len(read) == 0 && len(skipped) > 0:
		return message.At(name, message.New("table.no-sheet").Err())
	case len(skipped) > 0:
		f.Warn(message.New("table.skipped-sheets").Text("source", name).List("read", read).List("skipped", skipped))
	case len(read) > 1:
		f.Warn(message.New("table.several-sheets").Text("source", name).List("read", read))
	}
	return nil
}

// hasNamedSheet reports whether a sheet has a known header. Faults come again when it is read.
func (f *fileReader) hasNamedSheet(book *xlsx.Workbook, limit int) bool {
	return slices.ContainsFunc(book.Sheets, func(sheet xlsx.Sheet) bool {
		isNamed := false
		_ = f.withText(book, sheet, &limit, func(text io.Reader) error {
			t, err := f.openTable(text, "", grid.Sheet, func(message.Message) {})
			isNamed = t.IsNamed
			return err
		})
		return isNamed
	})
}

// readSheet reads a sheet, unless its URL column would be a guess and another sheet's is not.
func (f *fileReader) readSheet(text io.Reader, name string, hasNamed bool) error {
	var warnings []message.Message
	t, err := f.openTable(text, name, grid.Sheet, func(m message.Message) { warnings = append(warnings, m) })
	if hasNamed && (t.IsGuessed || t.HasStrayURLs) {
		return errUnnamed
	}
	for _, warning := range warnings {
		f.Warn(warning)
	}
	if err != nil {
		return err
	}
	return f.useTable(t)
}

// withText gives use a sheet as text. It takes from limit, since a cell of a few bytes may stand for a long text.
func (f *fileReader) withText(book *xlsx.Workbook, sheet xlsx.Sheet, limit *int, use func(io.Reader) error) error {
	if sheet.Hidden {
		return grid.ErrNoURLs
	}
	text, w := io.Pipe()
	defer text.Close()
	go func() { w.CloseWithError(writeSheet(w, book, sheet)) }()
	counted := &countingReader{in: text, check: func(read int) error {
		if read > *limit {
			return errPackedTooWell
		}
		return f.ctx.Err()
	}}
	err := use(counted)
	*limit -= counted.read
	return err
}

func writeSheet(w io.Writer, book *xlsx.Workbook, sheet xlsx.Sheet) error {
	out := bufio.NewWriterSize(w, 64<<10) // it keeps the first error
	written := 0
	err := book.Rows(sheet, grid.IsLabel, func(number int, cells []string) error {
		out.WriteString(strings.Repeat("\n", number-1-written))
		written = number
		for i, cell := range cells {
			if i > 0 {
				out.WriteByte('\t')
			}
			if strings.ContainsAny(cell, "\t\r\n\"") {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			out.WriteString(cell)
		}
		return out.WriteByte('\n')
	})
	return errors.Join(err, out.Flush())
}
