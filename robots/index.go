package robots

import (
	"cmp"
	"math/bits"
	"slices"
)

// index is a radix tree of rules, keyed by their heads: what comes before the first wildcard. A check
// goes down it by the target's bytes at the forks alone, compares the rest once, and then meets the
// rules that begin as the target does, the longest first.
type index struct {
	nodes   []node  // the root is first
	edges   []int32 // each node's children, by the byte at its depth; 0 for none, as is one more edge, which stands for all other bytes
	entries []entry // by head, and then best first
	shelves []shelf // the first stands for none

	mayRetire bool
}

type node struct {
	depth     int32 // how many bytes all the heads below start with alike
	firstEdge int32
	shelf     int32 // its own, or else the nearest above
	nEdge     uint16
	lowest    byte // the byte that the first edge is for
}

// shelf holds the rules that have one head. Those above it have heads that begin this one.
type shelf struct {
	head     string
	start    uint64   // the head's first eight bytes, padded
	floor    decision // the best, here or above, among the rules that match whatever follows their head
	above    int32
	topRank  int32  // among the other rules, here or above
	topAllow int32  // likewise, among those that allow
	others   *sieve // nil if it has none
}

// newIndex settles in advance what it can, unless rules may be retired later.
func newIndex(rules []rule, mayRetire bool) *index {
	x := &index{mayRetire: mayRetire, nodes: make([]node, 1, 2*len(rules)+1), entries: make([]entry, len(rules)), shelves: make([]shelf, 1, len(rules)+1)}
	for i, r := range rules {
		x.entries[i] = newEntry(r)
	}
	slices.SortFunc(x.entries, func(a, b entry) int {
		if order := cmp.Compare(a.head, b.head); order != 0 || a.decision == b.decision {
			return order
		}
		if a.outranks(b.decision) {
			return -1
		}
		return 1
	})
	sorted := make([]*entry, len(rules))
	for i := range sorted {
		sorted[i] = &x.entries[i]
	}
	x.edges = make([]int32, 1, 8*len(rules)+1)
	if len(rules) > 0 {
		x.grow(0, sorted, 0)
	}
	return x
}

// grow fills in a node for some entries, which lie below a shelf.
func (x *index) grow(at int32, entries []*entry, above int32) {
	first, last := entries[0].head, entries[len(entries)-1].head
	end := commonLength(first, last)
	n := node{depth: int32(end), shelf: above}
	own := 0
	for own < len(entries) && len(entries[own].head) == end {
		own++
	}
	if own > 0 {
		n.shelf = x.shelve(entries[:own], above)
	}
	entries = entries[own:]
	if len(entries) > 0 {
		n.lowest = entries[0].head[end]
		n.nEdge = uint16(last[end]-n.lowest) + 1
		n.firstEdge = int32(len(x.edges))
		x.edges = append(x.edges, make([]int32, n.nEdge+1)...)
	}
	x.nodes[at] = n

	for len(entries) > 0 {
		c, next := entries[0].head[end], 1
		for next < len(entries) && entries[next].head[end] == c {
			next++
		}
		child := int32(len(x.nodes))
		x.nodes = append(x.nodes, node{})
		x.edges[n.firstEdge+int32(c-n.lowest)] = child
		x.grow(child, entries[:next], n.shelf)
		entries = entries[next:]
	}
}

func (x *index) shelve(entries []*entry, above int32) int32 {
	s := x.shelves[above]
	s.head, s.above, s.others = entries[0].head, above, nil
	s.start = word(s.head[:min(len(s.head), 8)] + "\x00\x00\x00\x00\x00\x00\x00\x00")
	if i := slices.IndexFunc(entries, func(e *entry) bool { return !e.wild && !e.anchored }); i >= 0 && !x.mayRetire {
		if entries[i].outranks(s.floor) {
			s.floor = entries[i].decision
		}
		entries = entries[:i]
	}
	if len(entries) > 0 {
		s.others = newSieve(entries, nil)
		s.topRank = max(s.topRank, entries[0].rank)
	}
	if i := slices.IndexFunc(entries, func(e *entry) bool { return !e.block }); i >= 0 {
		s.topAllow = max(s.topAllow, entries[i].rank)
	}
	x.shelves = append(x.shelves, s)
	return int32(len(x.shelves) - 1)
}

// precision says how much of a decision is wanted.
type precision bool

const (
	verdictOnly  precision = false // any rule that gives the right verdict will do
	decidingRule precision = true
)

// find returns the decision on a target, and about how many steps it took. No head holds "#", so
// most checks need not look for a fragment.
func (x *index) find(target string, wanted precision) (best decision, steps int) {
	n := &x.nodes[0]
	for int(n.depth) < len(target) {
		child := x.edges[n.firstEdge+int32(min(uint16(target[n.depth]-n.lowest), n.nEdge))]
		if child == 0 {
			break
		}
		n = &x.nodes[child]
	}

	s := &x.shelves[n.shelf]
	agreed := s.agreement(target)
	for len(s.head) > agreed {
		s = &x.shelves[s.above]
	}

	l := lookup{best: s.floor}
	for ; s.topRank >= max(l.best.rank, 1); s = &x.shelves[s.above] {
		if wanted == verdictOnly && l.best.block && s.topAllow < l.best.rank {
			break
		}
		if s.others != nil {
			l.sift(s.others, withoutFragment(target[len(s.head):]))
		}
	}
	return l.best, l.steps
}

// agreement returns how far a target starts as the head does; for all of it, perhaps more.
func (s *shelf) agreement(target string) int {
	if len(target) >= 8 {
		if unlike := s.start ^ word(target); unlike != 0 {
			return bits.TrailingZeros64(unlike) / 8
		}
	}
	return commonLength(s.head, target)
}

// commonLength returns how many bytes two strings start with alike.
func commonLength(a, b string) int {
	most, i := min(len(a), len(b)), 0
	for ; i+8 <= most; i += 8 {
		if unlike := word(a[i:]) ^ word(b[i:]); unlike != 0 {
			return i + bits.TrailingZeros64(unlike)/8
		}
	}
	if most >= 8 { // the last eight bytes, some of them again
		return most - 8 + bits.TrailingZeros64(word(a[most-8:])^word(b[most-8:]))/8
	}
	for i < most && a[i] == b[i] {
		i++
	}
	return i
}
