package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/robots"
)

// ChangeLines writes one JSON object for each change and crawler. url is the
// real URL that the changes are for, or "" when their paths are examples.
func ChangeLines(w io.Writer, url string, changes []robots.Change) error {
	type line struct {
		Agent   string        `json:"agent"`
		Engine  engine.Engine `json:"engine"`
		Path    string        `json:"path"`
		URL     string        `json:"url,omitempty"`
		Old     bool          `json:"old"`
		New     bool          `json:"new"`
		OldLine int           `json:"old_line"`
		NewLine int           `json:"new_line"`
		OldRule string        `json:"old_rule"`
		NewRule string        `json:"new_rule"`
	}
	encoder := jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true))
	for _, c := range changes {
		for _, crawler := range c.Crawlers {
			l := line{crawler.Name, crawler.Engine, c.Path, url, c.Old.Allowed, c.New.Allowed, c.Old.Line, c.New.Line, c.Old.Rule, c.New.Rule}
			if err := json.MarshalEncode(encoder, &l); err != nil {
				return err
			}
		}
	}
	return nil
}

// Changes writes each change once, with all the crawlers that it holds for.
func Changes(w io.Writer, changes []robots.Change, options TextOptions) error {
	t := textWriter{Writer: bufio.NewWriter(w), TextOptions: options}
	for _, c := range mergeChanges(changes) {
		fmt.Fprintf(t, "%s is now %s for %s\n  was: %s\n  now: %s\n",
			t.styled(bold, printable(c.Path)), verdictWord(c.New.Allowed), CrawlerList(c.Crawlers), grounds(c.Old), grounds(c.New))
	}
	return t.Flush()
}

// Flips writes a line for each way in which a real URL's verdict changes.
func Flips(w io.Writer, url string, changes []robots.Change) error {
	for _, c := range mergeChanges(changes) {
		if _, err := fmt.Fprintf(w, "%s is now %s for %s\n", printable(url), verdictWord(c.New.Allowed), CrawlerList(c.Crawlers)); err != nil {
			return err
		}
	}
	return nil
}

func mergeChanges(changes []robots.Change) []robots.Change {
	type sameness struct {
		path             string
		allowed          bool
		oldLine, newLine int
	}
	var merged []robots.Change
	places := map[sameness]int{}
	for _, c := range changes {
		key := sameness{c.Path, c.New.Allowed, c.Old.Line, c.New.Line}
		if at, found := places[key]; found {
			merged[at].Crawlers = append(merged[at].Crawlers, c.Crawlers...)
		} else {
			places[key] = len(merged)
			c.Crawlers = c.Crawlers[:len(c.Crawlers):len(c.Crawlers)] // so that append copies
			merged = append(merged, c)
		}
	}
	return merged
}

// CrawlerList names some crawlers, and counts the rest of a long list.
func CrawlerList(crawlers []engine.Crawler) string {
	const most = 8
	var titles []string
	for _, c := range crawlers[:min(len(crawlers), most)] {
		titles = append(titles, strings.Replace(crawlerTitle(c), "any other", "any other crawler", 1))
	}
	if len(crawlers) > most {
		titles = append(titles, english.Number(len(crawlers)-most)+" more")
	}
	return english.List(titles, "and")
}

func grounds(v robots.Verdict) string {
	switch {
	case v.Line > 0:
		return fmt.Sprintf("%s by line %d: %s", verdictWord(v.Allowed), v.Line, quoteRule(v.Rule))
	case v.Note != "" && v.Group == "":
		return verdictWord(v.Allowed) + ": " + v.Note
	default:
		return "allowed: no rule matches"
	}
}
