// Bench measures Signpost beside its peers, and prints the figures of docs/performance.md.
//
//	go run . [SUITE...]
//
// The robots suite needs SIGNPOST_SHARED, and those on real sites SIGNPOST_SITES: see .ci/run.
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// suites holds each suite by name. A suite's file adds it from init.
var suites = map[string]func(*session){}

func main() {
	known := slices.Sorted(maps.Keys(suites))
	names := os.Args[1:]
	if len(names) == 0 {
		names = known
	}
	failed := false
	for _, name := range names {
		suite, ok := suites[name]
		if !ok {
			fmt.Fprintf(os.Stderr, "no suite %q: choose from %s\n", name, strings.Join(known, ", "))
			os.Exit(2)
		}
		fmt.Printf("\n## %s\n\n| Work | Signpost | Peer | Ratio | Target |\n|---|---|---|---|---|\n", name)
		if err := runSuite(suite); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
			failed = true
		}
	}
	if failed {
		os.Exit(2)
	}
}
