package urls

import (
	"errors"
	"strings"

	"github.com/signpost/signpost/internal/message"
)

// errDoubled is the error for a URL in which one origin runs into another.
var errDoubled = message.New("urls.doubled").Err()

// IsDoubled reports whether a URL starts twice, so that [Loc] refuses it.
func IsDoubled(url string) bool {
	_, err := Loc(url)
	return errors.Is(err, errDoubled)
}

// CheckDoubled returns the error of [Loc] for a URL that starts twice, and is quick for any other text.
func CheckDoubled(url string) error {
	rest := url[min(len(url), 1):]
	if (strings.Contains(rest, "http") || strings.Contains(rest, "HTTP")) && IsDoubled(url) {
		return errDoubled
	}
	return nil
}

// CheckDoubledUnder is for a loc whose base is known, with its final slash. It refuses any whole URL of that host right
// after the base, as in https://example.com/blog/https://example.com/a, which by itself could be a proxy's.
func CheckDoubledUnder(base, loc string) error {
	rest, isUnder := strings.CutPrefix(loc, base)
	if !isUnder || !strings.Contains(rest, ":/") {
		return nil
	}
	if origin, _ := Split(base); repeatsBase(origin + "/" + rest) {
		return errDoubled
	}
	return nil
}

// runsIntoURL reports whether a second URL starts where the host should end, as in https://example.comhttps://…,
// https://https://…, and those as a browser respells them, without the colon.
func runsIntoURL(origin, rest string) bool {
	return strings.HasPrefix(rest, "//") && endsWithScheme(strings.TrimSuffix(origin, ":"))
}

func endsWithScheme(text string) bool {
	text = strings.ToLower(text)
	return strings.HasSuffix(text, "http") || strings.HasSuffix(text, "https")
}

// repeatsBase reports whether a normalized URL is a base with a whole URL of that base put after it, as
// https://example.com/blog/https://example.com/blog/a is. A proxy's /w=80/https://example.com/a.png is not.
func repeatsBase(url string) bool {
	const schemeEnd = len("https:")
	if strings.IndexByte(url[schemeEnd:], ':') < 0 {
		return false
	}
	origin, target := Split(url)
	first, second, found := strings.Cut(before(target, "?"), ":/")
	slash := strings.LastIndexByte(first, '/')
	if scheme := first[slash+1:]; !found || !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
		return false
	}
	_, host, _ := strings.Cut(origin, "://")
	second = strings.TrimPrefix(second, "/") // joining paths may have merged the two slashes
	base := strings.TrimPrefix(host, "www.") + strings.TrimRight(first[:slash], "/") + "/"
	return strings.HasPrefix(strings.TrimPrefix(second, "www.")+"/", base)
}

// HidesURL reports whether text that starts with no scheme is a whole URL in brackets, in a formula or with a
// mistyped scheme. Taken as a path, it would be listed under the base.
func HidesURL(text string) bool {
	start, _, found := strings.Cut(before(text, "?"), "//")
	return found && endsWithScheme(strings.TrimRight(start, ":;： "))
}
