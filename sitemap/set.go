package sitemap

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/signpost/signpost/internal/baidu"
	"github.com/signpost/signpost/internal/hreflang"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/rebuild"
	"github.com/signpost/signpost/internal/seen"
	"github.com/signpost/signpost/internal/urls"
)

// Sink takes the files of a [Set]. Several may be open at once, but one goroutine makes every call.
type Sink interface {
	Create() (File, error)
}

// File is a file being written. It gets its name once it is whole: children first, the index last.
// After a failure, the sink's owner discards the files that were not committed.
type File interface {
	io.Writer
	Commit(name string) error
}

// SetOptions are the settings of a [Set].
type SetOptions struct {
	BaseURL string // of the folder that the files are served from; required
	Name    string // of the index, or of the only file; "sitemap.xml" by default
	// ChildName names a section's nth file, less any .gz. By default it is sitemap-SECTION-N.xml.
	ChildName  func(section string, n int) string
	Gzip       bool          // write an index, and pack its children
	Stylesheet bool          // make the files readable in a browser; Baidu's stay plain
	Extra      []string      // URLs of other sitemaps to list in the index
	Baidu      *BaiduOptions // write Baidu's files too

	Timezone *time.Location // as in [WriterOptions]
	Warn     func(error)    // as in [WriterOptions]

	// LastModified gives a child's date in the index. By default it has none.
	LastModified func(FileInfo) Date
}

// FileInfo describes a file that a [Set] wrote.
type FileInfo struct {
	ID      int    `json:"id"` // from 1; 0 for the index
	Name    string `json:"name"`
	Kind    Kind   `json:"kind"`
	Section string `json:"section,omitempty"`
	Number  int    `json:"number,omitempty"` // within its section, from 1
	URLs    int    `json:"urls"`
	News    int    `json:"news,omitempty"`
	Size    int64  `json:"size"` // unpacked
	Hash    uint64 `json:"hash"` // of the unpacked bytes
}

// Set writes any number of entries to as many files as they need, with an index if there are
// several. It drops duplicates. The same entries in the same order give the same bytes.
type Set struct {
	sink    Sink
	options SetOptions
	base    urls.Base
	extra   []string

	added   Entry       // by the last call of Add
	batch   *entryBatch // of that one entry
	advice  adviceTally
	baidu   *baiduEncoder // nil unless Baidu's files are wanted
	packing packQueue

	listed    seen.Set
	baiduOnly seen.Set // the listed URLs that the standard set lacks
	links     hreflang.Links

	lastName    string // most entries are in the section of the one before
	lastSection *section

	sections map[string]*section // by name as written, and in lower case
	series   map[seriesKey]*series
	children map[int]*child // by ID
	lastID   int
	files    []FileInfo
	names    map[string]bool // of those files, in lower case
	err      error           // ends the set
}

// NewSet returns a Set that writes to sink. It starts nothing that needs stopping, so a Set may be
// dropped without Close.
func NewSet(sink Sink, options SetOptions) (*Set, error) {
	options.Name = cmp.Or(options.Name, "sitemap.xml")
	s := &Set{
		sink:     sink,
		options:  options,
		advice:   adviceTally{warn: options.Warn},
		sections: map[string]*section{},
		series:   map[seriesKey]*series{},
		children: map[int]*child{},
		names:    map[string]bool{},
	}
	s.batch = s.newBatch()
	var err error
	if s.base, err = urls.ParseBase(options.BaseURL); err != nil {
		return nil, err
	}
	if s.extra, err = cleanExtra(options.Extra); err != nil {
		return nil, err
	}
	if options.Baidu != nil {
		if s.baidu, err = newBaiduEncoder(*options.Baidu); err != nil {
			return nil, err
		}
	}
	if hooked, ok := sink.(rebuild.Hooked[Entry, FileInfo]); ok {
		hook := hooked.RebuildHook()
		hook.NewBatch = func() rebuild.Batch[Entry] { return s.newBatch() }
		s.remember(hook.Previous)
	}
	return s, nil
}

// Add lists an entry, whose URLs must be absolute but need not be encoded. It returns a [*Fault]
// for a value that breaks the protocol, or [ErrDuplicate]; any other error ends the set.
func (s *Set) Add(e Entry) error {
	s.added = e
	s.batch.Reset()
	_, err := s.batch.Place(s.batch.Encode(&s.added, rebuild.Loc{}), rebuild.Placement{})
	return err
}

func (s *Set) place(e *encodedEntry, key seen.Hash, l line, last rebuild.Placement) (now rebuild.Placement, err error) {
	if s.err != nil || e.refusal != nil {
		return now, cmp.Or(s.err, e.refusal)
	}
	section, fault := s.sectionNamed(e.Section)
	if fault != nil {
		fault.URL = e.loc
		return now, fault
	}
	isNew := s.listed.AddHash(key)
	if !isNew {
		return now, ErrDuplicate
	}
	if last.Standard == rebuild.Omit {
		s.baiduOnly.AddHash(key)
	} else {
		if e.doubts != nil {
			s.note(e)
		}
		now.Standard, s.err = s.write(section.series, last.Standard, l)
	}
	if s.baidu != nil && last.Baidu != rebuild.Omit && s.err == nil {
		clean := *e.Entry
		clean.URL = e.loc
		kind := s.baidu.entry(&clean, e.URL, section)
		now.Baidu, s.err = s.write(s.seriesFor(kind, baidu.Section), last.Baidu, s.baidu.line)
	}
	return now, s.err
}

func (s *Set) note(e *encodedEntry) {
	s.advice.add(e.doubts.advice...)
	if len(e.doubts.links) > 0 {
		s.links.Add(urls.KeyOfLoc(e.loc), e.doubts.links)
	}
}

func (s *Set) sectionNamed(name string) (*section, *Fault) {
	if s.lastSection != nil && name == s.lastName {
		return s.lastSection, nil
	}
	if known := s.sections[name]; known != nil {
		s.lastName, s.lastSection = name, known
		return known, nil
	}
	if fault := checkSection(name); fault != nil {
		return nil, fault
	}
	name = strings.Clone(name)
	spelled := spellSection(name)
	lower := strings.ToLower(spelled)
	if s.sections[lower] == nil {
		added := &section{name: spelled, series: s.seriesFor(URLSet, spelled)}
		added.series.section = spelled
		if s.baidu != nil {
			s.baidu.settle(added)
		}
		s.sections[lower] = added
	}
	s.sections[name] = s.sections[lower]
	return s.sections[name], nil
}

func (s *Set) warn() {
	inStandardSet := func(url string) bool { return s.listed.Has(url) && !s.baiduOnly.Has(url) }
	for page, alternate := range s.links.Unreturned(inStandardSet) {
		fault := googleAdvice(alternate, message.New("sitemap.no-return-link"))
		fault.Kind, fault.URL, fault.Field = MissingReturnLink, page, Field{Group: hreflangGroup}
		s.advice.add(fault)
	}
	s.advice.report()
}

func cleanExtra(extra []string) ([]string, error) {
	var v validator
	clean := make([]string, len(extra))
	for i, url := range extra {
		e := Entry{URL: url}
		v.clean(&e)
		if v.refusal() != nil {
			return nil, message.New("sitemap.bad-extra").Cause("cause", v.faults[0].in(Field{})).Err()
		}
		clean[i] = e.URL
	}
	return clean, nil
}
