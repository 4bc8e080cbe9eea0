// Package table reads a site's entries from a file: a list, a table, a workbook or JSON. A row that is
// wrong is an invalid item, after which the source goes on; an error means that it can't.
package table

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/signpost/signpost/internal/discover"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/source/grid"
	"github.com/signpost/signpost/internal/source/sitemapsource"
	"github.com/signpost/signpost/internal/textfile"
)

// Options says how to read a file.
type Options struct {
	Encoding textfile.Encoding
	Stdin    io.Reader
	Opened   *bufio.Reader // the file, if the caller has it open already
	Warn     func(message.Message)
	Progress func(readBytes, totalBytes int) // may be nil; the total is 0 for a pipe
}

// File reads a list, a table, a workbook, JSON, JSON Lines or a sitemap, packed by gzip or not.
// The path "-" is standard input.
func File(ctx context.Context, path string, options Options) pipeline.Chunks {
	return pipeline.StreamChunks(func(emit func(pipeline.Chunk) bool) error {
		f := fileReader{Options: options, ctx: ctx}
		send := func(chunk pipeline.Chunk) bool {
			f.stopped = !emit(chunk)
			return !f.stopped
		}
		f.useTable = func(t *table) error { return t.emitChunks(send, f.Warn) }
		f.useEntries = func(chunks pipeline.Chunks) error {
			for chunk, err := range chunks {
				if err != nil || !send(chunk) {
					return err
				}
			}
			return nil
		}
		return f.read(path)
	})
}

// fileReader reads one file.
type fileReader struct {
	Options
	ctx      context.Context
	onlyURLs bool // are wanted, and not as the pages to list
	areMoves bool // so that a column such as "from" holds the URLs

	useTable   func(*table) error          // for a list, a table, and each sheet
	useEntries func(pipeline.Chunks) error // for JSON and sitemaps
	stopped    bool                        // no more is wanted
}

func (f *fileReader) read(path string) error {
	name := path
	if path == "-" {
		name = discover.StandardInput
	}
	if f.Opened != nil {
		return f.readOpened(path, name, f.Opened)
	}
	input, err := openFile(path, f.Stdin)
	if err != nil {
		return err
	}
	defer input.Close()
	defer context.AfterFunc(f.ctx, func() { input.Close() })() // ends a read that waits on a pipe
	err = f.readOpened(path, name, bufio.NewReader(withProgress(input, f.Progress)))
	return cmp.Or(f.ctx.Err(), err)
}

func (f *fileReader) readOpened(path, name string, file *bufio.Reader) error {
	head, err := file.Peek(4096)
	if err != nil && !errors.Is(err, io.EOF) {
		return message.At(name, err)
	}
	isPacked := bytes.HasPrefix(head, []byte(gzipMark))
	if isPacked {
		head = unpackedHead(head)
	}
	format, err := formatOf(path, head)
	content := io.Reader(file)
	if err == nil && isPacked && format != formatSitemap { // whose reader unpacks, within the protocol's limits
		content, err = unpack(file)
	}
	if err != nil {
		return message.At(name, err)
	}
	switch format {
	case formatSitemap:
		options := sitemapsource.Options{Encoding: f.Encoding.String(), Warn: f.Warn}
		return f.useEntries(pipeline.ChunksOf(pipeline.Stream(func(emit pipeline.Emit) error {
			return sitemapsource.ReadOpened(f.ctx, path, filepath.Clean(name), content, options, emit)
		})))
	case formatWorkbook:
		return f.readWorkbook(content, name)
	case formatJSON:
		return f.useEntries(readJSON(textfile.NewReader(content, f.Encoding), name))
	}
	text := &watchedEnd{in: textfile.NewReader(content, f.Encoding)}
	err = f.readTable(text, name, format.kind())
	if err == nil && !f.stopped && path == "-" && text.mayBeCut() {
		f.Warn(message.New("table.ends-mid-line").Text("source", name))
	}
	return err
}

// watchedEnd notes how a text ends.
type watchedEnd struct {
	in   io.Reader
	size int
	last byte
}

func (w *watchedEnd) Read(p []byte) (int, error) {
	n, err := w.in.Read(p)
	if n > 0 {
		w.size, w.last = w.size+n, p[n-1]
	}
	return n, err
}

// mayBeCut spares a short text, which a program writes at once.
func (w *watchedEnd) mayBeCut() bool { return w.size >= 4096 && w.last != '\n' && w.last != '\r' }

func (f *fileReader) readTable(text io.Reader, name string, kind grid.Kind) error {
	t, err := f.openTable(text, name, kind, f.Warn)
	if err != nil {
		return err
	}
	return f.useTable(t)
}

func (f *fileReader) openTable(text io.Reader, name string, kind grid.Kind, warn func(message.Message)) (*table, error) {
	columnsNamed := grid.ColumnsNamed
	if f.areMoves {
		columnsNamed = grid.OldURLColumn
	}
	if f.onlyURLs {
		warn = func(message.Message) {}
	}
	t, err := openTable(text, name, kind, columnsNamed, warn)
	if f.onlyURLs {
		t.Columns = t.Columns[:1]
	}
	return t, err
}

func openFile(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path != "-" {
		return os.Open(path)
	}
	// Closing standard input would not end a read that waits on it, but closing a pipe does.
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, stdin)
		w.CloseWithError(err)
	}()
	return r, nil
}

func withProgress(input io.Reader, progress func(read, total int)) io.Reader {
	if progress == nil {
		return input
	}
	total := 0
	if file, ok := input.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			total = int(info.Size())
		}
	}
	return &countingReader{in: input, check: func(read int) error {
		progress(read, total)
		return nil
	}}
}
