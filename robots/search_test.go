package robots

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/signpost/signpost/engine"
)

var anyLine = regexp.MustCompile(`[^\r\n]*(\r\n|\r|\n)|[^\r\n]+`)

// The searches work on whole words, so they are tried at every alignment against a plain walk over the lines.
func TestSearchesFindWhatAWalkDoes(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", "\r\n", "\r", " ", "\t", "\x0B", "\x8A", "\x00", "#", "x", "user", "/user-agent: a", "Disallow: /",
		"User-agent: a", "USERAGENT:", "useragent:", "uSeR agent: b", "useragent c", strings.Repeat("long", 20),
	})
	rapid.Check(t, func(t *rapid.T) {
		mark := byteOrderMark[:rapid.IntRange(0, 3).Draw(t, "mark")]
		body := strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces"), "")
		f, d := Parse([]byte(mark+body)), engine.Google.Dialect()
		starts := []uint32{uint32(len(mark))}
		var agents, found []extent
		for _, line := range anyLine.FindAllStringIndex(body, -1) {
			start, end := len(mark)+line[0], len(mark)+line[1]
			starts = append(starts, uint32(end))
			if readLast(f.text[:end], start, &d).field == UserAgent {
				agents = append(agents, extent{int32(start), int32(end)})
			}
		}
		for line := range f.agents(0, &d) {
			found = append(found, line)
		}
		if !slices.Equal(f.lines().starts, starts) || !slices.Equal(found, agents) {
			t.Fatalf("%q has lines at %v and agents at %v, want %v and %v", f.text, f.lines().starts, found, starts, agents)
		}
	})
}
