package table

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkFile(b *testing.B) {
	const (
		rows  = 100_000
		entry = `{"url":"https://example.com/products/%d/a-fine-name","lastModified":"2026-04-20T12:00:00Z","changeFrequency":"weekly","priority":0.8}`
	)
	for _, format := range []struct{ name, start, row, end string }{
		{"list", "", "https://example.com/products/%d/a-fine-name\n", ""},
		{"csv", "url,lastmod,changefreq,priority\n", "https://example.com/products/%d/a-fine-name,2026-04-20T12:00:00Z,weekly,0.8\n", ""},
		{"excel", "URL;Name;Last Modified;Priority\r\n", "\"https://example.com/товары/%d\";\"Имя; \"\"x\"\"\";20.04.2026 12:00;0,8\r\n", ""},
		{"jsonl", "", entry + "\n", ""},
		{"json", "[", entry + ",", `"/last"]`},
	} {
		content := []byte(format.start)
		for i := range rows {
			content = fmt.Appendf(content, format.row, i)
		}
		text := string(content) + format.end
		b.Run(format.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for item, err := range File(b.Context(), "-", Options{Stdin: strings.NewReader(text)}).Items() {
					if err != nil || item.Invalid != nil {
						b.Fatal(err, item.Invalid)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}
