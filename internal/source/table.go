package source

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/textfile"
)

// A table is rows of cells under a header. A list is a table of one column, whose header is optional.
type table struct {
	from    pipeline.Place
	rows    rowReader
	columns columns
	width   int
	rooted  bool // whether its URLs are whole or start with a slash, so that other text stands out
}

func readTable(text io.Reader, name string, format fileFormat, warn func(string), emit emit) error {
	t, err := openTable(text, name, format, warn)
	if err != nil {
		return err
	}
	for {
		cells, number, err := t.rows.next()
		item := pipeline.Item{From: t.place(number)}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errorAt(item.From, err)
		case t.isFiller(cells):
			continue
		}
		item.Invalid = t.columns.read(&item.Entry, cells)
		if err := t.checkRow(item.URL, cells); err != nil {
			item.Invalid = err // the likely cause of any other
		}
		if !emit(item) {
			return nil
		}
	}
}

// openTable reads as far as the first row of data.
func openTable(text io.Reader, name string, format fileFormat, warn func(string)) (*table, error) {
	lines := textfile.NewScanner(text)
	head := readHead(lines)
	t := &table{
		from:    pipeline.Place{Source: name},
		rows:    rowReader{head: head, nextLine: lines.Next, separator: noSeparator},
		columns: columns{{field: fieldURL, name: "url"}},
		width:   1,
		rooted: slices.ContainsFunc(head, func(line textfile.Line) bool {
			return slices.ContainsFunc(cellsOf(line), isRooted)
		}),
	}
	header, found := findHeader(head, format)
	if found || format == formatTable {
		t.from.Unit = "row"
	}
	if !found {
		if number, err := checkList(head, format); err != nil {
			return nil, t.explainNoHeader(number, err)
		}
		return t, nil
	}
	t.rows.head, t.rows.separator = head[header.index:], header.separator
	t.columns, t.width = header.columns, len(header.names)
	_, number, err := t.rows.next()
	if err == nil {
		err = t.columns.check(header.names, func(message string) { warn(name + ": " + message) })
	}
	if err != nil {
		return nil, errorAt(t.place(number), err)
	}
	return t, nil
}

// explainNoHeader prefers what stopped the reading, such as another encoding: that may hide the header.
func (t *table) explainNoHeader(number int, err error) error {
	if line, readErr := t.rows.nextLine(); readErr != nil && !errors.Is(readErr, io.EOF) {
		number, err = line.Number, readErr
	}
	return errorAt(t.place(number), err)
}

func (t *table) place(number int) pipeline.Place {
	place := t.from
	place.Number = number
	return place
}

// isFiller reports whether a row holds no entry: it is empty, a remark, a ruled line, or the header
// again, as where two exports were joined.
func (t *table) isFiller(cells []string) bool {
	url := t.columns[0]
	if url.index >= len(cells) {
		return allEmpty(cells) || isRemark(cells[0]) || isRuler(cells[0])
	}
	cell := cells[url.index]
	if isRooted(cell) {
		return false
	}
	return !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) }) ||
		url.index == 0 && isRemark(cell) || isRuler(cell) || t.width > 1 && cell == url.name
}

// checkRow refuses what would make a valid URL or value, but not the one that was meant.
func (t *table) checkRow(url string, cells []string) error {
	switch {
	case len(cells) > t.width && !allEmpty(cells[t.width:]):
		return fmt.Errorf("the row has %d cells and the header %d: put a value that holds %q in quotes", len(cells), t.width, t.rows.separator)
	case t.width == 1 && strings.IndexByte(url, '\t') >= 0:
		return fmt.Errorf(`%.120q holds a tab: a table needs a header that names its columns, such as "url" and "lastmod"`, url)
	case holdsSecondURL(url):
		return fmt.Errorf("%.120q holds more than a URL: give each URL a line of its own", url)
	case url == "" || isRooted(url):
		return nil
	case url[0] == '#' || url[0] == '"' || t.rooted && isNull(url):
		return fmt.Errorf("%.120q is not a URL", url)
	case t.rooted && isProse(url):
		return fmt.Errorf("%.120q looks like a title or a note: remove it, or start it with / if it is a path", url)
	case hidesURL(url):
		return fmt.Errorf("%.120q is not a URL: write it from http:// or https:// on, with nothing around it", url)
	}
	return nil
}
