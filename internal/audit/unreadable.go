package audit

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
)

// unreadable is why a robots.txt or a sitemap can't be read.
type unreadable struct {
	url         string
	code        lint.Code // Unreachable when empty
	status      int       // the last one; engine.NoAnswer if there was none
	cause, help string
}

func (u *unreadable) Error() string { return u.cause }

func (u *unreadable) isMissing() bool {
	return u.status == http.StatusNotFound || u.status == http.StatusGone
}

func (u *unreadable) finding(severity lint.Severity, engines engine.Set, lead string) lint.Finding {
	return lint.Finding{
		Code: cmp.Or(u.code, Unreachable), Severity: severity, URL: u.url, Engines: engines, Message: lead + u.cause, Help: u.help,
	}
}

const gzipHelp = "pack the file once, and serve a .gz file as it is, with no Content-Encoding header"

// explainError explains a fetch that brought no whole answer.
func explainError(url string, err error) *unreadable {
	u := &unreadable{url: url, cause: err.Error()}
	failure, ok := errors.AsType[*fetch.Error](err)
	if !ok {
		return u
	}
	u.cause = failure.Problem
	if failure.URL != url {
		u.cause = afterRedirects(failure.Redirects, failure.URL) + u.cause
	}
	switch failure.Cause {
	case fetch.DNS:
		u.help = "check the spelling of the host, and its DNS records"
	case fetch.TLS:
		u.help = "serve a certificate that is valid for this host, with its whole chain"
	case fetch.Network, fetch.Timeout:
		u.help = "check that the server is up, and that no firewall drops crawlers"
	case fetch.BadRedirect:
		u.status, u.help = failure.Status, "serve the file at this URL, or redirect straight to it"
	case fetch.BadEncoding:
		u.help = gzipHelp
	}
	return u
}

func afterRedirects(hops []fetch.Hop, last string) string {
	if len(hops) == 0 {
		return ""
	}
	return "it redirects (" + fetch.Chain(hops, last) + "), and there "
}

// explainAnswer explains an answer that is an error or a web page. head is the start of its body.
func explainAnswer(url string, response *fetch.Response, head []byte) *unreadable {
	u := &unreadable{url: url, status: response.Status}
	answered := afterRedirects(response.Redirects, response.URL) + "the server answered " + fetch.StatusText(response.Status)
	text := strings.ToLower(string(head))
	switch {
	case u.isMissing():
		u.cause, u.help = answered, "publish the file, or correct the URL"
	case isMitigated(response) || isChallenge(response, text):
		u.cause = answered + " with a bot challenge"
		u.help = "exempt robots.txt and sitemaps from bot protection: a crawler that it doesn't recognize gets the same page"
	case isLogin(response, text):
		u.cause, u.help = answered+" and asks for a login", "serve it without a login; to check a private preview, pass --header or a password in the URL"
	case response.Status == http.StatusForbidden:
		u.cause, u.help = answered, "let everyone read it: look at the file's permissions, and at any firewall rule against crawlers"
	case response.Err() != nil:
		u.cause, u.help = answered, "look in the server's log for the cause"
	default:
		u.code, u.cause = HTMLFallback, answered+" with an HTML page, as an app's fallback does for any path that it doesn't know"
		u.help = "publish the file and exempt its path from the fallback route, or let the path answer 404"
	}
	return u
}

// isRefusal reports whether an answer's head shows that the body is not the file.
func isRefusal(response *fetch.Response) bool { return response.Err() != nil || isMitigated(response) }

// isMitigated reports whether a firewall says that it answered in the server's place.
func isMitigated(response *fetch.Response) bool {
	return slices.ContainsFunc([]string{"Cf-Mitigated", "X-Amzn-Waf-Action", "X-Vercel-Mitigated"}, func(header string) bool {
		return response.Header.Get(header) != ""
	})
}

func isChallenge(response *fetch.Response, text string) bool {
	// An ordinary page may load a captcha for its forms, or say "just a moment" as it starts.
	_, title, _ := strings.Cut(text, "<title")
	title, _, _ = strings.Cut(title, "</title")
	telling := title + strings.ToLower(response.URL)
	if response.Err() != nil {
		telling += text
	}
	return containsAny(telling, "captcha", "just a moment", "attention required", "ddos-guard", "not a bot", "安全验证", "人机验证", "не робот") ||
		containsAny(text, "cf_chl_opt", "checking your browser", "verify you are human", "verify that you are human")
}

func isLogin(response *fetch.Response, text string) bool {
	_, target := urls.Split(strings.ToLower(response.URL))
	return response.Status == http.StatusUnauthorized || response.Status == http.StatusProxyAuthRequired ||
		len(response.Redirects) > 0 && containsAny(target, "login", "logon", "signin", "sign-in", "sign_in", "/auth/", "/oauth", "/sso") ||
		response.Status < http.StatusInternalServerError && containsAny(text, `type="password"`, `type='password'`, "type=password")
}

// isHTML reports whether a file is a web page, and no sitemap with stray markup before it.
func isHTML(head []byte) bool {
	text := strings.ToLower(strings.TrimLeft(string(head), "\uFEFF \t\r\n"))
	return strings.HasPrefix(text, "<") && !containsAny(text, "<urlset", "<sitemapindex", "<rss", "<feed ", ":urlset") &&
		containsAny(text, "<!doctype html", "<html", "<head>", "<body", "<div", "<script", "<h1", "<form", "<meta ")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
