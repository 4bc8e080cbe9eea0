package audit

import (
	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
)

// Summary is what an audit saw.
type Summary struct {
	Base      string     // the site's URL
	Engines   engine.Set // those that it was checked for
	HasRobots bool       // a robots.txt was read
	Sitemaps  int        // how many were read
	Partial   bool       // some of the site went unseen

	URLs     Census
	Sections []Section // the largest first
	Crawlers []Access
}

// String says in a sentence what was checked.
func (s Summary) String() string {
	var read []string
	if s.HasRobots {
		read = append(read, "robots.txt")
	}
	if s.Sitemaps > 0 {
		read = append(read, english.Count(s.Sitemaps, "sitemap"))
	}
	read = append(read, english.Count(s.URLs.By(0)-s.URLs.With(Unchecked), "URL"))
	sentence := "Checked " + english.List(read, "and") + " of " + s.Base + " for " + titles(s.Engines) + "."
	if s.Partial {
		sentence += " Part of the site went unseen."
	}
	return sentence
}

// Route holds the ways by which an engine learns of a URL. A page in a folder may have none.
type Route uint8

// The routes.
const (
	Listed Route = 1 << iota // a sitemap lists it
	Linked                   // links lead to it from the start page
)

// Fate is what the engines make of a URL. One that any of them can index is Indexable.
type Fate uint8

// The fates.
const (
	Indexable Fate = iota
	Blocked
	NoIndex
	NonCanonical
	Redirected
	Broken
	Unchecked
)

// Census counts URLs by their routes and their fate.
type Census [Listed | Linked + 1][Unchecked + 1]int

// By counts the URLs that have all of the given routes. With none, it counts every URL.
func (c Census) By(routes Route) (total int) {
	for has, fates := range c {
		if Route(has)&routes == routes {
			for _, count := range fates {
				total += count
			}
		}
	}
	return total
}

// With counts the URLs that have a fate.
func (c Census) With(fate Fate) (total int) {
	for _, fates := range c {
		total += fates[fate]
	}
	return total
}

// Section is a top-level folder of the site.
type Section struct {
	Path string // "/" for the pages in no folder, and "" for all the small sections together
	URLs int
}

// Access is what robots.txt keeps from one crawler.
type Access struct {
	Crawler engine.Crawler
	Blocked []int // how many URLs, in each of the summary's sections
}
