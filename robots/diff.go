package robots

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/signpost/signpost/engine"
)

// Change is an example of the paths whose verdict one rule changes.
type Change struct {
	Crawlers []engine.Crawler // they share an engine, and obey the same rules
	Path     string
	Old, New Verdict // for the first of the crawlers
}

// Difference is what an edit changes for crawlers.
type Difference struct {
	Changes []Change
	// Partial is set when the work budget ran out, so there may be more changes.
	Partial bool
	// Undecided holds the crawlers for which it ran out before any was found.
	Undecided []engine.Crawler

	affected []*cohort // those for which some verdict changes, or may
}

// Equivalent reports whether it is proved that no URL's verdict changes.
func (d Difference) Equivalent() bool { return len(d.Changes) == 0 && !d.Partial }

// Diff finds whether any URL's verdict differs between two files, for the given
// crawlers or else for every crawler. It reasons about the patterns, and
// takes no samples. Its work is bounded, to a few seconds at worst.
func Diff(before, after *File, crawlers ...engine.Crawler) Difference {
	var d Difference
	if before.text == after.text && before.status == after.status {
		return d
	}
	if len(crawlers) == 0 {
		crawlers = audienceOf(before, after)
	}
	work := budget(workBudget)
	for _, c := range cohorts(crawlers, before, after) {
		var changes []Change
		complete := false
		work.share(4, func(part *budget) { changes, complete = compare(c.policies[0], c.policies[1], part) })
		for _, change := range changes {
			change.Crawlers = c.crawlers
			d.Changes = append(d.Changes, change)
		}
		if len(changes) > 0 || !complete {
			d.affected = append(d.affected, c)
		}
		d.Partial = d.Partial || !complete
		if !complete && len(changes) == 0 {
			d.Undecided = append(d.Undecided, c.crawlers...)
		}
	}
	return d
}

// DiffAs is [Diff] with every crawler read as each of some engines would read it.
// With none, each is read as by its own.
func DiffAs(engines engine.Set, before, after *File) Difference {
	var crawlers []engine.Crawler
	for e := range engines.Each() {
		crawlers = append(crawlers, audience([]*File{before, after}, e, func(c engine.Crawler) engine.Crawler {
			c.Engine = e
			return c
		})...)
	}
	return Diff(before, after, crawlers...)
}

// compare gives one change for each pair of deciding lines, in the order of the lines.
func compare(a, b *Policy, work *budget) (changes []Change, complete bool) {
	paths, complete := flips(a, b, work)
	for _, path := range paths {
		if c := (Change{Path: path, Old: a.Explain(path), New: b.Explain(path)}); c.Old.Allowed != c.New.Allowed {
			changes = append(changes, c)
		}
	}
	slices.SortStableFunc(changes, func(x, y Change) int {
		return cmp.Or(x.New.Line-y.New.Line, x.Old.Line-y.Old.Line, len(x.Path)-len(y.Path))
	})
	return slices.CompactFunc(changes, func(x, y Change) bool {
		return x.Old.Line == y.Old.Line && x.New.Line == y.New.Line
	}), complete
}

// At returns the ways in which the verdicts on one real URL differ.
func (d Difference) At(url string) []Change {
	var changes []Change
	for _, alike := range d.affected {
		if before, after := alike.policies[0], alike.policies[1]; before.Allowed(url) != after.Allowed(url) {
			changes = append(changes, Change{alike.crawlers, url, before.Explain(url), after.Explain(url)})
		}
	}
	return changes
}

// cohort is crawlers that read the same rules the same way, in each of some files.
type cohort struct {
	crawlers []engine.Crawler
	policies []*Policy // the first crawler's, one for each file
}

func cohorts(crawlers []engine.Crawler, files ...*File) []*cohort {
	var all []*cohort
	byRules := map[string]*cohort{}
	var key []byte
	rosters := make([]roster, len(files))
	for _, c := range crawlers {
		key = append(key[:0], byte(c.Engine))
		policies := make([]*Policy, len(files))
		for i, f := range files {
			policies[i] = rosters[i].policy(f, c)
			for _, g := range policies[i].groups {
				key = strconv.AppendInt(append(key, ' '), int64(g.from), 10)
			}
			key = append(key, ';')
		}
		found := byRules[string(key)]
		if found == nil {
			found = &cohort{policies: policies}
			byRules[string(key)] = found
			all = append(all, found)
		}
		found.crawlers = append(found.crawlers, c)
	}
	return all
}

// audienceOf returns crawlers that between them get every reading of some files:
// each engine's main crawler, "*" for any other, each one that the files name,
// and those of the catalogue that none of these stands for.
func audienceOf(files ...*File) []engine.Crawler {
	return audience(files, engine.RFC, func(c engine.Crawler) engine.Crawler { return c })
}

func audience(files []*File, namer engine.Engine, adapt func(engine.Crawler) engine.Crawler) []engine.Crawler {
	var crawlers []engine.Crawler
	listed := map[string]bool{"": true}
	list := func(name string) {
		if key := strings.ToLower(name); !listed[key] {
			c := engine.Identify(name)
			if !equalFold(c.Name, name) { // it looks like a header, but here it is a name
				c = engine.Crawler{Name: name}
			}
			listed[key] = true
			crawlers = append(crawlers, adapt(c))
		}
	}
	for c := range engine.MainCrawlers() {
		list(c.Name)
	}
	for _, f := range files {
		for value := range f.values(UserAgent, 0, int32(f.size)) {
			list(AgentName(namer, value))
		}
	}

	named := len(crawlers)
	for c := range engine.Crawlers() {
		list(c.Name)
	}
	needed := map[string]bool{}
	for _, c := range cohorts(crawlers, files...) {
		needed[c.crawlers[0].Name] = true
	}
	unnamed := slices.DeleteFunc(crawlers[named:], func(c engine.Crawler) bool { return !needed[c.Name] })
	return crawlers[:named+len(unnamed)]
}
