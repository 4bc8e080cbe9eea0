package table

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/signpost/signpost/internal/message"
)

// Plain stretches are cut on other goroutines, and quoted ones are not. Neither may lose a row or its number.
func TestRowsKeepTheirOrderAndNumbersAcrossChunks(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		lineEnd, oddOneIn := []string{"\n", "\r\n", "\r"}[seed%3], []int{3, 300, 3000, 1 << 30}[seed%4]
		rows, want := []string{"note,url"}, []string(nil)
		for len(rows) < 9000 {
			url, note := fmt.Sprint("/", len(rows)), strings.Repeat("x", random.IntN(40))
			switch random.IntN(3 * oddOneIn) {
			case 0:
				note = `"one` + lineEnd + `two,/hidden` + lineEnd + `"`
			case 1:
				note = strings.Repeat("long", 20_000/(1+3000/oddOneIn))
			case 2:
				rows = append(rows, "")
			}
			rows = append(rows, note+","+url)
			want = append(want, fmt.Sprint(url, " ", len(rows)))
		}
		got := 0
		options := Options{Stdin: strings.NewReader(strings.Join(rows, lineEnd)), Warn: func(message.Message) {}}
		for item, err := range File(t.Context(), "-", options).Items() {
			if err != nil || got == len(want) || fmt.Sprint(item.URL, " ", item.From.Number) != want[got] {
				t.Fatalf("seed %d: item %d is %s at %v, %v", seed, got, item.URL, item.From, err)
			}
			got++
		}
		if got != len(want) {
			t.Errorf("seed %d: got %d of %d rows", seed, got, len(want))
		}
	}
}

func TestFaultsAndDoubtsFarIntoAFileNameTheirPlace(t *testing.T) {
	many := func(row string) string { return strings.Repeat(row+"\n", 30_000) }
	for _, test := range []struct{ content, want string }{
		{many("/a") + "/b c\n" + many("/d e"), "stdin:30001: "},
		{"Address,Indexability\n" + many("/a,Indexable") + many("/b,Non-Indexable"), "30,000"},
		{"url,x\n" + many("/a,1") + "/b" + strings.Repeat(",", 20_000) + "\n" + many("/a,1"), "stdin, row 30002: the row has more than the limit"},
		{many("/a") + "/\xff\n", "stdin:30001: "},
		{many(`{"url":"/a"}`) + "{\xff\n", "stdin:30001: "},
	} {
		var said []string
		options := Options{Stdin: strings.NewReader(test.content), Warn: func(m message.Message) { said = append(said, m.String()) }}
		items := 0
		for _, err := range File(t.Context(), "-", options).Items() {
			if err != nil {
				said = append(said, err.Error())
			}
			items++
		}
		if len(said) != 1 || !strings.Contains(said[0], test.want) || items < 30_000 {
			t.Errorf("after %d items, said %q; want %q", items, said, test.want)
		}
	}
}
