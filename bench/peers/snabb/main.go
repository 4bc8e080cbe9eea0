// Snabb does the sitemap suite's work with github.com/snabb/sitemap.
//
//	snabb build CSV DIR    write 50,000 URLs a file, and an index
//	snabb gzip CSV DIR     the same, packed
//	snabb urls FILE...     print each file's URLs
package main

import (
	"bufio"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/snabb/sitemap"
)

func main() {
	if os.Args[1] == "urls" {
		printURLs(os.Args[2:])
	} else {
		build(os.Args[2], os.Args[3], os.Args[1] == "gzip")
	}
}

func build(table, dir string, packed bool) {
	check(os.MkdirAll(dir, 0o777))
	rows := csv.NewReader(bufio.NewReader(must(os.Open(table))))
	rows.ReuseRecord = true
	must(rows.Read())
	index := sitemap.NewSitemapIndex()
	for child := readChild(rows); len(child.URLs) > 0; child = readChild(rows) {
		name := fmt.Sprintf("sitemap-%d.xml", len(index.URLs)+1)
		if packed {
			name += ".gz"
		}
		write(filepath.Join(dir, name), child, packed)
		index.Add(&sitemap.URL{Loc: "https://example.com/" + name})
	}
	write(filepath.Join(dir, "sitemap.xml"), index, false)
}

func readChild(rows *csv.Reader) *sitemap.Sitemap {
	child := sitemap.New()
	child.Minify = true
	for len(child.URLs) < 50_000 {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		check(err)
		child.Add(&sitemap.URL{
			Loc:        row[0],
			LastMod:    new(must(time.Parse(time.RFC3339, row[1]))),
			ChangeFreq: sitemap.ChangeFreq(row[2]),
			Priority:   float32(must(strconv.ParseFloat(row[3], 32))),
		})
	}
	return child
}

func write(path string, content io.WriterTo, packed bool) {
	file := must(os.Create(path))
	out := bufio.NewWriterSize(file, 64<<10)
	if packed {
		zip := gzip.NewWriter(out)
		must(content.WriteTo(zip))
		check(zip.Close())
	} else {
		must(content.WriteTo(out))
	}
	check(errors.Join(out.Flush(), file.Close()))
}

func printURLs(paths []string) {
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	for _, path := range paths {
		file, s := must(os.Open(path)), sitemap.New()
		must(s.ReadFrom(bufio.NewReaderSize(file, 64<<10)))
		check(file.Close())
		for _, url := range s.URLs {
			must(out.WriteString(url.Loc))
			check(out.WriteByte('\n'))
		}
	}
	check(out.Flush())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
