package urls

import (
	"html"
	"net/url"
	"strings"
	"testing"
)

func TestNormalize(t *testing.T) {
	for in, want := range map[string]string{
		"HTTPS://Example.COM":                                 "https://example.com/",
		" http://example.com:80?b=2&a=1#top ":                 "http://example.com/?b=2&a=1",
		"https://example.com:0443/a":                          "https://example.com/a",
		"https://example.com:8443/a/./b/../c/.":               "https://example.com:8443/a/c/",
		"https://example.com/a/%2e%2E/b/%2E/c/.%2e/%2ex?/%2e": "https://example.com/b/%2ex?/%2e",
		"https://example.com/../.a//b/..?x=/..":               "https://example.com/.a//?x=/..",
		"https://пример.рф/目录":                                "https://xn--e1afmkfd.xn--p1ai/%E7%9B%AE%E5%BD%95",
		"https://My_Host.r3--x.example/":                      "https://my_host.r3--x.example/",
		"https://[0:0::1]:8/":                                 "https://[::1]:8/",
		"https://example.com/100%.html":                       "https://example.com/100%25.html",
		"https://example.com/%e4%2F a\x00\xff":                "https://example.com/%e4%2F%20a%00%FF",
		"https://example.com/R&D?f[a]=|":                      "https://example.com/R&D?f[a]=|",
	} {
		if got, err := Normalize(in); got != want || err != nil {
			t.Errorf("Normalize(%q) = %q, %v; want %q", in, got, err, want)
		}
	}
}

func TestNormalizeRefuses(t *testing.T) {
	for in, cause := range map[string]string{
		"/a":                      "does not start with http",
		"ftp://example.com/":      "does not start with http",
		"https:/example.com/":     "does not start with http",
		"https:///a":              "no host",
		"https://a b/":            "not a host name",
		"https://a..b/":           "not a host name",
		"https://[::1/":           "not a host name",
		"https://example.com:x/":  "port",
		"https://me:secret@host/": "password",
	} {
		if got, err := Normalize(in); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Normalize(%q) = %q, %v; want an error with %q", in, got, err, cause)
		}
	}
}

func TestLocOfACleanURLAllocatesNothing(t *testing.T) {
	allocs := testing.AllocsPerRun(10, func() {
		loc, _ := Loc("https://example.com/%E4/b?c=d")
		Key(loc)
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestKeyJoinsSpellings(t *testing.T) {
	if a, b := Key("https://e.com/%e4%7Ea[%2f"), Key("https://e.com/%E4~%61%5B%2F"); a != b {
		t.Errorf("%q != %q", a, b)
	}
	if Key("https://e.com/a%2Fb") == Key("https://e.com/a/b") {
		t.Error("%2F was taken for a slash")
	}
}

func TestResolve(t *testing.T) {
	const page = "https://example.com/a/b.html?q=/1"
	for href, want := range map[string]string{
		"":                 page,
		"#top":             page,
		"?x":               "https://example.com/a/b.html?x",
		"\t c d.html\n":    "https://example.com/a/c%20d.html",
		"..\\c\t.html?\\":  "https://example.com/c.html?\\",
		"https:c":          "https://example.com/a/c",
		"//Other.example":  "https://other.example/",
		"HTTP://e.com/x#y": "http://e.com/x",
		"/../x":            "https://example.com/x",
		"mailto:me@e.com":  "",
	} {
		if got, err := Resolve(page, href); got != want || (err != nil) != (want == "") {
			t.Errorf("Resolve(%q) = %q, %v; want %q", href, got, err, want)
		}
	}
}

func TestBase(t *testing.T) {
	base, err := ParseBase("https://Example.com/help")
	if err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{
		"faq":                  "https://example.com/help/faq",
		"/faq":                 "https://example.com/help/faq",
		"Category:Birds":       "https://example.com/help/Category:Birds",
		"about.html":           "https://example.com/help/about.html",
		"example.com/help/faq": "https://example.com/help/faq",
		"//cdn.example/a":      "https://cdn.example/a",
		"mailto:me":            "mailto:me",
	} {
		if got := base.Join(ref); got != want {
			t.Errorf("Join(%q) = %q; want %q", ref, got, want)
		}
	}
	for name, want := range map[string]string{
		"R&D notes.html": "R&D%20notes.html",
		"新闻.html":        "%E6%96%B0%E9%97%BB.html",
		"100%.html":      "100%25.html",
		"%41#.html":      "%2541%23.html",
		"why?.html":      "why%3F.html",
	} {
		loc, _ := Loc(base.File(name))
		if path, _ := base.Path(loc); loc != base.String()+want || path != "/"+name {
			t.Errorf("file %q has the URL %q, whose path is %q", name, loc, path)
		}
	}
	for loc, want := range map[string]bool{
		"https://example.com/help":           true,
		"https://example.com/helper":         false,
		"https://example.com.evil.test/help": false,
		"https://example.com:8/help/":        false,
		"http://example.com/help/":           false,
	} {
		if base.Contains(loc) != want {
			t.Errorf("Contains(%q) = %v", loc, !want)
		}
	}
}

func TestRedact(t *testing.T) {
	if got := Redact("https://me:p@ss@example.com/a@b"); got != "https://***@example.com/a@b" {
		t.Error(got)
	}
}

func FuzzLoc(f *testing.F) {
	f.Add("https://пример.рф:443/a/../%zz b?c=[d]#e")
	f.Fuzz(func(t *testing.T, raw string) {
		loc, err := Loc(raw)
		if err != nil {
			return
		}
		if again, err := Loc(loc); again != loc || err != nil {
			t.Fatalf("Loc(%q) = %q, and then %q, %v", raw, loc, again, err)
		}
		if _, err := url.Parse(loc); err != nil {
			t.Fatalf("Loc(%q) = %q: %v", raw, loc, err)
		}
	})
}

func FuzzHasLoc(f *testing.F) {
	for _, target := range []string{"", "a", "/a", "a/../b", ".", "a b", "a#b", "%zz", "%41", "[", "https://example.com/blog/a", "https://example.com/a", "a\n", "a&b", "%D0%b0", "%D0%B0%2F", "%D0%", "%7E", "a/%2E%2E/b", "o'clock", "a-path-of-more-than-sixteen-bytes&"} {
		f.Add(target)
	}
	f.Fuzz(func(t *testing.T, target string) {
		for _, raw := range []string{"https://example.com/", "https://example.com/blog/", "http://example.com:8080/", "https://examplehttp/", "https://example.com/r&d/", "https://example.com/%7Eme/"} {
			base, err := ParseBase(raw)
			if err != nil {
				t.Fatal(err)
			}
			url := raw + target
			has, isPlain := base.HasLoc(url)
			if loc, err := Loc(base.Join(url)); has && (loc != url || err != nil) {
				t.Errorf("%q is taken for a loc, but gives %q, %v", url, loc, err)
			}
			if isPlain && (Key(url) != url || html.EscapeString(url) != url) {
				t.Errorf("%q is taken for plain", url)
			}
			hasOwn, _ := base.HasLoc(raw + "a?b=1")
			if hasOthers, _ := base.HasLoc("https://example.org/" + target); !hasOwn || hasOthers {
				t.Errorf("%q has the wrong locs", raw)
			}
		}
	})
}
