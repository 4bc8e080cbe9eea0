package robots_test

import (
	"strings"
	"testing"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/robots"
)

// expectation lists paths with spaces between them.
type expectation struct{ name, file, agent, allowed, blocked string }

func (x expectation) check(t *testing.T, policyOf func(*robots.File, string) *robots.Policy) {
	t.Helper()
	file := robots.Parse([]byte(x.file))
	for paths, allowed := range map[*string]bool{&x.allowed: true, &x.blocked: false} {
		for path := range strings.FieldsSeq(*paths) {
			checkVerdict(t, policyOf(file, x.agent), verdictCase{ID: x.name, Agent: x.agent, URL: path, Allowed: allowed})
		}
	}
}

const star = "User-agent: *\n"

// The example of section 5.1.
const rfcExample = `User-Agent: *
Disallow: *.gif$
Disallow: /example/
Allow: /publications/

User-Agent: foobot
Disallow:/
Allow:/example/page.html
Allow:/example/allowed.gif

User-Agent: barbot
User-Agent: bazbot
Disallow: /example/page.html

User-Agent: quxbot
`

func TestRFC9309(t *testing.T) {
	for _, x := range []expectation{
		{"2.1 a group may have no rules", "User-agent: *\nDisallow: /\nUser-agent: a\n", "a", "/x", ""},
		{"2.2 line ends", "User-agent: a\rDisallow: /1\r\nDisallow: /2\nDisallow: /3", "a", "/4", "/1 /2 /3"},
		{"2.2 spaces and tabs", " \tuser-agent \t: \ta \n\tDISALLOW\t:\t/x\t\n", "a", "/y", "/x"},
		{"2.2 blank lines end nothing", "User-agent: a\n\nUser-agent: b\n\nDisallow: /x\n\nDisallow: /y", "a", "/z", "/x /y"},
		{"2.2 an empty pattern", star + "Disallow:\nAllow:\n", "a", "/ /x", ""},
		{"2.2.1 names ignore case", "User-agent: examplebot\nDisallow: /", "ExampleBot", "", "/x"},
		{"2.2.1 names match whole", "User-agent: Example\nDisallow: /", "ExampleBot", "/x", ""},
		{"2.2.1 groups merge", "user-agent: ExampleBot\ndisallow: /foo\ndisallow: /bar\n\nuser-agent: ExampleBot\ndisallow: /baz", "ExampleBot", "/qux", "/foo /bar /baz"},
		{"2.2.1 else the group for *", "user-agent: *\ndisallow: /foo\ndisallow: /bar\n\nuser-agent: BazBot\ndisallow: /baz", "ExampleBot", "/baz", "/foo /bar"},
		{"2.2.1 else no rules", "User-agent: BazBot\nDisallow: /", "ExampleBot", "/x", ""},
		{"2.2.1 no groups", "", "a", "/x", ""},
		{"2.2.2 paths keep their case", star + "Disallow: /Foo", "a", "/foo", "/Foo"},
		{"2.2.2 from the first octet", star + "Disallow: /foo", "a", "/a/foo", "/foo /foo/a /food"},
		{"2.2.2 most octets win", star + "Allow: /a\nDisallow: /ab\nAllow: /abc", "a", "/a /abc", "/ab"},
		{"2.2.2 allow takes a tie", star + "Disallow: /a\nAllow: /a\nDisallow: /a", "a", "/a", ""},
		{"2.2.2 /robots.txt", star + "Disallow: /\nDisallow: /robots.txt$", "a", "/robots.txt /%72obots.txt", "/robots.txt.bak"},
		{"2.2.2 rules outside a group", "Disallow: /a\n" + star + "Disallow: /b", "a", "/a", "/b"},
		{"2.2.2 a query", star + "Disallow: /foo/bar?baz=quz", "a", "/foo/bar", "/foo/bar?baz=quz"},
		{"2.2.2 a URL in a query", star + "Disallow: /foo/bar?baz=https://foo.bar", "a", "", "/foo/bar?baz=https%3A%2F%2Ffoo.bar /foo/bar?baz=https://foo.bar"},
		{"2.2.2 an escaped URL in a query", star + "Disallow: /foo/bar?baz=https%3A%2F%2Ffoo.bar", "a", "", "/foo/bar?baz=https%3a%2f%2ffoo.bar /foo/bar?baz=https://foo.bar"},
		{"2.2.2 UTF-8", star + "Disallow: /foo/bar/ツ", "a", "", "/foo/bar/%E3%83%84 /foo/bar/%e3%83%84 /foo/bar/ツ"},
		{"2.2.2 escaped UTF-8", star + "Disallow: /foo/bar/%E3%83%84", "a", "", "/foo/bar/%E3%83%84 /foo/bar/ツ"},
		{"2.2.2 escaped letters in a rule", star + "Disallow: /foo/bar/%62%61%7A", "a", "", "/foo/bar/baz"},
		{"2.2.2 escaped letters in a URL", star + "Disallow: /foo/bar/baz", "a", "", "/foo/bar/%62%61%7A"},
		{"2.2.2 reserved signs stay escaped", star + "Disallow: /a%2Fb\nDisallow: /c/d", "a", "/a/b /c%2Fd", "/a%2fb"},
		{"2.2.3 #", "User-agent: * # all\nDisallow: /a # comment\n# Disallow: /b", "a", "/b", "/a"},
		{"2.2.3 $", star + "Disallow: /this/path/exactly$", "a", "/this/path/exactly/ /this/path/exactly?a", "/this/path/exactly"},
		{"2.2.3 *", star + "Disallow: /this/*/exactly", "a", "/this/exactly", "/this//exactly /this/a/b/exactly"},
		{"2.2.3 a literal *", star + "Disallow: /path/file-with-a-%2A.html", "a", "/path/file-with-a-x.html", "/path/file-with-a-*.html"},
		{"2.2.3 a literal $", star + "Disallow: /path/foo-%24", "a", "/path/foo-", "/path/foo-$"},
		{"2.2.4 other records end nothing", "User-agent: a\nSitemap: https://example.com/s\nUser-agent: b\nX: y\nDisallow: /x", "a", "", "/x"},
		{"2.3.1.5 use what parses", star + "\xFF junk\nDisallow: /x", "a", "", "/x"},
		{"2.5 at least 500 KiB", star + "#" + strings.Repeat("-", engine.MaxRobotsSize-20) + "\nDisallow: /last", "a", "/las", "/last"},
		{"5.1 *", rfcExample, "other", "/publications/a /a.gif?b", "/example/a /a.gif"},
		{"5.1 foobot", rfcExample, "foobot", "/example/page.html /example/allowed.gif", "/ /example/other.gif"},
		{"5.1 barbot", rfcExample, "barbot", "/example/ /a.gif", "/example/page.html"},
		{"5.1 bazbot", rfcExample, "bazbot", "/example/ /a.gif", "/example/page.html"},
		{"5.1 quxbot", rfcExample, "quxbot", "/example/page.html /a.gif", ""},
		{"5.2", "User-Agent: foobot\nAllow: /example/page/\nDisallow: /example/page/disallowed.gif", "foobot", "/example/page/a.gif", "/example/page/disallowed.gif"},
	} {
		x.check(t, func(f *robots.File, name string) *robots.Policy { return f.ForEngine(engine.RFC, name) })
	}
}

// Sections 2.3.1.1 to 2.3.1.4. Fetching, redirects and the cache of 2.4 are tested in package polite.
func TestRFC9309Statuses(t *testing.T) {
	for status, want := range map[int][2]bool{200: {false, true}, 302: {true, true}, 403: {true, true}, 500: {false, false}, engine.NoAnswer: {false, false}} {
		file := robots.ParseResponse(status, []byte(star+"Disallow: /a"))
		for i, path := range []string{"/a", "/b"} {
			checkVerdict(t, file.For("OtherBot"), verdictCase{ID: "status", URL: path, Allowed: want[i]})
		}
	}
}
