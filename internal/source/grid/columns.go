package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/spell"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/sitemap"
)

// A field is a part of an entry that a column of a table or a query can hold.
type field int

const (
	fieldURL field = iota
	fieldLastModified
	fieldChangeFrequency
	fieldPriority
	fieldSection
	fieldMobile
	fieldImages
	fieldVideos
	fieldAlternates
	fieldNews
)

// fieldNames holds each field's name in the protocol, and then its other names.
var fieldNames = [...][]string{
	fieldURL:             {"loc", "url", "urls", "网址"},
	fieldLastModified:    {"lastmod", "lastModified"},
	fieldChangeFrequency: {"changefreq", "changeFrequency"},
	fieldPriority:        {"priority"},
	fieldSection:         {"section"},
	fieldMobile:          {"mobile"},
	fieldImages:          {"images"},
	fieldVideos:          {"videos"},
	fieldAlternates:      {"alternates"},
	fieldNews:            {"news"},
}

func (f field) String() string { return fieldNames[f][0] }

// fieldNamed finds the field that a column's name means: "Last Modified" and "last_modified" do alike.
func fieldNamed(name string) (field, bool) {
	name = withoutSpacing(name)
	for f, names := range fieldNames {
		if slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) }) {
			return field(f), true
		}
	}
	return 0, false
}

func withoutSpacing(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return r
	}, textfile.Trim(name))
}

// tenths are shared by the rows that have them, which saves each an allocation.
var tenths = [...]float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}

// setParts reads a cell that is not empty into a field that has parts, and so is written in JSON.
func (f field) setParts(entry *sitemap.Entry, cell string) (err error) {
	switch {
	case cell[0] == '[' || cell[0] == '{':
		return f.setFromJSON(entry, cell)
	case f == fieldImages:
		entry.Images, err = parseImageList(cell)
		return err
	}
	return message.New("table.cell-not-json").Text("column", f.String()).Text("cell", Excerpt(cell)).Err()
}

// IsNull reports whether a cell is how an export from a database spells an absent value.
func IsNull(cell string) bool { return cell == "NULL" || cell == "null" || cell == `\N` }

func (f field) setFromJSON(entry *sitemap.Entry, cell string) error {
	var read sitemap.Entry
	if err := read.UnmarshalJSON(fmt.Appendf(nil, "{%q:%s}", f, cell)); err != nil {
		return message.At(f.String(), ExplainSyntax(err))
	}
	switch f {
	case fieldImages:
		entry.Images = read.Images
	case fieldVideos:
		entry.Videos = read.Videos
	case fieldAlternates:
		entry.Alternates = read.Alternates
	default:
		entry.News = read.News
	}
	return nil
}

// parseImageList reads URLs that are set apart by lines or |, or by commas, semicolons or spaces
// where the next one plainly starts, since a URL may hold those too.
func parseImageList(cell string) (images []sitemap.Image, err error) {
	const soft = ",; \t"
	for cell != "" {
		end := 0
		for end < len(cell) && cell[end] != '\n' && cell[end] != '|' && (strings.IndexByte(soft, cell[end]) < 0 || !isRooted(cell[end+1:])) {
			end++
		}
		url := strings.Trim(cell[:end], soft)
		cell = cell[min(end+1, len(cell)):]
		if url == "" {
			continue
		}
		if !strings.ContainsAny(url, "/.") {
			return nil, message.New("table.image-not-url").Text("cell", Excerpt(url)).Err()
		}
		images = append(images, sitemap.Image{URL: url})
	}
	return images, nil
}

// isRooted reports whether text starts as a whole URL or a path from the root does.
func isRooted(text string) bool { return strings.HasPrefix(text, "/") || isWholeURL(text) }

func isWholeURL(text string) bool {
	startsWith := func(scheme string) bool { return strings.EqualFold(text[:min(len(text), len(scheme))], scheme) }
	return strings.HasPrefix(text, "https://") || startsWith("http://") || startsWith("https://")
}

// A column says which cell of each row holds a field.
type column struct {
	field field
	index int
	name  string // as the user wrote it
}

// Columns are those of a table or a query that hold fields, with the URL's first.
type Columns []column

// ColumnsNamed finds the fields among the names of all the columns.
func ColumnsNamed(names []string) (known Columns) {
	for i, name := range names {
		if f, ok := fieldNamed(name); ok {
			known = append(known, column{f, i, textfile.Trim(name)})
		}
	}
	slices.SortStableFunc(known, func(a, b column) int { return cmp.Compare(a.field, b.field) })
	return known
}

// HasURL reports whether a column holds the URL, which every entry needs.
func (cs Columns) HasURL() bool { return cs.has(fieldURL) }

// Indexes returns where the columns are in a row, from 0.
func (cs Columns) Indexes() []int {
	indexes := make([]int, len(cs))
	for i, c := range cs {
		indexes[i] = c.index
	}
	return indexes
}

func (cs Columns) has(f field) bool {
	return slices.ContainsFunc(cs, func(c column) bool { return c.field == f })
}

// Check refuses two columns for one field, and warns of one that seems meant for a field.
func (cs Columns) Check(source string, names []string, warn func(message.Message)) error {
	for i := 1; i < len(cs); i++ {
		if a, b := cs[i-1], cs[i]; a.field == b.field {
			return message.New("table.same-columns").
				Digits("first", a.index+1).Text("firstName", a.name).Digits("second", b.index+1).Text("secondName", b.name).Err()
		}
	}
	for _, name := range names {
		if f, ok := fieldMeantBy(name); ok && !cs.has(f) {
			warn(message.New("table.ignored-column").Text("source", source).Text("column", name).Text("field", f.String()))
		}
	}
	return nil
}

func fieldMeantBy(name string) (field, bool) {
	name = strings.ToLower(withoutSpacing(name))
	switch name {
	case "modified", "modifiedat", "datemodified", "updated", "updatedat", "lastupdated", "date",
		"更新时间", "修改时间", "日期", "датаизменения", "датаобновления", "дата":
		return fieldLastModified, true
	case "frequency", "更新频率", "частота":
		return fieldChangeFrequency, true
	case "优先级", "приоритет":
		return fieldPriority, true
	}
	for f, names := range fieldNames {
		if nearest, edits := spell.Nearest(name, names); edits <= len(nearest)/5 {
			return field(f), true
		}
	}
	return 0, false
}

var errNoURL = message.New("table.no-url").Err()

// Read fills entry from a row of trimmed cells. An empty or missing cell is an absent value.
func (cs Columns) Read(entry *sitemap.Entry, cells []string) (err error) {
	for i := range cs {
		f, cell := cs[i].field, ""
		if index := cs[i].index; index < len(cells) {
			cell = cells[index]
		}
		switch {
		case f == fieldURL && cell == "":
			err = errNoURL
		case f == fieldURL:
			entry.URL = cell
		case cell == "" || IsNull(cell):
		case f == fieldPriority && len(cell) == len("0.5") && cell[:2] == "0." && cell[2]-'0' < 10:
			entry.Priority = &tenths[cell[2]-'0']
		case f < fieldImages:
			err = entry.Set(f.String(), cell)
		default:
			err = f.setParts(entry, cell)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Excerpt returns as much of a cell or a line as a message quotes.
func Excerpt(text string) string { return fmt.Sprintf("%.120s", text) }
