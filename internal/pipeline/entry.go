package pipeline

import (
	"cmp"
	"time"
)

// newsAge is how long Google wants an article in a news sitemap.
const newsAge = 48 * time.Hour

// complete fills in an entry from the options, and drops what has gone stale.
func (r *run) complete(item *judged) {
	if len(r.Settings.Paths) > 0 {
		r.applyPathRules(item)
	}
	if item.SourceSection != "" && item.Section == "" {
		item.Section = item.SourceSection
	}
	if news := item.News; news != nil && !news.PublicationDate.IsZero() && r.Now.Sub(news.PublicationDate.Time(r.Settings.Timezone.Location)) > newsAge {
		item.News, item.oldNews = nil, true
	}
	if len(item.Images)+len(item.Videos)+len(item.Alternates) > 0 {
		item.Entry = item.WithURLs(r.Settings.BaseURL.Join)
	}
}

func (r *run) applyPathRules(item *judged) {
	for i := range r.paths.Matching(item.Location.loc) {
		rule := &r.Settings.Paths[i]
		item.Section = cmp.Or(item.Section, rule.Section)
		item.ChangeFrequency = cmp.Or(item.ChangeFrequency, rule.ChangeFrequency)
		item.Priority = cmp.Or(item.Priority, rule.Priority)
		item.Mobile = cmp.Or(item.Mobile, rule.Mobile)
	}
}
