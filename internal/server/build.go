package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

const (
	sitemapName = "sitemap.xml"
	// inlineEntries is the size up to which a site is built before the API answers.
	inlineEntries = 10_000

	// emptySitemap is served when no URL is left, so that robots.txt never links to a 404 and engines
	// learn that the URLs are gone.
	emptySitemap = `<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"></urlset>
`
)

func enginesOf(site store.Site) engine.Set {
	if site.Baidu {
		return engine.Default | engine.SetOf(engine.Baidu)
	}
	return engine.Default
}

func pipelineOptions(site store.Site) pipeline.Options {
	return pipeline.Options{Base: baseOf(site), Engines: enginesOf(site), Robots: robots.Parse(servedRobots(site)), Exclude: site.Exclude}
}

func sitemapURLs(site store.Site) (all []string) {
	base := baseOf(site)
	for _, name := range slices.Sorted(maps.Keys(site.Sitemaps)) {
		all = append(all, base.File(name))
	}
	return all
}

// goLive makes a committed change show on this server at once, and returns the site as it is then.
// What fails here is left to the build task and the next poll: the change itself is safe.
func (s *Server) goLive(ctx context.Context, site store.Site) store.Site {
	ctx = context.WithoutCancel(ctx)
	if site.Built < site.Revision && site.Entries <= inlineEntries {
		if built, err := s.build(ctx, site.ID, site.Revision); err == nil {
			site.Built, site.Sitemaps = built.Built, built.Sitemaps
		} else if !errors.Is(err, store.ErrNotFound) {
			s.Log.Error("a build failed, and will be tried again", "site", site.Domain, "error", err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	_ = s.directory.refresh(ctx)
	return site
}

// resumeBuilds does at once what the last run of the server left undone, without waiting for its
// leases to lapse. What fails stays due.
func (s *Server) resumeBuilds(ctx context.Context) {
	ids, _ := s.store.Unbuilt(ctx)
	for _, id := range ids {
		if site, err := s.store.SiteByID(ctx, id); err == nil {
			_, _ = s.build(ctx, id, site.Revision)
		}
	}
}

// rebuild is the build task. A build records its own outcome, and when the next is due.
func (s *Server) rebuild(ctx context.Context, site store.Site) (result, error) {
	revision := site.Revision
	if site.Built == revision { // it was asked for, or news has aged
		revision++
	}
	_, err := s.build(ctx, site.ID, revision)
	return result{}, err
}

// build builds a site's sitemaps, unless they show the given revision by the time its turn comes.
// If another server or a notification writes the state first, it starts over.
func (s *Server) build(ctx context.Context, id, revision int64) (store.Site, error) {
	turn, _ := s.building.LoadOrStore(id, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	for {
		site, err := s.store.SiteByID(ctx, id)
		if err != nil || site.Built >= revision {
			return site, err
		}
		edition, err := s.makeEdition(ctx, site)
		if err != nil {
			return site, err
		}
		published, err := s.store.Publish(ctx, site, edition)
		if err == nil {
			s.report(store.Build, site, edition.Outcome)
		}
		if !errors.Is(err, store.ErrOvertaken) {
			return published, err
		}
	}
}

func (s *Server) makeEdition(ctx context.Context, site store.Site) (edition store.Edition, err error) {
	remembered, err := s.loadState(ctx, site)
	if err != nil {
		return edition, err
	}
	first, memory := remembered.IsNew(), remembered.Begin(time.Now())
	options, files := pipelineOptions(site), store.Files{}
	// An entry that a rule left out was taken unchecked, and must not stop every build once the rule goes.
	options.Memory, options.SkipInvalid = memory, true
	hasNews := false
	written, err := pipeline.Run(ctx, options, func(yield func(pipeline.Item, error) bool) {
		s.items(ctx, site)(func(item pipeline.Item, err error) bool {
			hasNews = hasNews || item.News != nil
			return yield(item, err)
		})
	}, fileSink(files))
	if err != nil && !errors.Is(err, sitemap.ErrEmpty) {
		return edition, err
	}
	if _, found := files[sitemapName]; !found {
		files[sitemapName] = store.NewFile()
		_, _ = io.WriteString(files[sitemapName], emptySitemap) // memory takes everything
	}
	edition = store.Edition{Sitemaps: files, Listed: int64(written.URLs), Outcome: buildOutcome(written)}
	if hasNews {
		edition.Next = nextOn(store.Hourly)
	}
	// The state starts with the site's first real list, or else all of that would be dated as new.
	if !first || site.Entries > 0 && written.URLs > 0 {
		memory.Finish(options.Base, written.Files)
		edition.State, err = remembered.file(ctx)
		return edition, err
	}
	return edition, nil
}

func buildOutcome(written pipeline.Result) store.Outcome {
	counts, summary := map[string]int{"urls": written.URLs}, "Lists "+english.Count(written.URLs, "page")
	var leftOut []string
	for _, reason := range written.Reasons() {
		counts[string(reason)] = written.LeftOut[reason]
		leftOut = append(leftOut, fmt.Sprint(english.Number(written.LeftOut[reason]), " ", reason.Explain()))
	}
	if len(leftOut) > 0 {
		summary += "; leaves out " + strings.Join(leftOut, ", ")
	}
	return *succeeded(counts, "%s", summary)
}

// fileSink is a [sitemap.Sink] that keeps files ready for the store.
type fileSink store.Files

func (s fileSink) Create() (sitemap.File, error) { return draftFile{store.NewFile(), s}, nil }

type draftFile struct {
	*store.File
	sink fileSink
}

func (d draftFile) Commit(name string) error {
	d.sink[name] = d.File
	return nil
}
