// Package sitemap writes and reads sitemaps.
package sitemap
