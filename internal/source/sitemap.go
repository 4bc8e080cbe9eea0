package source

import (
	"context"
	"io"
	"path/filepath"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/sitemap"
)

// SitemapOptions says how to read a sitemap.
type SitemapOptions struct {
	Open     sitemap.Opener // see [SitemapOpener]
	Encoding string
	Warn     func(message string)
}

// Sitemap reads the pages of a sitemap, or of an index's children. A file that is broken or missing
// is an error, so that its pages are not taken to be gone.
func Sitemap(ctx context.Context, location string, options SitemapOptions) pipeline.Items {
	return stream(func(emit emit) error { return walkSitemap(ctx, location, options, emit) })
}

// readSitemap reads a local file, or standard input, that is open already.
func readSitemap(ctx context.Context, path string, content io.Reader, options SitemapOptions, emit emit) error {
	open := SitemapOpener(nil, content)
	options.Open = func(ctx context.Context, location string, index *sitemap.Document) (*sitemap.Document, error) {
		if index == nil && location != "-" {
			return &sitemap.Document{Name: filepath.Clean(path), Body: io.NopCloser(content)}, nil
		}
		return open(ctx, location, index)
	}
	return walkSitemap(ctx, path, options, emit)
}

func walkSitemap(ctx context.Context, location string, options SitemapOptions, emit emit) error {
	s := sitemapSource{emit: emit, wanted: true, warnings: SitemapWarnings{Warn: options.Warn}}
	defer s.warnings.Close()
	for r, err := range sitemap.Walk(ctx, options.Open, sitemap.ReaderOptions{Encoding: options.Encoding, Warn: s.fault}, location) {
		if err == nil {
			err = s.read(r)
		}
		if err != nil || !s.wanted {
			return err
		}
	}
	return nil
}

type sitemapSource struct {
	emit     emit
	wanted   bool
	warnings SitemapWarnings
	invalid  error // the first bad value of the entry to come
}

func (s *sitemapSource) read(r *sitemap.Reader) error {
	name, section := r.Document().Name, r.Document().Section()
	for e, err := range r.Entries() {
		if err != nil {
			return err
		}
		if r.Kind() != sitemap.Index {
			e.Section = section
			line, _ := r.LineAndColumn()
			s.send(pipeline.Item{Entry: e, From: pipeline.Place{Source: name, Number: line}, Invalid: s.invalid})
		}
		if s.invalid = nil; !s.wanted {
			break
		}
	}
	return nil
}

func (s *sitemapSource) fault(fault *sitemap.Fault) {
	if fault.Level != sitemap.Invalid {
		s.warnings.Add(fault)
		return
	}
	from := pipeline.Place{Source: fault.File, Number: fault.Line}
	fault.Position = sitemap.Position{} // the item has the place
	switch {
	case fault.URL != "" && s.invalid == nil:
		s.invalid = fault
	case fault.Kind == sitemap.BadURL: // an entry that the reader leaves out
		s.send(pipeline.Item{From: from, Invalid: fault})
	}
}

func (s *sitemapSource) send(item pipeline.Item) { s.wanted = s.wanted && s.emit(item) }
