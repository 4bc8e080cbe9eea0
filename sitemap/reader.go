package sitemap

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/textfile"
)

// ReaderOptions are the settings of a [Reader].
type ReaderOptions struct {
	// Warn is told of each fault that the Reader reads past, before the entry that it lies in.
	// An [Invalid] fault means that a value was left out, or an entry with no URL.
	Warn func(*Fault)
	// Validate adds the faults for which a [Writer] would refuse an entry, or warn.
	Validate bool
	// Encoding names the encoding, such as "gbk", of a file that is not UTF-8 and does not say so.
	Encoding string
	// MayBeGBK reads a text sitemap as Baidu does, in UTF-8 or GBK.
	MayBeGBK bool
}

// Reader streams the entries of a sitemap, an index, a text list of URLs, or an RSS or Atom feed,
// packed with gzip or not. It fetches nothing, and expands no entity that a file declares.
type Reader struct {
	document *Document
	source   io.Reader
	options  ReaderOptions

	started  bool
	kind     Kind
	input    *input
	items    int
	cursor   cursor
	loc      span      // of the last entry's URL
	children []listing // of an index, if a walk wants them
}

// NewReader returns a Reader of r, which needs no buffer.
func NewReader(r io.Reader, options ReaderOptions) *Reader {
	return &Reader{document: new(Document), source: r, options: options}
}

// Entries yields the file's entries with their values as written, and can be ranged over once.
// If the file is broken, it yields what it can and then a [*Fault].
//
// An entry's strings share memory with their part of the file: clone one that you keep for long.
func (r *Reader) Entries() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		if r.started {
			return
		}
		r.started = true
		if err := r.read(func(e *Entry) bool { return yield(*e, nil) }); err != nil {
			fault := asFault(err, BadEncoding)
			fault.File = r.document.Name
			yield(Entry{}, fault)
		}
	}
}

// Kind says what the file is. It is known from the first entry on, or once all were read.
func (r *Reader) Kind() Kind { return r.kind }

// Document returns the file that [Walk] opened.
func (r *Reader) Document() *Document { return r.document }

// Size returns how many bytes were read so far, unpacked.
func (r *Reader) Size() int64 {
	if r.input == nil {
		return 0
	}
	return r.input.size
}

// LineAndColumn returns the part of [Reader.Position] that is quick to find.
func (r *Reader) LineAndColumn() (line, column int) {
	r.cursor.moveTo(r.cursor.trim(r.loc).start)
	return r.cursor.at.line, r.cursor.at.column
}

// Position returns the place of the current entry's URL.
func (r *Reader) Position() Position {
	position := r.cursor.position(r.loc)
	position.File = r.document.Name
	return position
}

func (r *Reader) warn(fault *Fault) {
	if fault.File = r.document.Name; r.options.Warn != nil {
		r.options.Warn(fault)
	}
}

func (r *Reader) read(yield func(*Entry) bool) error {
	head, content, err := r.unpack()
	if err != nil {
		return err
	}
	if content, err = r.decode(head, content); err != nil {
		return err
	}
	head, content = peek(content, headSize)
	switch start := textfile.Trim(string(head)); {
	case start == "" && len(head) < headSize:
		if _, err := io.Copy(io.Discard, content); err != nil {
			return err
		}
		return &Fault{Kind: Empty, Cause: "the file is empty"}
	case start == "" || start[0] == '<' || strings.Contains(start, "<urlset") || strings.Contains(start, "<sitemapindex"):
		return r.readXML(content, yield)
	case slices.ContainsFunc(strings.FieldsFunc(start, isLineEnd), func(line string) bool { return startsAsURL(textfile.Trim(line)) }):
		return r.readText(content, yield)
	}
	fault := notSitemap("this is neither XML nor a list of whole URLs, one a line, so it is other data")
	fault.Line = 1
	return fault
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

func startsAsURL(text string) bool {
	return hasPrefixFold(text, "https://") || hasPrefixFold(text, "http://")
}

func (r *Reader) readXML(text io.Reader, yield func(*Entry) bool) (err error) {
	chunks := chunker{text: text, validate: r.options.Validate}
	r.cursor.at = point{line: 1, column: 1}
	consumed, wanted := 0, true
	chunks.each(func(text string, b *batch) bool {
		r.cursor.continueWith(text, consumed)
		r.kind, consumed = b.to.kind, b.consumed
		if wanted = r.deliver(b, yield); !wanted {
			return false
		}
		if b.fatal != nil {
			err = r.place(b.fatal.Fault, b.fatal.span)
		} else if fault := r.count(b.items); fault != nil {
			err = r.place(fault, span{consumed, consumed})
		}
		return err == nil
	})
	if wanted && err == nil && chunks.err != nil {
		end := len(r.cursor.text)
		return r.place(asFault(chunks.err, MalformedXML), span{end, end})
	}
	return err
}

func (r *Reader) deliver(b *batch, yield func(*Entry) bool) bool {
	faults := b.faults
	for i := 0; ; i++ {
		for ; len(faults) > 0 && faults[0].record == i; faults = faults[1:] {
			r.warn(r.place(faults[0].Fault, faults[0].span))
		}
		if i == len(b.records) {
			return true
		}
		record := &b.records[i]
		r.loc = record.loc
		if r.kind == Index && r.children != nil {
			line, _ := r.LineAndColumn()
			r.children = append(r.children, listing{strings.Clone(record.URL), line})
		}
		if !yield(&record.Entry) {
			return false
		}
	}
}

func (r *Reader) place(fault *Fault, at span) *Fault {
	fault.Position = r.cursor.position(at)
	return fault
}

func (r *Reader) count(items int) *Fault {
	if r.items += items; r.items <= maxFileItems {
		return nil
	}
	return &Fault{Kind: TooLarge, Cause: "the file has more than " + english.Number(maxFileItems) + " entries, images, videos, alternates and faults, the most that are read"}
}

func (r *Reader) readText(text io.Reader, yield func(*Entry) bool) error {
	r.kind = Text
	var e Entry
	var v validator
	for lines := textfile.NewScanner(text); ; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		url := textfile.Trim(line.Text)
		if err == nil && url == "" {
			continue
		}
		start := strings.Index(line.Text, url)
		r.loc = span{start, start + len(url)}
		r.cursor = cursor{text: line.Text, start: point{0, line.Number, 1}, at: point{0, line.Number, 1}}
		if err != nil {
			return r.place(asFault(err, BadEncoding), r.loc)
		}
		if fault := r.count(1); fault != nil {
			return r.place(fault, r.loc)
		}
		if !startsAsURL(url) {
			r.warn(r.place(&Fault{Kind: BadURL, Value: url, Cause: "is not a whole URL, and a text sitemap may hold nothing else"}, r.loc))
			continue
		}
		if r.options.Validate {
			v.clean(&Entry{URL: url})
			for _, fault := range v.faults {
				r.warn(r.place(fault, r.loc))
			}
		}
		if e.URL = url; !yield(&e) {
			return nil
		}
	}
}
