package source

import (
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/sitemap"
)

// SitemapWarnings passes on the first few faults that a reader meets, and counts the rest.
type SitemapWarnings struct {
	Warn  func(message string)
	count int
}

const sitemapWarningsShown = 10

// Add passes over what is only advice: nothing was lost or guessed.
func (w *SitemapWarnings) Add(fault *sitemap.Fault) {
	if fault.Level == sitemap.Advice || w.Warn == nil {
		return
	}
	// A loop is shown whatever came before it.
	if fault.Kind == sitemap.IndexLoop {
		w.Warn(fault.Error())
	} else if w.count++; w.count <= sitemapWarningsShown {
		w.Warn(fault.Error())
	}
}

// Close tells of the faults that were not shown.
func (w *SitemapWarnings) Close() {
	if more := w.count - sitemapWarningsShown; more > 0 {
		w.Warn(english.Count(more, "more fault") + " not shown: signpost check lists them")
	}
}
