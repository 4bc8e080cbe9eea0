package sitemap

import (
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	sitemapNamespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
	imageNamespace   = "http://www.google.com/schemas/sitemap-image/1.1"
	videoNamespace   = "http://www.google.com/schemas/sitemap-video/1.1"
	newsNamespace    = "http://www.google.com/schemas/sitemap-news/0.9"
	xhtmlNamespace   = "http://www.w3.org/1999/xhtml"
	baiduNamespace   = "http://www.baidu.com/schemas/sitemap-mobile/1/"
)

// encoder turns one clean entry into a line of XML, with its elements in the schemas' order.
type encoder struct {
	zone       *time.Location
	urlIsPlain bool // the entry's own URL is known to need no escape
	line
}

// line is one entry as a file will hold it.
type line struct {
	text []byte
	uses vocabularies
}

func (w *encoder) reset() { w.text, w.uses = w.text[:0], 0 }

// entry adds to the text, so that a batch's lines need not be copied together.
func (w *encoder) entry(e *Entry) {
	w.uses = 0
	w.page(e, e.LastModified.complete(w.zone))
	for _, alternate := range e.Alternates {
		w.uses.add(xhtmlVocabulary)
		w.raw(`<xhtml:link rel="alternate"`)
		w.attribute("hreflang", alternate.Language)
		w.attribute("href", alternate.URL)
		w.raw("/>")
	}
	for i := range e.Images {
		w.image(&e.Images[i])
	}
	for i := range e.Videos {
		w.video(&e.Videos[i])
	}
	if e.News != nil {
		w.news(e.News)
	}
	w.raw("</url>\n")
}

// page opens an entry and writes the protocol's own fields. Only the URL can need escapes.
func (w *encoder) page(e *Entry, lastmod string) {
	w.raw("<url><loc>")
	text := w.text
	if w.urlIsPlain {
		text = append(text, e.URL...)
	} else {
		text = appendURL(text, e.URL)
	}
	text = append(text, "</loc>"...)
	if lastmod != "" {
		text = append(append(append(text, "<lastmod>"...), lastmod...), "</lastmod>"...)
	}
	if e.ChangeFrequency != "" {
		text = append(append(append(text, "<changefreq>"...), e.ChangeFrequency...), "</changefreq>"...)
	}
	if e.Priority != nil {
		text = append(appendDecimal(append(text, "<priority>"...), *e.Priority), "</priority>"...)
	}
	w.text = text
}

func (w *encoder) child(url string, lastmod Date) {
	w.reset()
	w.raw("<sitemap>")
	w.element("loc", url)
	w.element("lastmod", lastmod.complete(w.zone))
	w.raw("</sitemap>\n")
}

func (w *encoder) image(image *Image) {
	w.uses.add(imageVocabulary)
	w.raw("<image:image>")
	w.element("image:loc", image.URL)
	w.element("image:caption", image.Caption)
	w.element("image:geo_location", image.GeoLocation)
	w.element("image:title", image.Title)
	w.element("image:license", image.License)
	w.raw("</image:image>")
}

func (w *encoder) video(v *Video) {
	w.uses.add(videoVocabulary)
	w.raw("<video:video>")
	w.element("video:thumbnail_loc", v.ThumbnailURL)
	w.element("video:title", v.Title)
	w.element("video:description", v.Description)
	w.element("video:content_loc", v.ContentURL)
	w.element("video:player_loc", v.PlayerURL)
	if v.Duration != nil {
		w.element("video:duration", strconv.Itoa(*v.Duration))
	}
	w.element("video:expiration_date", v.ExpirationDate.complete(w.zone))
	if v.Rating != nil {
		w.element("video:rating", string(appendDecimal(nil, *v.Rating)))
	}
	if v.ViewCount != nil {
		w.element("video:view_count", strconv.FormatInt(*v.ViewCount, 10))
	}
	w.element("video:publication_date", v.PublicationDate.complete(w.zone))
	for _, tag := range v.Tags {
		w.element("video:tag", tag)
	}
	w.element("video:category", v.Category)
	w.element("video:family_friendly", string(v.FamilyFriendly))
	w.elementWith("video:restriction", v.Restriction.List, "relationship", v.Restriction.Relationship)
	w.element("video:requires_subscription", string(v.RequiresSubscription))
	w.elementWith("video:uploader", v.Uploader.Name, "info", v.Uploader.URL)
	w.elementWith("video:platform", v.Platform.List, "relationship", v.Platform.Relationship)
	w.element("video:live", string(v.Live))
	w.raw("</video:video>")
}

func (w *encoder) news(n *News) {
	w.uses.add(newsVocabulary)
	w.raw("<news:news><news:publication>")
	w.element("news:name", n.Name)
	w.element("news:language", n.Language)
	w.raw("</news:publication>")
	w.element("news:access", n.Access)
	w.element("news:genres", n.Genres)
	w.element("news:publication_date", n.PublicationDate.complete(w.zone))
	w.element("news:title", n.Title)
	w.element("news:keywords", n.Keywords)
	w.element("news:stock_tickers", n.StockTickers)
	w.raw("</news:news>")
}

func (w *encoder) raw(markup string) { w.text = append(w.text, markup...) }

func (w *encoder) element(name, text string) { w.elementWith(name, text, "", "") }

// elementWith writes nothing when both the text and the attribute's value are empty.
func (w *encoder) elementWith(name, text, attribute, value string) {
	if text == "" && value == "" {
		return
	}
	w.text = append(append(w.text, '<'), name...)
	w.attribute(attribute, value)
	w.text = appendEscaped(append(w.text, '>'), text)
	w.text = append(append(append(w.text, "</"...), name...), '>')
}

func (w *encoder) attribute(name, value string) {
	if value != "" {
		w.text = append(append(append(w.text, ' '), name...), `="`...)
		w.text = append(appendEscaped(w.text, value), '"')
	}
}

// A bare carriage return would be read back as a line feed.
var escapes = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\'': "&apos;", '\r': "&#13;"}

// appendURL appends an encoded URL, in which only two characters can need escapes.
func appendURL(out []byte, loc string) []byte {
	if strings.IndexByte(loc, '\'') >= 0 {
		return appendEscaped(out, loc)
	}
	for i := strings.IndexByte(loc, '&'); i >= 0; i = strings.IndexByte(loc, '&') {
		out, loc = append(append(out, loc[:i]...), "&amp;"...), loc[i+1:]
	}
	return append(out, loc...)
}

func appendEscaped(out []byte, text string) []byte {
	copied := 0
	for i := range len(text) {
		if escape := escapes[text[i]]; escape != "" {
			out = append(append(out, text[copied:i]...), escape...)
			copied = i + 1
		}
	}
	return append(out, text[copied:]...)
}

// appendDecimal writes a number from 0 to 9 with one to six decimals.
func appendDecimal(out []byte, n float64) []byte {
	if tenths := int(n * 10); float64(tenths) == n*10 {
		return append(out, digits[tenths/10], '.', digits[tenths%10])
	}
	const million = 1_000_000
	millionths := int(math.Round(n * million))
	out = append(out, digits[millionths/million], '.')
	for rest := millionths % million; ; {
		out = append(out, digits[rest*10/million])
		rest = rest * 10 % million
		if rest == 0 {
			return out
		}
	}
}
