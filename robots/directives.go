package robots

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/urls"
)

// values yields the values of one field among the lines between two offsets.
func (f *File) values(field Field, from, to int32) iter.Seq[string] {
	return func(yield func(string) bool) {
		lines := f.lines()
		for i := range lines.between(from, to) {
			if r := lines.record(i); r.field == field && r.valueStart < r.valueEnd && !yield(f.value(r)) {
				return
			}
		}
	}
}

// values yields the values of one field in the crawler's groups.
func (p *Policy) values(field Field) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, g := range p.groups {
			for value := range p.file.values(field, g.agent, g.to) {
				if !yield(value) {
					return
				}
			}
		}
	}
}

// Sitemaps returns the value of each Sitemap line as written, once.
func (f *File) Sitemaps() []string {
	var sitemaps []string
	seen := map[string]bool{}
	for value := range f.values(Sitemap, 0, int32(f.size)) {
		if !seen[value] {
			seen[value] = true
			sitemaps = append(sitemaps, value)
		}
	}
	return sitemaps
}

// Host returns the first valid Host value, or "". Only Yandex ever read it.
func (f *File) Host() string {
	for value := range f.values(Host, 0, int32(f.size)) {
		if checkHost(value) == nil {
			return value
		}
	}
	return ""
}

// CrawlDelay returns the pause between requests that the crawler's group asks
// for, and whether it asks. Google and Yandex ignore it.
func (p *Policy) CrawlDelay() (time.Duration, bool) {
	for value := range p.values(CrawlDelay) {
		if delay, err := parseDelay(value); err == nil {
			return delay, true
		}
	}
	return 0, false
}

// ParamRule is a Clean-param line: query parameters that don't change a page.
type ParamRule struct {
	Names []string
	Path  string // a prefix, in which "*" is any run; empty for the whole site
}

// CleanParams returns the file's valid Clean-param lines, which only Yandex reads.
func (f *File) CleanParams() []ParamRule {
	var rules []ParamRule
	for value := range f.values(CleanParam, 0, int32(f.size)) {
		if r, err := parseParamRule(value); err == nil {
			rules = append(rules, r)
		}
	}
	return rules
}

// Clean drops from a URL or a request target the parameters that the rules name
// for its path. The others keep their order and spelling.
func Clean(url string, rules []ParamRule) string {
	page, fragment, hasFragment := strings.Cut(url, "#")
	page, query, _ := strings.Cut(page, "?")
	path := "/" + strings.TrimPrefix(requestTarget(page), "/")
	params := strings.Split(query, "&")
	count := len(params)
	for _, r := range rules {
		if match(r.Path, path) {
			params = slices.DeleteFunc(params, func(param string) bool {
				name, _, _ := strings.Cut(param, "=")
				return slices.Contains(r.Names, name)
			})
		}
	}
	if len(params) == count {
		return url
	}
	if len(params) > 0 {
		page += "?" + strings.Join(params, "&")
	}
	if hasFragment {
		page += "#" + fragment
	}
	return page
}

// Check says what is wrong with a value of Crawl-delay, Host, Clean-param,
// Content-Signal or Content-Usage. For other fields it returns nil.
func (f Field) Check(value string) (err error) {
	switch f {
	case CrawlDelay:
		_, err = parseDelay(value)
	case Host:
		err = checkHost(value)
	case CleanParam:
		_, err = parseParamRule(value)
	case ContentSignal, ContentUsage:
		err = checkPreferences(f, value)
	}
	return err
}

func parseDelay(value string) (time.Duration, error) {
	const longest = 365 * 24 * time.Hour // keeps a wild number from overflowing
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || strings.Trim(value, "0123456789.") != "" {
		return 0, message.New("robots.not-seconds").Err()
	}
	return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second)), nil
}

func checkHost(value string) error {
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	url, err := urls.Normalize(value)
	if err != nil {
		return err
	}
	if _, target := urls.Split(url); target != "/" {
		return message.New("robots.host-with-path").Err()
	}
	return nil
}

func parseParamRule(value string) (ParamRule, error) {
	const longest = 500
	words := strings.Fields(value)
	switch {
	case len(value) > longest:
		return ParamRule{}, message.New("robots.params-too-long").Count("limit", longest).Err()
	case len(words) == 0 || len(words) > 2:
		return ParamRule{}, message.New("robots.params-form").Err()
	case strings.Contains(words[0], "&&"):
		return ParamRule{}, message.New("robots.empty-param").Err()
	}
	if c, found := firstUnallowed(words[0], "&+-=_%[]{}():."); found {
		return ParamRule{}, message.New("robots.param-character").Text("character", strconv.QuoteRune(c)).Err()
	}
	r := ParamRule{Names: strings.FieldsFunc(words[0], func(c rune) bool { return c == '&' })}
	if len(words) == 2 {
		r.Path = words[1]
	}
	if c, found := firstUnallowed(r.Path, ".-/*_,;:%"); found {
		return ParamRule{}, message.New("robots.param-path-character").Text("character", strconv.QuoteRune(c)).Err()
	}
	return r, nil
}

// firstUnallowed finds a character that is not an ASCII letter, a digit or one of the signs.
func firstUnallowed(s, signs string) (rune, bool) {
	for _, c := range s {
		if c >= 0x80 || !isLetter(byte(c)) && byte(c)-'0' >= 10 && !strings.ContainsRune(signs, c) {
			return c, true
		}
	}
	return 0, false
}
