package sitemap

import (
	"errors"
	"unicode/utf8"

	"github.com/signpost/signpost/internal/dates"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/internal/xmlscan"
)

// validator holds the rules for an entry, for writing and for checking alike.
type validator struct {
	faults   []*Fault // of the last entry
	urlIsLoc bool     // the entry's own URL has been through [urls.Loc]

	// Space that is used again for each entry.
	images     []Image
	videos     []Video
	alternates Alternates
	languages  languageCodes
}

// clean lists e's faults in v.faults, and puts e in the form that is written: URLs encoded, and
// text that XML can hold. It does not touch what e pointed to. The result lasts until the next call.
func (v *validator) clean(e *Entry) {
	v.faults = v.faults[:0]
	written := e.URL
	v.pageURL(&e.URL)
	v.reportOwn("changefreq", e.ChangeFrequency.check())
	v.reportOwn("priority", checkPriority(e.Priority))
	v.reportOwn("mobile", e.Mobile.check())
	v.date(Field{Name: "lastmod"}, e.LastModified)
	if e.parts() > maxEntryParts {
		v.report(Field{}, tooManyParts())
	} else if e.parts() > 0 {
		v.cleanImages(e)
		v.cleanVideos(e)
		v.cleanAlternates(e)
	}
	if e.News != nil {
		e.News = new(*e.News)
		v.news(e.News)
	}
	for _, fault := range v.faults {
		fault.URL = written
	}
}

func (e *Entry) parts() int { return len(e.Images) + len(e.Videos) + len(e.Alternates) }

func tooManyParts() *Fault {
	return invalid("", message.New("sitemap.many-parts").Count("limit", maxEntryParts))
}

// refusal returns the last entry's first fault that keeps it from being written.
func (v *validator) refusal() error {
	for _, fault := range v.faults {
		if fault.Level == Invalid {
			return fault
		}
	}
	return nil
}

func (v *validator) report(field Field, fault *Fault) {
	if fault != nil {
		v.faults = append(v.faults, fault.in(field))
	}
}

// reportOwn is report for one of an entry's own fields, and costs nothing where there is no fault.
func (v *validator) reportOwn(name string, fault *Fault) {
	if fault != nil {
		v.report(Field{Name: name}, fault)
	}
}

var isMissing = message.New("sitemap.missing")

func missingURL() *Fault {
	return invalid("", message.New("sitemap.no-url")).in(Field{Name: "loc"})
}

func (v *validator) require(field Field, text string) {
	if text == "" {
		v.report(field, invalid("", isMissing))
	}
}

func (v *validator) pageURL(url *string) {
	const shortest = 12
	field := Field{Name: "loc"}
	good := v.urlIsLoc || v.url(field, url)
	switch {
	case *url == "":
		v.report(field, missingURL())
	case !good:
	case len(*url) > urls.MaxLength:
		v.report(field, invalid(*url, message.New("sitemap.long-url")))
	case len(*url) < shortest:
		v.report(field, invalid(*url, message.New("sitemap.short-url")))
	}
}

// url encodes a URL, and reports whether it is there and is good.
func (v *validator) url(field Field, url *string) bool {
	if *url == "" {
		return false
	}
	loc, err := urls.Loc(*url)
	switch {
	case errors.Is(err, urls.ErrNotAbsolute):
		v.report(field, invalid(*url, message.New("sitemap.relative-url")))
	case err != nil:
		v.report(field, invalid(*url, message.New("sitemap.bad-url").Cause("cause", err)))
	default:
		*url = loc
	}
	return err == nil
}

// date catches what DateOf can make and ParseDate refuses.
func (v *validator) date(field Field, date Date) {
	if !date.IsZero() && !date.w3c.HasFourDigitYear() {
		v.report(field, invalid(date.String(), message.Of(dates.ErrNoSuchDay)))
	}
}

func (v *validator) text(field Field, text *string, most int) {
	*text = xmlscan.CleanText(*text)
	if len(*text) > most && utf8.RuneCountInString(*text) > most {
		v.report(field, invalid(*text, message.New("sitemap.long-text").Count("limit", most)))
	}
}

func (v *validator) cleanImages(e *Entry) {
	const most = 1000
	v.images = append(v.images[:0], e.Images...)
	e.Images = v.images
	for i := range e.Images {
		image, field := &e.Images[i], Field{Group: imageGroup, Index: i}
		v.require(field.with("loc"), image.URL)
		v.url(field.with("loc"), &image.URL)
		v.url(field.with("license"), &image.License)
		image.Title, image.Caption, image.GeoLocation = xmlscan.CleanText(image.Title), xmlscan.CleanText(image.Caption), xmlscan.CleanText(image.GeoLocation)
		if i == most {
			v.report(field, googleAdvice("", message.New("sitemap.many-images")))
		}
	}
}
