package sitemap

import (
	"cmp"
	"slices"
	"strings"
)

// mark remembers where a field was, for the validator's faults.
type mark struct {
	field Field
	span
}

// entry reads a <url>, a <sitemap>, or a feed's item. One that breaks off is kept if its URL was whole.
func (p *parser) entry(element *tag) {
	p.records = append(p.records, record{})
	r := &p.records[len(p.records)-1]
	p.marks = p.marks[:0]
	if p.strict {
		p.sitemapEntry(element, r)
	} else {
		p.feedEntry(element, r)
	}
	p.items += 1 + r.parts()
	switch {
	case r.URL == "":
		p.records = p.records[:len(p.records)-1]
		if p.strict {
			p.report(element.span, missingURL())
		}
	case p.validator != nil && !p.stopped:
		p.validate(r)
	}
}

func (p *parser) sitemapEntry(element *tag, r *record) {
	var child tag
	met := make([]string, 0, 4) // the protocol's own elements, each of which may come once
	for p.child(element, &child, false) {
		switch name := child.local; {
		case child.vocabulary != coreVocabulary && child.vocabulary != element.vocabulary:
			p.extension(&child, &r.Entry)
		case name != "loc" && name != "lastmod" && (name != "changefreq" && name != "priority" || p.document.kind == Index):
			p.unknown(&child)
		case !slices.Contains(met, name):
			met = append(met, name)
			if at := p.field(&child, Field{Name: name}, r.set); name == "loc" {
				r.loc = at
			}
		default:
			p.report(child.span, tolerated("", "occurs more than once in an entry: the first is read").in(Field{Name: name}))
			p.skip(&child)
		}
	}
}

// field reads an element's text into a field, and returns where it was.
func (p *parser) field(element *tag, field Field, set setter) span {
	text, at := p.value(element)
	switch {
	case p.stopped:
	case text != "":
		p.mark(field, at)
		p.report(at, set(field.Name, text).in(field))
	case field.Group == "" && field.Name != "loc", strings.HasSuffix(field.Name, "_date"):
		p.report(element.span, tolerated("", "is empty: give a value, or leave the element out").in(field))
	}
	return at
}

func (p *parser) mark(field Field, at span) {
	if p.validator != nil {
		p.marks = append(p.marks, mark{field, at})
	}
}

func (p *parser) extension(element *tag, e *Entry) {
	if e.parts() > maxEntryParts {
		fault := tooManyParts()
		fault.Kind = TooLarge
		p.stop(element.start, fault)
	}
	if element.vocabulary != foreignVocabulary {
		p.checkExtension(element)
	}
	switch v, name := element.vocabulary, element.local; {
	case v == xhtmlVocabulary && name == "link":
		p.alternate(element, e)
	case v == imageVocabulary && name == imageGroup:
		e.Images = append(e.Images, Image{})
		p.group(element, Field{Group: imageGroup, Index: len(e.Images) - 1}, e.Images[len(e.Images)-1].set)
	case v == videoVocabulary && name == videoGroup:
		e.Videos = append(e.Videos, Video{})
		p.group(element, Field{Group: videoGroup, Index: len(e.Videos) - 1}, e.Videos[len(e.Videos)-1].set)
	case v == newsVocabulary && name == newsGroup && e.News == nil:
		e.News = new(News)
		p.group(element, Field{Group: newsGroup}, e.News.set)
	case v == newsVocabulary && name == newsGroup:
		p.report(element.span, tolerated("", "occurs more than once in an entry: the first is read").in(Field{Group: newsGroup}))
		p.skip(element)
	case v == mobileVocabulary && name == "mobile":
		if e.Mobile = MobileTag; p.attribute("type") != "" {
			p.report(element.span, e.Mobile.set(p.attribute("type")).in(Field{Name: "mobile"}))
		}
		p.skip(element)
	default:
		p.unknown(element)
	}
}

func (p *parser) alternate(element *tag, e *Entry) {
	field := Field{Group: hreflangGroup, Index: len(e.Alternates)}
	alternate := Alternate{Language: p.attribute("hreflang"), URL: p.attribute("href")}
	switch isAlternate := p.attribute("rel") == "alternate"; {
	case alternate.Language == "" && (!isAlternate || p.attribute("media") != "" || p.attribute("type") != ""):
		// It leads to an AMP page, a mobile site or an app.
	case !isAlternate:
		p.report(element.span, tolerated("", `needs rel="alternate"`).in(field))
		fallthrough
	default:
		p.mark(field, element.span)
		e.Alternates = append(e.Alternates, alternate)
	}
	p.skip(element)
}

// group reads the fields of an image, a video or a news item.
func (p *parser) group(element *tag, field Field, set setter) {
	if element.local == field.Group {
		p.mark(field, element.span)
	}
	var child tag
	for p.child(element, &child, false) {
		if child.vocabulary != element.vocabulary {
			if child.vocabulary != coreVocabulary {
				p.skip(&child)
				continue
			}
			p.misnamed(child.span, child.name, "needs the prefix of the element that holds it")
		}
		switch child.local {
		case "publication":
			p.group(&child, field, set)
		case "tvshow": // retired, and the only other element that holds elements
			p.skip(&child)
		default:
			for _, a := range p.attributes {
				_ = set(child.local+"."+a.name, strings.TrimSpace(a.value)) // only the validator judges an attribute
			}
			p.field(&child, field.with(child.local), set)
		}
	}
}

// feedEntry reads an RSS item or an Atom entry.
func (p *parser) feedEntry(element *tag, r *record) {
	var child tag
	var permalink record
	for p.child(element, &child, true) {
		isOwn := child.vocabulary == element.vocabulary
		switch name := child.local; {
		case isOwn && name == "link" && p.document.kind == Atom:
			if rel := p.attribute("rel"); r.URL == "" && (rel == "" || rel == "alternate") {
				r.URL, r.loc = p.attribute("href"), child.span
			}
			p.skip(&child)
		case isOwn && name == "link" && r.URL == "":
			r.URL, r.loc = p.value(&child)
		case isOwn && name == "guid" && p.attribute("isPermaLink") != "false":
			permalink.URL, permalink.loc = p.value(&child)
		case name == "updated" || name == "modified",
			r.LastModified.IsZero() && (name == "pubDate" || name == "published" || name == "issued" || name == "date"):
			p.feedDate(&child, &r.LastModified)
		default:
			p.skip(&child)
		}
	}
	if r.URL == "" && !p.stopped && startsAsURL(permalink.URL) {
		r.URL, r.loc = permalink.URL, permalink.loc
	}
}

func (p *parser) feedDate(element *tag, date *Date) {
	if text, at := p.value(element); text != "" {
		if fault := date.set(text); fault.refusal() != nil {
			fault.Kind, fault.Field = BadDate, Field{Name: element.local}
			p.report(at, fault)
		}
	}
}

// validate reports the validator's faults, each at its field or else at the nearest thing to it.
func (p *parser) validate(r *record) {
	e := r.Entry
	if p.validator.clean(&e); len(p.validator.faults) == 0 {
		return
	}
	places := make(map[Field]span, len(p.marks))
	for _, m := range p.marks {
		places[m.field] = m.span
	}
	for _, fault := range p.validator.faults {
		element, _, _ := strings.Cut(fault.Field.Name, ".")
		at, marked := places[fault.Field.with(element)]
		if marked && fault.Cause == isMissing {
			continue // it is there, and was reported as unreadable
		}
		p.report(cmp.Or(at, places[fault.Field.with("")], r.loc), fault)
	}
}
