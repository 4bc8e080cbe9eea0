package seen

import "math/bits"

// table keeps its slots in groups. One step searches a whole group, and a new key seldom needs a second.
type table[V any] struct {
	groups []group[V]
	used   int
}

type group[V any] struct {
	tags  uint64 // a byte for each slot: zero while it is free, and then a few bits of its hash
	slots [groupSize]slot[V]
}

type slot[V any] struct {
	value V // first, because an empty last field would be padded
	hash  hash
}

type hash struct{ place, tag, rest uint32 }

const (
	groupSize = 8
	lowBits   = 0x0101010101010101
	highBits  = 0x8080808080808080
)

func (h hash) tagByte() uint64 { return uint64(uint8(h.tag) | 0x80) }

func (t *table[V]) home(h hash) int { return int(uint64(h.place) * uint64(len(t.groups)) >> 32) }

func (t *table[V]) isFull() bool { return t.used >= len(t.groups)*(groupSize-1) }

// find returns the group and the slot that hold h, or else the free one where it belongs.
func (t *table[V]) find(h hash) (g *group[V], slot int, found bool) {
	for i := t.home(h); ; i++ {
		if i == len(t.groups) {
			i = 0
		}
		g = &t.groups[i]
		unlike := g.tags ^ h.tagByte()*lowBits
		for alike := (unlike - lowBits) &^ unlike & highBits; alike != 0; alike &= alike - 1 {
			if slot := firstSlot(alike); g.slots[slot].hash == h {
				return g, slot, true
			}
		}
		if free := ^g.tags & highBits; free != 0 {
			return g, firstSlot(free), false
		}
	}
}

// firstSlot returns the first of a group's slots whose byte is marked.
func firstSlot(marks uint64) int { return bits.TrailingZeros64(marks) / 8 % groupSize }

func (g *group[V]) put(slot int, h hash, value V) {
	g.tags |= h.tagByte() << (slot * 8)
	g.slots[slot].hash, g.slots[slot].value = h, value
}

// grow makes a small table five times as large, and adds only a quarter to a large one.
func (t *table[V]) grow() {
	const large = 625 // groups
	old := t.groups
	size := max(1, 5*len(old))
	if len(old) >= large {
		size = len(old) + len(old)/4
	}
	t.groups = make([]group[V], size)
	clear(t.groups) // a new page that is read before it is written costs two faults
	for i := range old {
		for used := old[i].tags & highBits; used != 0; used &= used - 1 {
			s := &old[i].slots[firstSlot(used)]
			g, free, _ := t.find(s.hash)
			g.put(free, s.hash, s.value)
		}
	}
}
