package robots_test

import (
	"testing"

	"github.com/signpost/signpost/internal/testenv"
	"github.com/signpost/signpost/robots"
)

// These are for profiling. The figures beside a peer come from bench/.

func BenchmarkParseAndCheck(b *testing.B) {
	corpus := readCorpus(b)
	for b.Loop() {
		for _, data := range corpus {
			robots.Parse(data).For("Googlebot").Allowed("/")
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, agent := range []string{"Googlebot", "OtherBot"} {
		policies := map[string]*robots.Policy{}
		for name, data := range readCorpus(b) {
			policies[name] = robots.Parse(data).For(agent)
		}
		cases := readCases(b, testenv.Shared(b, "robots/corpus-verdicts.jsonl.gz"), 39776)
		policyOf := make([]*robots.Policy, len(cases))
		for i, c := range cases {
			policyOf[i] = policies[c.File]
		}
		b.Run(agent, func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % len(cases) {
				policyOf[i].Allowed(cases[i].URL)
			}
		})
	}
}
