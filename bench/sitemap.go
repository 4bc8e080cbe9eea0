package main

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	snabb "github.com/snabb/sitemap"

	"github.com/signpost/signpost/sitemap"
)

func init() {
	suites["sitemap-write"] = benchSitemapWriting
	suites["sitemap-read"] = benchSitemapReading
	suites["sitemap-rich"] = benchRichSitemaps
	suites["sitemap-api"] = benchSitemapAPI
}

const sitemapURLs = 1_000_000

func benchSitemapWriting(s *session) {
	peer := s.compile(".", "./peers/snabb")
	s.compareWriting("of a dozen words", entriesOf(dozenWords, sitemapURLs), peer, "6×, 128 MiB")
	s.compareWriting("of 5,000 words", variedEntries(sitemapURLs), peer, "")
	report("the same with `--engine baidu`", s.buildAfresh(3, "million.csv", "--engine", "baidu"), "")

	entries := slices.Collect(variedEntries(sitemapURLs))
	s.writeEntries("first.csv", entryCSVHeader, slices.Values(entries[:sitemapURLs*6/10]), entryCSV)
	s.writeEntries("second.csv", entryCSVHeader, slices.Values(entries[sitemapURLs/2:]), entryCSV)
	report("the same URLs from two tables that share a tenth", s.buildAfresh(3, "first.csv", "second.csv"), "")
}

func (s *session) compareWriting(what string, entries iter.Seq[sitemap.Entry], peer, gzipTarget string) {
	s.writeEntries("million.csv", entryCSVHeader, entries, entryCSV)
	compareBuild := func(work, peersVerb, target string, flags ...string) {
		ours, theirs := inTurns(9,
			func() cost { return s.buildAfresh(1, append(flags, "million.csv")...) },
			func() cost { return s.afresh(1, "peer", peer, peersVerb, "million.csv", "peer") })
		compare(work, ours, "snabb", theirs, target)
	}
	compareBuild("`build` from CSV a million URLs "+what, "build", "5×, 128 MiB")
	compareBuild("the same with `--gzip`", "gzip", gzipTarget, "--gzip")
	ours, theirs := s.sizeOf("out/*.gz"), s.sizeOf("peer/*.gz")
	printRow("size of the packed files", fmt.Sprintf("%.1f MB", ours/1e6), fmt.Sprintf("snabb: %.1f MB", theirs/1e6),
		fmt.Sprintf("%+.0f%%", 100*(ours/theirs-1)), "at most +15%")
}

func benchSitemapReading(s *session) {
	peer := s.compile(".", "./peers/snabb")
	s.writeEntries("million.csv", entryCSVHeader, variedEntries(sitemapURLs), entryCSV)
	s.buildAfresh(1, "million.csv")
	s.compareReading("a million URLs", peer, "15×, 128 MiB", "5×, 128 MiB")
}

func benchRichSitemaps(s *session) {
	s.writeEntries("rich.jsonl", "", richEntries(sitemapURLs/10), entryJSON)
	report("`build` 100,000 entries with images, a video and hreflang from JSON Lines", s.buildAfresh(3, "rich.jsonl"), "")
	s.compareReading("those entries", s.compile(".", "./peers/snabb"), "", "")
}

// compareReading reads the files of the last build.
func (s *session) compareReading(what, peer, urlsTarget, checkTarget string) {
	check(os.Rename(s.path("out"), s.path("site")))
	children := must(filepath.Glob(s.path("site/sitemap-*.xml")))
	schema := dataPath("SIGNPOST_SHARED", "sitemaps/xsd/all.xsd")
	times := func(n int, argv ...string) cost { return median(n, func() cost { return s.run(0, argv...) }) }
	compare("`urls` on "+what, times(5, s.signpost, "urls", "site/sitemap.xml"),
		"snabb", times(3, slices.Concat([]string{peer, "urls"}, children)...), urlsTarget)
	report("the same with `--format jsonl`", times(3, s.signpost, "urls", "site/sitemap.xml", "--format", "jsonl"), "")
	compare("`check` on "+what, times(5, s.signpost, "check", "site/sitemap.xml"),
		"xmllint", times(3, slices.Concat([]string{"xmllint", "--nonet", "--noout", "--stream", "--schema", schema}, children)...), checkTarget)
	report("`build` from those sitemaps", s.buildAfresh(3, "site/sitemap.xml"), "")
}

func benchSitemapAPI(*session) {
	entries := slices.Collect(variedEntries(sitemap.MaxURLs))
	inProcess := func(work func()) cost { return timed(15, work) }
	writeTo := func(out io.Writer) {
		w := sitemap.NewWriter(out, sitemap.WriterOptions{})
		for _, e := range entries {
			check(w.Write(e))
		}
		check(w.Close())
	}
	peer := snabbSitemapOf(entries)
	compare("`sitemap.Writer`, 50,000 entries", inProcess(func() { writeTo(io.Discard) }),
		"snabb", inProcess(func() { must(peer.WriteTo(io.Discard)) }), "")
	var file bytes.Buffer
	writeTo(&file)
	compare("`sitemap.Reader`, 50,000 entries", inProcess(func() {
		for _, err := range sitemap.NewReader(bytes.NewReader(file.Bytes()), sitemap.ReaderOptions{}).Entries() {
			check(err)
		}
	}), "snabb", inProcess(func() { must(snabb.New().ReadFrom(bytes.NewReader(file.Bytes()))) }), "")
}

func snabbSitemapOf(entries []sitemap.Entry) *snabb.Sitemap {
	peer := snabb.New()
	peer.Minify = true
	for _, e := range entries {
		peer.Add(&snabb.URL{
			Loc: e.URL, LastMod: new(e.LastModified.Time(nil)), ChangeFreq: snabb.ChangeFreq(e.ChangeFrequency), Priority: float32(*e.Priority),
		})
	}
	return peer
}

func (s *session) buildAfresh(times int, args ...string) cost {
	return s.afresh(times, "out", slices.Concat([]string{s.signpost, "build", "--base-url", sitemapBase, "--out", "out"}, args)...)
}

// afresh times a program that writes to the folder dir, which is removed before each run.
func (s *session) afresh(times int, dir string, argv ...string) cost {
	return median(times, func() cost {
		check(os.RemoveAll(s.path(dir)))
		return s.run(0, argv...)
	})
}

func (s *session) sizeOf(pattern string) (size float64) {
	for _, path := range must(filepath.Glob(s.path(pattern))) {
		size += float64(must(os.Stat(path)).Size())
	}
	return size
}
