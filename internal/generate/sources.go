package generate

import (
	"fmt"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/seen"
)

// merger makes one stream of all the sources. It holds all but one in memory, and then streams that one,
// so that it has all that they say of a URL before the URL is written.
type merger struct {
	*Options
	filter *pipeline.Filter
	listed *seen.Set    // by the last build, if there was one and it crawled
	held   []heldSource // by source

	sameURL []pipeline.Item // room for the items of one URL

	// By source, and only where there are several.
	given []int // URLs on the site
	fit   []int // distinct URLs that pass the filter
}

type heldSource struct {
	items  itemList
	index  seen.Map[int32] // of each URL's first row
	keys   []seen.Hash     // by row
	merged []bool          // by row
}

func newMerger(o *Options) *merger {
	m := &merger{Options: o}
	if n := len(o.Sources); n > 1 {
		m.filter, m.listed = pipeline.FilterFor(o.Settings, o.Robots), o.listedBefore()
		m.held, m.given, m.fit = make([]heldSource, n), make([]int, n), make([]int, n)
	}
	return m
}

func (m *merger) chunks() pipeline.Chunks {
	if len(m.Sources) == 1 {
		return m.read(0)
	}
	return pipeline.ChunksOf(pipeline.Stream(m.mergeAll))
}

// read yields a source's items, with their old entries for the pages that could not be seen.
func (m *merger) read(source int) pipeline.Chunks {
	section := m.Sources[source].Section
	if section == "" && m.Previous.isEmpty() {
		return m.Sources[source].Chunks
	}
	return m.Sources[source].Chunks.Changed(func(item *pipeline.Item) {
		item.SourceSection = section
		if item.LeftOut.IsUnseen() {
			m.Previous.keep(item)
		}
	})
}

// readingOrder returns the sources to hold, and the one to stream.
func (m *merger) readingOrder() (held []int, streamed int) {
	var large []int
	for i, source := range m.Sources {
		if source.Large {
			large = append(large, i)
		} else {
			held = append(held, i)
		}
	}
	if len(large) == 0 {
		return held[1:], held[0]
	}
	return append(held, large[1:]...), large[0]
}

func (m *merger) mergeAll(emit pipeline.Emit) error {
	held, streamed := m.readingOrder()
	for _, source := range held {
		if err := m.hold(source); err != nil {
			return err
		}
	}
	var keys seen.Set
	wanted, err := m.examine(streamed, func(b *examined) bool {
		keys.ExpectHashes(b.keys)
		for source := range m.held {
			m.held[source].index.ExpectHashes(b.keys)
		}
		for i, key := range b.keys {
			m.count(streamed, b.reasons[i], keys.AddHash(key))
			if !m.emitMerged(streamed, key, &b.items[i], emit) {
				return false
			}
		}
		return true
	})
	for source := 0; wanted && err == nil && source < len(m.held); source++ {
		wanted = m.emitRest(source, emit)
	}
	return err
}

// emitRest emits the items of a held source that have not been merged into others.
func (m *merger) emitRest(source int, emit pipeline.Emit) (wanted bool) {
	h := &m.held[source]
	for row, key := range h.keys {
		if h.merged[row] {
			continue
		}
		h.merged[row] = true
		item := h.items.at(row)
		if !m.emitMerged(source, key, &item, emit) {
			return false
		}
	}
	return true
}

func (m *merger) hold(source int) error {
	h := &m.held[source]
	_, err := m.examine(source, func(b *examined) bool {
		h.index.ExpectHashes(b.keys)
		for i, key := range b.keys {
			_, isFirst := h.index.AddHash(key, int32(h.items.len))
			m.count(source, b.reasons[i], isFirst)
			h.items.add(&b.items[i])
		}
		h.keys = append(h.keys, b.keys...)
		return true
	})
	h.merged = make([]bool, h.items.len)
	return err
}

// count notes an item of a source, given what the filter makes of it by itself.
func (m *merger) count(source int, reason pipeline.Reason, isFirst bool) {
	if reason != pipeline.Invalid && reason != pipeline.OutsideBase {
		m.given[source]++
	}
	if reason == "" && isFirst {
		m.fit[source]++
	}
}

// emitMerged emits an item with what the held sources say of its URL, and then their items as duplicates.
func (m *merger) emitMerged(from int, key seen.Hash, item *pipeline.Item, emit pipeline.Emit) (wanted bool) {
	if key == noKey {
		return emit(*item)
	}
	all, own := m.sameURL[:0], 0 // in the order of their sources
	for source := range m.held {
		h := &m.held[source]
		if source == from {
			own = len(all)
			all = append(all, *item)
		} else if row, found := h.index.GetHash(key); found && !h.merged[row] {
			h.merged[row] = true
			all = append(all, h.items.at(int(row)))
		}
	}
	m.sameURL = all
	if len(all) == 1 {
		return emit(*item)
	}
	wanted = emit(merge(all, m.listed != nil && !m.listed.HasHash(key)))
	for i := 0; wanted && i < len(all); i++ {
		if i != own {
			wanted = emit(duplicateOf(&all[i]))
		}
	}
	return wanted
}

func duplicateOf(item *pipeline.Item) pipeline.Item {
	duplicate := pipeline.Item{From: item.From, LeftOut: pipeline.Duplicate, Location: item.Location}
	duplicate.URL = item.URL
	return duplicate
}

func (m *merger) tally(listed int) pipeline.Tally {
	tally := pipeline.Tally{URLs: listed}
	namesakes := map[string]int{}
	for i, count := range m.fit {
		name := filepath.Base(m.Sources[i].Name) + " " + m.Sources[i].Section // the same from any working folder
		namesakes[name]++
		id := fmt.Sprintf("%08x", uint32(xxh3.HashString(fmt.Sprint(name, " ", namesakes[name]))))
		tally.Sources = append(tally.Sources, pipeline.SourceTally{ID: id, URLs: count})
	}
	return tally
}
