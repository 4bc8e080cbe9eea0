package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signpost/signpost/internal/message"
)

// cost is what one piece of work took. peakMiB is 0 for work inside this process.
type cost struct {
	wall    time.Duration
	peakMiB float64
}

func (c cost) String() string {
	precision := time.Nanosecond
	for c.wall >= 1000*precision {
		precision *= 10
	}
	if c.peakMiB == 0 {
		return c.wall.Round(precision).String()
	}
	return fmt.Sprintf("%v, %.0f MiB", c.wall.Round(precision), c.peakMiB)
}

// run times a whole process that must exit with the given status, and discards its output. GNU time
// reads its peak memory: the figure in our own child's rusage would include this process's.
func (s *session) run(status int, argv ...string) cost {
	var stderr strings.Builder
	peakFile := s.path("peak")
	cmd := exec.Command("time", append([]string{"--quiet", "--format=%M", "--output=" + peakFile}, argv...)...)
	cmd.Dir, cmd.Stderr = s.dir, &stderr
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if cmd.ProcessState.ExitCode() != status {
		check(fmt.Errorf("%s: %v, want status %d: %w\n%.2000s", argv, cmd.ProcessState, status, err, &stderr))
	}
	peakKiB := must(strconv.ParseFloat(strings.TrimSpace(string(must(os.ReadFile(peakFile)))), 64))
	return cost{wall, peakKiB / 1024}
}

func (s *session) signpostExits(status int, args ...string) cost {
	return s.run(status, append([]string{s.signpost}, args...)...)
}

// timed returns the median time of work inside this process.
func timed(times int, work func()) cost {
	return median(times, func() cost {
		began := time.Now()
		work()
		return cost{wall: time.Since(began)}
	})
}

// median measures several times, and returns the run with the middle time.
func median(times int, measure func() cost) cost {
	costs := make([]cost, times)
	for i := range costs {
		costs[i] = measure()
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[times/2]
}

// inTurns measures us and a peer one after the other, so that both meet the same noise. It returns the turn with the median ratio.
func inTurns(times int, ours, theirs func() cost) (cost, cost) {
	turns := make([][2]cost, times)
	for i := range turns {
		turns[i] = [2]cost{ours(), theirs()}
	}
	ratio := func(turn [2]cost) float64 { return float64(turn[1].wall) / float64(turn[0].wall) }
	slices.SortFunc(turns, func(a, b [2]cost) int { return cmp.Compare(ratio(a), ratio(b)) })
	return turns[times/2][0], turns[times/2][1]
}

// compare prints our cost beside a peer's, and how many times as fast we are.
func compare(work string, ours cost, peer string, theirs cost, target string) {
	ratio := fmt.Sprintf("%.1f×", float64(theirs.wall)/float64(ours.wall))
	printRow(work, ours.String(), peer+": "+theirs.String(), ratio, target)
}

// report prints a cost that has no peer.
func report(work string, ours cost, target string) { printRow(work, ours.String(), "", "", target) }

func printRow(work, ours, peer, ratio, target string) {
	fmt.Printf("| %s | %s | %s | %s | %s |\n", work, ours, peer, ratio, target)
}

// counted writes a number above one with its noun: "1,000 entries".
func counted(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "ry"); ok {
		noun = stem + "rie"
	}
	return message.Printer{}.Number(n) + " " + noun + "s"
}
