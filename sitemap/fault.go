package sitemap

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/urls"
)

// Fault is something wrong with an entry or a file. It serves as an error and as a warning.
type Fault struct {
	Kind    FaultKind
	Level   Level
	Engines engine.Set // the engines that mind it; none means all

	URL   string // of the entry, if it has one
	Field Field
	Value string // what was found
	Cause string // why that is wrong: the same words for each repeat of a fault

	Position       // where a [Reader] met it
	Err      error // what made a file unreadable
}

// FaultKind sorts faults by their subject.
type FaultKind uint8

// The kinds of fault.
const (
	BadValue FaultKind = iota
	BadURL
	BadDate
	BadImage
	BadVideo
	BadNews
	BadHreflang
	MissingReturnLink
	BadNamespace
	MalformedXML
	BadEncoding
	BadGzip
	NotSitemap
	Empty
	TooLarge
	IndexLoop
	Unreadable
)

// Level says what becomes of the thing at fault.
type Level uint8

const (
	// Invalid breaks the protocol, and can't be used.
	Invalid Level = iota
	// Tolerated breaks the protocol, but its meaning is plain: a bare &, or the date 2026/4/20.
	Tolerated
	// Advice keeps to the protocol, but not to what an engine wants.
	Advice
)

// Field names a part of an entry in the protocol's words.
type Field struct {
	Group string // "image", "video", "news" or "hreflang"; empty for the entry's own fields
	Index int    // which image, video or alternate, from 0
	Name  string // such as "lastmod" or "duration"; empty for the whole image, video or so on
}

// The groups of fields.
const (
	imageGroup    = "image"
	videoGroup    = "video"
	newsGroup     = "news"
	hreflangGroup = "hreflang"
)

// Position is a place in a file.
type Position struct {
	File    string
	Line    int    // from 1; 0 for the whole file
	Column  int    // in characters, from 1
	Width   int    // in characters
	Excerpt string // the line, or the part of a long one that is near
	Skipped int    // characters of the line before Excerpt
}

// Message says what is wrong, without the place or the entry.
func (f *Fault) Message() string {
	message := f.Cause
	if f.Value != "" {
		message = quote(urls.Redact(f.Value)) + " " + message
	}
	if f.Field != (Field{}) {
		message = f.Field.String() + " " + message
	}
	return message
}

// Error gives the place, the entry and the message.
func (f *Fault) Error() string {
	message := f.Message()
	if f.URL != "" && f.URL != f.Value {
		message = shorten(urls.Encode(urls.Redact(f.URL))) + ": " + message
	}
	if place := f.Place(); place != "" {
		return place + ": " + message
	}
	return message
}

// Unwrap returns Err.
func (f *Fault) Unwrap() error { return f.Err }

// Place returns "file:line", or as much of it as is known.
func (p Position) Place() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.File == "":
		return "line " + strconv.Itoa(p.Line)
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// String returns words such as "lastmod", "video:duration" or "image:loc (image 2)".
func (f Field) String() string {
	name := strings.Trim(f.Group+":"+f.Name, ":")
	switch {
	case f.Index == 0:
		return name
	case f.Name == "":
		return fmt.Sprintf("%s %d", f.Group, f.Index+1)
	}
	return fmt.Sprintf("%s (%s %d)", name, f.Group, f.Index+1)
}

func (f Field) with(name string) Field {
	f.Name = name
	return f
}

func (f Field) faultKind() FaultKind {
	if f.Name == "lastmod" || strings.HasSuffix(f.Name, "_date") {
		return BadDate
	}
	switch f.Group {
	case imageGroup:
		return BadImage
	case videoGroup:
		return BadVideo
	case newsGroup:
		return BadNews
	case hreflangGroup:
		return BadHreflang
	}
	if f.Name == "loc" {
		return BadURL
	}
	return BadValue
}

func invalid(value, cause string) *Fault { return &Fault{Value: value, Cause: cause} }

func tolerated(value, cause string) *Fault {
	return &Fault{Level: Tolerated, Value: value, Cause: cause}
}

func googleAdvice(value, cause string) *Fault {
	return &Fault{Level: Advice, Engines: engine.SetOf(engine.Google), Value: value, Cause: cause}
}

// in names the field that the fault lies in.
func (f *Fault) in(field Field) *Fault {
	if f != nil {
		f.Field, f.Kind = field, field.faultKind()
	}
	return f
}

// refusal returns the fault as an error, unless the value can be used in spite of it.
func (f *Fault) refusal() error {
	if f == nil || f.Level != Invalid {
		return nil
	}
	return f
}

func quote(text string) string { return strconv.Quote(shorten(text)) }

func shorten(text string) string {
	const most = 200
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}
