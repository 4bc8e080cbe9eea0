package state

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/signpost/signpost/internal/urls"
)

// record is what is known of one URL. It holds no pointer, so a million cost the collector nothing.
type record struct {
	url         text
	date        text   // the date that its source last gave, if the content has not changed since
	fingerprint uint64 // of its content; 0 if that was never seen
	changed     uint32 // the Unix time of the build that saw it change; 0 if none has
	child       uint32 // the ID of its file in the standard set; 0 for none
	baiduChild  uint32
	flags       flags
}

type flags uint8

const (
	removed flags = 1 << iota // no longer listed; changed is then the time of that
	forIndexNow
	forBaidu
	pendingIndexNow
	pendingBaidu
	forgotten // removed so long ago that it is not stored again
	listed    // by the build in progress; never stored
)

func (r *record) is(f flags) bool { return r.flags&f != 0 }

// text is a place in a table's blocks: the block, the offset and the length.
type text uint64

const (
	lengthBits = 20
	blockSize  = 1 << lengthBits
)

// table holds the records in the order in which builds first saw them.
type table struct {
	rows    []record
	entries map[int]string // the JSON of crawled entries, by row
	blocks  [][]byte
	next    int      // the row after the last one found
	slots   []uint32 // a hash table, made when first needed: row+1 in the low bits, and the hash's own in the rest
	indexed int      // rows that are in slots
	seed    maphash.Seed
	jumps   int    // rows that were found by searching, since the last call of expect
	touched uint32 // keeps the compiler from dropping what is read ahead
}

// keep copies s, which must be shorter than blockSize, into the table.
func keep[S string | []byte](t *table, s S) text {
	if len(s) == 0 {
		return 0
	}
	last := len(t.blocks) - 1
	if last < 0 || len(t.blocks[last])+len(s) > cap(t.blocks[last]) {
		// Blocks start small, since a server holds many small sites.
		t.blocks = append(t.blocks, make([]byte, 0, max(len(s), min(blockSize, 4096<<min(len(t.blocks), 8)))))
		last++
	}
	offset := len(t.blocks[last])
	t.blocks[last] = append(t.blocks[last], s...)
	return (text(last)<<lengthBits|text(offset))<<lengthBits | text(len(s))
}

// replace uses the old text's room if it can, as it can for most dates.
func (t *table) replace(old text, s string) text {
	if room := t.bytes(old); len(room) == len(s) {
		copy(room, s)
		return old
	}
	return keep(t, s)
}

func (t *table) bytes(at text) []byte {
	if at == 0 {
		return nil
	}
	return t.blocks[at>>(2*lengthBits)][at>>lengthBits%blockSize:][:at%blockSize]
}

// find returns the row of a URL, in any spelling, among the first rows, or -1. A source mostly yields what it did last
// time, in the same order, so the next row is tried first.
func (t *table) find(url string, among int) int {
	row := t.next
	if row >= among || string(t.bytes(t.rows[row].url)) != url {
		row = t.search(url, among)
		t.jumps++
	}
	if row >= 0 {
		t.next = row + 1
	}
	return row
}

func (t *table) search(url string, among int) int {
	if t.indexed != among || t.slots == nil {
		t.index(among)
	}
	mask, hash := uint32(len(t.slots)-1), t.hashOf(url)
	respelled := -1
	for i := t.probe(hash, hash); t.slots[i] != 0; i = t.probe(hash, i+1) {
		row := int(t.slots[i]&mask) - 1
		stored := t.bytes(t.rows[row].url)
		if string(stored) == url {
			return row
		}
		if urls.KeyOfLoc(string(stored)) == urls.KeyOfLoc(url) && (respelled < 0 || t.rows[respelled].is(removed)) {
			respelled = row
		}
	}
	return respelled
}

// hashOf is the same for every spelling of a URL.
func (t *table) hashOf(url string) uint32 { return uint32(maphash.String(t.seed, urls.KeyOfLoc(url))) }

func (t *table) hashOfRow(row int) uint32 {
	url := t.bytes(t.rows[row].url)
	if bytes.IndexByte(url, '%') >= 0 {
		return t.hashOf(string(url))
	}
	return uint32(maphash.Bytes(t.seed, url)) // without a copy
}

func (t *table) index(rows int) {
	t.slots, t.indexed, t.seed = make([]uint32, 2<<bits.Len(uint(rows))), rows, maphash.MakeSeed()
	mask := uint32(len(t.slots) - 1)
	var hashes [atOnce]uint32
	for first := 0; first < rows; first += atOnce {
		some := hashes[:min(atOnce, rows-first)]
		for n := range some {
			some[n] = t.hashOfRow(first + n)
		}
		t.touchSlots(some)
		for n, hash := range some {
			i := hash & mask
			for t.slots[i] != 0 {
				i = (i + 1) & mask
			}
			t.slots[i] = hash&^mask | uint32(first+n+1)
		}
	}
}

// atOnce is how many trips to main memory are made together, which takes little longer than one.
const atOnce = 128

func (t *table) touchSlots(hashes []uint32) {
	for _, hash := range hashes {
		t.touched += t.slots[hash&uint32(len(t.slots)-1)]
	}
}

// expect brings the slots, rows and texts of URLs into the processor's cache, unless URLs have been coming in order.
func (t *table) expect(locs []string, among int) {
	inOrder := t.jumps < len(locs)/8
	t.jumps = 0
	if inOrder || t.indexed != among || t.slots == nil {
		return
	}
	mask := uint32(len(t.slots) - 1)
	for some := range slices.Chunk(locs, atOnce) {
		hashes, rows, texts := make([]uint32, 0, atOnce), make([]uint32, 0, atOnce), make([]text, 0, 2*atOnce)
		for _, url := range some {
			hashes = append(hashes, t.hashOf(url))
		}
		t.touchSlots(hashes)
		for _, hash := range hashes {
			if slot := t.slots[t.probe(hash, hash)]; slot != 0 {
				rows = append(rows, slot&mask-1)
			}
		}
		for _, row := range rows {
			texts = append(texts, t.rows[row].url, t.rows[row].date)
			t.touched += uint32(t.rows[row].flags)
		}
		for _, at := range texts {
			if b := t.bytes(at); len(b) > 0 {
				t.touched += uint32(b[0]) + uint32(b[len(b)-1])
			}
		}
	}
}

// probe returns the first slot from i on that is free, or may be of this hash.
func (t *table) probe(hash, i uint32) uint32 {
	mask := uint32(len(t.slots) - 1)
	for t.slots[i&mask] != 0 && (t.slots[i&mask]^hash)&^mask != 0 {
		i++
	}
	return i & mask
}

func (t *table) setEntry(row int, entry string) {
	switch {
	case entry == "":
		delete(t.entries, row)
	case t.entries == nil:
		t.entries = map[int]string{row: entry}
	default:
		t.entries[row] = entry
	}
}
