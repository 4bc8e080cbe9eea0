package robots_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/robots"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "9309") // the command line still wins
	_ = flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

func joined(pieces []string, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(s []string) string { return strings.Join(s, "") })
}

var anyEngine = rapid.SampledFrom(slices.Collect(engine.All.Each()))

// ruleLine draws rules over so few characters that they often overlap.
func ruleLine(pieces ...string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"Allow: /", "Disallow: /", "Disallow: /", "Allow: *", "Disallow: ", "Disallow:/", "Allow:\t /"}).Draw(t, "start") +
			joined(pieces, 4).Draw(t, "path") + rapid.SampledFrom([]string{"", "", "$"}).Draw(t, "end")
	})
}

func fileOf(rules []string) *robots.File {
	return robots.Parse([]byte("User-agent: *\n" + strings.Join(rules, "\n")))
}

// allPaths returns every path of up to six characters after the slash. No rule holds a "z".
func allPaths() []string {
	paths := []string{"/"}
	for i := 0; len(paths[i]) <= 6; i++ {
		for _, c := range "ab/z" {
			paths = append(paths, paths[i]+string(c))
		}
	}
	return paths
}

func firstFlip(a, b *robots.Policy, paths []string) (string, bool) {
	i := slices.IndexFunc(paths, func(path string) bool { return a.Allowed(path) != b.Allowed(path) })
	return paths[max(i, 0)], i >= 0
}

func TestScanAndIndexAgree(t *testing.T) {
	pieces := []string{"a", "b", "/", "*", "$", "?", ":", "%2F", "%3a", "%61", "%", "é", "%C3%A9", " ", "#", "index.html", "x", "\x00"}
	rapid.Check(t, func(t *rapid.T) {
		file, e := fileOf(rapid.SliceOfN(ruleLine(pieces...), 0, 30).Draw(t, "rules")), anyEngine.Draw(t, "engine")
		indexed := robots.Indexed(file.ForEngine(e, "Bot"))
		for _, path := range rapid.SliceOfN(joined(pieces, 5), 50, 50).Draw(t, "paths") {
			if scanned, got := file.ForEngine(e, "Bot").Explain("/"+path), indexed.Explain("/"+path); scanned != got {
				t.Fatalf("/%s: a scan gives %+v, the index %+v", path, scanned, got)
			}
			if file.ForEngine(e, "Bot").Allowed("/"+path) != indexed.Allowed("/"+path) {
				t.Fatalf("/%s: a first check differs from the index", path)
			}
		}
	})
}

func TestManyWildcardRulesAreSiftedExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(9309, 18))
	draw := func(pieces []string, most int) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	words := []string{"a", "b", "/", "abc", "cab", "long-name/", "?q="}
	for _, count := range []int{5, 30, 300, 3000} {
		var rules []string
		for range count {
			rules = append(rules, draw([]string{"Allow: /", "Disallow: /", "Disallow: /*", "Allow: *", "Disallow: /a*"}, 1)+
				draw(append(words, "*", "*"), 7)+draw([]string{"", "", "$"}, 1))
		}
		for e := range engine.All.Each() {
			file := fileOf(rules)
			indexed := robots.Indexed(file.ForEngine(e, "Bot"))
			for range 100 {
				path := "/" + draw(words, 9)
				want := file.ForEngine(e, "Bot").Explain(path)
				if got := indexed.Explain(path); got != want || indexed.Allowed(path) != want.Allowed {
					t.Fatalf("%d rules, %s on %s: a scan gives %+v, the index %+v", count, e, path, want, got)
				}
			}
		}
	}
}

func TestARosterChoosesTheSameGroups(t *testing.T) {
	lines := []string{"User-agent: *", "user-agent: Bot1", " User-agent: BOT/2", "Useragent: bot", "User-agent: Yandex", "User-agent: YandexBot", "", "#", "Host: a", "Disallow: /"}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom(lines), 0, 12).Draw(t, "lines")
		file := robots.Parse([]byte(strings.Join(text, rapid.SampledFrom([]string{"\n", "\r", "\r\n"}).Draw(t, "end"))))
		crawler := engine.Crawler{Name: rapid.SampledFrom([]string{"bot", "bot1", "YandexBot", "*"}).Draw(t, "name"), Engine: anyEngine.Draw(t, "engine")}
		want, got := file.ForCrawler(crawler), robots.ThroughRoster(file, crawler)
		for line := range len(text) + 1 {
			if got.Addresses(line) != want.Addresses(line) {
				t.Fatalf("line %d: got %v", line, got.Addresses(line))
			}
		}
	})
}

func TestMatchingAgreesWithRegexp(t *testing.T) {
	paths := allPaths()[:341]
	rapid.Check(t, func(t *rapid.T) {
		pattern := "/" + joined([]string{"a", "b", "/", "*"}, 6).Draw(t, "pattern") + rapid.SampledFrom([]string{"", "$"}).Draw(t, "end")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*"))
		policy := fileOf([]string{"Disallow: " + pattern}).ForEngine(anyEngine.Draw(t, "engine"), "Bot")
		for _, path := range paths {
			if policy.Allowed(path) == want.MatchString(path) {
				t.Fatalf("%s on %s: allowed=%v", pattern, path, policy.Allowed(path))
			}
		}
	})
}

func TestDiffAgreesWithBruteForce(t *testing.T) {
	paths, line := allPaths(), ruleLine("a", "b", "/", "*")
	rapid.Check(t, func(t *rapid.T) {
		rules := rapid.SliceOfN(line, 0, 7).Draw(t, "rules")
		edited := slices.DeleteFunc(slices.Clone(rules), func(string) bool { return rapid.IntRange(0, 5).Draw(t, "drop") == 3 })
		edited = append(edited, rapid.SliceOfN(line, 0, 2).Draw(t, "added")...)
		before, after := fileOf(rules), fileOf(edited)
		crawler := engine.Crawler{Name: "Bot", Engine: anyEngine.Draw(t, "engine")}
		a, b := before.ForCrawler(crawler), after.ForCrawler(crawler)

		d := robots.Diff(before, after, crawler)
		if path, flips := firstFlip(a, b, paths); d.Partial || flips && d.Equivalent() {
			t.Fatalf("%s flips: %v; got %+v", path, flips, d)
		}
		for _, c := range d.Changes {
			if c.Old != a.Explain(c.Path) || c.New != b.Explain(c.Path) || c.Old.Allowed == c.New.Allowed {
				t.Fatalf("no such change: %+v", c)
			}
		}
	})
}

func TestDeadRulesCanAllGo(t *testing.T) {
	paths := allPaths()
	rapid.Check(t, func(t *rapid.T) {
		rules := rapid.SliceOfN(ruleLine("a", "b", "/", "*"), 1, 8).Draw(t, "rules")
		before, kept := fileOf(rules), slices.Clone(rules)
		for _, dead := range before.DeadRules() {
			kept[dead.Line-2] = ""
		}
		after := fileOf(kept)
		for c := range engine.MainCrawlers() {
			if path, flips := firstFlip(before.ForCrawler(c), after.ForCrawler(c), paths); flips {
				t.Fatalf("with only %q, %s flips for %s", kept, path, c.Name)
			}
		}
	})
}

func joinLines(file *robots.File) string {
	var text strings.Builder
	for line := range file.Lines() {
		text.WriteString(line.Raw)
	}
	return text.String()
}

func TestLinesGiveTheBytesBack(t *testing.T) {
	pieces := []string{"\n", "\r", "\r\n", "#", ":", " ", "\x00", "\xEF", "\xBB", "\uFEFF", "Allow", "User-agent: ", "/a", "目"}
	rapid.Check(t, func(t *rapid.T) {
		text := joined(pieces, 30).Draw(t, "text")
		if got := joinLines(robots.Parse([]byte(text))); got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func TestWrittenFilesMeanTheSameToEveryEngine(t *testing.T) {
	paths := allPaths()[:341]
	path := rapid.Map(joined([]string{"a", "b", "/"}, 3), func(s string) string { return "/" + s })
	rule := rapid.Custom(func(t *rapid.T) robots.Rule {
		return robots.Rule{
			UserAgent:  rapid.SliceOfN(rapid.SampledFrom([]string{"*", "One", "one", "Two"}), 0, 2).Draw(t, "agents"),
			Allow:      rapid.SliceOfN(path, 0, 2).Draw(t, "allow"),
			Disallow:   rapid.SliceOfN(rapid.OneOf(path, rapid.Just("")), 0, 2).Draw(t, "disallow"),
			CrawlDelay: float64(rapid.IntRange(0, 1).Draw(t, "delay")),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		text, warnings, err := robots.Config{Rules: rapid.SliceOfN(rule, 0, 4).Draw(t, "rules")}.Render()
		if err != nil || warnings != nil {
			t.Fatal(err, warnings)
		}
		file := robots.Parse(text)
		for _, name := range []string{"One", "Two", "Three"} {
			want := file.ForEngine(engine.RFC, name)
			for e := range engine.All.Each() {
				policy := file.ForEngine(e, name)
				for _, path := range paths {
					if v := policy.Explain(path); v.Allowed != want.Allowed(path) || v.Note != "" {
						t.Fatalf("%s as %s on %s: %+v\n%s", name, e, path, v, text)
					}
				}
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\r\nAllow /a/index.html # c\n", "User-agent: Yandex\nDisallow:\nClean-param: a&b /c", "/a%2fb?a=1")
	f.Add("\xEF\xBBUser agent: Googlebot\nDisalow: /é?u=http://\x00", "user-agent:*\ncrawl-delay:1\nhost:a.b\ndisallow:*/%", "https://example.com?é")
	f.Fuzz(func(t *testing.T, text, edited, url string) {
		file, other := robots.Parse([]byte(text)), robots.Parse([]byte(edited))
		if got := joinLines(file); got != text {
			t.Errorf("the lines join to %q", got)
		}
		if cleaned := robots.Clean(url, other.CleanParams()); len(cleaned) > len(url) {
			t.Errorf("cleaning gives %q", cleaned)
		}
		for c := range engine.MainCrawlers() {
			if scanned, indexed := file.ForCrawler(c).Explain(url), robots.Indexed(file.ForCrawler(c)).Explain(url); scanned != indexed || file.ForCrawler(c).Allowed(url) != indexed.Allowed {
				t.Errorf("%s: a scan gives %+v, the index %+v", c.Name, scanned, indexed)
			}
		}
		isSendable := !strings.ContainsFunc(url, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"<>`, r) })
		if len(text)+len(edited) < 400 && isSendable && robots.Diff(file, other).Equivalent() {
			for c := range engine.Crawlers() {
				if file.ForCrawler(c).Allowed(url) != other.ForCrawler(c).Allowed(url) {
					t.Errorf("proved equivalent, but %s differs", c.Name)
				}
			}
		}
	})
}
