package seen

import (
	"strconv"
	"testing"
)

func TestMapKeepsFirstValuesAsItGrows(t *testing.T) {
	const n = 2_000_000 // past the size at which tables stop doubling
	var m Map[int32]
	for i := range int32(n) {
		if _, added := m.Add(strconv.Itoa(int(i)), i); !added {
			t.Fatalf("%d was taken for an earlier key", i)
		}
	}
	for i := int32(0); i < n; i += 7 {
		if first, added := m.Add(strconv.Itoa(int(i)), -1); added || first != i {
			t.Fatalf("adding %d again gave %d, %v", i, first, added)
		}
		if _, ok := m.Get("other " + strconv.Itoa(int(i))); ok {
			t.Fatalf("found a key beside %d that was never added", i)
		}
	}
}

func TestSet(t *testing.T) {
	var s Set
	if s.Has("") || !s.Add("") || s.Add("") || !s.Has("") {
		t.Error("a key is not new exactly once")
	}
}
