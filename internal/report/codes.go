package report

import (
	"strings"

	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/lint"
)

const projectURL = "https://github.com/signpost/signpost"

// causes gives each code a heading for someone who doesn't know it.
var causes = [...]struct {
	code  lint.Code
	title string
}{
	{lint.RobotsMisspelledField, "A field of robots.txt is misspelled"},
	{lint.RobotsBadSeparator, "A line of robots.txt has no plain colon"},
	{lint.RobotsBadWhitespace, "A line of robots.txt has a stray space"},
	{lint.RobotsTrailingNote, "A note in robots.txt is read as part of the value"},
	{lint.RobotsRuleOutsideGroup, "A rule belongs to no crawler"},
	{lint.RobotsBadPath, "A rule's path doesn't match what it seems to"},
	{lint.RobotsBadValue, "A value in robots.txt is not valid"},
	{lint.RobotsMergedGroups, "Two groups of robots.txt are read as one"},
	{lint.RobotsRepeatedGroup, "A crawler has more than one group"},
	{lint.RobotsLostInheritance, "A named crawler escapes the general rules"},
	{lint.RobotsDeadRule, "A rule has no effect"},
	{lint.RobotsBlocksEverything, "robots.txt blocks the whole site"},
	{lint.RobotsBlocksAssets, "robots.txt blocks scripts or styles"},
	{lint.RobotsUnknownAgent, "No known crawler has this name"},
	{lint.RobotsIgnoredDirective, "Engines ignore a line of robots.txt"},
	{lint.RobotsRepeatedHost, "robots.txt has more than one Host line"},
	{lint.RobotsRelativeSitemap, "A Sitemap line is no full URL"},
	{lint.RobotsEnginesDisagree, "Engines read the same rules differently"},
	{lint.RobotsTooLarge, "robots.txt is too large"},
	{lint.RobotsNotRobots, "The file is no robots.txt"},
	{lint.RobotsMisplaced, "A robots.txt is where no crawler looks"},

	{lint.SitemapMalformedXML, "A sitemap's XML is broken"},
	{lint.SitemapNotSitemap, "The file is no sitemap"},
	{lint.SitemapBadNamespace, "A sitemap's namespace is missing or wrong"},
	{lint.SitemapBadURL, "A listed URL is not valid"},
	{lint.SitemapOutOfScope, "A listed URL is outside its sitemap's scope"},
	{lint.SitemapDuplicateURL, "A URL is listed more than once"},
	{lint.SitemapBadDate, "A date in a sitemap is not valid"},
	{lint.SitemapBadValue, "A value in a sitemap is not valid"},
	{lint.SitemapTooLarge, "A sitemap is too large"},
	{lint.SitemapEmpty, "A sitemap lists nothing"},
	{lint.SitemapNestedIndex, "An index lists another index"},
	{lint.SitemapBadImage, "An image entry is not valid"},
	{lint.SitemapBadVideo, "A video entry is not valid"},
	{lint.SitemapBadNews, "A news entry is not valid"},
	{lint.SitemapBadHreflang, "A language link is not valid"},
	{lint.SitemapMissingReturnLink, "A language link is not returned"},
	{lint.SitemapUniformLastmod, "Every page has the same date of change"},
	{lint.SitemapEngineLimit, "A sitemap is past one engine's limits"},

	{audit.Unreachable, "Crawlers can't read a file that they need"},
	{audit.HTMLFallback, "A web page is served in place of a file"},
	{audit.BlockedInSitemap, "The sitemap lists pages that robots.txt blocks"},
	{audit.BrokenInSitemap, "The sitemap lists pages that don't load"},
	{audit.NoIndexInSitemap, "The sitemap lists pages marked noindex"},
	{audit.RedirectInSitemap, "The sitemap lists URLs that redirect"},
	{audit.NonCanonicalInSitemap, "The sitemap lists pages whose canonical is another URL"},
	{audit.HiddenNoIndex, "robots.txt hides a page's noindex"},
	{audit.BlockedAsset, "robots.txt blocks files that pages need"},
	{audit.MissingFromSitemap, "Pages are missing from the sitemap"},
	{audit.Orphan, "No link leads to pages in the sitemap"},
	{audit.IncompleteCrawl, "Part of the site was not checked"},
}

// Codes returns every finding code.
func Codes() []string {
	codes := make([]string, len(causes))
	for i, cause := range causes {
		codes[i] = string(cause.code)
	}
	return codes
}

func titleOf(code lint.Code) string {
	for _, cause := range causes {
		if cause.code == code {
			return cause.title
		}
	}
	return string(code)
}

// manualPage returns the URL of the page that explains a code.
func manualPage(code lint.Code) string {
	topic, _, _ := strings.Cut(string(code), "/")
	return projectURL + "/blob/main/docs/findings-" + topic + ".md"
}
