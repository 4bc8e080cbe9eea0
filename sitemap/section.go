package sitemap

import (
	"cmp"
	"strings"
	"unicode"
)

// DefaultSection is the section of an entry that names none.
const DefaultSection = "pages"

// section is a named part of a site, with files of its own.
type section struct {
	name      string
	series    *series
	mobile    Mobile
	baiduText bool
}

// isNamed ignores letter case, as some file systems do.
func (s *section) isNamed(name string) bool {
	return strings.EqualFold(s.name, cmp.Or(name, DefaultSection))
}

// CheckSection says why a name can't be a section's, if it can't.
func CheckSection(name string) error { return checkSection(name).refusal() }

func checkSection(name string) *Fault {
	const longest = 100
	notAllowed := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	first, _, _ := strings.Cut(name, "-")
	var fault *Fault
	switch {
	case strings.ContainsFunc(name, notAllowed):
		fault = invalid(name, "may hold only letters, digits, - and _")
	case len(name) > longest:
		fault = invalid(name, "is longer than 100 bytes")
	case strings.EqualFold(first, baiduSection):
		fault = invalid(name, "would be taken for Baidu's files: choose another name")
	}
	return fault.in(Field{Name: "section"})
}

// SectionOf returns the section of a child that a [Set] would write beside the named index, such as
// "posts" for sitemap-posts-1.xml. It returns "" for the default section, and for any other name.
func SectionOf(index, child string) string {
	rest, ours := strings.CutPrefix(child, stemOf(index)+"-")
	rest, isXML := strings.CutSuffix(strings.TrimSuffix(rest, ".gz"), ".xml")
	name, numbered := strings.CutSuffix(strings.TrimRight(rest, digits), "-")
	if !ours || !isXML || !numbered || name+"-" == rest || name == DefaultSection || checkSection(name) != nil {
		return ""
	}
	return name
}

// IsBaiduFile reports whether a [Set] would give the name to one of Baidu's files.
func IsBaiduFile(name string) bool { return strings.Contains(name, "-"+baiduSection+"-") }

func stemOf(index string) string { return strings.TrimSuffix(index, ".xml") }
