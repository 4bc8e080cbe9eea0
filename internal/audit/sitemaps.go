package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/source"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/sitemap"
)

// host is where a site's sitemaps come from: a server or a folder.
type host interface {
	// open returns the sitemap at a normalized URL, and what in the way that it is served may put engines off.
	// A file that can't be read is an [*unreadable] error.
	open(ctx context.Context, url string) (*sitemap.Document, []*unreadable, error)
	// mayOpen reports whether robots.txt lets us.
	mayOpen(url string) bool
	// baiduSitemaps returns the URLs of Baidu's own files, which nothing lists.
	baiduSitemaps(ctx context.Context, standard []lint.SitemapTarget) []string
}

// sitemaps is what came of reading a site's sitemaps.
type sitemaps struct {
	names      []string       // of the files that list URLs
	readers    engine.Set     // of the last of those
	robotsLine map[string]int // that names a sitemap, by its URL
	read       int
	unread     bool // some file, or the rest of one, could not be read
	forBaidu   bool // Baidu has files of its own

	inside, beside int    // listed URLs under the base, and elsewhere on its host
	firstOutside   string // of those that are not under the base
}

// findSitemaps returns the sitemaps that robots.txt names. Where there may be others, it tries the usual paths.
func (a *auditor) findSitemaps(ctx context.Context) []lint.SitemapTarget {
	targets := a.namedSitemaps()
	folders := []string{a.Base.String(), a.Base.Origin() + "/"}
	switch {
	case len(targets) > 0 && a.Base.IsRoot():
		folders = nil
	case len(targets) > 0 || a.Base.IsRoot():
		folders = folders[:1]
	}
	if url, failure := a.guessSitemap(ctx, folders); url != "" {
		targets = append(targets, lint.SitemapTarget{Location: url})
	} else if failure != nil && len(targets) == 0 {
		a.sitemaps.unread = true
		a.add(failure.finding(lint.Warning, a.Engines, "robots.txt names no sitemap, and at this usual path "))
	}
	if a.Engines.Has(engine.Baidu) {
		for _, url := range a.host.baiduSitemaps(ctx, targets) {
			targets, a.sitemaps.forBaidu = append(targets, lint.SitemapTarget{Location: url}), true
		}
	}
	return targets
}

func (a *auditor) namedSitemaps() (targets []lint.SitemapTarget) {
	robotsURL, lines := a.Base.Origin()+"/robots.txt", a.rules.sitemapLines()
	a.sitemaps.robotsLine = map[string]int{}
	for _, value := range a.rules.file.Sitemaps() {
		if url, err := urls.Resolve(robotsURL, value); err == nil && value != "" { // robots.txt's own check reports the rest
			targets, a.sitemaps.robotsLine[url] = append(targets, lint.SitemapTarget{Location: url, Robots: robotsURL}), lines[value]
		}
	}
	return targets
}

// guessSitemap returns the first usual path that has a file. If none has, it returns what the likeliest
// one gave, unless that is a plain "not found".
func (a *auditor) guessSitemap(ctx context.Context, folders []string) (found string, first *unreadable) {
	for i, folder := range folders {
		for j, name := range source.UsualSitemaps {
			if !a.host.mayOpen(folder + name) {
				a.sitemaps.unread = a.sitemaps.unread || i+j == 0
				continue
			}
			document, _, err := a.host.open(ctx, folder+name)
			if err == nil {
				document.Body.Close()
				return folder + name, nil
			}
			failure, ok := errors.AsType[*unreadable](err)
			if ok && i+j == 0 && !failure.isMissing() {
				first = failure
			}
			if !ok || failure.status == engine.NoAnswer || failure.status >= http.StatusTooManyRequests {
				return "", first // more guesses would fare no better
			}
		}
	}
	return "", first
}

// readSitemaps checks the sitemaps, and tells onPage of each URL that they list.
func (a *auditor) readSitemaps(ctx context.Context, targets []lint.SitemapTarget, onPage func(string, *sitemap.Document, int)) error {
	findings, err := lint.Sitemaps(ctx, lint.SitemapOptions{
		Open: a.openSitemap, Engines: a.Engines, OnPage: onPage, OnFailure: a.sitemapFailed,
		OnFile: func(*sitemap.Document, sitemap.Kind, int) { a.sitemaps.read++ },
	}, targets...)
	a.add(findings...)
	return err
}

func (a *auditor) openSitemap(ctx context.Context, url string, index *sitemap.Document) (_ *sitemap.Document, err error) {
	if index != nil {
		if url, err = urls.Resolve(index.URL, url); err != nil {
			return nil, err
		}
	}
	if origin, _ := urls.Split(url); origin == a.Base.Origin() {
		isReported := a.checkSitemapAllowed(url)
		if !a.host.mayOpen(url) {
			return nil, notAllowedError{isReported}
		}
	}
	document, risks, err := a.host.open(ctx, url)
	for _, risk := range risks {
		a.add(risk.finding(lint.Warning, a.Engines, ""))
	}
	return document, err
}

// notAllowedError is for a sitemap that robots.txt keeps from us.
type notAllowedError struct{ isReported bool }

func (notAllowedError) Error() string { return "robots.txt blocks it" }

// checkSitemapAllowed reports a sitemap that robots.txt keeps from some engine, and whether it has.
func (a *auditor) checkSitemapAllowed(url string) bool {
	blocked := a.rules.blockedFor(url)
	// An engine that is kept from the whole site needs no sitemap.
	if blocked != a.Engines {
		blocked &^= a.rules.blockedFor(a.start)
	}
	if blocked == 0 {
		return false
	}
	grounds, line := a.rules.explain(url, blocked)
	a.add(lint.Finding{
		Code: Unreachable, Severity: gravity(blocked, a.Engines), URL: url, File: a.rules.name, Line: line, Engines: blocked,
		Message: "the sitemap is blocked by robots.txt itself: " + grounds, Help: "add an Allow rule for it: engines don't fetch a blocked sitemap",
	})
	return true
}

// sitemapFailed says why a sitemap can't be read. It leaves faults in the content to the sitemap's own check.
func (a *auditor) sitemapFailed(failed lint.SitemapFailure) bool {
	a.sitemaps.unread = true
	fault, url := failed.Fault, urls.Redact(failed.Location)
	if refusal, ok := errors.AsType[notAllowedError](fault); ok {
		if !refusal.isReported {
			a.missed(lint.Warning, "robots.txt keeps Signpost from the sitemap "+url+", so the pages were not held against it", ignoreRobotsHelp)
		}
		return true
	}
	if errors.Is(fault, sitemap.ErrElsewhere) {
		a.missed(lint.Note, "the sitemap "+url+" is not served from this folder, so it was not read", "check the live site to include it")
		return true
	}
	failure, ok := errors.AsType[*unreadable](fault)
	switch {
	case ok:
	case fault.Kind == sitemap.BadGzip:
		failure = &unreadable{url: url, cause: fault.Cause, help: gzipHelp}
	case fault.Kind == sitemap.Unreadable && fault.Err != nil:
		failure = explainError(url, fault.Err)
	default:
		return false
	}
	f := failure.finding(lint.Error, a.Engines, "the sitemap can't be read: ")
	if origin, _ := urls.Split(url); origin != a.Base.Origin() && origin != "" && f.Help != "" {
		f.Help += "; or" + previewHelp(url)
	}
	switch line := a.sitemaps.robotsLine[failed.Location]; {
	case failed.Index != "":
		f.File, f.Line = failed.Index, failed.Line
		f.Message = fmt.Sprintf("%s lists this sitemap, but %s", a.shortPlace(f.File, f.Line), failure.cause)
	case line > 0:
		f.File, f.Line = a.rules.name, line
		f.Message = fmt.Sprintf("robots.txt:%d names this sitemap, but %s", line, failure.cause)
	}
	a.add(f)
	return true
}

// list adds a sitemap's URL to the graph.
func (a *auditor) list(url string, file *sitemap.Document, line int) {
	s := &a.sitemaps
	if !a.Base.Contains(url) {
		if origin, _ := urls.Split(url); origin == a.Base.Origin() {
			s.beside++
		}
		if s.firstOutside == "" {
			s.firstOutside = strings.Clone(url)
		}
		return
	}
	if len(s.names) == 0 || s.names[len(s.names)-1] != file.Name {
		s.names = append(s.names, file.Name)
		s.readers = a.readersOf(file)
	}
	n := a.graph.at(a.graph.intern(url))
	if n.listedFor == 0 {
		n.sitemap, n.line = int32(len(s.names)-1), int32(line)
		s.inside++
	}
	n.listedFor |= s.readers
}

// readersOf returns the target engines that a sitemap is meant for.
func (a *auditor) readersOf(file *sitemap.Document) engine.Set {
	baidu := engine.SetOf(engine.Baidu)
	switch {
	case sitemap.IsBaiduFile(file.BaseName()):
		return baidu
	case a.sitemaps.forBaidu:
		return cmp.Or(a.Engines&^baidu, baidu)
	}
	return a.Engines
}
