package htmlpage

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/sitemap"
)

const (
	site = "https://example.com"
	here = site + "/docs/a.html"
)

func read(t testing.TB, html string, header http.Header, want Want) Facts {
	t.Helper()
	facts, err := Read(strings.NewReader(html), here, header, want)
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func TestLinks(t *testing.T) {
	for html, want := range map[string]string{
		`<a href="b.html#top">1</a><A HREF=b.html>2</A><a href='./b.html'><a href="#top"><a name=x>`: "/docs/b.html",
		`<a href="b"><base href="/other/"><base href="/third/">`:                                     "/other/b",
		`<a href="?a=1&amp;b=2&copy=3&reg">`:                                                         "/docs/a.html?a=1&b=2&copy=3%C2%AE",
		`<a href="&#47;a&#x2F;b#c">`:                                                                 "/a/b",
		"<a href=' /新闻\n.html '>":                                                                    "/%E6%96%B0%E9%97%BB.html",
		`<a href="mailto:a@example.com"><a href="javascript:go()"><a href="//example.org">`:          "https://example.org/",
		`<a rel="noopener NoFollow" href="/no"><area href="/map"><iframe src="/frame"></iframe>`:     "/map /frame",
		`<link rel=next href=/2><link rel=preload href=/no>`:                                         "/2",
		`<!-- <a href="/no"> --><script>"<a href='/no'>"</script><textarea><a href=/no></textarea>`:  "",
		`<template><template></template><a href=/no></template><noscript><a href=/yes></noscript>`:   "/yes",
		`<svg/><a href=/1><svg><title/><text>5" disk</text></svg><!--><a title="a>b" href=/2>`:       "/1 /2",
		`<script><!-- document.write("<script></script><a href=/no>") --></script><a href=/yes>`:     "/yes",
	} {
		got := strings.ReplaceAll(strings.Join(read(t, html, nil, Links).Links, " "), site, "")
		if got != want {
			t.Errorf("%s\n got %q\nwant %q", html, got, want)
		}
	}
}

func TestFacts(t *testing.T) {
	for _, test := range []struct {
		html   string
		header http.Header
		want   Facts
	}{
		{html: `<LINK href="b" REL="Canonical"><link rel=canonical href=/docs/b>`, want: Facts{Canonical: site + "/docs/b"}},
		{html: `<link rel=canonical href="">`},
		{html: `<link rel=canonical href="file:///a.html">`, want: Facts{BadCanonical: "file:///a.html"}},
		{
			html:   `<base href=/x/><link rel=alternate hreflang=de href=de><link rel=alternate hreflang=DE href=2><link rel=alternate hreflang=en type=application/rss+xml href=rss>`,
			header: http.Header{"Link": {`</s.css>; rel=preload, <b,c>; rel="canonical", </ru>; rel=alternate; hreflang="ru"`}},
			want:   Facts{Canonical: site + "/docs/b,c", Alternates: []Alternate{{"ru", site + "/ru", ""}, {"de", site + "/x/de", ""}, {"DE", site + "/x/2", ""}}},
		},
		{html: `<meta http-equiv="Refresh" content="0; URL='b?x=1;2'">`, want: Facts{Refresh: site + "/docs/b?x=1;2"}},
		{html: `<meta content="5,/b" http-equiv=refresh>`, want: Facts{Refresh: site + "/b"}},
		{header: http.Header{"Refresh": {"0;url=/b"}}, want: Facts{Refresh: site + "/b", Stub: Empty}},
		{html: `<meta http-equiv=refresh content=30><meta http-equiv=refresh content="30; url=a.html">`},
		{html: `<meta http-equiv=refresh content="1800; url=/signed-out">`},
		{html: `<noscript><meta http-equiv=refresh content="0; url=/no-js"></noscript>`},
		{
			html: `<script>location.replace("/b")</script><noscript><meta http-equiv=refresh content="0;/b"></noscript>`,
			want: Facts{Refresh: site + "/b", Scripts: true, Shell: true},
		},
		{html: `<script type="application/ld+json">{}</script><script type="text/template"></script>`},
		{
			html: `<link rel=stylesheet href=/s.css><script type=module src=/m.js></script><img src="data:," data-src=/a.png><img srcset="/b.png 2x"><img src=/a.png>`,
			want: Facts{
				Scripts: true, Images: []string{site + "/a.png", site + "/b.png"},
				Assets: []Asset{{site + "/s.css", Style}, {site + "/m.js", Script}, {site + "/a.png", Image}, {site + "/b.png", Image}},
			},
		},
	} {
		got := read(t, test.html, test.header, Assets|Images)
		if diff := cmp.Diff(test.want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(Facts{}, "Size"), cmpopts.EquateComparable(sitemap.Date{})); diff != "" {
			t.Errorf("%s %v (-want +got):\n%s", test.html, test.header, diff)
		}
	}
}

func TestRobotsDirectives(t *testing.T) {
	google, bing := engine.SetOf(engine.Google), engine.SetOf(engine.Bing)
	for _, test := range []struct {
		html, header      string
		noIndex, noFollow engine.Set
	}{
		{html: `<meta name="ROBOTS" content="NoIndex,follow">`, noIndex: engine.All},
		{html: `<body><meta content="noindex nofollow" name=robots>`, noIndex: engine.All, noFollow: engine.All},
		{html: `<meta name=robots content=index><meta name=googlebot content=none>`, noIndex: google, noFollow: google},
		{html: `<meta name=yandex content=noindex><meta name=Baiduspider content=noindex>`, noIndex: engine.SetOf(engine.Yandex, engine.Baidu)},
		{html: `<meta name=robots content="max-image-preview:none, max-image-preview: none, noimageindex">`},
		{html: `<meta name=googlebot-news content=noindex><meta name=description content=noindex><!-- <meta name=robots content=noindex> -->`},
		{html: `<meta name=robots content=none><meta name=yandex content=all>`, noIndex: engine.All &^ yandex, noFollow: engine.All &^ yandex},
		{html: `<meta name=robots content=index><meta name=robots content="noindex, nofollow">`, noIndex: engine.All &^ yandex, noFollow: engine.All},
		{html: `<meta name=robots content="index, follow">`, header: "noindex", noIndex: engine.All},
		{html: `<meta name=yandex content=index>`, header: "noindex", noIndex: engine.All &^ yandex},
		{header: "noindex", noIndex: engine.All},
		{header: "ai-training:disallow, noindex", noIndex: engine.All},
		{header: "next-years-directive: no, noindex", noIndex: engine.All},
		{header: "bingbot: ai-grounding:disallow, noindex", noIndex: bing},
		{header: "otherbot: max-snippet:0, noindex"},
		{header: "max-snippet: 20, nofollow", noFollow: engine.All},
		{header: "Googlebot: noindex, nofollow, bingbot:noindex", noIndex: google | bing, noFollow: google},
		{header: "otherbot: noindex, nofollow"},
		{header: "googlebot: max-image-preview: none"},
		{header: "unavailable_after: Friday, 25-Jun-2100 15:00:00 PST, nofollow", noFollow: engine.All},
	} {
		got := read(t, test.html, http.Header{"X-Robots-Tag": {test.header}}, 0)
		if got.NoIndex != test.noIndex || got.NoFollow != test.noFollow {
			t.Errorf("%s%s: got noindex %05b, nofollow %05b", test.html, test.header, got.NoIndex, got.NoFollow)
		}
	}
}

func TestModified(t *testing.T) {
	jsonLD := func(json string) string { return `<script type="application/ld+json">` + json + `</script>` }
	for html, want := range map[string]string{
		`<meta property="article:modified_time" content="2026-04-20T12:00:00&#43;08:00">`:                          "2026-04-20T12:00:00+08:00",
		`<meta name="DCTERMS.modified" content="2026-04-20"><meta name=last-modified content=2025-01-01>`:          "2026-04-20",
		`<meta http-equiv="last-modified" content="Mon, 20 Apr 2026 12:00:00 GMT">`:                                "2026-04-20T12:00:00Z",
		`<time itemprop="dateModified" datetime="2026-04-20">`:                                                     "2026-04-20",
		jsonLD(`{"@graph": [{"@type": "WebSite", "dateModified": "2026-12-01"}, {"dateModified": "2026-04-20"}]}`): "2026-04-20",
		jsonLD(`[{"@type": ["Blog"], "blogPost": [{"dateModified": "2026-04-20"}]}]`):                              "",
		jsonLD(`{"@type": ["Organization", "Brand"], "dateModified": "2026-04-20"}`):                               "",
		jsonLD(`{"@type": "https://schema.org/WebSite", "dateModified": "2026-04-20"}`):                            "",
		jsonLD(`{"@type": ["Review", "NewsArticle"], "dateModified": "2026-04-20"}`):                               "2026-04-20",
		jsonLD(`{"dateModified": `):                                              "",
		`<meta property="article:published_time" content="2026-04-20">`:          "",
		`<meta property="article:modified_time" content="0001-01-01T00:00:00Z">`: "",
		`<meta name="last-modified" content="03/04/2026">`:                       "",
	} {
		header := http.Header{"Last-Modified": {"Tue, 21 Apr 2026 12:00:00 GMT"}}
		if got := read(t, html, header, 0).Modified.String(); got != want {
			t.Errorf("%s: got %q, want %q", html, got, want)
		}
	}
}

func TestCharsets(t *testing.T) {
	for _, test := range []struct {
		encoding          encoding.Encoding
		contentType, html string
		want              string
	}{
		{simplifiedchinese.GBK, "", `<meta charset=gb2312><a href="/目录?q=目录">`, "/%E7%9B%AE%E5%BD%95?q=%C4%BF%C2%BC"},
		{charmap.Windows1251, "text/html; charset=windows-1251", `<meta charset=utf-8><a href="/я">`, "/%D1%8F"},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "", `<a href="/я?я">`, "/%D1%8F?%D1%8F"},
		{unicode.UTF8BOM, "text/html; charset=gbk", `<a href="/я">`, "/%D1%8F"},
		{unicode.UTF8, "text/html", strings.Repeat(" ", 2000) + `<a href="/я">`, "/%D1%8F"},
	} {
		html, _ := test.encoding.NewEncoder().String(test.html)
		got := read(t, html, http.Header{"Content-Type": {test.contentType}}, Links).Links
		if len(got) != 1 || got[0] != site+test.want {
			t.Errorf("%v: got %q, want %q", test.encoding, got, test.want)
		}
	}
}

func TestALongPageIsReadInPart(t *testing.T) {
	facts := read(t, `<a href=/first>`+strings.Repeat("<div>", MaxBytes/5)+`<a href=/last>`, nil, Links|Fingerprint)
	if !facts.Truncated || len(facts.Links) != 1 {
		t.Errorf("got truncated %v and links %q", facts.Truncated, facts.Links)
	}
	facts = read(t, strings.Repeat("<img src=a>", MaxReferences)+`<img src=b>`, nil, Images)
	if !facts.Truncated || len(facts.Images) != 1 {
		t.Errorf("got truncated %v and images %q", facts.Truncated, facts.Images)
	}
}
