package store

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestARefusedListChangesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, id := t.Context(), must(withMirrors(t, s, "a.example")).ID
		before := must(s.ReplaceEntries(ctx, id, entriesAt("/a", "/B", "/a"), nil))
		refusal := errors.New("no")
		_, err := s.ReplaceEntries(ctx, id, entriesAt("/x"), func(site Site, count int64) error {
			equal(t, []int64{site.Entries, count}, []int64{2, 1})
			return refusal
		})
		is(t, err, refusal)
		_, err = s.RemoveEntry(ctx, id, "/x")
		is(t, err, ErrNotFound)
		equal(t, must(s.SiteByID(ctx, id)), before)
		equal(t, slices.Concat(must(collect(s.Entries(ctx, id)))...), entriesAt("/B", "/a"))
	})
}

// The entries are large, so that chunks split and empty all the time.
func TestAListInChunksActsAsAMap(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, id, random := t.Context(), must(withMirrors(t, s, "a.example")).ID, rand.New(rand.NewPCG(1, 2))
		anyKey := func() string { return fmt.Sprint("/", random.IntN(40)) }
		model := map[string]*Entry{}
		for step := range 150 {
			if key := anyKey(); random.IntN(4) > 0 {
				_, err := s.RemoveEntry(ctx, id, key)
				equal(t, err == nil, model[key] != nil)
				delete(model, key)
			} else {
				added := map[string]*Entry{}
				for range 1 + random.IntN(6) {
					key := anyKey()
					added[key] = &Entry{Key: key, JSON: fmt.Append(nil, step, strings.Repeat(" ", random.IntN(chunkBytes/2)))}
				}
				maps.Copy(model, added)
				equal(t, must(s.AddEntries(ctx, id, slices.Collect(maps.Values(added)))).Entries, int64(len(model)))
			}
			want := slices.SortedFunc(maps.Values(model), func(a, b *Entry) int { return strings.Compare(a.Key, b.Key) })
			after := anyKey()
			rest := slices.DeleteFunc(slices.Clone(want), func(e *Entry) bool { return e.Key <= after })
			if !slices.EqualFunc(slices.Concat(must(collect(s.Entries(ctx, id)))...), want, sameEntry) ||
				!slices.EqualFunc(must(s.EntriesAfter(ctx, id, after, 7)), rest[:min(7, len(rest))], sameEntry) {
				t.Fatalf("the list is wrong after step %d", step)
			}
		}
	})
}

func sameEntry(a, b *Entry) bool { return a.Key == b.Key && string(a.JSON) == string(b.JSON) }
