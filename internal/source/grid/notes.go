package grid

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signpost/signpost/internal/textfile"
)

// titleOf returns the number of a list's first line if that is a word above nothing but URLs, or else 0.
// Only above paths may a word in lower case be one of them.
func titleOf(head []textfile.Line) int {
	head = withoutRemarks(head)
	if len(head) < 2 || strings.ContainsAny(head[0].Text, "/.") {
		return 0
	}
	mayBePath := isSlug(textfile.Trim(head[0].Text))
	for _, line := range head[1:] {
		if !StartsWithURL(line.Text) || mayBePath && !strings.Contains(line.Text, "://") {
			return 0
		}
	}
	return head[0].Number
}

// WithoutRemark cuts off a comment that follows a URL.
func WithoutRemark(url string) string {
	if strings.IndexByte(url, '#') < 0 { // as nearly always, and quicker than a cut
		return url
	}
	if before, after, _ := strings.Cut(url, "#"); textfile.Trim(before) != before && (after == "" || after[0] == ' ' || after[0] == '\t') {
		return textfile.Trim(before)
	}
	return url
}

// holdsValues reports whether a URL is followed by a date or a change frequency, as in a table's row.
// A range of two dates may well be part of a URL.
func holdsValues(url string) bool {
	for _, separator := range []string{",", ";", "|", " "} {
		first, rest, found := strings.Cut(url, separator)
		if !found || isDate(first[max(len(first)-len("2026-04-20"), 0):]) {
			continue
		}
		for cell := range strings.SplitSeq(rest, separator) {
			if cell = strings.Trim(cell, ` "`); isDate(cell) || separator != " " && isDateOrFrequency(cell) {
				return true
			}
		}
	}
	return false
}

func isSlug(text string) bool {
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasExtension(text string) bool {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(text), "."))
	return len(extension) <= len("xhtml") && isSlug(extension) && strings.ContainsFunc(extension, unicode.IsLetter)
}

// isShapedAsPath reports whether text has a folder or a file's extension, and starts as a name does.
func isShapedAsPath(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return (isWord(first) || strings.ContainsRune("._%~@?", first)) && (strings.ContainsAny(text, "/?") || hasExtension(text))
}

// isHeading reports whether text, which is not rooted, stands out from the URLs around it.
// In a list of whole URLs any bare word does; elsewhere one in lower case may be a page.
func (t *Table) isHeading(text string) bool {
	return t.mostlyRooted && !isShapedAsPath(text) && (!isSlug(text) || t.hasWholeURLs && t.IsList())
}

// startsWithLabel reports whether a bullet, a number or a word stands before a path, as in "1. /a" and "Home: /".
func startsWithLabel(text string) bool {
	afterNumber := strings.TrimLeft(text, "0123456789")
	marks := []string{"- ", "* ", "+ ", "> ", "– ", "— ", "•", "·"}
	if afterNumber != text {
		marks = []string{". ", ") ", "./", ")/", "、", "）"}
	}
	return strings.Contains(text, " /") || strings.Contains(text, "：/") ||
		slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(afterNumber, mark) })
}

// holdsNote reports whether a URL plainly ends before its line does. A name may have spaces, so there must be
// another sign: the URL is complete, or what follows starts with punctuation, or is in another alphabet.
func holdsNote(text string) bool {
	if strings.HasSuffix(text, ",") || strings.HasSuffix(text, ";") {
		return true
	}
	if strings.IndexByte(text, ' ') < 0 && !strings.Contains(text, "\u3000") && !strings.Contains(text, "\u00A0") {
		return false
	}
	words := strings.Fields(text)
	switch {
	case len(words) < 2:
		return false
	case strings.HasSuffix(words[0], "/") || strings.Contains(text, " /"):
		return true
	case endsAsName(text):
		return false
	case hasExtension(words[0]) || isASCII(words[0]) && !strings.ContainsAny(words[0], "?") && words[1][0] >= utf8.RuneSelf:
		return true
	}
	return slices.ContainsFunc(words[1:], func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !isWord(first) && first != '&' && first != '+'
	})
}

func endsAsName(text string) bool {
	name, _, _ := strings.Cut(text, "?")
	return strings.Contains(name, " ") && (hasExtension(name) || strings.HasSuffix(name, "/"))
}

// MayHoldNote reports whether the words after a space could be a note as well as the rest of a name.
func MayHoldNote(url string) bool {
	return strings.IndexByte(url, ' ') >= 0 && isRooted(url) && !endsAsName(url)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
