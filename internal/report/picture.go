package report

import (
	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/internal/english"
)

// siteView gives the page's template the pictures of one site.
type siteView struct{ audit.Summary }

// bar is a count, drawn as a share of some width.
type bar struct {
	Label, Class string
	Count        int
	Percent      float64
	Parts        []bar
}

func percent(part, whole int) float64 { return float64(1000*part/max(whole, 1)) / 10 }

var fates = [...]bar{
	audit.Indexable:    {Label: "Indexable", Class: "indexable"},
	audit.Blocked:      {Label: "Blocked", Class: "blocked"},
	audit.NoIndex:      {Label: "Noindex", Class: "noindex"},
	audit.NonCanonical: {Label: "Canonical elsewhere", Class: "canonical"},
	audit.Redirected:   {Label: "Redirect", Class: "redirect"},
	audit.Broken:       {Label: "Broken", Class: "broken"},
	audit.Unchecked:    {Label: "Not checked", Class: "unchecked"},
}

// Totals returns the four headline counts, as shares of all URLs.
func (s siteView) Totals() []bar {
	totals := []bar{
		{Label: "in the sitemap", Class: "route", Count: s.URLs.By(audit.Listed)},
		{Label: "linked", Class: "route", Count: s.URLs.By(audit.Linked)},
		{Label: "indexable", Class: "indexable", Count: s.URLs.With(audit.Indexable)},
		{Label: "blocked", Class: "blocked", Count: s.URLs.With(audit.Blocked)},
	}
	for i := range totals {
		totals[i].Percent = percent(totals[i].Count, s.URLs.By(0))
	}
	return totals
}

// Routes returns a bar for each way that URLs are found, parted by their fates. The longest is full width.
func (s siteView) Routes() (bars []bar) {
	labels := [...]string{0: "Neither", audit.Listed: "In the sitemap only", audit.Linked: "Linked only",
		audit.Listed | audit.Linked: "In the sitemap and linked"}
	longest := 0
	for _, route := range [...]audit.Route{audit.Listed | audit.Linked, audit.Listed, audit.Linked, 0} {
		whole := bar{Label: labels[route]}
		for fate, count := range s.URLs[route] {
			if part := fates[fate]; count > 0 {
				part.Count = count
				whole.Count, whole.Parts = whole.Count+count, append(whole.Parts, part)
			}
		}
		if route != 0 || whole.Count > 0 {
			bars, longest = append(bars, whole), max(longest, whole.Count)
		}
	}
	for i := range bars {
		bars[i].Percent = percent(bars[i].Count, longest)
	}
	return bars
}

type accessRow struct {
	Name, About string
	Cells       []bar
}

// Access returns the table of crawlers by section.
func (s siteView) Access() (rows []accessRow) {
	for _, access := range s.Crawlers {
		r := accessRow{Name: access.Crawler.Name, About: describe(access.Crawler)}
		if r.Name == "*" {
			r.Name = "Any other"
		}
		for i, blocked := range access.Blocked {
			switch blocked {
			case 0:
				r.Cells = append(r.Cells, bar{Label: "Allowed", Class: "all"})
			case s.Sections[i].URLs:
				r.Cells = append(r.Cells, bar{Label: "Blocked", Class: "none"})
			default:
				r.Cells = append(r.Cells, bar{Label: english.Number(blocked) + " blocked", Class: "some"})
			}
		}
		rows = append(rows, r)
	}
	return rows
}

func describe(c engine.Crawler) string {
	if c.Operator == "" {
		return ""
	}
	switch c.Purpose {
	case engine.AITraining:
		return c.Operator + ", AI training"
	case engine.AISearch:
		return c.Operator + ", AI search"
	case engine.AIUser:
		return c.Operator + ", AI assistant"
	case engine.SEO:
		return c.Operator + ", SEO"
	case engine.Other:
		return c.Operator
	}
	return c.Operator + ", " + string(c.Purpose)
}
