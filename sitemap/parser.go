package sitemap

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/signpost/signpost/internal/english"
)

// A document is parsed as a run of items: an entry, a comment, the root's start tag, and so on. The
// parser can take up the run between any two items, given the state there. That state is the same
// between any two entries, which lets chunks of a file be parsed side by side.

// state is where in the document an item starts. Once shared, it is never changed.
type state struct {
	scope
	kind       Kind  // empty before the root element
	open       []tag // the root, and an RSS channel
	begun      bool  // the XML declaration has missed its place
	hasDoctype bool
}

// batch is what the parser made of the start of some text.
type batch struct {
	from, to *state
	consumed int
	starved  bool // the rest is less than an item

	records []record
	faults  []numberedFault
	fatal   *placedFault
	items   int // towards maxFileItems
}

type record struct {
	Entry
	loc span
}

type numberedFault struct {
	placedFault
	record int // the one that it comes before
}

// batchItems bounds the memory of a batch, whatever the text holds.
const batchItems = 5000

type parser struct {
	scanner
	*batch
	document  state // its scope is in the scanner
	changed   bool
	validator *validator // nil unless entries are to be validated
	marks     []mark     // of the entry being read, if it will be validated
}

// parse fills b from text, which starts in state from.
func (b *batch) parse(text string, from *state, final, validate bool) {
	*b = batch{from: from, to: from, records: b.records[:0], faults: b.faults[:0]}
	p := parser{scanner: scanner{text: text, final: final, scope: from.scope}, batch: b, document: *from}
	p.bindings = slices.Clone(p.bindings)
	if validate {
		p.validator = new(validator)
	}
	for !p.stopped && p.items < batchItems && p.pos < len(text) {
		p.item()
	}
	if p.pos == len(text) && final && !p.stopped {
		p.end()
	}
	b.fatal = p.scanner.fatal
	b.starved = p.stopped || p.pos == len(text)
}

// item reads one item. If the text runs out inside it, it leaves no trace.
func (p *parser) item() {
	start, records, items := p.pos, len(p.records), p.items
	switch {
	case p.skipSpace():
		p.begin()
	case len(p.document.open) > 0:
		p.insideRoot()
	default:
		p.outsideRoot()
	}
	if p.stopped && p.scanner.fatal == nil {
		p.records, p.items = p.records[:records], items
		if len(p.text)-start > maxEntryBytes {
			p.stopped = false
			p.tooLong(start)
		}
		return
	}
	p.checkCharacters(start)
	if p.pos-start > maxEntryBytes && !isSpace(p.text[start]) {
		p.records = p.records[:records]
		p.tooLong(start)
	}
	p.keepFaults(records)
	p.consumed = p.pos
	if p.changed {
		p.publish()
	}
}

func (p *parser) tooLong(start int) {
	p.stop(start, &Fault{Kind: TooLarge, Cause: "what starts here is not closed within " + english.Size(maxEntryBytes) + ", the limit for an entry"})
}

func (p *parser) checkCharacters(start int) {
	if i := indexUnfit(p.text[start:p.pos]); i >= 0 {
		_, size := utf8.DecodeRuneInString(p.text[start+i:])
		at := span{start + i, start + i + size}
		p.slip(at, p.text[at.start:at.end], "is not a character that XML can hold")
	}
}

// keepFaults moves the item's faults to the batch, and gives them the URL of its entry, if any.
func (p *parser) keepFaults(record int) {
	faults := p.scanner.faults
	if len(faults) == 0 {
		return
	}
	slices.SortStableFunc(faults, func(a, b placedFault) int { return a.start - b.start })
	for _, fault := range faults {
		if record < len(p.records) {
			fault.URL = p.records[record].URL
		}
		p.batch.faults = append(p.batch.faults, numberedFault{fault, record})
	}
	p.items += len(faults)
	p.scanner.faults = faults[:0]
}

func (p *parser) publish() {
	to := p.document
	to.scope = p.scope
	to.bindings, to.open = slices.Clone(to.bindings), slices.Clone(to.open)
	p.to, p.changed = &to, false
}

func (p *parser) begin() {
	if !p.document.begun {
		p.document.begun, p.changed = true, true
	}
}

func (p *parser) outsideRoot() {
	start, rest := p.pos, p.text[p.pos:]
	switch next := p.peek(); {
	case next == noToken:
	case next == commentToken:
		p.comment()
	case next == instructionToken:
		p.instruction(!p.document.begun)
	case p.document.kind != "":
		p.fail(start, "there is more after the root element's end tag")
	case next == startToken:
		p.root()
	case hasPrefixFold(rest, "<!doctype html"):
		p.stop(start, notSitemap(htmlPage))
	case strings.HasPrefix(rest, doctypeStart) && !p.document.hasDoctype:
		p.doctype()
		p.document.hasDoctype, p.changed = true, true
	case strings.HasPrefix(rest, byteOrderMark):
		p.pos += len(byteOrderMark)
		p.slip(span{start, p.pos}, "", "a byte-order mark is allowed only at the very start")
	case !utf8.FullRuneInString(rest):
		p.ranOut()
	default:
		p.fail(start, "there is text before the root element")
	}
	p.begin()
}

const (
	byteOrderMark = "\uFEFF"
	htmlPage      = "this is an HTML page"
)

func notSitemap(cause string) *Fault {
	return &Fault{Kind: NotSitemap, Cause: cause + ", not a sitemap"}
}

func (p *parser) root() {
	start := p.pos
	name := p.text[start+1:]
	name = name[:nameLength(name)]
	kind := kindOfRoot(name[strings.IndexByte(name, ':')+1:])
	switch whole := start+1+len(name)+utf8.UTFMax <= len(p.text) || p.final; {
	case !whole:
		p.ranOut()
	case strings.EqualFold(name, "html") || strings.EqualFold(name, "head") || strings.EqualFold(name, "body"):
		p.stop(start, notSitemap(htmlPage))
	case kind == "" && name != "":
		p.stop(start, notSitemap("the root element is <"+shorten(name)+"> rather than <urlset> or <sitemapindex>, so this is other XML"))
	}
	var root tag
	if p.stopped || !p.startTag(&root, 1) {
		return
	}
	p.document.kind = kind
	p.adoptRoot(&root, kind == URLSet || kind == Index)
	p.enter(&root)
}

func kindOfRoot(name string) Kind {
	switch name {
	case "urlset":
		return URLSet
	case "sitemapindex":
		return Index
	case "rss", "RDF":
		return RSS
	case "feed":
		return Atom
	}
	return ""
}

func (k Kind) entryName() string {
	switch k {
	case Index:
		return "sitemap"
	case RSS:
		return "item"
	case Atom:
		return "entry"
	}
	return "url"
}

func (p *parser) enter(container *tag) {
	p.changed = true
	if container.empty {
		p.leave(container)
	} else {
		p.document.open = append(slices.Clip(p.document.open), *container)
	}
}

func (p *parser) insideRoot() {
	open := p.document.open
	container := &open[len(open)-1]
	var element tag
	switch next := p.peek(); next {
	case noToken:
	case endToken:
		p.endTag(container)
		p.document.open, p.changed = open[:len(open)-1], true
	case startToken:
		if p.startTag(&element, container.depth+1) {
			p.topElement(&element)
		}
	default:
		p.passOver(next, !p.strict)
	}
}

func (p *parser) topElement(element *tag) {
	kind := p.document.kind
	switch {
	case element.local == kind.entryName() && (p.strict || element.vocabulary == coreVocabulary || element.prefix() == ""):
		if p.strict && element.vocabulary != coreVocabulary && p.lookUp(element.prefix()) != nil {
			p.misnamed(element.span, element.name, "is in another namespace than the root element")
		}
		p.entry(element)
	case kind == RSS && element.local == "channel" && element.depth == 2:
		p.enter(element)
	case p.strict && (strings.EqualFold(element.local, "url") || strings.EqualFold(element.local, "sitemap") || element.local == "loc"):
		const cause = "is not read here: <urlset> holds <url> elements, and <sitemapindex> holds <sitemap> elements"
		p.report(element.span, &Fault{Kind: BadURL, Value: element.name, Cause: cause})
		p.skip(element)
	default:
		p.unknown(element)
	}
}

// unknown passes over an element. Other people's extensions are no fault.
func (p *parser) unknown(element *tag) {
	if p.strict && element.vocabulary != foreignVocabulary {
		p.report(element.span, &Fault{Level: Advice, Value: element.name, Cause: "is not an element that belongs here, so engines ignore it"})
	}
	p.skip(element)
}

// end checks that the document is whole.
func (p *parser) end() {
	switch {
	case len(p.document.open) > 0:
		p.ranOut()
	case p.document.kind == "":
		p.fail(p.pos, "the file has no root element")
	}
}
