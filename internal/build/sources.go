package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/config"
	"github.com/signpost/signpost/internal/crawl"
	"github.com/signpost/signpost/internal/discover"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/generate"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/seen"
	"github.com/signpost/signpost/internal/source/sitemapsource"
	"github.com/signpost/signpost/internal/source/sql"
	"github.com/signpost/signpost/internal/source/table"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/internal/urls"
)

// largeFile is the size from which a list is better streamed than held in memory.
const largeFile = 4 << 20

// source is one of the settings' sources, with what its URL turned out to be.
type source struct {
	config.Source
	site     *crawl.Site // to crawl
	sitemaps []string    // or to read
}

// SourceOf tells what kind of source a command-line argument is.
func SourceOf(argument string) (config.Source, error) {
	if fetch.IsURL(argument) {
		return config.Source{URL: argument}, nil
	}
	switch info, err := os.Stat(argument); {
	case argument == "-":
	case errors.Is(err, fs.ErrNotExist):
		return config.Source{}, message.New("build.no-such-source").Text("argument", urls.Redact(argument)).Err()
	case err == nil && info.IsDir():
		return config.Source{Dir: filepath.Clean(argument)}, nil
	}
	return config.Source{File: argument}, nil
}

func (b *build) folders() (dirs []string) {
	for _, s := range b.Sources {
		if s.Dir != "" {
			dirs = append(dirs, s.Dir)
		}
	}
	return dirs
}

func (b *build) hasURL() bool {
	return slices.ContainsFunc(b.Sources, func(s config.Source) bool { return s.URL != "" })
}

func (b *build) crawls() bool {
	return slices.ContainsFunc(b.sources, func(s source) bool { return s.site != nil })
}

func (s source) name() string {
	switch {
	case s.Database != "":
		return fmt.Sprintf("%.80q", strings.Join(strings.Fields(s.Query), " ")) // the address may hold a password
	case s.File == "-":
		return discover.StandardInput
	}
	return s.Dir + s.File + urls.Redact(s.URL)
}

func (s source) isLarge() bool {
	if s.File == "" || s.File == "-" {
		return s.Dir == ""
	}
	info, err := os.Stat(s.File)
	return err == nil && info.Size() >= largeFile
}

// generateSources returns the sources, which start to read when they are ranged over.
func (b *build) generateSources(ctx context.Context, filter *pipeline.Filter, previous *generate.Listing) (all []generate.Source) {
	var given seen.Set
	for i, s := range b.sources {
		one := generate.Source{Name: s.name(), Section: s.Section, MayBeEmpty: s.MayBeEmpty}
		// A crawl comes last, so that it need not visit what the other sources gave.
		one.Large = s.site != nil || s.isLarge() && !b.crawls()
		switch {
		case s.site != nil:
			one.Chunks = pipeline.ChunksOf(b.crawl(ctx, i, filter, knownURLs(previous, s.site.Base, &given)))
		case b.crawls():
			one.Chunks = pipeline.ChunksOf(noteURLs(b.read(ctx, i, filter, previous).Items(), filter, &given))
		default:
			one.Chunks = b.read(ctx, i, filter, previous)
		}
		all = append(all, one)
	}
	return all
}

func noteURLs(items pipeline.Items, filter *pipeline.Filter, given *seen.Set) pipeline.Items {
	return func(yield func(pipeline.Item, error) bool) {
		for item, err := range items {
			if decision := filter.Judge(item); decision.Reason == "" {
				given.Add(urls.KeyOfLoc(decision.URL))
			}
			if !yield(item, err) {
				return
			}
		}
	}
}

// read opens any source but a crawl.
func (b *build) read(ctx context.Context, position int, filter *pipeline.Filter, previous *generate.Listing) pipeline.Chunks {
	switch s := b.sources[position]; {
	case s.Dir != "":
		return pipeline.ChunksOf(b.readFolder(ctx, position, filter, knownURLs(previous, b.BaseURL, new(seen.Set))))
	case s.URL != "":
		return pipeline.ChunksOf(counted(b.readSitemaps(ctx, s.sitemaps), b.progressOf(s, URLs)))
	case s.Database != "":
		return pipeline.ChunksOf(counted(sql.Query(ctx, s.Database, s.Query, b.Warn), b.progressOf(s, Rows)))
	default:
		encoding, _ := textfile.ParseEncoding(s.Encoding) // it was checked with the settings
		return table.File(ctx, s.File, table.Options{Encoding: encoding, Stdin: b.Stdin, Warn: b.Warn, Progress: b.progressOf(s, Bytes)})
	}
}

func (b *build) readSitemaps(ctx context.Context, locations []string) pipeline.Items {
	options := sitemapsource.Options{Open: discover.Opener(b.Client, b.Stdin), Warn: b.Warn}
	return func(yield func(pipeline.Item, error) bool) {
		for _, location := range locations {
			for item, err := range sitemapsource.Read(ctx, location, options) {
				if !yield(item, err) {
					return
				}
			}
		}
	}
}

func (b *build) progressOf(s source, unit Unit) func(done, total int) {
	name := s.name()
	return func(done, total int) { b.Progress(Progress{name, unit, done, total}) }
}

// counted reports the progress of a source that has no known size.
func counted(items pipeline.Items, progress func(done, total int)) pipeline.Items {
	return func(yield func(pipeline.Item, error) bool) {
		n := 0
		for item, err := range items {
			n++
			if n%1000 == 0 {
				progress(n, 0)
			}
			if !yield(item, err) {
				return
			}
		}
	}
}
