package source

import (
	"context"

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
	return stream(func(emit emit) error {
		var invalid []*sitemap.Fault // met since the last entry
		warnings := SitemapWarnings{Warn: options.Warn}
		defer warnings.Close()
		reading := sitemap.ReaderOptions{Encoding: options.Encoding, Warn: func(fault *sitemap.Fault) {
			if fault.Level == sitemap.Invalid {
				invalid = append(invalid, fault)
			} else {
				warnings.Add(fault)
			}
		}}
		for r, err := range sitemap.Walk(ctx, options.Open, reading, location) {
			if err != nil {
				return err
			}
			if more, err := emitSitemap(r, &invalid, emit); !more {
				return err
			}
		}
		return nil
	})
}

func emitSitemap(r *sitemap.Reader, invalid *[]*sitemap.Fault, emit emit) (more bool, _ error) {
	name, section := r.Document().Name, r.Document().Section()
	// takeInvalid returns the first fault of the entry at hand. Those of entries that the reader left
	// out, for want of a URL, become items of their own.
	takeInvalid := func() (own error, more bool) {
		faults := *invalid
		*invalid = faults[:0]
		for _, fault := range faults {
			from := pipeline.Place{Source: name, Number: fault.Line}
			if fault.Position = (sitemap.Position{}); fault.URL != "" {
				return fault, true
			}
			if fault.Kind != sitemap.BadURL && fault.Field != (sitemap.Field{}) {
				continue // the entry's missing URL is reported too
			}
			if !emit(pipeline.Item{From: from, Invalid: fault}) {
				return nil, false
			}
		}
		return nil, true
	}
	for e, err := range r.Entries() {
		if err != nil {
			return false, err
		}
		own, more := takeInvalid()
		if e.Section = section; more && r.Kind() != sitemap.Index {
			more = emit(pipeline.Item{Entry: e, From: pipeline.Place{Source: name, Number: lineOf(r)}, Invalid: own})
		}
		if !more {
			return false, nil
		}
	}
	_, more = takeInvalid()
	return more, nil
}

func lineOf(r *sitemap.Reader) int {
	line, _ := r.LineAndColumn()
	return line
}
