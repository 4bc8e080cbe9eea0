package hreflang

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestUnreturnedAgreesWithAPlainSearch(t *testing.T) {
	name := rapid.SampledFrom([]string{"a", "b", "c", "d", "e"})
	rapid.Check(t, func(t *rapid.T) {
		site := rapid.MapOf(name, rapid.SliceOfN(name, 0, 5)).Draw(t, "site")
		listed := func(url string) bool { _, ok := site[url]; return ok }
		var links Links
		var got, want []string
		for page, alternates := range site {
			if len(alternates) > 0 {
				links.Add(page, alternates)
			}
			for _, other := range alternates {
				if listed(other) && !slices.Contains(site[other], page) {
					want = append(want, page+other)
				}
			}
		}
		for page, other := range links.Unreturned(listed) {
			got = append(got, page+other)
		}
		slices.Sort(got)
		slices.Sort(want)
		if want = slices.Compact(want); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
