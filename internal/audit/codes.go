package audit

import "github.com/signpost/signpost/lint"

// The codes of the faults that lie between a site's files.
const (
	BlockedInSitemap      lint.Code = "site/blocked-in-sitemap"
	NoIndexInSitemap      lint.Code = "site/noindex-in-sitemap"
	RedirectInSitemap     lint.Code = "site/redirect-in-sitemap"
	BrokenInSitemap       lint.Code = "site/broken-in-sitemap"
	NonCanonicalInSitemap lint.Code = "site/non-canonical-in-sitemap"
	MissingFromSitemap    lint.Code = "site/missing-from-sitemap"
	Orphan                lint.Code = "site/orphan"
	HiddenNoIndex         lint.Code = "site/hidden-noindex"
	BlockedAsset          lint.Code = "site/blocked-asset"
	Unreachable           lint.Code = "site/unreachable"
	HTMLFallback          lint.Code = "site/html-fallback"
	IncompleteCrawl       lint.Code = "site/incomplete-crawl"
)
