package lint

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/hreflang"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// The codes of the findings in a sitemap.
const (
	SitemapMalformedXML      Code = "sitemap/malformed-xml"
	SitemapNotSitemap        Code = "sitemap/not-sitemap"
	SitemapBadNamespace      Code = "sitemap/bad-namespace"
	SitemapBadURL            Code = "sitemap/bad-url"
	SitemapOutOfScope        Code = "sitemap/out-of-scope"
	SitemapDuplicateURL      Code = "sitemap/duplicate-url"
	SitemapBadDate           Code = "sitemap/bad-date"
	SitemapBadValue          Code = "sitemap/bad-value"
	SitemapTooLarge          Code = "sitemap/too-large"
	SitemapEmpty             Code = "sitemap/empty"
	SitemapNestedIndex       Code = "sitemap/nested-index"
	SitemapBadImage          Code = "sitemap/bad-image"
	SitemapBadVideo          Code = "sitemap/bad-video"
	SitemapBadNews           Code = "sitemap/bad-news"
	SitemapBadHreflang       Code = "sitemap/bad-hreflang"
	SitemapMissingReturnLink Code = "sitemap/missing-return-link"
	SitemapUniformLastmod    Code = "sitemap/uniform-lastmod"
	SitemapEngineLimit       Code = "sitemap/engine-limit"

	// unreachable is the site audit's code, and also marks a child that can't be read.
	unreachable Code = "site/unreachable"
)

// SitemapTarget is a sitemap or an index to check.
type SitemapTarget struct {
	Location string // for the opener
	// Robots is the URL of the robots.txt that names the sitemap, if one does. The sitemap and its
	// children may then list any URL of that host.
	Robots string
}

// SitemapOptions are the settings of [Sitemaps].
type SitemapOptions struct {
	Open     sitemap.Opener // required; scope is checked for a document whose URL it gives
	Engines  engine.Set     // by default, [engine.Default]
	Encoding string         // as in [sitemap.ReaderOptions]

	// OnPage is told of each page with a valid URL, which is normalized and must be cloned to be kept.
	OnPage func(url string, file *sitemap.Document, line int)
	// OnFile is told of each file once it has been read.
	OnFile func(file *sitemap.Document, kind sitemap.Kind, entries int)
	// OnFailure is told of each file that can't be opened, or read to its end. If it reports that it
	// has dealt with the failure, there is no finding.
	OnFailure func(SitemapFailure) bool
}

// SitemapFailure is a file that could not be opened, or read to its end.
type SitemapFailure struct {
	Location string
	Index    string // the name of the index that lists it, if any
	Line     int    // of that listing
	Fault    *sitemap.Fault
}

// Sitemaps checks sitemaps, and the children of those that are indexes. Duplicates are sought
// within each target, and return links across them all. A fault that is repeated many times is one
// finding with a count.
//
// It fails if ctx is done, or if a target can't be opened and OnFailure does not deal with that.
func Sitemaps(ctx context.Context, options SitemapOptions, targets ...SitemapTarget) ([]Finding, error) {
	c := &sitemapCheck{options: options, engines: cmp.Or(options.Engines, engine.Default), targets: targets}
	c.hasBaiduSet = slices.ContainsFunc(targets, func(t SitemapTarget) bool {
		return sitemap.IsBaiduFile(filepath.Base(t.Location))
	})
	locations := make([]string, len(targets))
	for i, target := range targets {
		locations[i] = target.Location
	}
	// A numbered file is likely a child of another target, and is best met through that index.
	slices.SortStableFunc(locations, func(a, b string) int { return numbered(a) - numbered(b) })
	reading := sitemap.ReaderOptions{Warn: c.warned, Validate: true, Encoding: options.Encoding, MayBeGBK: c.engines.Has(engine.Baidu)}
	for r, err := range sitemap.Walk(ctx, options.Open, reading, locations...) {
		if err == nil {
			c.checkFile(r)
		} else if err := c.unopened(err); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.checkReturnLinks()
	return c.sorted(), nil
}

func numbered(location string) int {
	if strings.ContainsAny(filepath.Base(location), "0123456789") {
		return 1
	}
	return 0
}

// sitemapCheck is one run of [Sitemaps].
type sitemapCheck struct {
	options     SitemapOptions
	engines     engine.Set
	targets     []SitemapTarget
	hasBaiduSet bool // Baidu has files of its own, so the others need not suit it

	findingGroups
	files []*sitemap.Document
	file  *sitemapFile // being read
	trees []*sitemapTree
	links hreflang.Links
}

// unopened handles an error of the walk itself.
func (c *sitemapCheck) unopened(err error) error {
	fault, ok := errors.AsType[*sitemap.Fault](err)
	switch {
	case !ok:
		return err
	case c.handled(SitemapFailure{fault.Value, fault.File, fault.Line, fault}):
	case fault.File == "":
		return fault
	default:
		c.file = nil
		c.fault(fault)
	}
	return nil
}

func (c *sitemapCheck) handled(failure SitemapFailure) bool {
	return c.options.OnFailure != nil && c.options.OnFailure(failure)
}

func (c *sitemapCheck) warned(fault *sitemap.Fault) {
	if fault.Kind == sitemap.BadGzip { // we read on, but no engine does
		c.file.failed(fault)
	} else {
		c.fault(fault)
	}
}

// fault turns the reader's fault into a finding.
func (c *sitemapCheck) fault(fault *sitemap.Fault) {
	engines := c.engines
	if c.file != nil {
		engines = c.file.engines
	}
	if engines &= cmp.Or(fault.Engines, engine.All); engines == 0 {
		return
	}
	code, help := describeFault(fault)
	cause := fault.Field.Group + fault.Field.Name + fault.Cause
	if fault.Kind == sitemap.Unreadable {
		cause = "" // it may differ for each child
	}
	c.add(groupKey{code, severityOf(fault), cause}, func() Finding {
		finding := findingAt(fault.Position, fault.Message())
		finding.Help, finding.Engines, finding.URL = help, engines, urls.Redact(fault.URL)
		if fault.Kind == sitemap.Unreadable {
			finding.URL = urls.Redact(fault.Value)
		}
		return finding
	})
}

func severityOf(fault *sitemap.Fault) Severity {
	switch {
	case errors.Is(fault.Err, sitemap.ErrElsewhere):
		return Note
	case fault.Level == sitemap.Advice:
		return Warning
	}
	return Error
}

func describeFault(fault *sitemap.Fault) (_ Code, help string) {
	switch fault.Kind {
	case sitemap.BadURL:
		return SitemapBadURL, ""
	case sitemap.BadDate:
		return SitemapBadDate, ""
	case sitemap.BadImage:
		return SitemapBadImage, ""
	case sitemap.BadVideo:
		return SitemapBadVideo, ""
	case sitemap.BadNews:
		return SitemapBadNews, ""
	case sitemap.BadHreflang:
		return SitemapBadHreflang, ""
	case sitemap.BadNamespace:
		return SitemapBadNamespace, ""
	case sitemap.MalformedXML:
		return SitemapMalformedXML, "An engine may refuse the whole file, or all that follows the fault."
	case sitemap.NotSitemap, sitemap.BadGzip:
		return SitemapNotSitemap, ""
	case sitemap.Empty:
		return SitemapEmpty, ""
	case sitemap.TooLarge:
		return SitemapTooLarge, "The rest was not checked."
	case sitemap.IndexLoop:
		return SitemapNestedIndex, "List only sitemaps of pages in an index."
	case sitemap.Unreadable:
		return unreachable, ""
	}
	return SitemapBadValue, ""
}

// findingAt copies the excerpt, which is a slice of a much larger part of the file.
func findingAt(p sitemap.Position, message string) Finding {
	return Finding{
		Message: message, File: p.File, Line: p.Line, Column: p.Column, Width: p.Width,
		Excerpt: strings.Clone(p.Excerpt), Skipped: p.Skipped,
	}
}

// sorted returns the findings in the order in which their files were read, and then by place.
func (c *sitemapCheck) sorted() []Finding {
	order := make(map[string]int, len(c.files))
	for i, file := range c.files {
		order[file.Name] = i
	}
	findings := c.findings()
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(order[a.File]-order[b.File], a.Line-b.Line, a.Column-b.Column)
	})
	return findings
}
