// Package seen remembers millions of URLs in little memory, by keeping a hash of each.
//
// A hash has 104 bits, so the chance that any two of a billion URLs are confused is under 1 in 10^13.
package seen

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// Set is a set of strings. Its zero value is empty, and it takes about 17 bytes for each.
type Set struct{ m Map[struct{}] }

// Add adds key, and reports whether it was new.
func (s *Set) Add(key string) bool { return s.AddHash(HashOf(key)) }

// AddHash is [Set.Add] for a key's hash.
func (s *Set) AddHash(key Hash) bool {
	_, added := s.m.AddHash(key, struct{}{})
	return added
}

// Has reports whether key was added.
func (s *Set) Has(key string) bool { return s.HasHash(HashOf(key)) }

// HasHash is [Set.Has] for a key's hash.
func (s *Set) HasHash(key Hash) bool {
	_, ok := s.m.GetHash(key)
	return ok
}

// ExpectHashes is [Map.ExpectHashes].
func (s *Set) ExpectHashes(keys []Hash) { s.m.ExpectHashes(keys) }

// Hash stands for a key, so that it can be worked out once, and on any goroutine.
type Hash xxh3.Uint128

// HashOf returns a key's hash.
func HashOf(key string) Hash { return Hash(xxh3.HashString128(key)) }

// Map keeps the first value given for each string. Its zero value is empty.
type Map[V any] struct {
	// Many tables grow one at a time, so memory never holds two copies of the whole.
	tables  [256]table[V]
	touched uint64 // keeps the compiler from dropping what ExpectHashes reads
}

// Add stores value unless key is there already. It returns the value that key now has.
func (m *Map[V]) Add(key string, value V) (first V, added bool) {
	return m.AddHash(HashOf(key), value)
}

// AddHash is [Map.Add] for a key's hash.
func (m *Map[V]) AddHash(key Hash, value V) (first V, added bool) {
	t, h := m.tableFor(key)
	if t.isFull() {
		t.grow()
	}
	g, i, found := t.find(h)
	if found {
		return g.slots[i].value, false
	}
	g.put(i, h, value)
	t.used++
	return value, true
}

// Expect is [Map.ExpectHashes] for the keys themselves.
func (m *Map[V]) Expect(keys []string) {
	for some := range slices.Chunk(keys, 64) {
		hashes := make([]Hash, 0, 64)
		for _, key := range some {
			hashes = append(hashes, HashOf(key))
		}
		m.ExpectHashes(hashes)
	}
}

// ExpectHashes brings into the processor's cache the slots of keys that will soon be added. A large map
// costs a trip to main memory for each key, and many trips at once take little longer than one.
func (m *Map[V]) ExpectHashes(keys []Hash) {
	var touched uint64
	for _, key := range keys {
		if t, h := m.tableFor(key); t.used > 0 {
			g := &t.groups[t.home(h)]
			touched += g.tags + uint64(g.slots[groupSize/2].hash.place) + uint64(g.slots[groupSize-1].hash.rest)
		}
	}
	m.touched = touched
}

// Get returns key's value, and whether it has one.
func (m *Map[V]) Get(key string) (value V, ok bool) { return m.GetHash(HashOf(key)) }

// GetHash is [Map.Get] for a key's hash.
func (m *Map[V]) GetHash(key Hash) (value V, ok bool) {
	t, h := m.tableFor(key)
	if t.used == 0 {
		return value, false
	}
	g, i, found := t.find(h)
	return g.slots[i].value, found
}

func (m *Map[V]) tableFor(sum Hash) (*table[V], hash) {
	return &m.tables[sum.Hi>>56], hash{uint32(sum.Lo >> 32), uint32(sum.Lo), uint32(sum.Hi)}
}
