package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

// checker keeps the first error, and the key that it is about.
type checker struct {
	isUnused func(key string) bool
	key      string
	err      error
}

func (c *checker) add(key string, err error) {
	if c.err == nil && err != nil && !c.isUnused(key) {
		c.key, c.err = key, err
	}
}

func (c *checker) require(key string, holds bool, otherwise string) {
	if !holds {
		c.add(key, errors.New(otherwise))
	}
}

func (c *checker) url(key, url string) {
	if _, err := urls.Normalize(url); err != nil && url != "" {
		c.add(key, fmt.Errorf("this is no URL to use: %w", err))
	}
}

func (c *checker) mobile(key string, mobile sitemap.Mobile) sitemap.Mobile {
	mobile, err := sitemap.ParseMobile(string(mobile))
	c.add(key, err)
	return mobile
}

func item(key string, i int) string { return fmt.Sprintf("%s[%d]", key, i) }

// validate checks what types alone can't, and tidies values that have several spellings.
func (c *Config) validate(isUnused func(string) bool) (key string, err error) {
	check := &checker{isUnused: isUnused}
	for i := range c.Sources {
		check.source(item("sources", i), &c.Sources[i])
	}
	for i, pattern := range c.Exclude {
		check.add(item("exclude", i), pipeline.CheckPattern(pattern))
	}
	for i := range c.Paths {
		check.pathRule(item("paths", i), &c.Paths[i])
	}
	for i, dates := range c.GitDates {
		check.require(item("gitDates", i), dates.Files != "" && dates.URL != "", `this needs files and url, such as "content/{path}.md" and "/{path}/"`)
	}
	for i, url := range c.ExtraSitemaps {
		check.require(item("extraSitemaps", i), url != "", "this is empty")
	}
	if c.SitemapName != "" {
		check.add("sitemapName", CheckSitemapName(c.SitemapName))
	}
	if c.Robots != nil {
		_, _, err := c.Robots.Config().Render()
		if bad, ok := errors.AsType[*robots.ConfigError](err); ok {
			check.add("robots."+bad.Path, bad.Err)
		}
	}
	check.baidu(&c.Baidu)
	check.notify(c.Notify)
	return check.key, check.err
}

// CheckSitemapName says why the index, or the only sitemap, can't have a name.
func CheckSitemapName(name string) error {
	stem, isXML := strings.CutSuffix(name, ".xml")
	if !isXML || stem == "" || stem[0] == '.' || strings.ContainsFunc(stem, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}) {
		return fmt.Errorf("%q can't name the sitemap: use letters, digits, - and _, and end with .xml, as in sitemap-all.xml", name)
	}
	return nil
}

func (c *checker) source(key string, s *Source) {
	kinds := slices.DeleteFunc([]string{s.Dir, s.File, s.URL, s.Database}, func(value string) bool { return value == "" })
	c.require(key, len(kinds) == 1, "a source has exactly one of dir, file, url and database")
	c.require(key, (s.Database == "") == (s.Query == ""), "database and query go together")
	c.require(key+".encoding", s.Encoding == "" || s.File != "", "only a file takes an encoding")
	c.add(key+".section", sitemap.CheckSection(s.Section))
	_, err := textfile.ParseEncoding(s.Encoding)
	c.add(key+".encoding", err)
}

func (c *checker) pathRule(key string, rule *PathRule) {
	c.require(key, rule.Match != "", `a rule needs match, such as "/blog/**"`)
	c.add(key+".match", pipeline.CheckPattern(rule.Match))
	c.add(key+".section", sitemap.CheckSection(rule.Section))
	c.require(key+".priority", rule.Priority == nil || 0 <= *rule.Priority && *rule.Priority <= 1, "this is not between 0.0 and 1.0")
	var err error
	rule.ChangeFrequency, err = sitemap.ParseFrequency(string(rule.ChangeFrequency))
	c.add(key+".changefreq", err)
	rule.Mobile = c.mobile(key+".mobile", rule.Mobile)
}

func (c *checker) baidu(b *Baidu) {
	b.Mobile = c.mobile("baidu.mobile", b.Mobile)
	for _, section := range slices.Sorted(maps.Keys(b.SectionMobile)) {
		key := "baidu.sectionMobile." + section
		c.add(key, sitemap.CheckSection(section))
		b.SectionMobile[section] = c.mobile(key, b.SectionMobile[section])
	}
	for i, section := range b.TextSections {
		c.add(item("baidu.textSections", i), sitemap.CheckSection(section))
	}
	b.TextEncoding = strings.ToLower(b.TextEncoding)
	c.require("baidu.textEncoding", slices.Contains([]string{"", "utf-8", "utf8", "gbk"}, b.TextEncoding), "Baidu takes utf-8 or gbk")
}

// notify quotes no value, since they are secrets.
func (c *checker) notify(n Notify) {
	if n.IndexNow != nil {
		c.add("notify.indexNow.key", checkIndexNowKey(n.IndexNow.Key))
		c.url("notify.indexNow.endpoint", n.IndexNow.Endpoint)
	}
	if n.Baidu != nil {
		c.require("notify.baidu.token", n.Baidu.Token != "", "Baidu's push needs the site's token")
		c.url("notify.baidu.endpoint", n.Baidu.Endpoint)
	}
}

// checkIndexNowKey says what is wrong with a key, without quoting it.
func checkIndexNowKey(key string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
	if len(key) < 8 || len(key) > 128 || strings.Trim(key, allowed) != "" {
		return errors.New("an IndexNow key is 8 to 128 letters, digits and dashes; make one with: openssl rand -hex 16")
	}
	return nil
}
