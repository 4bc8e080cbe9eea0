package table

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/source/grid"
)

// URLs reads the URLs from any file that [File] reads, until found fails. A URL shares the memory of many.
// Only the URLs matter, so a row is wrong only if it has none to trust.
func URLs(ctx context.Context, path string, options Options, found func(url string, from pipeline.Place) error) error {
	f := fileReader{Options: options, ctx: ctx}
	return f.readURLs(path, func(item *pipeline.Item, _ *table, _ []string) error {
		if err := grid.CheckTested(item.URL); err != nil {
			return item.From.Wrap(err)
		}
		return found(item.URL, item.From)
	})
}

func (f *fileReader) readURLs(path string, found func(*pipeline.Item, *table, []string) error) error {
	f.onlyURLs = true
	f.useTable = func(t *table) error {
		var item pipeline.Item
		for {
			cells, number, err := t.Next()
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return t.place(number).Wrap(err)
			case t.IsFiller(cells):
				continue
			}
			t.readRow(&item, cells, number)
			if item.Invalid != nil {
				return item.From.Wrap(item.Invalid)
			}
			if err := found(&item, t, cells); err != nil {
				return err
			}
		}
	}
	f.useEntries = func(chunks pipeline.Chunks) error {
		var item pipeline.Item // one for all, since found takes its address
		for next, err := range chunks.Items() {
			item = next
			if err != nil {
				return err
			}
			if item.Invalid != nil && item.URL == "" {
				return item.From.Wrap(item.Invalid)
			}
			if err := found(&item, nil, nil); err != nil {
				return err
			}
		}
		return nil
	}
	return f.read(path)
}

// Moves is [URLs] for old ones. A table may say in a column "to" where each should lead; otherwise to is empty.
func Moves(ctx context.Context, path string, options Options, found func(from, to string)) error {
	var last *table
	to, mayWarn := -1, false
	f := fileReader{Options: options, ctx: ctx, areMoves: true}
	return f.readURLs(path, func(item *pipeline.Item, t *table, cells []string) error {
		if t != last {
			last, to = t, t.TargetColumn()
			mayWarn = to < 0
		}
		if mayWarn && t.OtherURLColumn(cells) != "" {
			mayWarn = false
			options.Warn(message.New("table.ignored-column").Text("source", t.from.Source).Text("column", t.OtherURLColumn(cells)).Text("field", "to"))
		}
		target := ""
		if to >= 0 && to < len(cells) && !grid.IsNull(cells[to]) {
			target = cells[to]
		}
		found(strings.Clone(item.URL), strings.Clone(target))
		return nil
	})
}
