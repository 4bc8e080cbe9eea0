package main

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/temoto/robotstxt"

	"github.com/signpost/signpost/robots"
)

func init() {
	suites["robots"] = benchRobots
	suites["wildcards"] = benchWildcards
}

const (
	robotsAgent = "Googlebot"
	robotsPeer  = "temoto/robotstxt"
)

// robotsSample is a real file, and the paths of its recorded verdicts for every crawler.
type robotsSample struct {
	data  []byte
	paths []string
	rules int // in the group that robotsAgent obeys
}

// somePath avoids the first path, which is always "/".
func (s robotsSample) somePath() string { return s.paths[len(s.paths)/2] }

// keep stops the compiler from dropping a check.
func keep(allowed bool) { runtime.KeepAlive(allowed) }

func benchRobots(*session) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	samples := loadRobotsSamples()

	ours, theirs := race(len(samples), func() {
		for _, s := range samples {
			keep(robots.Parse(s.data).For(robotsAgent).Allowed(s.somePath()))
		}
	}, func() {
		for _, s := range samples {
			keep(must(robotstxt.FromBytes(s.data)).FindGroup(robotsAgent).Test(s.somePath()))
		}
	})
	compare(fmt.Sprintf("parse, choose the group, and one check (%d files)", len(samples)), ours, robotsPeer, theirs, "32×")

	benchChecks(samples, "under 20 rules", 0, 19, "10×")
	benchChecks(samples, "20 to 500 rules", 20, 500, "35×")
	benchChecks(samples, "over 500 rules", 501, 1<<30, "120×")
}

func benchChecks(samples []robotsSample, size string, least, most int, target string) {
	type prepared struct {
		paths  []string
		ours   *robots.Policy
		theirs *robotstxt.Group
	}
	var files []prepared
	checks := 0
	for _, s := range samples {
		if least <= s.rules && s.rules <= most {
			files = append(files, prepared{s.paths, robots.Parse(s.data).For(robotsAgent), must(robotstxt.FromBytes(s.data)).FindGroup(robotsAgent)})
			checks += len(s.paths)
		}
	}
	ours, theirs := race(checks, func() {
		for _, f := range files {
			for _, path := range f.paths {
				keep(f.ours.Allowed(path))
			}
		}
	}, func() {
		for _, f := range files {
			for _, path := range f.paths {
				keep(f.theirs.Test(path))
			}
		}
	})
	compare(fmt.Sprintf("a check, %s (%d files)", size, len(files)), ours, robotsPeer, theirs, target)
}

// wildcardShapes are the kinds of file that have thousands of wildcard rules. Each makes one rule from a source of words.
var wildcardShapes = []struct {
	name string
	rule func(i int, word func() string) string
}{
	{"parameters", func(i int, _ func() string) string { return fmt.Sprintf("Disallow: /*?*filter_%d=", i) }},
	{"few words", func(_ int, word func() string) string {
		return "Disallow: /*" + word() + "*" + word() + "*" + word() + "$"
	}},
	{"mixed", func(i int, word func() string) string {
		forms := []string{"Disallow: /*/%s-%d/", "Disallow: /*?*%s%d=", "Allow: /*/%s/%d/*.html$", "Disallow: /%s/*/%d*.pdf$", "Allow: /%s/*page=%d", "disalow: /*%s_%d"}
		return fmt.Sprintf(forms[i%len(forms)], word(), i)
	}},
}

func benchWildcards(s *session) {
	random := rand.New(rand.NewPCG(18, 0))
	words := strings.Fields(`news blog shop sale cart help team jobs tags user feed item page list view edit sort size shoe coat
		book game film food wine home kids gift toys auto bike golf yoga city maps docs wiki faqs tips deal`)
	word := func() string { return words[random.IntN(len(words))] }
	s.generate("urls.txt", func(w io.Writer) {
		for i := range 100_000 {
			fmt.Fprintf(w, "https://example.com/%s/%s-%d/%s-%s.html?filter_%d=1\n", word(), word(), i, word(), word(), i)
		}
	})
	for _, shape := range wildcardShapes {
		for _, n := range []int{1_800, 18_000} {
			s.generate(fmt.Sprint(n, "/robots.txt"), func(w io.Writer) {
				fmt.Fprintln(w, "User-agent: *")
				for i := range n {
					fmt.Fprintln(w, shape.rule(i, word))
				}
			})
		}
		for _, command := range [][]string{{"check", "--fail-on", "never"}, {"fix"}} {
			times := func(file string) cost {
				return median(3, func() cost { return s.signpostExits(0, append(command, file)...) })
			}
			compare(fmt.Sprintf("`%s`, 1,800 wildcard rules: %s", command[0], shape.name), times("1800/robots.txt"), "18,000", times("18000/robots.txt"), "10× or less")
		}
		build := median(3, func() cost {
			return s.signpostExits(0, "build", "urls.txt", "--base-url", "https://example.com", "--out", "18000")
		})
		report("`build`, 100,000 URLs under 18,000 wildcard rules: "+shape.name, build, "2 s")
	}
}

// race returns the cost of each of the items in a round, for us and for the peer.
func race(items int, ours, theirs func()) (cost, cost) {
	perItem := func(round func()) cost {
		runtime.GC()
		rounds, start := 0, time.Now()
		for ; time.Since(start) < 150*time.Millisecond; rounds++ {
			round()
		}
		return cost{wall: time.Since(start) / time.Duration(rounds*items)}
	}
	return inTurns(11, func() cost { return perItem(ours) }, func() cost { return perItem(theirs) })
}

// loadRobotsSamples reads the corpus, less the files that the peer refuses.
func loadRobotsSamples() []robotsSample {
	dir := dataPath("SIGNPOST_SHARED", "robots")
	verdicts := must(os.Open(filepath.Join(dir, "corpus-verdicts.jsonl.gz")))
	defer verdicts.Close()
	paths := map[string][]string{}
	for lines := json.NewDecoder(bufio.NewReader(must(gzip.NewReader(verdicts)))); lines.More(); {
		var v struct{ File, URL string }
		check(lines.Decode(&v))
		paths[v.File] = append(paths[v.File], strings.TrimPrefix(v.URL, "https://example.com"))
	}

	var samples []robotsSample
	for _, entry := range must(os.ReadDir(filepath.Join(dir, "corpus"))) {
		s := robotsSample{data: must(os.ReadFile(filepath.Join(dir, "corpus", entry.Name()))), paths: paths[entry.Name()]}
		if _, err := robotstxt.FromBytes(s.data); err != nil || len(s.paths) == 0 {
			continue
		}
		file := robots.Parse(s.data)
		policy := file.For(robotsAgent)
		for line := range file.Lines() {
			if line.Field.IsRule() && policy.Addresses(line.Number) {
				s.rules++
			}
		}
		samples = append(samples, s)
	}
	return samples
}
