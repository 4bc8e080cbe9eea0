package sitemap

import (
	"strings"
	"unicode/utf8"
)

// cursor turns offsets in a piece of a file into lines and columns. It is quickest moving forward.
type cursor struct {
	text      string
	start, at point
}

type point struct {
	offset, line, column int
}

func (c *cursor) moveTo(offset int) {
	if offset < c.at.offset {
		c.rewind(offset)
	}
	passed := c.text[c.at.offset:offset]
	if lines := strings.Count(passed, "\n"); lines > 0 {
		c.at.line, c.at.column = c.at.line+lines, 1
		passed = passed[strings.LastIndexByte(passed, '\n')+1:]
	}
	c.at.offset, c.at.column = offset, c.at.column+countCharacters(passed)
}

// rewind moves to offset or before it.
func (c *cursor) rewind(offset int) {
	passed := c.text[offset:c.at.offset]
	lines := strings.Count(passed, "\n")
	if lines == 0 {
		c.at = point{offset, c.at.line, c.at.column - countCharacters(passed)}
	} else if newline := strings.LastIndexByte(c.text[:offset], '\n'); newline >= 0 {
		c.at = point{newline + 1, c.at.line - lines, 1}
	} else {
		c.at = c.start
	}
}

// continueWith goes on to text, which follows the first consumed bytes of the old.
func (c *cursor) continueWith(text string, consumed int) {
	c.moveTo(consumed)
	c.at.offset = 0
	c.text, c.start = text, c.at
}

// trim takes the space off the start of a span.
func (c *cursor) trim(at span) span {
	for at.start < at.end-1 && isSpace(c.text[at.start]) {
		at.start++
	}
	return at
}

func (c *cursor) position(at span) Position {
	const lead, tail = 200, 400 // bytes of the line to show
	at = c.trim(at)
	c.moveTo(at.start)
	from := c.runeStart(max(at.start-lead, 0))
	from += strings.LastIndexByte(c.text[from:at.start], '\n') + 1
	after, _, _ := strings.Cut(c.text[at.start:c.runeStart(min(at.start+tail, len(c.text)))], "\n")
	after = strings.TrimSuffix(after, "\r")
	return Position{
		Line:    c.at.line,
		Column:  c.at.column,
		Width:   countCharacters(after[:min(at.end-at.start, len(after))]),
		Excerpt: c.text[from : at.start+len(after)],
		Skipped: c.at.column - 1 - countCharacters(c.text[from:at.start]),
	}
}

// runeStart moves an offset back to the start of its character.
func (c *cursor) runeStart(offset int) int {
	for 0 < offset && offset < len(c.text) && !utf8.RuneStart(c.text[offset]) {
		offset--
	}
	return offset
}

func countCharacters(s string) int {
	if isASCII(s) {
		return len(s)
	}
	return utf8.RuneCountInString(s)
}
