package pipeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// newsAge is how long Google wants an article in a news sitemap.
const newsAge = 48 * time.Hour

// PathRule gives values to the entries whose path matches, where they have none of their own.
// Each value comes from the first matching rule that has it.
type PathRule struct {
	Match           string
	Section         string
	ChangeFrequency sitemap.Frequency
	Priority        *float64
	Mobile          sitemap.Mobile
}

// complete fills in an entry from the options, and drops what has gone stale.
func (r *run) complete(item *judged) {
	if len(r.paths) > 0 {
		path, query := r.filter.pathOf(item.loc)
		for i := range r.paths {
			if rule := &r.Paths[i]; r.paths[i].matches(path, query) {
				item.Section = cmp.Or(item.Section, rule.Section)
				item.ChangeFrequency = cmp.Or(item.ChangeFrequency, rule.ChangeFrequency)
				item.Priority = cmp.Or(item.Priority, rule.Priority)
				item.Mobile = cmp.Or(item.Mobile, rule.Mobile)
			}
		}
	}
	item.Section = cmp.Or(item.Section, item.SourceSection)
	if news := item.News; news != nil && !news.PublicationDate.IsZero() && r.Now.Sub(news.PublicationDate.Time(r.Timezone)) > newsAge {
		item.News, item.oldNews = nil, true
	}
	joinAll(r.Base, &item.Images, func(i *sitemap.Image) *string { return &i.URL })
	joinAll(r.Base, &item.Alternates, func(a *sitemap.Alternate) *string { return &a.URL })
	joinAll(r.Base, &item.Videos, func(v *sitemap.Video) *string { return &v.ThumbnailURL })
	joinAll(r.Base, &item.Videos, func(v *sitemap.Video) *string { return &v.ContentURL })
	joinAll(r.Base, &item.Videos, func(v *sitemap.Video) *string { return &v.PlayerURL })
}

// joinAll makes one URL of each part absolute. It copies the parts first, which are the source's.
func joinAll[S ~[]P, P sitemap.Image | sitemap.Video | sitemap.Alternate](base urls.Base, parts *S, urlOf func(*P) *string) {
	copied := false
	for i := range *parts {
		url := *urlOf(&(*parts)[i])
		if strings.HasPrefix(url, "https://") || strings.TrimSpace(url) == "" {
			continue
		}
		if !copied {
			*parts, copied = slices.Clone(*parts), true
		}
		*urlOf(&(*parts)[i]) = base.Join(url)
	}
}
