// Package seen remembers millions of URLs in little memory, by keeping a hash of each.
//
// A hash has 103 bits, so the chance that any two of a billion URLs are confused is under 1 in 10^13.
package seen

import "github.com/zeebo/xxh3"

// Set is a set of strings. Its zero value is empty, and it takes about 17 bytes for each.
type Set struct{ m Map[struct{}] }

// Add adds key, and reports whether it was new.
func (s *Set) Add(key string) bool {
	_, added := s.m.Add(key, struct{}{})
	return added
}

// Has reports whether key was added.
func (s *Set) Has(key string) bool {
	_, ok := s.m.Get(key)
	return ok
}

// Map keeps the first value given for each string. Its zero value is empty.
type Map[V any] struct {
	// Many tables grow one at a time, so memory never holds two copies of the whole.
	tables [256]table[V]
}

type table[V any] struct {
	slots []slot[V]
	used  int
}

type slot[V any] struct {
	value V    // first, because an empty last field would be padded
	hash  hash // zero in a free slot
}

type hash [3]uint32

// Add stores value unless key is there already. It returns the value that key now has.
func (m *Map[V]) Add(key string, value V) (first V, added bool) {
	t, h := m.tableFor(key)
	if t.used*5 >= len(t.slots)*4 {
		t.grow()
	}
	s := t.find(h)
	if s.hash == h {
		return s.value, false
	}
	s.hash, s.value = h, value
	t.used++
	return value, true
}

// Get returns key's value, and whether it has one.
func (m *Map[V]) Get(key string) (value V, ok bool) {
	t, h := m.tableFor(key)
	if t.used == 0 {
		return value, false
	}
	s := t.find(h)
	return s.value, s.hash == h
}

func (m *Map[V]) tableFor(key string) (*table[V], hash) {
	sum := xxh3.HashString128(key)
	return &m.tables[sum.Hi>>56], hash{uint32(sum.Lo>>32) | 1, uint32(sum.Lo), uint32(sum.Hi)}
}

// find returns the slot that holds h, or the free one where it belongs.
func (t *table[V]) find(h hash) *slot[V] {
	for i := int(uint64(h[0]) * uint64(len(t.slots)) >> 32); ; i++ {
		if i == len(t.slots) {
			i = 0
		}
		if s := &t.slots[i]; s.hash[0] == 0 || s.hash[0] == h[0] && s.hash == h {
			return s
		}
	}
}

// grow doubles a small table, and adds only a quarter to a large one.
func (t *table[V]) grow() {
	const smallest, large = 8, 8192
	old := t.slots
	size := max(smallest, 2*len(old))
	if len(old) >= large {
		size = len(old) + len(old)/4
	}
	t.slots = make([]slot[V], size)
	for _, s := range old {
		if s.hash[0] != 0 {
			*t.find(s.hash) = s
		}
	}
}
