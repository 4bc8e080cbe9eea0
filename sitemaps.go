package signpost

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signpost/signpost/internal/generate"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/served"
	"github.com/signpost/signpost/internal/site"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

// sitemapFiles is one generation of the sitemaps. They are made together, so the index always fits its children.
type sitemapFiles struct {
	byName map[string]*served.File
	urls   []string
}

// childName gives a part's first file the name that Next.js does. Its others go in a folder, where no id can be.
func childName(part string, n int) string {
	if n == 1 {
		return partsFolder + part + ".xml"
	}
	return partsFolder + part + "/" + strconv.Itoa(n) + ".xml"
}

func (h *Handler) makeSitemaps(ctx context.Context) (*sitemapFiles, error) {
	buffers := pipeline.Buffers{}
	options := generate.Options{
		Settings: h.settings, Sink: buffers, ChildName: childName, SkipInvalid: h.config.SkipInvalid,
		Warn: func(warning message.Message) { h.logger.WarnContext(ctx, "signpost: "+warning.String()) },
	}
	items, err := h.items(ctx, &options)
	if err != nil {
		return nil, err
	}
	if options.Robots, items, err = h.applyRules(ctx, items); err != nil {
		return nil, err
	}
	options.Sources = []generate.Source{{Chunks: pipeline.ChunksOf(items)}}
	summary, err := generate.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	if outside := summary.LeftOut[pipeline.OutsideBase]; outside > 0 {
		h.logger.WarnContext(ctx, "signpost: left out entries that are outside the base URL", "count", outside)
	}
	files := &sitemapFiles{byName: map[string]*served.File{}}
	for _, file := range summary.Files {
		files.byName[file.Name] = served.New(file.Name, buffers[file.Name])
		files.urls = append(files.urls, urls.Encode(h.settings.FilesBase().File(file.Name)))
	}
	return files, nil
}

// applyRules returns the robots.txt that crawlers read. If that is another handler's, it also marks the
// items that h's own rules block.
func (h *Handler) applyRules(ctx context.Context, items pipeline.Items) (*robots.File, pipeline.Items, error) {
	own, err := h.rules.get(ctx)
	if err != nil {
		return nil, nil, err
	}
	root := h.root.Load()
	if root == nil {
		return own.parsed, items, nil
	}
	rules, err := root.rules.get(ctx)
	if err != nil {
		return nil, nil, err
	}
	filter := pipeline.FilterFor(h.settings, own.parsed)
	return rules.parsed, func(yield func(pipeline.Item, error) bool) {
		for item, err := range items {
			if filter.Judge(item).Reason == pipeline.Blocked {
				item.LeftOut = pipeline.Blocked
			}
			if !yield(item, err) {
				return
			}
		}
	}, nil
}

// items returns the site's entries. With ids it also fits the options to them.
func (h *Handler) items(ctx context.Context, options *generate.Options) (pipeline.Items, error) {
	if h.config.IDs == nil {
		return func(yield func(pipeline.Item, error) bool) {
			yieldEntries(h.config.Entries(ctx), "Entries", "", yield)
		}, nil
	}
	listed, err := h.config.IDs(ctx)
	if err != nil {
		return nil, err
	}
	ids, err := newIDSections(listed)
	if err != nil {
		return nil, err
	}
	options.ChildName = func(section string, n int) string { return childName(ids.idOf[section], n) }
	options.Settings.Baidu = ids.translate(options.Settings.Baidu)
	return func(yield func(pipeline.Item, error) bool) {
		for _, id := range ids.inOrder {
			if !yieldEntries(h.config.EntriesFor(ctx, id), "id "+id, ids.sectionOf[id], yield) {
				return
			}
		}
	}, nil
}

func yieldEntries(entries Entries, source, section string, yield func(pipeline.Item, error) bool) bool {
	from := pipeline.Place{Source: source, Unit: pipeline.Entry}
	for entry, err := range entries {
		from.Number++
		item := pipeline.Item{Entry: detach(entry), From: from}
		if section != "" {
			item.Section = section
		}
		if !yield(item, err) {
			return false
		}
	}
	return true
}

// detach copies all that an entry points to. The pipeline reads it later, and a loop over database
// rows may well scan the next row into the same variables.
func detach(e sitemap.Entry) sitemap.Entry {
	e.Priority, e.News = clone(e.Priority), clone(e.News)
	e.Images, e.Videos, e.Alternates = slices.Clone(e.Images), slices.Clone(e.Videos), slices.Clone(e.Alternates)
	for i := range e.Videos {
		v := &e.Videos[i]
		v.Duration, v.ViewCount, v.Rating, v.Tags = clone(v.Duration), clone(v.ViewCount), clone(v.Rating), slices.Clone(v.Tags)
	}
	return e
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// idSections gives each id a section, since an id may hold what a section's name may not.
type idSections struct {
	inOrder         []string
	sectionOf, idOf map[string]string
}

func newIDSections(ids []string) (*idSections, error) {
	s := &idSections{sectionOf: map[string]string{}, idOf: map[string]string{}}
	for i, id := range ids {
		if strings.Trim(id, ".") == "" || strings.Contains(id, "/") {
			return nil, message.New("handler.bad-id").Text("id", id).Err()
		}
		if s.sectionOf[id] == "" {
			section := fmt.Sprintf("id%09d", i) // so that the index keeps their order
			s.inOrder = append(s.inOrder, id)
			s.sectionOf[id], s.idOf[section] = section, id
		}
	}
	return s, nil
}

// translate turns the ids that Baidu's options name into their sections.
func (s *idSections) translate(byID site.Baidu) site.Baidu {
	options := byID
	options.TextSections, options.SectionMobile = nil, map[string]sitemap.Mobile{}
	for id, section := range s.sectionOf {
		if slices.Contains(byID.TextSections, id) {
			options.TextSections = append(options.TextSections, section)
		}
		if mobile, ok := byID.SectionMobile[id]; ok {
			options.SectionMobile[section] = mobile
		}
	}
	return options
}
