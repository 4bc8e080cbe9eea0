package table

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/source/grid"
)

// A table is an open list or table, and where it comes from.
type table struct {
	*grid.Table
	from pipeline.Place
}

func openTable(text io.Reader, name string, kind grid.Kind, columnsNamed func([]string) grid.Columns, warn func(message.Message)) (*table, error) {
	opened, number, err := grid.Open(text, name, kind, columnsNamed, warn)
	t := &table{opened, pipeline.Place{Source: name}}
	if t.HasRows {
		t.from.Unit = pipeline.Row
	}
	if err != nil {
		return t, t.place(number).Wrap(err)
	}
	return t, nil
}

// emitChunks hands on the rows, and then warns of what is doubtful in them.
func (t *table) emitChunks(emit func(pipeline.Chunk) bool, warn func(message.Message)) error {
	var (
		made sync.WaitGroup
		mu   sync.Mutex
		all  doubts
	)
	for {
		span, number, err := t.NextSpan(pipeline.ChunkSize)
		made.Add(1)
		chunk := func(items []pipeline.Item) []pipeline.Item {
			defer made.Done()
			items, found := t.readSpan(span, items)
			mu.Lock()
			defer mu.Unlock()
			all.add(found)
			return items
		}
		switch {
		case !emit(chunk):
			return nil
		case errors.Is(err, io.EOF):
			made.Wait()
			all.warn(t, warn)
			return nil
		case err != nil:
			return t.place(number).Wrap(err)
		}
	}
}

func (t *table) readSpan(span *grid.Span, items []pipeline.Item) (_ []pipeline.Item, found doubts) {
	verdict := slices.Index(t.Names, "Indexability") // Screaming Frog's
	for cells, number, more := span.Next(); more; cells, number, more = span.Next() {
		if t.IsFiller(cells) {
			continue
		}
		items = append(items, pipeline.Item{})
		item := &items[len(items)-1]
		t.readRow(item, cells, number)
		if verdict >= 0 && verdict < len(cells) && cells[verdict] == "Non-Indexable" {
			found.unindexable++
		}
		if found.spacedRow == 0 && t.IsList() && item.Invalid == nil && grid.MayHoldNote(item.URL) {
			found.spacedRow, found.spacedURL = number, item.URL
		}
	}
	return items, found
}

func (t *table) readRow(item *pipeline.Item, cells []string, number int) {
	item.From = t.from
	item.From.Number = number
	item.Invalid = t.Columns.Read(&item.Entry, cells)
	url, err := t.URL(cells, number)
	item.URL = url
	if err != nil {
		item.Invalid = err // the likely cause of any other
	}
}

func (t *table) place(number int) pipeline.Place {
	place := t.from
	place.Number = number
	return place
}

// doubts are the rows that are listed, though they may not be meant to be.
type doubts struct {
	unindexable int
	spacedRow   int // the first whose URL may be followed by a note
	spacedURL   string
}

func (d *doubts) add(more doubts) {
	d.unindexable += more.unindexable
	if more.spacedRow > 0 && (d.spacedRow == 0 || more.spacedRow < d.spacedRow) {
		d.spacedRow, d.spacedURL = more.spacedRow, more.spacedURL
	}
}

func (d *doubts) warn(t *table, warn func(message.Message)) {
	if d.spacedRow > 0 {
		warn(message.Of(t.place(d.spacedRow).Wrap(message.New("table.holds-space").Text("cell", grid.Excerpt(d.spacedURL)).Err())))
	}
	if d.unindexable > 0 {
		warn(message.New("table.non-indexable").Text("source", t.from.Source).Count("rows", d.unindexable))
	}
}
