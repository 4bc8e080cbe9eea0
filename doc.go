// Package signpost serves a Go site's robots.txt and sitemaps, as robots.ts, sitemap.ts and
// generateSitemaps do for a Next.js site.
//
// Give [New] the site's rules and a function that yields its entries, and put the [Handler] in front of
// the site with [Handler.Wrap], or on a router. Entries pass the same filter and writer as in the
// signpost command: blocked and duplicate URLs are dropped, and a large set splits by itself.
//
// The toolkit's other packages are robots (rules), sitemap (writing and reading), lint (faults in
// either), polite (a client that obeys robots.txt) and engine (how search engines differ).
package signpost
