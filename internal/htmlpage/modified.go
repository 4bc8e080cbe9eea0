package htmlpage

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/signpost/signpost/sitemap"
)

// modifiedNames are the meta tags that give the date of the last change. A date of publication is none:
// it stays the same when the page changes.
var modifiedNames = [...]string{
	"article:modified_time", "og:updated_time", "og:article:modified_time", "datemodified",
	"last-modified", "lastmod", "dcterms.modified", "dcterms:modified", "dc.date.modified", "dc.modified",
}

func namesModified(name []byte) bool {
	return len(name) > 0 && slices.ContainsFunc(modifiedNames[:], func(known string) bool { return equalFold(name, known) })
}

// addModified keeps the latest date. It drops one that can't be read, and the zero time that
// a template prints for a page without a date.
func (p *parser) addModified(text string) {
	date, err := sitemap.ParseDate(text)
	if at := date.Time(time.UTC); err == nil && at.Year() > 1970 && at.After(p.facts.Modified.Time(time.UTC)) {
		p.facts.Modified = date
	}
}

// maxStructuredData bounds the JSON-LD that is decoded, which takes many times its size in memory.
const maxStructuredData = 1 << 20

// readStructuredData reads a script of JSON-LD.
func (p *parser) readStructuredData(text []byte) {
	fingerprinted := p.want&Fingerprint != 0
	hasVideo := p.want&Videos != 0 && bytes.Contains(text, []byte("VideoObject"))
	if !fingerprinted && !hasVideo && !bytes.Contains(text, []byte("dateModified")) {
		return
	}
	var data any
	if len(text) > maxStructuredData || json.Unmarshal(text, &data) != nil {
		data = string(text)
	}
	p.findModified(data)
	if hasVideo {
		p.videos.addStructuredData(data)
	}
	if fingerprinted {
		p.content.addStructuredData(data)
	}
}

// findModified looks only at the things that the page is about, and not at its comments or related articles.
func (p *parser) findModified(data any) {
	switch node := data.(type) {
	case []any:
		for _, item := range node {
			p.findModified(item)
		}
	case map[string]any:
		if date, ok := node["dateModified"].(string); ok && !isNotThePage(node["@type"]) {
			p.addModified(date)
		}
		p.findModified(node["@graph"])
		p.findModified(node["mainEntity"])
	}
}

// isNotThePage reports whether a node has the type of something beside the page, and not that of a page as well.
func isNotThePage(schemaType any) bool {
	types := typeNames(schemaType)
	isBeside := func(name string) bool {
		return slices.Contains([]string{"WebSite", "Organization", "Comment", "Review", "ImageObject"}, name)
	}
	isPage := func(name string) bool {
		return strings.HasSuffix(name, "Page") || strings.HasSuffix(name, "Article") || strings.HasSuffix(name, "Posting")
	}
	return slices.ContainsFunc(types, isBeside) && !slices.ContainsFunc(types, isPage)
}

// typeNames returns the names in an @type, which may be a list, and may spell each as schema:Name or as a URL.
func typeNames(schemaType any) (names []string) {
	switch value := schemaType.(type) {
	case []any:
		for _, each := range value {
			names = append(names, typeNames(each)...)
		}
	case string:
		if _, name, isURL := strings.Cut(value, "schema.org/"); isURL {
			value = name
		}
		names = append(names, strings.TrimPrefix(value, "schema:"))
	}
	return names
}
