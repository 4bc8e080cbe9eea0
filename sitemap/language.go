package sitemap

import (
	"strings"

	"golang.org/x/text/language"

	"github.com/signpost/signpost/internal/urls"
)

func (v *validator) cleanAlternates(e *Entry) {
	if len(e.Alternates) == 0 {
		return
	}
	v.alternates = append(v.alternates[:0], e.Alternates...)
	e.Alternates = v.alternates
	v.languages.nextEntry()
	page, listsItself := urls.KeyOfLoc(e.URL), false
	for i := range e.Alternates {
		alternate, field := &e.Alternates[i], Field{Group: hreflangGroup, Index: i}
		v.require(field.with("href"), alternate.URL)
		good := v.url(field.with("href"), &alternate.URL)
		listsItself = listsItself || !good || urls.KeyOfLoc(alternate.URL) == page
		v.report(field, v.languages.check(*alternate))
	}
	if !listsItself {
		v.report(Field{Group: hreflangGroup}, googleAdvice("", "links leave out the page itself: Google wants each version listed, its own too"))
	}
}

// languageCodes checks hreflang codes. A site has few, so each is looked up once.
type languageCodes struct {
	known map[string]*languageCode // as written, and in lower case
	entry int
}

type languageCode struct {
	fault *Fault
	entry int    // the last entry that had it
	url   string // what it named there
}

func (l *languageCodes) nextEntry() {
	const mostKnown = 1000
	if l.known == nil || len(l.known) > mostKnown {
		l.known = map[string]*languageCode{}
	}
	l.entry++
}

func (l *languageCodes) check(alternate Alternate) *Fault {
	code := l.known[alternate.Language]
	if code == nil {
		lower := strings.ToLower(alternate.Language)
		if code = l.known[lower]; code == nil || !isLanguageTag(alternate.Language) {
			code = &languageCode{fault: checkHreflang(alternate.Language)}
		}
		if isLanguageTag(alternate.Language) {
			l.known[lower], l.known[alternate.Language] = code, code
		}
	}
	if code.fault != nil {
		fault := *code.fault
		fault.Value = alternate.Language
		return &fault
	}
	if code.entry == l.entry && code.url != alternate.URL {
		return googleAdvice(alternate.Language, "names two different URLs")
	}
	code.entry, code.url = l.entry, alternate.URL
	return nil
}

func checkHreflang(code string) *Fault {
	switch {
	case code == "":
		return invalid("", "has no language code")
	case !isLanguageTag(code):
		return invalid(code, "is not a language code such as en, en-GB or zh-Hans")
	case strings.EqualFold(code, "x-default"):
		return nil
	}
	parts := strings.Split(code, "-")
	if _, err := language.ParseBase(parts[0]); err != nil || len(parts[0]) != 2 {
		return googleAdvice(code, "does not start with a two-letter ISO 639-1 language, so Google will ignore it")
	}
	if parts = parts[1:]; len(parts) > 0 && len(parts[0]) == len("Hans") {
		if _, err := language.ParseScript(parts[0]); err != nil {
			return googleAdvice(code, "has no ISO 15924 script after its language, so Google will ignore it")
		}
		parts = parts[1:]
	}
	if len(parts) > 1 || len(parts) == 1 && !isCountry(parts[0]) {
		return googleAdvice(code, "does not end with a two-letter ISO 3166-1 country (Britain is GB), so Google will ignore it")
	}
	return nil
}

// isLanguageTag reports whether the schema takes code, whatever it means.
func isLanguageTag(code string) bool {
	allowed := lowerLetters + upperLetters
	for part := range strings.SplitSeq(code, "-") {
		if part == "" || len(part) > 8 || strings.Trim(part, allowed) != "" {
			return false
		}
		allowed = lowerLetters + upperLetters + digits
	}
	return true
}

const (
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
	upperLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func isCountry(code string) bool {
	region, err := language.ParseRegion(code)
	return err == nil && len(code) == 2 && region.IsCountry() && region.Canonicalize() == region
}

func checkCountry(code string) *Fault {
	switch {
	case len(code) != 2 || strings.Trim(code, upperLetters) != "":
		return invalid(code, "is not a country code of two capitals, such as GB")
	case !isCountry(code):
		return googleAdvice(code, "is not an ISO 3166-1 country (Britain is GB)")
	}
	return nil
}

func checkNewsLanguage(code string) *Fault {
	if code == "" || code == "zh-cn" || code == "zh-tw" {
		return nil
	}
	if len(code) < 2 || len(code) > 3 || strings.Trim(code, lowerLetters) != "" {
		return invalid(code, "is not a lower-case ISO 639 language with no country, such as en; Chinese is zh-cn or zh-tw")
	}
	if _, err := language.ParseBase(code); err != nil {
		return googleAdvice(code, "is not an ISO 639 language")
	}
	return nil
}
