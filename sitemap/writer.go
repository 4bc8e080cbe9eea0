package sitemap

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/signpost/signpost/internal/message"
)

// Errors from a [Writer] or a [Set]. An entry that is refused with a [*Fault] or ErrDuplicate is
// left out, and the next can be added.
var (
	ErrDuplicate = message.New("sitemap.duplicate").Err()
	ErrFull      = message.New("sitemap.full").Err()
	ErrEmpty     = message.New("sitemap.no-urls").Err()

	errClosed = errors.New("the sitemap is closed")
)

// WriterOptions are the settings of a [Writer].
type WriterOptions struct {
	// Timezone is the zone of a time that has none. Without it, such a time is written as its date.
	Timezone *time.Location
	// Warn is told at Close of what was written although an engine will not like it, once for
	// each kind of fault. The error wraps a [*Fault].
	Warn func(error)
}

// Writer streams one sitemap. A [Set] also drops duplicates, and starts new files as they fill.
type Writer struct {
	entries entryEncoder
	advice  adviceTally
	out     output
	room    load
	err     error
}

// NewWriter returns a Writer that writes to w, which needs no buffer.
func NewWriter(w io.Writer, options WriterOptions) *Writer {
	return &Writer{
		entries: newEntryEncoder(options.Timezone),
		advice:  adviceTally{warn: options.Warn},
		out:     output{kind: URLSet, open: func() (io.Writer, error) { return w, nil }},
		room:    URLSet.room(""),
	}
}

// Write adds an entry, whose URLs must be absolute but need not be encoded. It returns a [*Fault]
// for a value that breaks the protocol, and [ErrFull] for an entry that would pass a limit.
func (w *Writer) Write(e Entry) error {
	if w.err != nil {
		return w.err
	}
	w.entries.reset()
	if err := w.entries.encode(&e); err != nil {
		return err
	}
	if !w.out.load.plus(w.entries.load()).fits(w.room) {
		return ErrFull
	}
	w.advice.add(w.entries.faults...)
	w.err = w.out.add(w.entries.line)
	return w.err
}

// Close ends the sitemap, but does not close the underlying writer. With no entries it writes
// nothing and returns [ErrEmpty], since the protocol has no empty sitemap.
func (w *Writer) Close() error {
	if w.err != nil {
		return w.err
	}
	w.err = errClosed
	if w.out.load.urls == 0 {
		return ErrEmpty
	}
	w.advice.report()
	return w.out.finish()
}

// entryEncoder is what a Writer and a Set do alike: check an entry and encode it.
type entryEncoder struct {
	validator
	encoder
}

func newEntryEncoder(zone *time.Location) entryEncoder {
	return entryEncoder{encoder: encoder{zone: zone}}
}

// encode cleans e and adds its XML to x.line.text.
func (x *entryEncoder) encode(e *Entry) error {
	x.clean(e)
	if err := x.refusal(); err != nil {
		return err
	}
	start := len(x.line.text)
	x.entry(e)
	if len(x.line.text)-start >= maxEntryBytes {
		x.line.text = x.line.text[:start]
		fault := invalid("", message.New("sitemap.large-entry").Size("limit", maxEntryBytes)).as(TooLarge)
		fault.URL = e.URL
		return fault
	}
	return nil
}

// adviceTally keeps the first of each kind of fault, and counts the rest.
type adviceTally struct {
	warn  func(error)
	kinds []repeatedFault
}

type repeatedFault struct {
	first *Fault
	more  int
}

func (t *adviceTally) add(faults ...*Fault) {
	for _, fault := range faults {
		i := slices.IndexFunc(t.kinds, func(kind repeatedFault) bool { return kind.first.Reason.ID == fault.Reason.ID })
		if i < 0 {
			t.kinds = append(t.kinds, repeatedFault{first: fault})
		} else {
			t.kinds[i].more++
		}
	}
}

func (t *adviceTally) report() {
	if t.warn == nil {
		return
	}
	for _, kind := range t.kinds {
		if kind.more == 0 {
			t.warn(kind.first)
		} else {
			t.warn(message.New("sitemap.and-more").Cause("first", kind.first).Count("n", kind.more).Err())
		}
	}
}
