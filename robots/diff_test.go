package robots_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/signpost/signpost/robots"
)

func summary(d robots.Difference) string {
	var lines []string
	for _, c := range d.Changes {
		var names []string
		for _, crawler := range c.Crawlers {
			names = append(names, crawler.Name)
		}
		lines = append(lines, fmt.Sprintf("%s %s %d>%d", strings.Join(names, "+"), c.Path, c.Old.Line, c.New.Line))
	}
	return strings.Join(lines, "; ")
}

func TestDiff(t *testing.T) {
	const bot = "User-agent: Bot\n"
	for _, x := range []struct{ name, before, after, want string }{
		{"order and comments", star + "Disallow: /a\nAllow: /a/b", "# new\n" + star + "Allow: /a/b\r\ndisallow:/a", ""},
		{"a covered rule", star + "Disallow: /a", star + "Disallow: /a\nDisallow: /a*b$\nDisallow: /a**", ""},
		{"one rule for two", star + "Disallow: /a$\nDisallow: /a*", star + "Disallow: /a", ""},
		{"a rule that no URL matches", "User-agent: Googlebot-News\nDisallow: /a b", "User-agent: Googlebot-News\nDisallow:", ""},
		{"the exempt file", bot + "Disallow: /robots.txt$", bot + "Disallow:", ""},
		{"an anchor", bot + "Disallow: /a$", bot + "Disallow: /a", "Bot /ax 0>2"},
		{"a rank", bot + "Disallow: /*ab\nAllow: /*bcd", bot + "Disallow: /*ab**\nAllow: /*bcd", "Bot /abcd 3>2"},
		{"an escape", star + "Disallow: /%61", star + "Disallow: /a", "Googlebot /%61 2>0; Googlebot /a 0>2; YandexBot /%61 2>0; YandexBot /a 0>2"},
		{"an empty Disallow", star + "Disallow: /", star + "Disallow: /\nDisallow:", "YandexBot / 2>3"},
		{"a new group", star + "Disallow: /a", star + "Disallow: /a\nUser-agent: A\nUser-agent: B\nDisallow:", "A+B /a 2>0"},
		{"a crawler that no file names", "User-agent: Googlebot\nAllow: /\n" + star, "User-agent: Googlebot\nAllow: /\n" + star + "Disalow: /a", "Storebot-Google /a 0>4"},
	} {
		d := robots.Diff(robots.Parse([]byte(x.before)), robots.Parse([]byte(x.after)))
		if got := summary(d); got != x.want || d.Partial {
			t.Errorf("%s: got %q (partial: %v), want %q", x.name, got, d.Partial, x.want)
		}
	}
}

func TestDiffReadsStatuses(t *testing.T) {
	got := summary(robots.Diff(robots.ParseResponse(404, nil), robots.ParseResponse(429, nil)))
	if got != "Googlebot / 0>0" {
		t.Errorf("got %q", got)
	}
}

// The new rule never changes a verdict, but only going through the ways to interleave two long patterns shows it.
func TestDiffGivesUpPastItsBudget(t *testing.T) {
	a, b := strings.Repeat("*a", 30), strings.Repeat("*b", 30)
	before := "User-agent: Bot\nDisallow: /*a\nAllow: /" + b + "\nDisallow: /*a*b" + strings.Repeat("*", 70) + "\nDisallow: /*b*a" + strings.Repeat("*", 70)
	d := robots.Diff(robots.Parse([]byte(before)), robots.Parse([]byte(before+"\nDisallow: /"+a+"**")))
	if d.Equivalent() || len(d.Changes) > 0 || len(d.Undecided) != 1 || d.Undecided[0].Name != "Bot" {
		t.Errorf("got %+v", d)
	}
}

func TestDiffSettlesAnEditToEachRealFile(t *testing.T) {
	changed := 0
	for name, data := range readCorpus(t) {
		before := robots.Parse(data)
		lines := slices.Collect(before.Lines())
		rules := slices.DeleteFunc(slices.Clone(lines), func(l robots.Line) bool { return !l.Field.IsRule() })
		if len(rules) == 0 {
			continue
		}
		edited := rules[len(rules)/2]
		var text strings.Builder
		for _, line := range lines {
			if line.Number == edited.Number {
				line.Raw = "Allow: /*e*" + strings.TrimPrefix(line.Value, "/") + "\n"
			}
			text.WriteString(line.Raw)
		}
		after := robots.Parse([]byte(text.String()))
		d := robots.Diff(before, after)
		if d.Partial {
			t.Errorf("%s: the budget ran out", name)
		}
		for _, c := range d.Changes {
			last := c.Crawlers[len(c.Crawlers)-1]
			if before.ForCrawler(last).Allowed(c.Path) != c.Old.Allowed || after.ForCrawler(last).Allowed(c.Path) == c.Old.Allowed {
				t.Errorf("%s: %s doesn't flip for %s", name, c.Path, last.Name)
			}
		}
		changed += min(len(d.Changes), 1)
	}
	if changed < 800 {
		t.Errorf("only %d files changed", changed)
	}
}
