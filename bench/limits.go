package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

func init() { suites["limits"] = benchLimits }

const urlsetStart = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`

func benchLimits(s *session) {
	const target = "10 s, 400 MiB"
	s.generate("bomb.xml.gz", func(w io.Writer) {
		packer := must(gzip.NewWriterLevel(w, gzip.BestSpeed))
		must(io.WriteString(packer, urlsetStart))
		for range 2 << 10 {
			must(io.WriteString(packer, strings.Repeat("<url><loc>https://example.com/0123456789abcdefghijkl</loc></url>", 1<<14)))
		}
		check(packer.Close())
	})
	s.write("nested.xml", urlsetStart+strings.Repeat("<a>", 3_000_000))
	s.generate("entities.xml", func(w io.Writer) {
		fmt.Fprint(w, `<!DOCTYPE urlset [<!ENTITY e0 "lol">`)
		for i := range 12 {
			fmt.Fprintf(w, `<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
		}
		fmt.Fprint(w, "]>"+urlsetStart+"<url><loc>https://example.com/&e12;</loc></url></urlset>")
	})
	for _, input := range [][2]string{{"a gzip of 2 GiB", "bomb.xml.gz"}, {"3 million nested elements", "nested.xml"}, {"nested entities", "entities.xml"}} {
		report(input[0]+": `urls`, `check`, `build`", worst(
			s.signpostExits(2, "urls", input[1]), s.signpostExits(1, "check", input[1]),
			s.signpostExits(2, "build", input[1], "--base-url", sitemapBase, "--out", "out"),
		), target)
	}

	s.write("small.txt", "User-agent: *\nDisallow: /a\n")
	s.write("site/index.html", "")
	s.write("site/robots.txt", "User-agent: *\n"+strings.Repeat("Disallow: /private/\n", 5_000_000))
	report("a robots.txt of 100 MB: `test`, `check`, `diff`, `fix`, `build`", worst(
		s.signpostExits(0, "test", "site", "/a"), s.signpostExits(1, "check", "site/robots.txt"),
		s.signpostExits(1, "diff", "site", "small.txt"), s.signpostExits(2, "fix", "site"),
		s.signpostExits(2, "build", "site", "--base-url", sitemapBase),
	), target)

	rules := wildcardRules(15_000)
	s.write("robots.txt", "User-agent: *\n"+strings.Join(rules, "\n"))
	s.write("edited.txt", "User-agent: *\n"+strings.Join(rules[1:], "\n")+"\nDisallow: /*z*z")
	report("15,000 wildcard rules: `test` with a URL of 2,000 characters", s.signpostExits(0, "test", "robots.txt", "/"+strings.Repeat("abcd", 500)), target)
	report("the same: `check`", s.signpostExits(0, "check", "robots.txt"), target)
	report("the same: `diff`", s.signpostExits(1, "diff", "robots.txt", "edited.txt"), target)
}

// wildcardRules returns rules over so few letters that nearly all overlap.
func wildcardRules(n int) []string {
	random, rules := rand.New(rand.NewPCG(3, 4)), make([]string, n)
	for i := range rules {
		rule := []byte([]string{"Allow: /", "Disallow: /"}[i%2])
		for range 5 {
			rule = append(rule, '*', "abcd"[random.IntN(4)], "abcd"[random.IntN(4)], "abcd"[random.IntN(4)])
		}
		rules[i] = string(rule)
	}
	return rules
}

// worst returns the longest time and the highest peak.
func worst(costs ...cost) (most cost) {
	for _, c := range costs {
		most = cost{max(most.wall, c.wall), max(most.peakMiB, c.peakMiB)}
	}
	return most
}
