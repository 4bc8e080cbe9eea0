package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/temoto/robotstxt"

	"github.com/signpost/signpost/robots"
)

func init() { suites["robots"] = benchRobots }

const (
	robotsAgent = "Googlebot"
	robotsPeer  = "temoto/robotstxt"
)

// robotsSample is a real file, and the paths of its recorded verdicts.
type robotsSample struct {
	data  []byte
	paths []string
	rules int // in the group that robotsAgent obeys
}

// keep stops the compiler from dropping a check.
func keep(allowed bool) { runtime.KeepAlive(allowed) }

func benchRobots(*session) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	samples := loadRobotsSamples()

	ours, theirs := race(len(samples), func() {
		for _, s := range samples {
			keep(robots.Parse(s.data).For(robotsAgent).Allowed(s.paths[0]))
		}
	}, func() {
		for _, s := range samples {
			keep(must(robotstxt.FromBytes(s.data)).FindGroup(robotsAgent).Test(s.paths[0]))
		}
	})
	compare(fmt.Sprintf("parse, choose the group, and one check (%d files)", len(samples)), ours, robotsPeer, theirs, "25×")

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

// race returns the cost of each of the items in a round, for us and for the peer. The two take
// turns, so that they meet the same noise, and the turn with the median ratio counts.
func race(items int, ours, theirs func()) (cost, cost) {
	perItem := func(round func()) cost {
		runtime.GC()
		rounds, start := 0, time.Now()
		for ; time.Since(start) < 150*time.Millisecond; rounds++ {
			round()
		}
		return cost{wall: time.Since(start) / time.Duration(rounds*items)}
	}
	turns := make([][2]cost, 11)
	for i := range turns {
		turns[i] = [2]cost{perItem(ours), perItem(theirs)}
	}
	slices.SortFunc(turns, func(a, b [2]cost) int { return cmp.Compare(a[1].wall*b[0].wall, b[1].wall*a[0].wall) })
	middle := turns[len(turns)/2]
	return middle[0], middle[1]
}

// loadRobotsSamples reads the corpus, less the files that the peer refuses.
func loadRobotsSamples() []robotsSample {
	dir := dataPath("SIGNPOST_SHARED", "robots")
	verdicts := must(os.Open(filepath.Join(dir, "corpus-verdicts.jsonl.gz")))
	defer verdicts.Close()
	paths := map[string][]string{}
	for lines := json.NewDecoder(bufio.NewReader(must(gzip.NewReader(verdicts)))); lines.More(); {
		var v struct{ File, Agent, URL string }
		check(lines.Decode(&v))
		if v.Agent == robotsAgent {
			paths[v.File] = append(paths[v.File], strings.TrimPrefix(v.URL, "https://example.com"))
		}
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
