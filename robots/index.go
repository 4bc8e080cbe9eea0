package robots

import (
	"cmp"
	"slices"
	"strings"
)

// index is a radix tree of rules, keyed by what comes before their first
// wildcard. A check follows the target down it, and meets only the rules that
// begin as the target does.
type index struct {
	nodes   []node  // the root is first
	edges   []int32 // each node's children, by first byte; 0 for none
	entries []entry // each node's rules, best first
}

type node struct {
	label              string
	firstEntry, nEntry int32
	firstEdge          int32
	nEdge              uint16
	lowest             byte // the byte that the first edge is for
}

// entry is a rule, cut up for matching.
type entry struct {
	needs byteMask // the bytes that the tail holds
	decision
	wild, anchored bool
	retired        bool // a proof has left it out, to learn whether it matters
	shared         bool // the other side of a proof has it too
	head           string
	tail           string // after the first star
}

func newEntry(r rule) entry {
	e := entry{decision: r.decision}
	pattern, anchored := strings.CutSuffix(r.pattern, "$")
	if trimmed := strings.TrimRight(pattern, "*"); trimmed != pattern {
		pattern, anchored = trimmed, false
	}
	e.head, e.tail, e.wild = strings.Cut(pattern, "*")
	e.anchored = anchored
	for piece := range strings.SplitSeq(e.tail, "*") {
		e.needs |= maskOf(piece)
	}
	return e
}

// byteMask is a rough set of bytes, in which each lower-case letter has a bit to itself.
type byteMask uint64

var bitOf = func() (bits [256]byteMask) {
	for c := range bits {
		bits[c] = 1 << ((c ^ c>>1&0x20) & 63)
	}
	return bits
}()

func maskOf(s string) (mask byteMask) {
	for i := range len(s) {
		mask |= bitOf[s[i]]
	}
	return mask
}

func newIndex(rules []rule) *index {
	x := &index{nodes: make([]node, 1, 2*len(rules)+1), entries: make([]entry, len(rules))}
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
	if len(rules) > 0 {
		x.edges = make([]int32, 0, 8*len(rules))
		x.grow(0, 0, len(rules), 0)
	}
	return x
}

// grow fills in a node for entries[from:to], whose heads agree up to depth.
func (x *index) grow(at int32, from, to, depth int) {
	first, last := x.entries[from].head, x.entries[to-1].head
	end := depth
	for end < min(len(first), len(last)) && first[end] == last[end] {
		end++
	}
	n := node{label: first[depth:end], firstEntry: int32(from), firstEdge: int32(len(x.edges))}
	for ; from < to && len(x.entries[from].head) == end; from++ {
		n.nEntry++
	}
	if from < to {
		n.lowest = x.entries[from].head[end]
		n.nEdge = uint16(last[end]-n.lowest) + 1
		x.edges = append(x.edges, make([]int32, n.nEdge)...)
	}
	x.nodes[at] = n

	for from < to {
		c, next := x.entries[from].head[end], from+1
		for next < to && x.entries[next].head[end] == c {
			next++
		}
		child := int32(len(x.nodes))
		x.nodes = append(x.nodes, node{})
		x.edges[n.firstEdge+int32(c-n.lowest)] = child
		x.grow(child, from, next, end+1)
		from = next
	}
}

// find returns the decision on a target, and about how many steps it took.
func (x *index) find(target string) (best decision, steps int) {
	var has byteMask // of what was left of the target when it was first needed
	for n := &x.nodes[0]; n.label == "" || hasPrefix(target, n.label); {
		target = target[len(n.label):]
		entries := x.entries[n.firstEntry : n.firstEntry+n.nEntry]
		steps += len(entries)
		for i := range entries {
			e := &entries[i]
			if !e.outranks(best) {
				break
			}
			if e.wild {
				if has == 0 {
					has = maskOf(target)
				}
				if e.needs&^has != 0 {
					continue
				}
				steps += len(target) + len(e.tail)
				if !matchAfterStar(e.tail, target, e.anchored) {
					continue
				}
			} else if e.anchored && target != "" {
				continue
			}
			if !e.retired {
				best = e.decision
				break
			}
		}

		child := x.child(n, target)
		if child == 0 {
			break
		}
		n, target = &x.nodes[child], target[1:]
	}
	return best, steps
}

// child returns the node below n that the rest of a target leads to, or 0.
func (x *index) child(n *node, rest string) int32 {
	if rest == "" || uint16(rest[0]-n.lowest) >= n.nEdge {
		return 0
	}
	return x.edges[n.firstEdge+int32(rest[0]-n.lowest)]
}

// hasPrefix settles most labels, which are short or soon differ, without a call.
func hasPrefix(target, label string) bool {
	return len(target) >= len(label) && target[0] == label[0] && (len(label) == 1 || target[:len(label)] == label)
}
