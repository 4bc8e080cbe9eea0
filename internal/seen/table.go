package seen

import "math/bits"

// table keeps its slots in groups. A word holds a byte for each slot of a group: zero while it is free, and then
// a few bits of its hash. So one step searches a whole group, and a new key seldom needs a second.
type table[V any] struct {
	tags  []uint64 // by group
	slots []slot[V]
	used  int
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

func (t *table[V]) home(h hash) int { return int(uint64(h.place) * uint64(len(t.tags)) >> 32) }

func (t *table[V]) isFull() bool { return t.used*8 >= len(t.slots)*7 }

// find returns the slot that holds h, or else the free one where it belongs.
func (t *table[V]) find(h hash) (slot int, found bool) {
	for group := t.home(h); ; group++ {
		if group == len(t.tags) {
			group = 0
		}
		tags := t.tags[group]
		unlike := tags ^ h.tagByte()*lowBits
		for alike := (unlike - lowBits) &^ unlike & highBits; alike != 0; alike &= alike - 1 {
			if slot := firstSlot(group, alike); t.slots[slot].hash == h {
				return slot, true
			}
		}
		if free := ^tags & highBits; free != 0 {
			return firstSlot(group, free), false
		}
	}
}

// firstSlot returns the first of a group's slots whose byte is marked.
func firstSlot(group int, marks uint64) int { return group*groupSize + bits.TrailingZeros64(marks)/8 }

func (t *table[V]) put(slot int, h hash, value V) {
	t.tags[uint(slot)/groupSize] |= h.tagByte() << (uint(slot) % groupSize * 8)
	t.slots[slot].hash, t.slots[slot].value = h, value
	t.used++
}

// grow makes a small table five times as large, and adds only a quarter to a large one.
func (t *table[V]) grow() {
	const large = 625 // groups
	old := *t
	groups := max(1, 5*len(old.tags))
	if len(old.tags) >= large {
		groups = len(old.tags) + len(old.tags)/4
	}
	*t = table[V]{tags: make([]uint64, groups), slots: make([]slot[V], groups*groupSize)}
	clear(t.slots) // a new page that is read before it is written costs two faults
	for group, tags := range old.tags {
		for used := tags & highBits; used != 0; used &= used - 1 {
			s := &old.slots[firstSlot(group, used)]
			free, _ := t.find(s.hash)
			t.put(free, s.hash, s.value)
		}
	}
}
