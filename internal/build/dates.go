package build

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/signpost/signpost/internal/discover"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pages"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/publish"
	"github.com/signpost/signpost/internal/seen"
	"github.com/signpost/signpost/internal/source/git"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// dateFiller dates the entries that have no date of their own: from git, or else from the generator's sitemap
// that this build replaces. It is nil where there is neither.
func (b *build) dateFiller(ctx context.Context) (func(pipeline.Items) pipeline.Items, error) {
	var fromGit *git.Dates
	if len(b.GitDates) > 0 {
		var patterns []git.Pattern
		for _, pattern := range b.GitDates {
			patterns = append(patterns, git.Pattern(pattern))
		}
		var err error
		if fromGit, err = git.ReadDates(ctx, ".", patterns, b.Warn); err != nil {
			return nil, err
		}
	}
	inherited := b.inheritedDates(ctx)
	if fromGit == nil && len(inherited) == 0 {
		return nil, nil
	}
	return func(items pipeline.Items) pipeline.Items {
		if fromGit != nil {
			items = fromGit.Fill(items, b.BaseURL)
		}
		if len(inherited) > 0 {
			items = fillDates(items, b.BaseURL, inherited)
		}
		return items
	}, nil
}

type datedURL struct {
	url  string // normalized
	date sitemap.Date
}

func (b *build) inheritedDates(ctx context.Context) []datedURL {
	whose := b.folder.LastDates()
	if whose == publish.OwnDates || whose == publish.InheritedDates && b.state != nil && !b.state.IsNew() {
		return nil // the state has those, and knows which pages have changed since
	}
	path := filepath.Join(b.Out, b.SitemapFile())
	dated, total := b.readDates(ctx, path)
	info, err := os.Stat(path)
	if err != nil || whose == publish.InheritedDates {
		return dated
	}
	return withoutBuildTime(dated, total, info.ModTime())
}

// readDates returns the dates in a sitemap and its children, and how many URLs they list. It reads what it can,
// since the file may be replaced because it is broken.
func (b *build) readDates(ctx context.Context, path string) (dated []datedURL, total int) {
	for reader, err := range sitemap.Walk(ctx, discover.Opener(nil, nil), sitemap.ReaderOptions{}, path) {
		if err != nil {
			b.Warn(message.New("build.dates-unread").Cause("cause", err))
			continue
		}
		for entry, err := range reader.Entries() {
			if err != nil {
				b.Warn(message.New("build.dates-unread").Cause("cause", err))
				break
			}
			if reader.Kind() == sitemap.Index {
				continue
			}
			total++
			if loc, err := urls.Loc(b.BaseURL.Join(entry.URL)); err == nil && !entry.LastModified.IsZero() {
				dated = append(dated, datedURL{loc, entry.LastModified})
			}
		}
	}
	return dated, total
}

const (
	buildLength = 10 * time.Minute // a generator may stamp each page as it comes to it
	zoneSlack   = 38 * time.Hour   // from a day's start in UTC, until that day has ended everywhere
)

// withoutBuildTime drops the newest dates if they only say when the generator ran: if most URLs have them and the
// file is no younger, or if no URL has another.
func withoutBuildTime(dated []datedURL, total int, written time.Time) []datedURL {
	var newest time.Time
	for _, d := range dated {
		if t := d.date.Time(time.UTC); t.After(newest) {
			newest = t
		}
	}
	older := slices.DeleteFunc(slices.Clone(dated), func(d datedURL) bool { return newest.Sub(d.date.Time(time.UTC)) <= buildLength })
	stamped := len(dated) - len(older)
	isWritingTime := written.Sub(newest) < zoneSlack && 2*stamped >= total
	isTheOnlyDate := stamped > 1 && len(older) == 0 && 2*stamped > total
	if isWritingTime || isTheOnlyDate {
		return older
	}
	return dated
}

func fillDates(items pipeline.Items, base urls.Base, dated []datedURL) pipeline.Items {
	var positions seen.Map[int32]
	for i, d := range dated {
		positions.Add(pathKey(d.url), int32(i))
	}
	return func(yield func(pipeline.Item, error) bool) {
		for item, err := range items {
			if loc, locErr := urls.Loc(base.Join(item.URL)); locErr == nil && item.LastModified.IsZero() {
				if i, found := positions.Get(pathKey(loc)); found {
					item.LastModified = dated[i].date
				}
			}
			if !yield(item, err) {
				return
			}
		}
	}
}

// pathKey is the same however a generator spelled a page's URL, and whatever origin it was given.
func pathKey(url string) string {
	_, target := urls.Split(url)
	return pages.PageKey("http://site" + target)
}
