package sitemap

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
)

const designedJSON = `{"url":"/a","lastModified":"2026-04-20","changeFrequency":"weekly","priority":0,"section":"posts",` +
	`"images":[{"loc":"/a.jpg"},{"loc":"/b.jpg","title":"B"}],` +
	`"videos":[{"title":"T","thumbnail_loc":"/t.jpg","description":"D","view_count":0,"tag":["a"],"live":"no",` +
	`"restriction":{"relationship":"allow","content":"GB US"},"uploader":{"content":"Ann","info":"/ann"}}],` +
	`"alternates":{"languages":{"ru":"/ru/a","de":"/de/a"}},` +
	`"news":{"name":"Daily","language":"zh-cn","publication_date":"2026-04-20T12:00:00+08:00","title":"T"},"mobile":"pc,mobile"}`

func TestOtherSpellingsOfAnEntryGiveTheSameJSON(t *testing.T) {
	const loose = `{"id": {"x": [1]}, "LOC": " /a ", "last_modified": "20.04.2026", "changefreq": "Weekly", "priority": "0,0", "section": "posts",
		"images": ["/a.jpg", null, {"url": "/b.jpg", "title": "B", "caption": null}],
		"video": {"title": "T", "thumbnailLoc": "/t.jpg", "description": "D", "view_count": "0", "tag": "a", "live": false, "price": {"a": {}},
			"restriction": {"relationship": "allow", "content": ["gb", "us"]}, "uploader": {"content": "Ann", "info": "/ann"}},
		"alternates": {"canonical": "/a", "languages": {"ru": "/ru/a", "de": "/de/a", "fr": null}},
		"news": {"publication": {"name": "Daily", "language": "zh-CN"}, "publication_date": "2026-04-20 12:00 +0800", "title": "T"},
		"mobile": "PC, Mobile"}`
	for _, text := range []string{designedJSON, loose} {
		var e Entry
		if err := json.Unmarshal([]byte(text), &e); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(designedJSON, string(must(json.Marshal(e)))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAStreamGoesOnAfterABadValue(t *testing.T) {
	wants := []string{
		`/a: lastmod "03/04/2026" could be read two ways`, `/b: priority "[1]" must be a single value`,
		`/c: video:duration (video 2) "PT2M" is not a whole number`, `/d: news "\"today\"" is not a JSON object`, `"7" is not a JSON object`,
	}
	dec := jsontext.NewDecoder(strings.NewReader(`{"lastmod": "03/04/2026", "url": "/a"} {"url": "/b", "priority": [1]}
		{"url": "/c", "videos": [{}, {"duration": "PT2M"}]} {"url": "/d", "news": "today"} 7 "/e"`))
	var e Entry
	for _, want := range wants {
		if fault, ok := errors.AsType[*Fault](e.UnmarshalJSONFrom(dec)); !ok || !strings.HasPrefix(fault.Error(), want) {
			t.Errorf("got %v, want %s", fault, want)
		}
	}
	if err := e.UnmarshalJSONFrom(dec); err != nil || e.URL != "/e" {
		t.Errorf("got %+v, %v", e, err)
	}
	if err := e.UnmarshalJSONFrom(dec); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}
