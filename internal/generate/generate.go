// Package generate is one run from sources to a publisher and a state. It merges the sources, keeps the
// entries of pages that could not be seen, and refuses a result that looks like a fault.
// The command, the handler and the server all call it.
package generate

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/site"
	"github.com/signpost/signpost/internal/state"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

// Source is where some of a site's entries come from.
type Source struct {
	Name       string // for messages, and to know it in the next build
	Section    string // of the entries that get no other
	Chunks     pipeline.Chunks
	MayBeEmpty bool // spares it the guards on its size
	Large      bool // read it after the others, so that it need not be held in memory
}

// Options describe one run. It needs the settings' base URL, a source and a sink.
type Options struct {
	Settings  site.Settings // valid ones
	Robots    *robots.File  // the rules to obey, if any
	Sources   []Source
	FillDates func(pipeline.Items) pipeline.Items // may date the entries that no source has dated

	Sink      sitemap.Sink
	ChildName func(section string, n int) string // as in [sitemap.SetOptions]
	// Publish, if set, makes the sink's files live. The new state takes the old one's place only if it succeeds.
	Publish func(pipeline.Tally) error

	// State, if set, is saved by a run that succeeds. After one that fails it must be dropped.
	State     *state.State
	SiteMoved bool           // the state may be of another base URL, and follows the site to this one
	Previous  *Listing       // the entries that unknown pages keep; by default the state's crawled ones
	Last      pipeline.Tally // the last build's size, where there is no state to tell it

	SkipInvalid bool
	AllowShrink bool
	DryRun      bool      // leave the stored state as it is
	Now         time.Time // the clock's time when zero

	// These are called one at a time, but not on the caller's goroutine.
	Warn  func(message.Message)
	Trace func(pipeline.Decision)
}

// Summary is what a run did.
type Summary struct {
	pipeline.Result
	Changes    *state.Changes // nil without a state
	FirstBuild bool           // of its state
}

// Run writes a site's sitemaps. If it fails, it has called no Publish and saved no state, unless that is what failed.
// It ranges over the sources on the caller's goroutine.
func Run(ctx context.Context, o Options) (Summary, error) {
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	if err := o.consultState(); err != nil {
		return Summary{}, err
	}
	options := pipeline.Options{
		Settings: o.Settings, Robots: o.Robots, ChildName: o.ChildName,
		SkipInvalid: o.SkipInvalid, Now: o.Now, Warn: o.Warn, Trace: o.Trace,
	}
	var memory *state.Build
	if o.State != nil {
		memory = o.State.Begin(o.Now)
		options.Memory = memory
	}
	sources := newMerger(&o)
	options.Filter = sources.filter
	chunks := sources.chunks()
	if o.FillDates != nil {
		chunks = pipeline.ChunksOf(o.FillDates(chunks.Items()))
	}
	result, err := pipeline.Run(ctx, options, chunks, o.Sink)
	if errors.Is(err, sitemap.ErrEmpty) {
		err = o.writeEmpty(&result)
	}
	summary := Summary{Result: result}
	if err != nil {
		return summary, err
	}
	tally := sources.tally(result.URLs)
	if err := o.guard(sources.given, tally); err != nil {
		return summary, err
	}
	return o.publish(ctx, summary, tally, memory)
}

func (o *Options) consultState() error {
	if o.State == nil || o.State.IsNew() {
		return nil
	}
	if err := FitState(o.State, o.Settings, o.SiteMoved); err != nil {
		return err
	}
	if last := o.State.Tally(); last.URLs > 0 {
		o.Last = last
	}
	if o.Previous != nil {
		return nil
	}
	var err error
	o.Previous, err = NewListing(o.State.CrawledEntries())
	return err
}

// FitState refuses a state that was made for another base URL, or moves it if the site has moved.
// [Run] does this too; call it first to fail before a long crawl, or to read the state's entries.
func FitState(s *state.State, settings site.Settings, siteMoved bool) error {
	old, base := s.Base(), settings.BaseURL
	switch {
	case old.IsZero() || old == base:
		return nil
	case !siteMoved:
		return message.New("generate.other-base").Text("old", old.String()).Text("new", base.String()).Err()
	}
	s.MoveTo(base)
	return nil
}

// emptySitemap stands in when no URL is left, so that robots.txt never names a missing file, and engines learn
// that the URLs are gone.
const emptySitemap = `<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"></urlset>
`

func (o *Options) writeEmpty(result *pipeline.Result) error {
	if slices.ContainsFunc(o.Sources, func(s Source) bool { return !s.MayBeEmpty }) {
		return &EmptyError{*result}
	}
	file, err := o.Sink.Create()
	if err != nil {
		return err
	}
	if _, err := io.WriteString(file, emptySitemap); err != nil {
		return err
	}
	name := o.Settings.SitemapFile()
	result.Files = append(result.Files, sitemap.FileInfo{Name: name, Kind: sitemap.URLSet, Size: int64(len(emptySitemap))})
	return file.Commit(name)
}

func (o *Options) publish(ctx context.Context, summary Summary, tally pipeline.Tally, memory *state.Build) (Summary, error) {
	publish := func() error {
		if o.Publish == nil {
			return nil
		}
		return o.Publish(tally)
	}
	// A state starts with the first real list, or else all of that would be dated as new.
	if o.State == nil || o.State.IsNew() && summary.URLs == 0 {
		return summary, publish()
	}
	summary.FirstBuild = o.State.IsNew()
	o.State.SetSources(tally.Sources)
	lastName := o.State.SitemapName()
	summary.Changes = new(memory.Finish(o.Settings.BaseURL, summary.Files))
	if err := o.guardState(lastName, summary.Changes.Removed); err != nil {
		return summary, err
	}
	if o.DryRun {
		return summary, publish()
	}
	return summary, o.State.SaveAfter(ctx, publish)
}
