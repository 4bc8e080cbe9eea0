package urls

import (
	"strings"

	"github.com/signpost/signpost/internal/message"
)

// Base is the URL that a site lives under: an origin, and a path that ends with a slash.
type Base struct {
	url    string
	origin string
	folder string // the decoded path, without its final slash
}

// ParseBase reads a base URL. A final slash makes no difference.
func ParseBase(raw string) (Base, error) {
	url, err := Loc(raw)
	if err == nil && strings.ContainsAny(raw, "?#") {
		err = message.New("urls.has-query").Err()
	}
	if err != nil {
		return Base{}, message.New("urls.bad-base").Text("url", Redact(raw)).Cause("cause", err).Err()
	}
	url = strings.TrimRight(url, "/") + "/"
	origin, path := Split(url)
	return Base{url: url, origin: origin, folder: Decode(path[:len(path)-1])}, nil
}

// UnmarshalText reads a base as [ParseBase] does.
func (b *Base) UnmarshalText(text []byte) (err error) {
	*b, err = ParseBase(string(text))
	return err
}

// IsZero reports whether no base was set.
func (b Base) IsZero() bool { return b.url == "" }

// String returns the base, normalized and with its final slash.
func (b Base) String() string { return b.url }

// Origin returns the base without its path.
func (b Base) Origin() string { return b.origin }

// IsRoot reports whether the base has no path.
func (b Base) IsRoot() bool { return b.folder == "" }

// Join makes an entry's URL absolute, and leaves it as written for [Loc] to check and encode.
// Both "faq" and "/faq" go under the base's path.
func (b Base) Join(ref string) string {
	ref = strings.TrimSpace(ref)
	switch {
	case strings.HasPrefix(ref, b.url):
		return ref
	case strings.HasPrefix(ref, "//"):
		return schemeOf(b.url) + ":" + ref
	case strings.HasPrefix(ref, "/"):
		return b.url + ref[1:]
	case hasScheme(ref):
		return ref
	case b.startsWithHost(ref):
		return schemeOf(b.url) + "://" + ref
	}
	return b.url + ref
}

// HasLoc reports whether a URL is under the base, and is such that [Base.Join] and [Loc] would leave it as it is.
// That is so of most, and takes half the time to tell. A plain one is also its own [Key], and XML can hold it as it is.
func (b *Base) HasLoc(url string) (has, isPlain bool) {
	if b.url == "" || !strings.HasPrefix(url, b.url) {
		return false, false
	}
	target := url[len(b.origin):]
	found := classesIn(target)
	if found&percent != 0 && escapesAreKeyed(target) {
		found &^= percent
	}
	has = isClean(target, found, forbidden) && !strings.HasPrefix(target, "//") && found&colon == 0
	return has, has && found&(percent|markup) == 0
}

// hasScheme tells "ftp://host" and "mailto:me" from a page named "Category:Birds".
func hasScheme(ref string) bool {
	scheme := schemeOf(ref)
	switch strings.ToLower(scheme) {
	case "":
		return false
	case "https", "http", "mailto", "tel", "javascript", "data":
		return true
	}
	return strings.HasPrefix(ref[len(scheme):], "://")
}

// startsWithHost spots "example.com/faq", a whole URL as people type it.
func (b Base) startsWithHost(ref string) bool {
	first := before(ref, "/")
	if !strings.Contains(first, ".") {
		return false
	}
	name, _ := cutPort(first)
	host, err := Host(name)
	return err == nil && strings.TrimPrefix(host, "www.") == strings.TrimPrefix(Hostname(b.url), "www.")
}

// File returns the URL of a file, given its slash-separated path under the site's folder. In a
// file's name % ? and # are plain characters. What is not ASCII stays as written, as in [Base.Join].
func (b Base) File(path string) string {
	return b.url + encodeFileName(strings.TrimPrefix(path, "/"))
}

// Path returns the decoded path of a normalized URL under the base, with a leading slash and no
// query, and whether the URL is under the base at all.
func (b Base) Path(url string) (path string, inside bool) {
	target, sameOrigin := strings.CutPrefix(url, b.origin)
	if !sameOrigin || !strings.HasPrefix(target, "/") {
		return "", false
	}
	path, inside = strings.CutPrefix(Decode(before(target, "?")), b.folder)
	switch {
	case inside && path == "":
		return "/", true
	case inside && path[0] == '/':
		return path, true
	}
	return "", false
}

// Contains reports whether a normalized URL is under the base.
func (b Base) Contains(url string) bool {
	if strings.HasPrefix(url, b.url) {
		return true
	}
	_, inside := b.Path(url)
	return inside
}

// MarshalText returns the base as [Base.String] does.
func (b Base) MarshalText() ([]byte, error) { return []byte(b.url), nil }
