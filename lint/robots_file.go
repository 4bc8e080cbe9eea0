package lint

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/robots"
)

// readLines works out what each line and group was meant to be, and reports the
// slips in them. It returns false if the file is no robots.txt at all.
func (c *robotsCheck) readLines() bool {
	if _, isUTF16 := robotsFromUTF16(c.data); isUTF16 {
		c.add(nil, utf16Slip())
		return false
	}
	c.draftLines()
	for _, s := range c.fileSlips() {
		c.add(nil, s)
	}
	if !c.isRobots() {
		return false
	}
	for _, d := range c.drafts {
		for _, s := range d.slips {
			c.add(d, s)
		}
	}
	return true
}

func (c *robotsCheck) draftLines() {
	var gap engine.Split
	inMarkup := c.disguise() != ""
	for line := range c.file.Lines() {
		switch line.Field {
		case robots.Blank:
			gap |= engine.SplitByBlank
		case robots.Comment:
			gap |= engine.SplitByComment
		default:
			d := newDraft(line)
			if inMarkup && d.field <= robots.Unknown {
				d.slips = nil // the finding for the whole file covers it
			}
			c.drafts = append(c.drafts, d)
			c.place(d, gap)
			gap = 0
		}
	}
	c.findOrphans()
	mentions := c.mentions()
	c.findFusedGroups(mentions)
	c.excuseSpareNames(mentions)
}

// isRobots is false for a file with something in it, but no field that an engine could use.
func (c *robotsCheck) isRobots() bool {
	if c.disguise() != "" {
		return len(c.stanzas) > 0
	}
	isText := func(d *draft) bool { return d.field > robots.Comment }
	isField := func(d *draft) bool { return d.field > robots.Unknown || isOtherField(d.name) }
	return slices.ContainsFunc(c.drafts, isField) || !slices.ContainsFunc(c.drafts, isText)
}

// disguise names the other format that the file is in, if any.
func (c *robotsCheck) disguise() string {
	start := bytes.ToLower(bytes.TrimLeft(c.data[:min(len(c.data), 1<<10)], "\uFEFF \t\r\n"))
	for _, format := range [...]struct{ start, name string }{
		{"<?xml", "an XML document"}, {"<?php", "PHP source"}, {"<", "an HTML page"},
		{`{\rtf`, "a rich-text document"}, {`{"`, "JSON"}, {"pk\x03\x04", "a ZIP file or a Word document"},
	} {
		if bytes.HasPrefix(start, []byte(format.start)) {
			return format.name
		}
	}
	if bytes.HasPrefix(c.data, []byte("\x1F\x8B")) {
		return "a gzip file"
	}
	return ""
}

// fileSlips returns the faults of the file as a whole.
func (c *robotsCheck) fileSlips() []slip {
	var slips []slip
	const help = "serve a plain text file; to allow everything, an empty file or a 404 will do"
	switch format := c.disguise(); {
	case format != "" && c.isRobots():
		slips = append(slips, slip{
			code: RobotsNotRobots, severity: Warning, help: help,
			message: "this is " + format + ": engines obey only the rules that stand on lines of their own",
		})
	case format != "":
		slips = append(slips, slip{
			code: RobotsNotRobots, severity: Error, help: help,
			message: "this is " + format + ", not a robots.txt: engines find no rules, and crawl everything",
		})
	case !c.isRobots():
		slips = append(slips, slip{
			code: RobotsNotRobots, severity: Error, help: help,
			message: "no line here is a robots.txt field: engines find no rules, and crawl everything",
		})
	}

	const baiduSize = 48 << 10
	const shorten = "shorten it: one rule for a folder, or with a wildcard, can stand for many"
	switch {
	case len(c.data) > engine.MaxRobotsSize:
		slips = append(slips, slip{
			code: RobotsTooLarge, severity: Error, help: shorten,
			message: fmt.Sprintf("the file is over %s: Yandex ignores all of it and crawls everything, and the others stop reading at line %s",
				english.Size(engine.MaxRobotsSize), english.Number(c.lastLineRead())),
		})
	case len(c.data) > baiduSize && c.Engines.Has(engine.Baidu):
		slips = append(slips, slip{
			code: RobotsTooLarge, severity: Note, engines: engine.SetOf(engine.Baidu), help: shorten,
			message: "the file is over 48 KB, which is said to be all that Baidu's checker takes",
		})
	}
	return slips
}

func (c *robotsCheck) lastLineRead() (number int) {
	size := 0
	for line := range c.file.Lines() {
		if number, size = line.Number, size+len(line.Raw); size >= engine.MaxRobotsSize {
			break
		}
	}
	return number
}

func utf16Slip() slip {
	return slip{
		code: RobotsNotRobots, severity: Error, repaired: true,
		message: "the file is saved as UTF-16, which no engine reads: they find no rules, and crawl everything",
		help:    "save it as UTF-8",
	}
}

// robotsFromUTF16 decodes a file that has a UTF-16 byte-order mark, or that starts as ASCII in UTF-16 does.
func robotsFromUTF16(data []byte) (text []byte, isUTF16 bool) {
	order := unicode.LittleEndian
	switch start := string(data[:min(len(data), 4)]); {
	case len(start) < 4:
		return nil, false
	case strings.HasPrefix(start, "\xFF\xFE"), strings.HasPrefix(start, "\xFE\xFF"):
	case start[0] != 0 && start[1] == 0 && start[2] != 0 && start[3] == 0:
	case start[0] == 0 && start[1] != 0 && start[2] == 0 && start[3] != 0:
		order = unicode.BigEndian
	default:
		return nil, false
	}
	text, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	return text, err == nil && bytes.IndexByte(text, 0) < 0
}
