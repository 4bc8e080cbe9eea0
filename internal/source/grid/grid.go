// Package grid cuts a list or a table into rows, and finds its URLs. It opens no file, so a browser can run it too.
package grid

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/internal/urls"
)

// Kind is what a file's name says of its text.
type Kind int

// The kinds.
const (
	Unknown Kind = iota
	List
	Separated
	Sheet // of a workbook, as text with tabs
)

// ErrNoURLs is for a sheet that is about something else.
var ErrNoURLs = errors.New("the sheet holds no URLs")

func (f Kind) isTable() bool { return f == Separated || f == Sheet }

func (f Kind) separators() string {
	if f == Sheet {
		return "\t"
	}
	return separators
}

// Table is rows of cells under a header. A list is a table of one column, whose header is optional.
type Table struct {
	HasRows bool // which messages count, and not lines
	lines   *textfile.Scanner
	rows    rowReader
	Columns Columns
	Names   []string // of all the columns; nil for a list without a header
	width   int
	title   int  // the number of a list's line that seems to be a title
	rooted  bool // whether its URLs are whole or start with a slash, so that other text stands out

	IsNamed      bool // whether the URL column has a name that we know
	IsGuessed    bool // whether it was found by its content alone
	mostlyRooted bool // in the first rows of the URL column
	hasWholeURLs bool // there too
	HasStrayURLs bool // whether it is no table of URLs, though a few cells hold one
}

// IsList reports whether there is only one column.
func (t *Table) IsList() bool { return len(t.Names) <= 1 }

// sample learns from the first rows how the URLs are written.
func (t *Table) sample() {
	rows, url := headRows(t.rows.head, t.rows.separator), t.Columns[0].index
	t.hasWholeURLs = shareOf(rows, url, isWholeURL) > 0
	t.mostlyRooted = t.hasWholeURLs || shareOf(rows, url, isRooted) >= 0.5
}

// Open reads as far as the first row of data. Even with an error it returns the table, and the number of the row at fault.
func Open(text io.Reader, name string, format Kind, columnsNamed func([]string) Columns, warn func(message.Message)) (t *Table, number int, err error) {
	lines := textfile.NewScanner(text)
	head := readHead(lines)
	t = &Table{
		lines:   lines,
		rows:    rowReader{head: head, nextLine: lines.Next, separator: noSeparator},
		Columns: Columns{{field: fieldURL, name: "url"}},
		width:   1,
		rooted: slices.ContainsFunc(head, func(line textfile.Line) bool {
			return slices.ContainsFunc(cellsOf(line), isRooted)
		}),
	}
	header, found := findHeader(head, format, columnsNamed)
	var holders []int // the columns that hold URLs, if none is named for that
	if !found {
		header, holders = guessHeader(head, format, columnsNamed)
		found = holders != nil
	}
	t.HasRows = found || format.isTable()
	if !found {
		t.sample()
		number, err = t.checkHeadless(head, format)
		return t, number, err
	}
	t.rows.head, t.rows.separator = head[header.index:], header.separator
	t.Columns, t.Names, t.width = header.columns, header.names, len(header.names)
	if format == Sheet {
		t.width = maxColumns // no separator can stray, so a cell beside the table is only a note
	} else if t.width == 1 {
		t.rows.separator = noSeparator // spreadsheets quote only their own separator, and we can't know it
	}
	t.IsGuessed = holders != nil && !isUsualName(t.Columns[0].name)
	t.IsNamed = !t.IsGuessed
	_, number, err = t.rows.next()
	t.sample()
	if err == nil {
		err = header.checkGuess(holders, name, warn)
	}
	if err == nil {
		err = t.Columns.Check(name, header.names, warn)
	}
	return t, number, err
}

// checkHeadless refuses what has no header, and is no list. For an empty sheet it returns io.EOF.
func (t *Table) checkHeadless(head []textfile.Line, format Kind) (number int, err error) {
	t.title = titleOf(head)
	number, err = checkList(head, format)
	isOtherSheet := format == Sheet && !t.rooted
	if err == nil && !isOtherSheet {
		return 0, nil
	}
	// What stopped the reading, such as another encoding, may hide the header.
	switch line, readErr := t.rows.nextLine(); {
	case readErr != nil && !errors.Is(readErr, io.EOF):
		return line.Number, readErr
	case isOtherSheet && len(head) == 0:
		return 0, io.EOF
	case isOtherSheet:
		return 0, ErrNoURLs
	}
	t.HasStrayURLs = !slices.ContainsFunc(cellsOf(withoutRemarks(head)[0]), isRooted)
	return number, err
}

// IsFiller reports whether a row holds no entry: it is empty, a remark, a ruled line, or the header
// again, as where two exports were joined.
func (t *Table) IsFiller(cells []string) bool {
	url := &t.Columns[0]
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
func (t *Table) checkRow(url string, cells []string, number int) error {
	hasSpace := strings.IndexByte(url, ' ') >= 0
	switch {
	case len(cells) > t.width && !allEmpty(cells[t.width:]):
		return message.New("table.many-cells").
			Count("cells", len(cells)).Count("columns", t.width).Text("separator", strconv.QuoteRune(rune(t.rows.separator))).Err()
	case t.width == 1 && strings.IndexByte(url, '\t') >= 0:
		return message.New("table.holds-tab").Text("cell", Excerpt(url)).Err()
	case hasSpace && holdsSecondURL(url):
		return message.New("table.two-urls").Text("cell", Excerpt(url)).Err()
	case t.width == 1 && holdsValues(url):
		return message.New("table.holds-values").Text("cell", Excerpt(url)).Err()
	case hasSpace && strings.IndexByte(url, '#') > 0 && strings.Contains(url, " #"):
		return message.New("table.holds-remark").Text("cell", Excerpt(url)).Err()
	case t.IsList() && isRooted(url) && holdsNote(url):
		return message.New("table.holds-note").Text("cell", Excerpt(url)).Err()
	case url == "" || isRooted(url):
		return nil
	case url[0] == '#' || url[0] == '"' || t.rooted && IsNull(url) || t.IsGuessed:
		return message.New("table.not-url").Text("cell", Excerpt(url)).Err()
	case t.rooted && isProse(url) || number == t.title:
		return message.New("table.prose").Text("cell", Excerpt(url)).Err()
	case urls.HidesURL(url):
		return message.New("table.hidden-url").Text("cell", Excerpt(url)).Err()
	case startsWithLabel(url):
		return message.New("table.holds-label").Text("cell", Excerpt(url)).Err()
	case t.isHeading(url):
		return message.New("table.prose").Text("cell", Excerpt(url)).Err()
	case t.IsList() && isShapedAsPath(url) && holdsNote(url):
		return message.New("table.holds-note").Text("cell", Excerpt(url)).Err()
	}
	return nil
}

// Next returns a row's cells, which hold until the next call, and its number. After the last it returns io.EOF.
func (t *Table) Next() (cells []string, number int, err error) { return t.rows.next() }

// URL returns a row's URL, without a comment, and why it is not to be trusted.
func (t *Table) URL(cells []string, number int) (string, error) {
	url := ""
	if i := t.Columns[0].index; i < len(cells) {
		url = WithoutRemark(cells[i])
	}
	err := t.checkRow(url, cells, number)
	if err == nil && url == "" {
		err = errNoURL
	}
	return url, err
}
