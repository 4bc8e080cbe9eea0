package pipeline

import (
	"cmp"
	"time"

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
	if len(item.Images)+len(item.Videos)+len(item.Alternates) > 0 {
		item.Entry = item.WithURLs(r.Base.Join)
	}
}
