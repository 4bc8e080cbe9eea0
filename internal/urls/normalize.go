// Package urls is the one place where URLs are joined, encoded and compared.
//
// It works on strings, and allocates nothing for a URL that is already in the form asked for.
// Errors give the cause alone: the caller knows the place, and shows the URL through [Redact].
package urls

import (
	"bytes"
	"strings"

	"github.com/signpost/signpost/internal/message"
)

// MaxLength is the length of the longest URL that a sitemap may list, once it is encoded.
// The protocol wants "less than 2,048 characters".
const MaxLength = 2047

// The causes that callers tell apart.
var (
	ErrNotAbsolute = message.New("urls.not-absolute").Err()
	ErrCredentials = message.New("urls.credentials").Err()
)

// Normalize returns an absolute http(s) URL as a crawler would ask for it: the scheme and host in
// lower case, the host in punycode, no default port, dot segments or fragment, and every byte that
// can't be sent encoded once. Escapes that are there stay, and the query keeps its order.
func Normalize(url string) (string, error) { return normalize(url, unsent|percent) }

// Loc is [Normalize] for a sitemap, whose schema also wants [ ] { } | \ ^ and ` encoded. It also refuses a
// URL that repeats its base, which a crawler would ask for, but which is never the page that was meant.
func Loc(url string) (string, error) {
	loc, err := normalize(url, forbidden)
	if err == nil && repeatsBase(loc) {
		return "", errDoubled
	}
	return loc, err
}

func normalize(url string, encoded class) (string, error) {
	if end := plainOriginEnd(url); end > 0 && !strings.HasPrefix(url[end:], "//") && isClean(url[end:], classesIn(url[end:]), encoded) {
		return url, nil
	}
	url = strings.TrimSpace(url)
	origin, rest := cutOrigin(url)
	if runsIntoURL(origin, rest) {
		return "", errDoubled
	}
	cleanOrigin, err := normalizeOrigin(origin)
	if err != nil {
		return "", err
	}
	target := encode(removeDotSegments(targetOf(rest)), encoded)
	if cleanOrigin == origin && target == rest {
		return url, nil
	}
	return cleanOrigin + target, nil
}

// plainOriginEnd returns where the path starts in a URL with https, a plain host and no port, or else 0.
func plainOriginEnd(url string) int {
	const start = len("https://")
	if len(url) < start || url[:start] != "https://" {
		return 0
	}
	if end := start + plainHostLength(url[start:]); end > start && end < len(url) && url[end] == '/' {
		return end
	}
	return 0
}

// isClean reports whether normalizing would leave a request target as it is, given the classes found in it.
func isClean(target string, found, encoded class) bool {
	return found&(encoded&^percent|hash) == 0 && (found&dot == 0 || !hasDotSegment(target)) && (found&percent == 0 || !hasOddPercent(target))
}

// Split cuts a URL into "scheme://host:port" and the request target, which starts with a slash and
// has no fragment. A URL with no scheme has no origin.
func Split(url string) (origin, target string) {
	origin, rest := cutOrigin(url)
	return origin, targetOf(rest)
}

func cutOrigin(url string) (origin, rest string) {
	scheme := schemeOf(url)
	if scheme == "" || !strings.HasPrefix(url[len(scheme):], "://") {
		return "", url
	}
	end := len(scheme) + len("://")
	for end < len(url) && url[end] != '/' && url[end] != '?' && url[end] != '#' {
		end++
	}
	return url[:end], url[end:]
}

func schemeOf(url string) string {
	if strings.HasPrefix(url, "https:") {
		return "https"
	}
	for i := range len(url) {
		switch c := url[i]; {
		case c == ':':
			return url[:i]
		case isLetter(c), i > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
		default:
			return ""
		}
	}
	return ""
}

func targetOf(rest string) string {
	rest = before(rest, "#")
	if !strings.HasPrefix(rest, "/") {
		return "/" + rest
	}
	return rest
}

func before(s, sign string) string {
	s, _, _ = strings.Cut(s, sign)
	return s
}

// hasDotSegment is also true of a name that only starts with a dot. It looks for dots, which are rarer than slashes.
func hasDotSegment(target string) bool {
	for i := strings.IndexByte(target, '.'); i >= 0; i = strings.IndexByte(target, '.') {
		if i > 0 && target[i-1] == '/' {
			return true
		}
		target = target[i+1:]
	}
	return false
}

// removeDotSegments follows RFC 3986 section 5.2.4, and like a browser takes %2E for a dot. Unlike path.Clean, it keeps empty segments.
func removeDotSegments(target string) string {
	if !hasDotSegment(target) && !hasOddPercent(target) {
		return target
	}
	path := before(target, "?")
	out := make([]byte, 0, len(target))
	for rest, more := path[1:], true; more; {
		var segment string
		segment, rest, more = strings.Cut(rest, "/")
		name := decodeSome(segment, func(c byte) bool { return c == '.' })
		if name != "." && name != ".." {
			out = append(append(out, '/'), segment...)
			continue
		}
		if name == ".." {
			out = out[:max(bytes.LastIndexByte(out, '/'), 0)]
		}
		if !more {
			out = append(out, '/')
		}
	}
	return string(append(out, target[len(path):]...))
}

// Redact hides the user name and password of a URL, even of one that does not parse.
func Redact(url string) string {
	origin, rest := cutOrigin(url)
	at := strings.LastIndexByte(origin, '@')
	if at < 0 {
		return url
	}
	return schemeOf(origin) + "://***" + origin[at:] + rest
}
