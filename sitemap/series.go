package sitemap

import "slices"

// series is the numbered files of one section, or of one of Baidu's formats.
type series struct {
	kind     Kind
	section  string
	room     load
	children []*child // by number
	next     int      // the first child that may have room for a new URL
}

// child is one file of a series.
type child struct {
	id, number int
	series     *series
	out        *output // nil until it gets an entry
	file       File
	finished   bool

	// A child of the last build keeps room for the URLs that it had, which may come at any time.
	returning bool
	promised  load // what it had, and the new URLs that it has taken
}

func (c *child) hasRoom(more load) bool {
	return !c.finished && (c.out == nil || c.out.load.plus(more).fits(c.series.room))
}

// childForNew finds room for a URL that had no child. It returns nil if a new child is needed.
func (s *series) childForNew(more load) *child {
	for ; s.next < len(s.children); s.next++ {
		if c := s.children[s.next]; c.hasRoom(more) && c.promised.plus(more).fits(s.room) {
			return c
		}
	}
	return nil
}

func (s *series) insert(c *child) {
	c.series = s
	i, _ := slices.BinarySearchFunc(s.children, c.number, func(other *child, number int) int { return other.number - number })
	s.children = slices.Insert(s.children, i, c)
}

func (s *series) last() *child {
	if len(s.children) == 0 {
		return nil
	}
	return s.children[len(s.children)-1]
}
